#include "cli/study_options.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <utility>

#include "app/files.hpp"
#include "app/scripts/template_lookup.hpp"
#include "app/studies/study_log.hpp"
#include "cli/request_options.hpp"
#include "config/document.hpp"
#include "config/study_file.hpp"
#include "script/grid.hpp"
#include "script/user_words.hpp"
#include "util/words.hpp"

namespace gpujob::cli {
namespace {

constexpr std::string_view kCountOptions = "nodes gpus ntasks cpus";

std::vector<std::optional<int>> listed_counts(const Arguments& arguments, const std::string& name) {
  if (!arguments.has(name)) return {std::nullopt};
  const Strings words = split_words(arguments.text(name), ",");
  std::vector<std::optional<int>> counts;
  for (const std::string& word : words.empty() ? Strings{""} : words) {
    const Arguments one{.options = {{name, {word}}}};
    add_once(counts, one.count(name, name == "gpus" ? 0 : 1));
  }
  return counts;
}

// Sets what a size counts, if one of the counts per node is a list.
std::vector<app::StudySize> read_sizes(const Arguments& arguments, std::string& scaled) {
  using Count = std::optional<int> app::StudySize::*;
  std::vector<app::StudySize> sizes(1);
  for (const auto& [name, member] : {std::pair<std::string, Count>{"nodes", &app::StudySize::nodes},
                                     {"gpus", &app::StudySize::gpus},
                                     {"ntasks", &app::StudySize::tasks},
                                     {"cpus", &app::StudySize::cpus}}) {
    const std::vector<std::optional<int>> counts = listed_counts(arguments, name);
    if (counts.size() > 1 && name != "nodes" && !std::exchange(scaled, name).empty()) {
      throw Error(fmt::format("--{} cannot be a list too: a size is a count of one thing", name),
                  "give a list to only one of --gpus, --ntasks and --cpus");
    }
    if (sizes.size() * counts.size() > script::kMaxCombinations) {
      throw Error(fmt::format("--{} makes more than {} points", name, script::kMaxCombinations),
                  "list fewer sizes");
    }
    std::vector<app::StudySize> crossed;
    for (app::StudySize size : sizes) {
      for (const std::optional<int>& count : counts) {
        size.*member = count;
        crossed.push_back(size);
      }
    }
    sizes = std::move(crossed);
  }
  return sizes;
}

// As a study file's key spells it.
std::string figure_key(std::string_view name) { return replace_all(lower(trim(name)), "-", "_"); }

StudyFigure& figure_named(std::vector<StudyFigure>& figures, const char* option,
                          const std::string& name) {
  StudyFigure* found = first_that(
      figures, [&](const StudyFigure& each) { return figure_key(each.name) == figure_key(name); });
  if (found != nullptr) return *found;
  throw Error(fmt::format("--{} names \"{}\", which is no figure", option, shortened(name)),
              suggest(name, mapped(figures, &StudyFigure::name)));
}

StudyFigure read_figure(const std::string& text, const std::vector<StudyFigure>& earlier) {
  const Halves halves = cut(text, '=');
  StudyFigure figure{std::string(trim(halves.first)), std::string(trim(halves.second))};
  if (!is_plain_name(figure.name) || !app::can_find_value(figure.pattern)) {
    throw Error(fmt::format("--figure cannot be \"{}\"", shortened(text)),
                "give a name, and the text around the number: 'speed=Performance: {value}'");
  }
  Strings taken = mapped(earlier, [](const StudyFigure& each) { return figure_key(each.name); });
  taken.emplace_back(kWallTime);
  if (!has(taken, figure_key(figure.name))) return figure;
  throw Error(fmt::format("--figure {} is there already", figure.name),
              fmt::format("choose another name; {} is always the wall time", kWallTime));
}

std::vector<StudyFigure> read_figures(const Arguments& arguments) {
  std::vector<StudyFigure> figures;
  for (const std::string& text : arguments.all("figure"))
    figures.push_back(read_figure(text, figures));
  for (const std::string& text : arguments.all("unit")) {
    const auto [name, unit] = cut(text, '=');
    if (trim(unit).empty() || figures.empty()) {
      throw Error(fmt::format("--unit cannot be \"{}\"", shortened(text)),
                  "name a --figure and its unit, as in speed=ns/day");
    }
    figure_named(figures, "unit", name).unit = trim(unit);
  }
  figures.push_back({std::string(kWallTime), "", "s", true});
  for (const std::string& name : split_words(join(arguments.all("lower"), ","), ","))
    figure_named(figures, "lower", name).lower_is_better = true;
  return figures;
}

std::string template_of_study(const Arguments& arguments) {
  const std::string& program = arguments.rest.front();
  return arguments.text("template", script::is_source_file(program) ? "cuda"
                                    : program.ends_with(".py")      ? "python"
                                                                    : "command");
}

// Its file, where the command is only `python3` or `bash` before that.
std::string name_for_study(const Strings& command) {
  const std::string* file =
      first_that(command, [](const std::string& word) { return has_extension(word, "py sh"); });
  return shortened(base_name(file != nullptr && !contains(*file, " ") ? *file : command.front()));
}

// A site or a template that is a file beside the study's.
std::string beside(const std::string& folder, const std::string& entry) {
  const std::string path = (std::filesystem::path(folder) / trim(entry)).string();
  return app::is_file(path) || app::is_file(path.substr(0, path.rfind(':'))) ? path : entry;
}

void merge_option(const std::string& name, Strings from_file, StudyArguments& given) {
  const Strings typed = given.arguments.all(name);
  if (name == "site" || name == "template") {
    from_file = {
        join(mapped(split(from_file.front(), ','), std::bind_front(beside, given.folder)), ",")};
  }
  if (one_of(name, "vary figure unit set")) {
    // In its place, for the first figure is the one that counts.
    Strings added;
    for (const std::string& text : typed) {
      std::string* same = first_that(from_file, [&](const std::string& own) {
        return figure_key(cut(own, '=').first) == figure_key(cut(text, '=').first);
      });
      (same != nullptr ? *same : added.emplace_back()) = text;
    }
    append(from_file, added);
  } else if (one_of(name, "lower module input directive")) {
    append(from_file, typed);
  } else if (!typed.empty()) {
    return;
  }
  given.arguments.options[name] = std::move(from_file);
}

}  // namespace

std::vector<Option> study_options() {
  const auto repeatable = [](const char* name, const char* value, const char* help) {
    return Option{name, value, std::string(help) + "; repeatable", Completion::none, kRepeatable};
  };
  std::vector<Option> options{
      repeatable("vary", "NAME=A,B", "a point for each value, which stands for {NAME}"),
      repeatable("figure", "NAME=PATTERN", "a number in the output, as in 'speed=Speed: {value}'"),
      repeatable("lower", "NAME", "less of this figure is better"),
      repeatable("unit", "NAME=UNIT", "a figure's unit, where its pattern has no {unit}"),
      {"repeat", "N", "how often each point is run (default 1)"},
      {"weak", "", "the work grows with the size, so that ideally the figures stay the same"},
      {.name = "template",
       .value = "NAME",
       .help = "how the program is started, such as mpi or torchrun",
       .completion = Completion::job_template,
       .letter = 't'},
      repeatable("set", "[SITE:]NAME=VALUE", "a setting of the template, such as env or image"),
      repeatable("module", "[SITE:]NAME", "a module to load"),
      file_options().front()};
  for (Option& option : request_options()) {
    if (one_of(option.name, kCountOptions)) option.value = "N,...";
    if (option.name == "site") option.value = "SITE,...";
    if (option.name == "time") option.help = "each job's time limit, for all its points: 90m, 2h";
    if (option.name == "name") option.help = "the name of the study and of its jobs";
    if (option.name != "array") options.push_back(std::move(option));
  }
  return options;
}

StudyArguments with_study_file(Arguments arguments) {
  StudyArguments given{std::move(arguments)};
  Arguments& merged = given.arguments;
  if (merged.operands.empty()) return given;
  const std::filesystem::path path = merged.operands.front();
  if (!has_extension(path.string(), "yaml yml")) {
    throw Error(path.string() + " is no study file, whose name ends in .yaml",
                "put -- before the program: gpujob study -- " + path.string());
  }
  const config::StudyFile file =
      config::read_study_file(app::read_file(path, config::kMaxDocumentBytes));
  if (path.has_parent_path()) given.folder = path.parent_path();
  if (merged.has("input"))
    merged.options["input"] = mapped(merged.all("input"), app::absolute_path);
  if (merged.rest.empty()) merged.rest = file.command;
  for (const auto& [name, values] : file.options) {
    if (!merged.has(name)) given.places[name] = file.places.at(name);
    merge_option(name, values, given);
  }
  return given;
}

Error placed_in_file(const Error& error, const StudyArguments& given) {
  std::vector<Problem> problems = error.problems();
  for (Problem& problem : problems) {
    const std::string first_word = cut(problem.message, ' ').first;
    const auto place = given.places.find(first_word.starts_with("--") ? first_word.substr(2) : "");
    if (place == given.places.end() || !problem.place.empty()) continue;
    problem.place = place->second;
    problem.message.erase(0, 2);
  }
  return Error(std::move(problems), error.kind());
}

app::StudyRequest read_study(Workspace& workspace, const StudyArguments& given) {
  const Arguments& arguments = given.arguments;
  if (arguments.rest.empty() || arguments.rest.front().empty()) {
    throw Error("there is no program to study",
                "put its command or its sources after --, or name a study file");
  }
  Arguments without_counts = arguments;
  for (const std::string& name : split_words(kCountOptions)) without_counts.options.erase(name);
  app::StudyRequest request{
      .terms = {.name = arguments.text("name", name_for_study(arguments.rest)),
                .command = arguments.rest,
                .figures = read_figures(arguments),
                .repeats = arguments.count("repeat", 1).value_or(1),
                .weak = arguments.has("weak")},
      .sites = read_requests(workspace, without_counts),
      .axes = script::read_axes(arguments.all("vary")),
      .job_template = app::load_template(workspace, template_of_study(arguments)),
      .settings = arguments.all("set"),
      .modules = arguments.all("module"),
      .inputs = arguments.all("input"),
      .folder = given.folder,
      .sampled = !arguments.has("no-usage")};
  request.sizes = read_sizes(arguments, request.terms.scaled);
  // With a site's default of one core, more GPUs would only starve.
  if (arguments.text("gpus") != "0" && request.terms.scaled != "ntasks")
    request.job_template.defaults.node_share = true;
  if (request.sizes.size() == 1) arguments.warn_of_no_effect("weak", "the study has only one size");
  return request;
}

}  // namespace gpujob::cli
