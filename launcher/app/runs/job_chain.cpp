#include "app/runs/job_chain.hpp"

#include <fmt/core.h>

#include <utility>

#include "app/jobs/job_lookup.hpp"
#include "app/runs/run_group.hpp"
#include "app/runs/run_selection.hpp"
#include "app/runs/run_tracking.hpp"
#include "sched/job_inquiry.hpp"
#include "track/route.hpp"

namespace gpujob::app {
namespace {

constexpr std::string_view kNothingSubmitted = ", so nothing was submitted";

// The site's scheduler has the run's job in its own queue.
bool shares_queue(Workspace& workspace, const RunRecord& run, const Site& site) {
  return site.has_scheduler() && !run.summary.job_id.empty() && run.cluster.empty() &&
         track::route_key(run.route) == track::route_key(route_from_here(workspace, site));
}

std::optional<Problem> look_at_runs(Workspace& workspace, const Site& site, Parents& parents) {
  for (const RunRecord& run : std::exchange(parents.runs, {})) {
    const RunSummary& summary = run.summary;
    if (summary.state == RunState::completed) continue;
    if (is_over(summary.state) || run.never_starts) {
      const std::string state =
          run.never_starts ? "never starts" : std::string(to_string(summary.state));
      return Problem{fmt::format("run {} has not completed and will not ({}{}{})", summary.id,
                                 state, summary.reason.empty() ? "" : ": ", summary.reason),
                     fmt::format("`gpujob why {}` explains it", summary.id)};
    }
    if (shares_queue(workspace, run, site)) add_once(parents.ids, summary.job_id);
    parents.runs.push_back(run);
  }
  return std::nullopt;
}

std::vector<sched::JobFacts> look_up_parent(Workspace& workspace, const Site& site,
                                            const std::string& job) try {
  return look_up_job(workspace, site, job);
} catch (const Error& error) {
  const Problem& problem = error.problems().front();
  throw Error(problem.message + std::string(kNothingSubmitted),
              problem.fix + "; if you know that it has completed, leave out --after " + job,
              error.kind());
}

std::optional<Problem> look_at_jobs(Workspace& workspace, const Site& site, Parents& parents) {
  const auto has_failed = [](const sched::JobFacts& job) {
    return job.has_ended()
               ? job.status.phase != sched::JobPhase::exited || job.status.exit_code != 0
               : job.status.never_starts;
  };
  for (const std::string& job : std::exchange(parents.jobs, {})) {
    const std::vector<sched::JobFacts> members = look_up_parent(workspace, site, job);
    if (const sched::JobFacts* failed = first_that(members, has_failed)) {
      return Problem{fmt::format("job {} has not completed and will not", failed->full_id),
                     fmt::format("`gpujob why {}` explains it", job)};
    }
    if (std::ranges::all_of(members, &sched::JobFacts::has_ended)) continue;
    // An array's member may also go by a number of its own.
    const sched::JobFacts& first = members.front();
    const sched::JobId named = sched::parse_job_id(job).value_or(sched::JobId());
    const bool is_whole =
        named.member.empty() &&
        named.number == sched::parse_job_id(first.status.id).value_or(named).number;
    add_once(parents.ids, is_whole ? first.status.id : first.full_id);
    parents.jobs.push_back(job);
  }
  return std::nullopt;
}

// Drops those that have completed, and gives the first that cannot.
std::optional<Problem> look_at_parents(Workspace& workspace, const Site& site, Parents& parents) {
  parents.ids.clear();
  track::TrackResult tracked = follow(workspace, parents.runs, track::Goal::confirm);
  if (!tracked.site_errors.empty() || tracked.interrupted) {
    throw Error("it is not known how the runs of --after stand" + std::string(kNothingSubmitted),
                "try again later", ErrorKind::outcome_unknown);
  }
  parents.runs = std::move(tracked.runs);
  const std::optional<Problem> failure = look_at_runs(workspace, site, parents);
  return failure ? failure : look_at_jobs(workspace, site, parents);
}

void need_sound_parents(Workspace& workspace, const Site& site, Parents& parents) {
  if (const std::optional<Problem> failure = look_at_parents(workspace, site, parents)) {
    throw Error(failure->message + std::string(kNothingSubmitted), failure->fix, ErrorKind::failed);
  }
}

std::string names_of(const std::vector<RunRecord>& runs) {
  constexpr std::size_t kMostNamed = 4;
  return first_few(
      mapped(runs, [](const RunRecord& run) { return run.summary.id + " on " + run.summary.site; }),
      kMostNamed);
}

}  // namespace

Parents find_parents(Workspace& workspace, const Strings& references) {
  Parents parents;
  Strings runs;
  for (const std::string& reference : references)
    add_once(is_job_id(reference) ? parents.jobs : runs, reference);
  if (runs.empty()) return parents;
  store::Listing listing = select_and_restore(workspace, runs);
  if (!listing.damaged.empty()) throw Error({listing.damaged.front().problem});
  parents.runs = std::move(listing.runs);
  return parents;
}

bool await_parents(Workspace& workspace, const Site& site, Parents& parents, Waiting waiting) {
  const std::vector<RunRecord> named = parents.runs;
  need_sound_parents(workspace, site, parents);
  std::vector<RunRecord> others;
  // The files that a parent brings back may be this job's input.
  for (const RunRecord& run : named) {
    const RunRecord* open = first_that(
        parents.runs, [&](const RunRecord& each) { return each.summary.id == run.summary.id; });
    if (open ? !shares_queue(workspace, *open, site) : owes_outputs(run))
      others.push_back(select_runs(workspace, {run.summary.id}).front());
  }
  if (others.empty()) return true;
  const auto has_ended = [](const RunRecord& run) { return is_over(run.summary.state); };
  if (!std::ranges::all_of(others, has_ended)) {
    const std::string why =
        fmt::format("{} cannot hold this job until {} has completed", site.name, names_of(others));
    if (waiting == Waiting::refused) {
      throw Error(why + std::string(kNothingSubmitted),
                  "leave out --detach, and gpujob itself waits before it submits");
    }
    workspace.notices.note(why + ", so gpujob waits, and submits it then");
  }
  track::TrackResult tracked = follow(workspace, std::move(others), track::Goal::finish);
  const Outcome delivery =
      tracked.interrupted ? Outcome::interrupted : deliver_outputs(workspace, tracked.runs);
  if (delivery == Outcome::interrupted) return false;
  need_sound_parents(workspace, site, parents);
  if (delivery == Outcome::ok && std::ranges::all_of(tracked.runs, has_ended)) return true;
  throw Error(fmt::format("{} was not seen through{}", names_of(tracked.runs), kNothingSubmitted),
              "give the same command again",
              delivery == Outcome::failed ? ErrorKind::failed : ErrorKind::outcome_unknown);
}

// A parent may end while the job is on its way. Some schedulers then reject the job, though the
// parent has completed, and others hold it for ever, though it has failed.
RunRecord create_run_after(Workspace& workspace, ReadyJob job, Parents parents) {
  job.after = parents.ids;
  RunRecord run = create_run(workspace, job);
  if (job.after.empty()) return run;
  run = follow(workspace, {run}, track::Goal::submit).runs.front();
  std::optional<Problem> failure;
  try {
    failure = look_at_parents(workspace, job.input.asked.site, parents);
  } catch (const Error&) {
    return run;  // the scheduler has the dependency, and it is for that to decide
  }
  if (failure) {
    follow(workspace, {run}, track::Goal::cancel);
    throw Error(fmt::format("{}, so run {} does not start", failure->message, run.summary.id),
                failure->fix, ErrorKind::failed);
  }
  const bool was_rejected = run.summary.state == RunState::failed && run.summary.job_id.empty();
  if (!was_rejected) {
    workspace.notices.note("the job starts once these have completed: " + join(job.after, ", "));
  }
  if (!was_rejected || parents.ids.size() >= job.after.size()) return run;
  workspace.notices.note("a job of --after completed in the meantime, so this one is sent again");
  return create_run_after(workspace, std::move(job), std::move(parents));
}

}  // namespace gpujob::app
