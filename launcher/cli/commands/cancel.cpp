#include "cli/console.hpp"
#include "cli/runs/run_selection.hpp"
#include "cli/runs/run_tracking.hpp"
#include "cli/runs/run_wording.hpp"

namespace gpujob::cli {
namespace {

ExitCode cancel(const Arguments& arguments) {
  std::vector<RunRecord> runs = select_runs(arguments.operands);
  const RunRecord first = runs.front();
  std::erase_if(runs, [](const RunRecord& run) { return is_over(run.summary.state); });
  if (runs.empty()) {
    note("nothing is left to cancel; " + describe_run(first));
    return ExitCode::ok;
  }
  const track::Pursuit pursuit = pursue(std::move(runs), track::Goal::cancel);
  for (const RunRecord& run : pursuit.runs) print(describe_run(run) + "\n");
  if (std::all_of(pursuit.runs.begin(), pursuit.runs.end(),
                  [](const RunRecord& run) { return is_over(run.summary.state); })) {
    return ExitCode::ok;
  }
  note("the cancel is on record, and `gpujob status` or `gpujob wait` sees it through");
  return pursuit.interrupted ? ExitCode::interrupted : ExitCode::outcome_unknown;
}

}  // namespace

Command cancel_command() {
  return {.name = "cancel",
          .group = CommandGroup::follow,
          .summary = "cancel runs",
          .example = "gpujob cancel last",
          .details = "What a job has measured or logged so far is kept.",
          .operands = {"RUN...", 1, kAnyNumber, Completion::run},
          .run = cancel};
}

}  // namespace gpujob::cli
