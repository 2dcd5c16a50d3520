#include "app/runs/run_wording.hpp"

#include <fmt/core.h>

#include "results/study_point.hpp"

namespace gpujob::app {

std::string elapsed_time(const RunSummary& run, std::int64_t now) {
  const std::optional<std::int64_t> known =
      run.started ? seconds_run(run, now) : run.ended.value_or(now) - run.created;
  if (!known) return "-";
  const std::int64_t seconds = std::max<std::int64_t>(*known, 0);
  if (seconds < 3600) return fmt::format("{}:{:02}", seconds / 60, seconds % 60);
  return fmt::format("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

std::string remark_on(const RunRecord& run) {
  Strings remarks;
  if (!run.summary.swept_node.empty()) remarks.push_back("node " + run.summary.swept_node);
  if (const auto& study = run.summary.study) {
    for (const StudyPart& part : study->parts) {
      const Strings size = results::describe_size(part.place.size);
      if (part.refusal.empty() && !size.empty()) remarks.push_back(join(size, " "));
    }
  }
  const auto attempts = std::ssize(run.summary.attempts);
  if (run.requeued && !is_over(run.summary.state)) {
    remarks.push_back("requeued after " + counted(attempts, "attempt"));
  } else if (attempts > 1 && !run.summary.members) {
    remarks.push_back(fmt::format("attempt {}", attempts));
  }
  if (!run.summary.reason.empty()) remarks.push_back(run.summary.reason);
  if (const auto& members = run.summary.members; members && members->total) {
    remarks.push_back(
        fmt::format("{} of {} completed", members->completed, counted(*members->total, "member")));
  }
  if (const auto& members = run.summary.members;
      members && !members->failed.empty() && !is_over(run.summary.state)) {
    remarks.push_back(describe_failed_members(*members));
  }
  if (run.cancel_requested && !is_over(run.summary.state)) remarks.emplace_back("being cancelled");
  return printable(join(split_words(join(remarks, "; ")), " "));
}

std::string describe_run(const RunRecord& run) {
  const RunSummary& summary = run.summary;
  const std::string remark = remark_on(run);
  return printable(fmt::format("{}: run {}{}: {}{}", summary.site, summary.id,
                               summary.job_id.empty() ? "" : ", job " + summary.job_id,
                               to_string(summary.state),
                               remark.empty() ? "" : " (" + remark + ")"));
}

}  // namespace gpujob::app
