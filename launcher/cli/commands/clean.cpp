#include "cli/console.hpp"
#include "cli/files.hpp"
#include "cli/runs/run_selection.hpp"
#include "cli/runs/run_tracking.hpp"
#include "cli/runs/run_wording.hpp"
#include "store/run_store.hpp"
#include "track/cleanup.hpp"

namespace gpujob::cli {
namespace {

// Removing such a run would leave its job with nobody to track it.
void refuse_unfinished(const std::vector<RunRecord>& runs) {
  std::vector<Problem> problems;
  for (const RunRecord& run : runs) {
    if (is_over(run.summary.state)) continue;
    problems.push_back({.message = "it has not ended: " + describe_run(run),
                        .fix = "first `gpujob cancel " + run.summary.id + "`, or add --force"});
  }
  if (!problems.empty()) throw Error(problems);
}

ExitCode clean(const Arguments& arguments) {
  const bool force = arguments.has("force");
  Selection selection = select_all_of(arguments.operands);
  const track::Pursuit pursuit =
      pursue(std::move(selection.runs), force ? track::Goal::cancel : track::Goal::look);
  if (pursuit.interrupted) return ExitCode::interrupted;
  if (!force) refuse_unfinished(pursuit.runs);

  const track::Cleanup cleanup = track::remove_runs(tracking_context(), pursuit.runs, force);
  Strings damaged;
  for (const auto& run : selection.damaged) damaged.push_back(run.first);
  store::RunStore(state_folder()).remove(damaged);
  say("removed " + counted(std::ssize(cleanup.removed) + std::ssize(damaged), "run"));
  if (cleanup.troubles.empty()) return ExitCode::ok;
  if (!force) throw Error(cleanup.troubles, ErrorKind::outcome_unknown);
  for (const Problem& trouble : cleanup.troubles) warn(trouble.message + "; its files there stay");
  return ExitCode::ok;
}

}  // namespace

Command clean_command() {
  return {.name = "clean",
          .group = CommandGroup::follow,
          .summary = "remove runs and their files, here and at the site",
          .example = "gpujob clean last",
          .operands = {"RUN...", 1, kAnyNumber, Completion::run},
          .options = {{"force", "",
                       "cancel runs that have not ended, and go on if a site cannot be reached"}},
          .run = clean};
}

}  // namespace gpujob::cli
