#include <fmt/core.h>

#include "sched/job_inquiry.hpp"
#include "sched/pbs/lists.hpp"
#include "sched/pbs/pbs.hpp"
#include "util/error.hpp"
#include "util/escape.hpp"

namespace gpujob::sched {
namespace {

// Torque 6.1 takes it for a success when a job is deleted before its start, or an array as a whole.
constexpr std::string_view kHeedDeletedJobs = R"(if qstat -f -t {ids} 2>/dev/null |
  awk '/job_state = C/ { ended++ } /exit_status = 0$/ { good++ } END { exit (ended <= good) }'; then
  echo 'gpujob: a job that this one waited for was deleted, so this one does not run' >&2
  qdel "$PBS_JOBID" && sleep 60
  exit 1
fi
)";

}  // namespace

std::string qsub_start_after(const Strings& job_ids, const Options& own, Scheduler scheduler) {
  const bool is_torque = scheduler == Scheduler::torque;
  Strings conditions = split_words(value_of(attributes_of(own), "depend"), ",");
  for (const std::string& id : job_ids) {
    if (const JobId parts = parse_job_id(id).value_or(JobId());
        !is_torque && !parts.member.empty()) {
      throw Error(
          fmt::format("{} lets no job wait for one member of an array", display_name(scheduler)),
          "wait for the whole array, with --after " + parts.number);
    }
    conditions.push_back((is_torque && contains(id, "[]") ? "afterokarray:" : "afterok:") + id);
  }
  return fmt::format("#PBS -W depend={}\n{}", join(conditions, ","),
                     is_torque ? fill_in(kHeedDeletedJobs, {{"ids", shell_join(job_ids)}}) : "");
}

}  // namespace gpujob::sched
