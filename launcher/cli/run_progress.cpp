#include "cli/run_progress.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <set>
#include <utility>

#include "app/runs/run_wording.hpp"
#include "cli/console.hpp"

namespace gpujob::cli {
namespace {

constexpr std::size_t kMostLiveLines = 16;
constexpr std::int64_t kSecondsBetweenSweepLines = 5;

std::size_t terminal_width() {
  winsize size{};
  return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 20 ? size.ws_col : 80;
}

// A line that wrapped could not be erased by counting lines.
std::string cut_to(const std::string& line, std::size_t width) {
  return display_width(line) <= width ? line : shortened(line, width - 3);
}

std::string describe_sweep(const std::vector<RunRecord>& runs,
                           const std::vector<std::size_t>& members) {
  std::map<RunState, int> counts;
  std::set<std::string> nodes;
  for (const std::size_t index : members) {
    ++counts[runs[index].summary.state];
    for (const std::string& node : split(runs[index].summary.swept_node, ',')) nodes.insert(node);
  }
  const std::string jobs =
      nodes.size() == members.size() ? "" : " in " + counted(std::ssize(members), "job");
  Strings words;
  for (const auto& [state, count] : counts) {
    words.push_back(fmt::format("{} {}", count,
                                state == RunState::submitting ? "to submit" : to_string(state)));
  }
  const RunSummary& first = runs[members.front()].summary;
  return printable(fmt::format("{}: sweep {} of {}{}: {}", first.site, first.group,
                               counted(std::ssize(nodes), "node"), jobs, join(words, ", ")));
}

}  // namespace

RunProgress::RunProgress(app::Workspace& workspace, const std::vector<RunRecord>& runs,
                         track::Goal goal, Echo echo)
    : workspace_(workspace),
      logs_(workspace, runs, echo),
      may_explain_failures_(waits_for_end(goal)) {
  if (only_looks(goal) || cancels(goal)) return;
  runs_ = runs;
  std::map<std::string, std::size_t> line_of;
  for (std::size_t index = 0; index < runs.size(); ++index) {
    const RunSummary& run = runs[index].summary;
    const auto [entry, is_new] =
        line_of.emplace(run.kind == RunKind::sweep ? run.group : run.id, lines_.size());
    if (is_new) lines_.emplace_back();
    lines_[entry->second].runs.push_back(index);
    run_and_line_[run.id] = {index, entry->second};
  }
  const bool can_redraw = is_terminal(Stream::err) && environment("TERM") != "dumb" &&
                          echo == Echo::none && lines_.size() <= kMostLiveLines;
  style_ = can_redraw ? Style::live : Style::changes;
  for (Line& line : lines_) refresh(line);
}

void RunProgress::refresh(Line& line) {
  const RunRecord& first = runs_[line.runs.front()];
  const std::string text = first.summary.kind == RunKind::sweep ? describe_sweep(runs_, line.runs)
                                                                : app::describe_run(first);
  if (style_ == Style::changes && text != line.text) {
    unprinted_.push_back(seconds_run(first.summary, 0) && line.runs.size() == 1 &&
                                 first.summary.ended
                             ? text + " after " + app::elapsed_time(first.summary, 0)
                             : text);
  }
  line.text = text;
  line.stale = false;
}

void RunProgress::on_change(const RunRecord& run) {
  if (style_ == Style::silent) return;
  const std::scoped_lock lock(state_);
  const auto [index, line] = run_and_line_.at(run.summary.id);
  runs_[index] = run;
  lines_[line].stale = true;
  if (run.summary.kind != RunKind::sweep) refresh(lines_[line]);
}

void RunProgress::on_retry(const std::string& error) {
  const std::scoped_lock lock(state_);
  unprinted_.push_back(error + "; trying again");
}

void RunProgress::lend_terminal(const std::string& host, const std::function<void()>& login) {
  const std::scoped_lock lock(terminal_);
  if (exec::interrupted()) return;
  erase_live();
  say("logging in to " + host);
  login();
}

void RunProgress::erase_live() {
  if (!on_screen_.empty()) print(fmt::format("\r\x1b[{}A\x1b[J", on_screen_.size()), Stream::err);
  on_screen_.clear();
}

void RunProgress::draw_live(bool last) {
  const std::int64_t now = workspace_.clock.epoch_seconds();
  Strings lines;
  for (const Line& line : lines_) {
    RunSummary clock = runs_[line.runs.front()].summary;
    if (clock.kind == RunKind::sweep) clock = {.created = clock.created};
    const std::string time = "  " + app::elapsed_time(clock, now);
    lines.push_back((last ? line.text : cut_to(line.text, terminal_width() - time.size() - 1)) +
                    paint(time, Tone::faint, colour_of(Stream::err)));
  }
  if (lines == on_screen_) return;
  erase_live();
  print(join(lines, "\n") + "\n", Stream::err);
  on_screen_ = lines;
}

void RunProgress::draw() {
  const std::unique_lock terminal(terminal_, std::try_to_lock);
  if (!terminal) return;
  const std::scoped_lock lock(state_);
  const std::int64_t now = workspace_.clock.epoch_seconds();
  if (style_ == Style::live || now - sweeps_counted_at_ >= kSecondsBetweenSweepLines) {
    sweeps_counted_at_ = now;
    for (Line& line : lines_) {
      if (line.stale) refresh(line);
    }
  }
  if (!unprinted_.empty()) erase_live();
  for (const std::string& line : unprinted_) say(line);
  unprinted_.clear();
  if (style_ == Style::live) draw_live(false);
}

void RunProgress::on_tick() {
  try {
    // Read now, so that a failure's explanation need not wait for them.
    if (std::exchange(may_explain_failures_, false)) workspace_.known_errors();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it is reported when they are needed
  }
  draw();
  logs_.print_new(/*to_the_end=*/false);
}

void RunProgress::finish() {
  logs_.print_new(/*to_the_end=*/true);
  sweeps_counted_at_ = 0;
  draw();
  if (style_ == Style::live) draw_live(true);
}

}  // namespace gpujob::cli
