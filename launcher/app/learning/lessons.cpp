#include "app/learning/lessons.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <filesystem>

#include "app/files.hpp"
#include "app/scripts/template_job.hpp"
#include "app/scripts/template_lookup.hpp"
#include "sched/traits.hpp"
#include "store/disk.hpp"
#include "teach/markdown.hpp"
#include "teach/page_variables.hpp"
#include "util/escape.hpp"
#include "util/words.hpp"

namespace gpujob::app {
namespace {

using script::Code;

constexpr std::size_t kCheckedBytes = std::size_t{16} << 20;

// A part that ends in [0-9] may end in any digit.
bool says(const std::string& text, const std::string& part) {
  constexpr std::string_view kAnyDigit = "[0-9]";
  if (!part.ends_with(kAnyDigit)) return contains(text, part);
  const std::string start = part.substr(0, part.size() - kAnyDigit.size());
  return std::ranges::any_of(kDigits, [&](char digit) { return contains(text, start + digit); });
}

// What is not yet as it should be.
std::optional<std::string> run_check(const LessonCheck& check, const std::string& folder) {
  std::string finding = fmt::format("there is no {} in {}", check.files, folder);
  for (const std::string& name : files_in(folder)) {
    if (fnmatch(check.files.c_str(), name.c_str(), 0) != 0) continue;
    const std::string text = store::read_from(folder + "/" + name, 0, kCheckedBytes).value_or("");
    const auto missing =
        std::ranges::find_if(check.has, [&](const std::string& part) { return !says(text, part); });
    const std::string* unwanted =
        first_that(check.lacks, [&](const std::string& part) { return says(text, part); });
    if (missing == check.has.end() && !unwanted) return std::nullopt;
    finding = unwanted ? fmt::format("{} still says \"{}\"", name, *unwanted)
                       : fmt::format("{} does not say \"{}\"", name, *missing);
  }
  return finding;
}

}  // namespace

Course::Course(Workspace& workspace, std::string site) : workspace_(workspace) {
  constexpr std::size_t kMaxProgressBytes = std::size_t{64} << 10;
  const bool is_known = has(site_names(workspace), site);
  if (site == kPracticeSite && !is_known) {
    throw Error("this shell is not on the practice cluster", "run `gpujob learn --practice` first");
  }
  asked_ = request_for(workspace, site, {});
  // The lessons change folder, so they name a site file by its whole path.
  const bool by_path = is_file(site) && !is_known;
  if (by_path) site = std::filesystem::absolute(site).string();
  site_word_ = by_path ? site : split(site, ':').front();
  if (site != default_site(workspace)) site_option_ = " --site " + shell_quote(site);

  lessons_ = read_lessons(workspace, asked_.site.name, lesson_variables());
  progress_file_ = workspace.state_folder() + "/learn/" + asked_.site.name + ".txt";
  if (is_file(progress_file_))
    done_ = split_words(read_file(progress_file_, kMaxProgressBytes).text);
}

Request Course::example_request() const {
  Request request = teach::example_request(asked_.site);
  request.queue = asked_.request.queue;
  request.gpu = asked_.request.gpu;
  return request;
}

bool Course::has_several_gpus() const {
  if (!asked_.site.has_scheduler()) return is_file("/dev/nvidia1");
  try {
    Request request = example_request();
    request.gpus = 2;
    plan_template(workspace_, built_in_template("command"), asked_.site, request);
    return true;
  } catch (const Error&) {
    return false;
  }
}

script::Variables Course::lesson_variables() const {
  const Site& site = asked_.site;
  const Plan plan =
      plan_template(workspace_, built_in_template("command"), site, example_request());
  const bool local = !site.has_scheduler();
  const bool practice = site.name == kPracticeSite;
  const bool real_gpu = practice ? workspace_.variable("GPUJOB_PRACTICE_GPUS") == "real"
                                 : !local || is_file("/dev/nvidiactl");
  const bool several_gpus = has_several_gpus();
  script::Variables variables{
      {"site_option", Code{site_option_}},
      {"site_word", site_word_},
      {"practice", practice},
      {"own_machine", practice || local},
      {"real_gpu", real_gpu},
      {"two_processes", several_gpus || !real_gpu},
      {"environment", Code{"~/" + shell_quote("gpujob-lessons/" + site.name + "/env")}},
      {"several_gpus", several_gpus},
      {"log", Code{std::string(sched::traits(site.scheduler).job.output_files)}}};
  variables.merge(teach::page_variables(site, plan));
  return variables;
}

// A file or an example as it is, or a job script from a template of the lesson's own.
std::string Course::file_text(const Lesson& lesson, const std::string& name) const {
  const auto find = [&](const std::string& file, const std::string& built_in_folder) {
    return !lesson.source.empty() && is_file(lesson.source + file)
               ? read_file(lesson.source + file, kCheckedBytes)
               : find_embedded(built_in_folder + file);
  };
  if (const auto plain = find(name, "data/examples/")) return plain->text;
  const auto source = find(name + ".mustache", "data/lessons/templates/");
  if (!source) {
    throw Error(fmt::format("lesson {} needs the file {}, which is missing", lesson.number, name),
                "put it into " + lesson.source);
  }
  const script::JobTemplate job_template = read_template(split(name, '.').front(), *source);
  // No stand-in for the account here: the job will be submitted.
  Request request = example_request();
  request.options.account.clear();
  const Plan plan = plan_template(workspace_, job_template, asked_.site, request);
  return template_script(workspace_, job_template, asked_.site, plan, {}, false);
}

const Lesson* Course::next_in(const std::string& track) const {
  return first_that(
      lessons_, [&](const Lesson& lesson) { return lesson.track == track && !is_done(lesson); });
}

const Lesson* Course::next() const {
  const Lesson* last = first_that(lessons_, [&](const Lesson& lesson) {
    return !done_.empty() && lesson.name == done_.back();
  });
  if (const Lesson* following = last ? next_in(last->track) : nullptr) return following;
  return first_that(lessons_, [&](const Lesson& lesson) { return !is_done(lesson); });
}

const Lesson& Course::find(const std::string& wanted) const {
  if (wanted == "next") return next() != nullptr ? *next() : lessons_.back();
  for (const Lesson& lesson : lessons_) {
    if (parse_integer(wanted) == lesson.number || wanted == lesson.name ||
        wanted == fmt::format("{}-{}", lesson.number, lesson.name)) {
      return lesson;
    }
  }
  if (const Lesson* following = next_in(wanted)) return *following;
  const auto first = std::ranges::find(lessons_, wanted, &Lesson::track);
  if (first != lessons_.end()) return *first;
  Strings names = mapped(lessons_, &Lesson::name);
  for (const Lesson& lesson : lessons_) add_once(names, lesson.track);
  throw Error(fmt::format("there is no lesson \"{}\"", wanted),
              parse_integer(wanted)
                  ? fmt::format("give a number from 1 to {}", lessons_.back().number)
                  : suggest(wanted, names));
}

// One of the pages in data/lessons/parts that are about the course as a whole.
std::string Course::overview(const std::string& page, script::Variables variables) const {
  std::vector<Strings> rows;
  for (const Lesson& lesson : lessons_) {
    rows.push_back({std::to_string(lesson.number), lesson.track, lesson.name, lesson.title,
                    is_done(lesson) ? "done" : ""});
  }
  variables.merge(script::Variables{{"site", asked_.site.name},
                                    {"local", !asked_.site.has_scheduler()},
                                    {"site_option", Code{site_option_}},
                                    {"rows", Code{teach::markdown_table(rows)}},
                                    {"next", next() ? std::to_string(next()->number) : ""}});
  return script::render(embedded("data/lessons/parts/" + page + ".md"), variables, nullptr);
}

std::string Course::open(const std::string& wanted) const {
  const Lesson& lesson = find(wanted);
  store::make_folder(lesson.folder);
  for (const std::string& name : lesson.files) {
    const std::string path = lesson.folder + "/" + name;
    if (!is_file(path)) write_file(path, file_text(lesson, name));
  }
  const auto last =
      std::ranges::find(lessons_.rbegin(), lessons_.rend(), lesson.track, &Lesson::track);
  return fmt::format("# Lesson {} of {}: {}\n\n{}", lesson.number, last->number, lesson.title,
                     lesson.text);
}

std::string Course::check(const std::string& wanted) {
  const Lesson& lesson = find(wanted);
  for (const LessonCheck& each : lesson.checks) {
    if (const auto fault = run_check(each, lesson.folder)) {
      throw Error(fmt::format("lesson {} is not done yet: {}", lesson.number, *fault), each.hint,
                  ErrorKind::failed);
    }
  }
  std::erase(done_, lesson.name);
  done_.push_back(lesson.name);
  write_file(progress_file_, join(done_, "\n") + "\n");
  return overview("passed", {{"number", std::to_string(lesson.number)},
                             {"ended_track", next_in(lesson.track) ? "" : lesson.track}});
}

void Course::forget_progress() {
  done_.clear();
  write_file(progress_file_, "");
}

int run_practice(Workspace& workspace, const std::string& action, const Strings& words) {
  const std::string folder = workspace.state_folder() + "/practice/";
  store::make_folder(folder);
  // Replaced whole, because another terminal's bash may be reading the old file.
  for (const NamedText& file : embedded_folder("data/practice")) {
    store::replace_file(folder + file.name, file.text, store::Durability::cached);
  }
  Strings command{"bash", folder + "practice.sh", action,
                  std::filesystem::read_symlink("/proc/self/exe").string()};
  append(command, words);
  return workspace.runner.run_on_terminal(command);
}

}  // namespace gpujob::app
