#include <fmt/core.h>

#include "port/move.hpp"
#include "util/escape.hpp"

// The shell and the folder that the job starts in.
namespace gpujob::port {
namespace {

void port_first_line(Move& move) {
  const std::string& first = move.job.lines.front();
  const Option* shell = move.wanted.wish(Wish::shell);
  const std::string login = move.to.login_shell ? " -l" : "";
  if (!first.starts_with("#!") && move.new_traits().needs_shebang) {
    const std::string line = "#!" + (shell ? shell->value : "/bin/bash") + login;
    move.rewrite.set_first_line(line);
    move.rewrite.note(1, "shell",
                      fmt::format("{} needs a first line, which is now {}",
                                  move.new_traits().submit_command, line));
  } else if (move.to.login_shell && one_of(trim(first), "#!/bin/bash #!/bin/sh #!/usr/bin/bash")) {
    move.rewrite.erase(1);
    move.rewrite.set_first_line(std::string(trim(first)) + login);
    move.rewrite.note(1, "shell",
                      fmt::format("jobs on {} need a login shell, which -l gives", move.to.name));
  }
}

// "~" for the home folder, or a path from the folder of submission.
std::string start_folder(const Site& site, const sched::Portable& asked) {
  if (const Option* folder = asked.wish(Wish::folder)) return folder->value;
  const bool is_home = site.start_folder == StartFolder::unknown
                           ? sched::traits(site.scheduler).job.starts_in_home
                           : site.start_folder == StartFolder::home;
  return is_home ? "~" : ".";
}

// As the script has it: a variable that the script does not set may hold any path.
bool is_fixed_path(const shell::Argument& word) {
  return made_of(word.text.substr(0, 1), "/~$") && !mentions(word.text, {"PWD", "$("});
}

// Whether the script goes to a folder of its own before anything can depend on where it started.
bool leaves_at_once(const Move& move) {
  for (const shell::Step& step : move.job.steps) {
    const std::string_view code = move.rewrite.code(step.line);
    const bool has_fixed_path = step.words.size() > 1 && is_fixed_path(step.words[1]);
    if (step.name == "cd" && !step.in_subshell && step.reach == shell::Reach::certain)
      return step.words.size() == 1 || has_fixed_path;
    const bool is_harmless =
        step.name.empty() || (one_of(step.name, "source .") && has_fixed_path) ||
        one_of(step.name,
               "module ml conda echo printf export set unset date hostname ulimit umask");
    if (!is_harmless || mentions(code, {">", "<", "./", "PWD", "pwd", "`", "$("})) return false;
  }
  return false;
}

void port_start_folder(Move& move) {
  const Option* given = move.wanted.wish(Wish::folder);
  const bool is_kept = given && move.keeps_scheduler() &&
                       std::ranges::any_of(move.wanted.general, [&](const Option& option) {
                         return option.line == given->line && option.value == given->value;
                       });
  const std::string old = start_folder(move.from(), move.wanted);
  if (is_kept || old == start_folder(move.to, move.asked_by_new_site()) || leaves_at_once(move))
    return;
  const std::string submit =
      fmt::format("\"${}\"", move.new_traits().job.variables[sched::kSubmitFolder]);
  const std::string folder = old == "~"             ? "\"$HOME\""
                             : old == "."           ? submit
                             : old.starts_with('/') ? shell_quote(old)
                                                    : submit + "/" + shell_quote(old);
  move.set_up(
      given ? given->line : 0, "folder", fmt::format("cd {} || exit 1", folder),
      fmt::format(
          "on {}{} the job started in {}", move.from().name,
          move.knows_old_site || old != "~" ? "" : ", unless --from names one that differs,",
          old == "~"   ? "the home folder"
          : old == "." ? "the folder of its submission"
                       : old));
}

}  // namespace

void port_start(Move& move) {
  port_first_line(move);
  port_start_folder(move);
}

}  // namespace gpujob::port
