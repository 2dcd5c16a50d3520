#include <unistd.h>

#include "app/learning/lessons.hpp"
#include "cli/json_output.hpp"
#include "cli/request_options.hpp"
#include "teach/markdown.hpp"

namespace gpujob::cli {
namespace {

void print_progress(const Workspace& workspace, const app::Course& course) {
  using Json = nlohmann::ordered_json;
  Json lessons = Json::array();
  for (const app::Lesson& lesson : course.lessons()) {
    lessons.push_back({{"number", lesson.number},
                       {"name", lesson.name},
                       {"title", lesson.title},
                       {"track", lesson.track},
                       {"done", course.is_done(lesson)}});
  }
  const std::string user = workspace.variable("USER");
  print_json({{"format", 1},
              {"site", course.site_name()},
              {"user", user.empty() ? Json() : Json(user)},
              {"next", course.next() ? Json(course.next()->number) : Json()},
              {"lessons", lessons}});
}

ExitCode take_lesson(Workspace& workspace, const Arguments& arguments) {
  app::Course course(workspace, site_name(workspace, arguments));
  if (arguments.has("reset")) course.forget_progress();
  const std::string lesson =
      arguments.operands.empty() ? "next" : lower(arguments.operands.front());
  if (arguments.has("json")) {
    if (arguments.has("check")) course.check(lesson);
    print_progress(workspace, course);
    return ExitCode::ok;
  }
  const std::string page = arguments.has("check")       ? course.check(lesson)
                           : arguments.operands.empty() ? course.contents()
                                                        : course.open(lesson);
  print(teach::terminal_page(page, colour_of(Stream::out)));
  return ExitCode::ok;
}

ExitCode practise(Workspace& workspace, const std::string& action, const Strings& words = {}) {
  const int status = app::run_practice(workspace, action, words);
  if (status == 0) return ExitCode::ok;
  return status == 2 ? ExitCode::bad_input : ExitCode::failed;
}

ExitCode learn(Workspace& workspace, const Arguments& arguments) {
  if (arguments.has("stop")) return practise(workspace, "stop");
  if (!arguments.has("practice")) return take_lesson(workspace, arguments);
  if (arguments.text("site", app::kPracticeSite) != app::kPracticeSite) {
    throw Error("the practice cluster is a site of its own", "leave out --site or --practice");
  }
  Strings words = arguments.operands;
  for (const std::string option : {"check", "reset", "json"}) {
    if (arguments.has(option)) words.push_back("--" + option);
  }
  const bool on_terminal = isatty(STDIN_FILENO) != 0 && is_terminal(Stream::out);
  if (words.empty()) return practise(workspace, on_terminal ? "shell" : "start");
  words.insert(words.begin(), "learn");
  return practise(workspace, "run", words);
}

}  // namespace

Command learn_command() {
  return {.name = "learn",
          .group = CommandGroup::learn,
          .summary = "short lessons in GPU jobs, on your site or on a practice cluster",
          .example =
              "gpujob learn --practice\ngpujob learn 3 --site lumc\n"
              "gpujob learn 3 --site lumc --check\ngpujob learn python --site lumc",
          .details =
              "A lesson, given by number, by name, by its track or as `next`, shows commands to "
              "run in a "
              "folder of its own under ~/gpujob-lessons. With none, the lessons are listed "
              "with your progress.",
          .operands = {"[LESSON]", 0, 1, Completion::lesson},
          .options = {site_option(),
                      {"check", "", "check the lesson's outcome, and record it as done"},
                      {"reset", "", "forget the progress on this site"},
                      {"json", "", "print the progress as JSON"},
                      {"practice", "", "start a private Slurm on this machine, with a shell on it"},
                      {"stop", "", "stop the practice cluster"}},
          .run = learn};
}

}  // namespace gpujob::cli
