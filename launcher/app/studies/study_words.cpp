#include "app/studies/study_words.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <set>

#include "app/files.hpp"
#include "app/runs/job_files.hpp"
#include "script/grid.hpp"
#include "script/user_words.hpp"
#include "util/escape.hpp"
#include "util/words.hpp"

namespace gpujob::app {
namespace {

// "psmn:l4:env=a:b" gives "psmn:l4" and "env=a:b".
Halves site_and_rest(const std::string& word) {
  const std::size_t colon = word.rfind(':', word.find('='));
  if (colon == std::string::npos) return {"", word};
  return {word.substr(0, colon), word.substr(colon + 1)};
}

Strings names_for_site(const SiteRequest& asked) {
  Strings names{lower(asked.site.name)};
  for (const std::string& choice : {asked.request.queue, asked.request.gpu}) {
    if (!choice.empty()) names.push_back(lower(asked.site.name + ":" + choice));
  }
  return names;
}

void check_site_prefixes(const StudyRequest& request, const char* option, const Strings& words) {
  Strings known;
  for (const SiteRequest& asked : request.sites) {
    for (const std::string& name : names_for_site(asked)) add_once(known, name);
  }
  for (const std::string& word : words) {
    const std::string site = site_and_rest(word).first;
    if (site.empty() || has(known, lower(site))) continue;
    throw Error(fmt::format("--{} {} is for {}, which is no site of this study", option,
                            shortened(word), shortened(site)),
                suggest(site, known));
  }
}

// A word such as {n} or --size={n}. Elsewhere, braces are likely those of awk or of a shell.
void warn_of_unknown_marks(Notices& notices, const StudyRequest& request) {
  Strings known = split_words("gpus nodes ntasks cpus");
  append(known, mapped(request.axes, &Axis::name));
  for (const std::string& word : request.terms.command) {
    const std::size_t open = word.rfind('{');
    if (open == std::string::npos || !word.ends_with('}') || (open > 0 && word[open - 1] != '='))
      continue;
    const std::string name = word.substr(open + 1, word.size() - open - 2);
    if (!is_name(name) || has(known, name)) continue;
    notices.warn(fmt::format("{{{}}} is not varied, so it is passed as it is\n  fix: {}", name,
                             suggest(name, known, fmt::format("add --vary {}=A,B", name))));
  }
}

std::string path_from(const std::string& folder, const std::string& word) {
  return folder == "." ? word : (std::filesystem::path(folder) / word).string();
}

// An absolute path, or a program without a slash, is the site's own.
bool is_program_to_send(const std::string& word, bool is_first) {
  return !word.starts_with('/') && !word.starts_with('-') &&
         (has_extension(word, "py sh") || (is_first && contains(word, "/")));
}

}  // namespace

Strings build_words_of(const script::JobTemplate& job_template, const Strings& words) {
  if (job_template.takes != script::Takes::sources) return {};
  return {words.begin(), std::ranges::find(words, "--")};
}

Strings launch_words_of(const script::JobTemplate& job_template, const Strings& words) {
  if (job_template.takes != script::Takes::sources) return words;
  const auto separator = std::ranges::find(words, "--");
  return separator == words.end() ? Strings{} : Strings(separator + 1, words.end());
}

Strings filled_in(const Strings& words, const Values& values) {
  return mapped(words, [&](const std::string& word) { return fill_in(word, values); });
}

bool has_mark(const Strings& words, const std::string& name) {
  return std::ranges::any_of(
      words, [&](const std::string& word) { return contains(word, "{" + name + "}"); });
}

void check_study_words(Notices& notices, const StudyRequest& request) {
  for (const Axis& axis : request.axes) {
    if (one_of(axis.name, "site gpus nodes ntasks cpus")) {
      throw Error(fmt::format("--vary cannot vary {}, which changes the request", axis.name),
                  fmt::format("use --{} {}", axis.name, shortened(join(axis.values, ","))));
    }
    if (has_mark(request.terms.command, axis.name) || has_mark(request.settings, axis.name) ||
        has_mark(request.modules, axis.name))
      continue;
    throw Error(
        fmt::format("--vary {0} would change nothing: the command has no {{{0}}}", axis.name),
        fmt::format("write '{{{}}}' where the value belongs", axis.name));
  }
  check_site_prefixes(request, "set", request.settings);
  check_site_prefixes(request, "module", request.modules);
  warn_of_unknown_marks(notices, request);
}

Strings words_for_site(const Strings& words, const SiteRequest& asked) {
  Strings common;
  Strings own;
  for (const std::string& word : words) {
    const auto [site, rest] = site_and_rest(word);
    if (site.empty()) common.push_back(rest);
    if (has(names_for_site(asked), lower(site))) own.push_back(rest);
  }
  append(common, own);
  return common;
}

std::vector<JobFile> gather_study_files(Notices& notices, const PlannedStudy& study) {
  const StudyRequest& request = study.request;
  const auto is_here = [&](const std::string& word) {
    return !word.empty() && !word.starts_with('-') && is_file(path_from(request.folder, word));
  };
  Strings programs;
  for (const StudyJob& job : study.jobs) {
    for (const std::string& word : build_words_of(request.job_template, job.input.words)) {
      if (!word.starts_with('/') && (is_here(word) || script::is_source_file(word)))
        add_once(programs, word);
    }
  }
  std::set<std::string> others;
  const Strings launched = launch_words_of(request.job_template, request.terms.command);
  const bool is_command = request.job_template.takes != script::Takes::sources;
  std::set<std::pair<std::string, bool>> words;
  for (const Values& values : script::combinations(request.axes)) {
    for (const std::string& word : launched)
      words.emplace(fill_in(word, values), is_command && &word == launched.data());
  }
  for (const auto& [word, is_first] : words) {
    if (word.starts_with('/') || !is_here(word)) continue;
    if (is_program_to_send(word, is_first))
      add_once(programs, word);
    else
      others.insert(word);
  }

  const auto paths = [&](const Strings& names) {
    return mapped(names, [&](const std::string& name) { return path_from(request.folder, name); });
  };
  Upload upload = gather_files(notices, paths(programs), paths(request.inputs), request.folder);
  for (const std::string& word : programs) {
    const std::string name = std::filesystem::path(word).lexically_normal().string();
    if (has(upload.sources, name)) continue;
    throw Error(fmt::format("{}, or a header of it, is outside the study's folder", word),
                "start it in a folder that holds all of its files");
  }
  const Strings sent = mapped(upload.files, &JobFile::name);
  for (const std::string& word : others) {
    if (has(sent, std::filesystem::path(word).lexically_normal().string())) continue;
    notices.warn(
        fmt::format("{} is a file here, and is not sent\n  fix: if it is read, add --input {}",
                    word, shell_quote(word)));
    break;
  }
  return std::move(upload.files);
}

}  // namespace gpujob::app
