#include <fmt/core.h>

#include "check/rules/workload.hpp"
#include "port/move.hpp"

// The scheduler's own programs, and those that start a job's ranks.
namespace gpujob::port {
namespace {

constexpr std::string_view kVendorsLaunchers = "aprun ibrun jsrun";

std::string launcher_of(const Site& site) {
  return site.mpi.launcher.empty() ? "mpirun" : site.mpi.launcher;
}

std::string launcher_advice(const Site& site) {
  return fmt::format("{} starts ranks with {}", site.name, launcher_of(site));
}

void port_host_lists(Move& move, int line) {
  Strings commands = move.old_traits().porting->list_hosts;
  std::ranges::sort(commands, std::greater(), &std::string::size);
  for (const std::string& command : commands) {
    const std::optional<Word> found = move.rewrite.find(line, command);
    if (!found) continue;
    const std::string_view rest = trim(move.rewrite.after(*found));
    if (rest.empty() || made_of(rest.substr(0, 1), "|)`>;&"))
      move.rewrite.replace(*found, move.new_traits().porting->list_hosts.front());
  }
}

// For a job of one task, the launcher adds nothing to the program.
void drop_needless_launchers(Move& move) {
  const std::string launcher(move.old_traits().job.launcher);
  if (launcher.empty() || move.plan.resources.nodes * move.plan.resources.tasks > 1) return;
  for (const shell::Step& step : move.job.steps) {
    if (step.word(0) != launcher || step.words.size() < 2 || !step.words[1].known ||
        step.word(1).starts_with('-') || step.background)
      continue;
    std::optional<Word> word = move.rewrite.find(step.words[0].line, launcher);
    if (!word || !move.rewrite.after(*word).starts_with(' ')) continue;
    word->text += ' ';
    move.rewrite.replace(*word, "");
    move.rewrite.note(
        word->line, "command",
        fmt::format("the job has one task, so the program starts without {}", launcher));
  }
}

// Not a part of a name, nor of a message.
bool may_be_run(const Rewrite& rewrite, const Word& word) {
  const std::string_view before = rewrite.before(word);
  const std::string_view text = trim(before);
  if (made_of(rewrite.after(word).substr(0, 1), ".-=/") || rewrite.is_replaced(word)) return false;
  if (!before.empty() && made_of(before.substr(before.size() - 1), "$.-")) return false;
  const bool is_message =
      text.starts_with("echo ") || text.starts_with("printf ") || text == "echo";
  return !is_message || made_of(text.substr(text.size() - 1), "(`|;&");
}

void mark_own_programs(Move& move) {
  const sched::Traits& old = move.old_traits();
  for (const Word& word : move.rewrite.words()) {
    if (!one_of(word.text, old.porting->commands) || !may_be_run(move.rewrite, word)) continue;
    move.rewrite.mark(
        word.line, "command",
        fmt::format("{} is {}'s command, which {} lacks", word.text,
                    display_name(move.from().scheduler), display_name(move.to.scheduler)),
        word.text == old.job.launcher ? launcher_advice(move.to) : "");
  }
}

bool is_launcher_of(const Site& site, const std::string& name) {
  return name == cut(site.mpi.launcher, ' ').first || has(site.own_launchers, name);
}

void mark_launchers(Move& move) {
  const std::string advice = launcher_advice(move.to);
  for (const shell::Step& step : move.job.steps) {
    if (step.name.empty() || step.name == move.old_traits().job.launcher) continue;
    const bool is_mpi = one_of(step.name, check::kMpiLaunchers);
    const bool is_old_sites =
        is_launcher_of(move.from(), step.name) || one_of(step.name, kVendorsLaunchers);
    const bool fits = is_mpi ? launcher_of(move.from()) == launcher_of(move.to)
                             : is_launcher_of(move.to, step.name);
    if (is_old_sites && !fits) {
      move.rewrite.mark(
          step.line, "command",
          fmt::format("this {} is {}'s own; {}", step.name, move.from().name, advice));
    } else if (is_mpi && !step.has_word("-n -np --np --n") &&
               move.slots != move.plan.resources.tasks) {
      move.rewrite.mark(step.line, "command",
                        fmt::format("{} would now start {} on each node, and not {}", step.name,
                                    counted(move.slots, "rank"), move.plan.resources.tasks),
                        "give it the number of ranks, and that for each node");
    } else if (is_mpi && !move.to.mpi.launcher.empty() && !is_launcher_of(move.to, step.name)) {
      move.rewrite.note(step.line, "command", advice);
    }
  }
}

}  // namespace

void port_commands(Move& move) {
  mark_launchers(move);
  if (move.old_traits().family == move.new_traits().family) return;
  bool is_in_header = false;
  for (int line = 1; line <= std::ssize(move.job.lines); ++line) {
    port_host_lists(move, line);
    const bool is_directive =
        trim(move.rewrite.code(line)).starts_with(move.old_traits().dialect.prefix);
    if (is_directive && !is_in_header)
      move.rewrite.mark(line, "command",
                        "the directives of the script that is written here stay as they are");
    is_in_header = is_directive;
  }
  drop_needless_launchers(move);
  mark_own_programs(move);
}

}  // namespace gpujob::port
