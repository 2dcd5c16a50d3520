#include "cli/runs/run_wording.hpp"

#include <fmt/core.h>

namespace gpujob::cli {

Tone tone_of(RunState state) {
  if (state == RunState::completed) return Tone::good;
  if (state == RunState::uncertain) return Tone::warning;
  return is_over(state) ? Tone::bad : Tone::strong;
}

std::string elapsed_time(const RunSummary& run, std::int64_t now) {
  const std::int64_t seconds =
      std::max<std::int64_t>(run.ended.value_or(now) - run.started.value_or(run.created), 0);
  if (seconds < 3600) return fmt::format("{}:{:02}", seconds / 60, seconds % 60);
  return fmt::format("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

std::string remark_on(const RunRecord& run) {
  Strings remarks;
  if (!run.summary.swept_node.empty()) remarks.push_back("node " + run.summary.swept_node);
  if (!run.summary.reason.empty()) remarks.push_back(run.summary.reason);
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

}  // namespace gpujob::cli
