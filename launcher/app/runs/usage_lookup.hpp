#pragma once

#include "app/workspace.hpp"
#include "results/usage.hpp"

// What runs, and the scheduler's other jobs, have used.
namespace gpujob::app {

// From the samples on this machine: of the last attempt, and for an array, of each member.
std::vector<results::JobUsage> stored_usage(Workspace& workspace, const RunRecord& run,
                                            const results::UsageStandard& standard);
// Asks the runs' sites first, and brings home what has been sampled so far.
std::vector<results::JobUsage> usage_of_runs(Workspace& workspace, std::vector<RunRecord> runs,
                                             std::int64_t min_seconds);
// From its run's samples, if gpujob submitted it. Else from accounting, and from a few seconds'
// samples if it runs.
std::vector<results::JobUsage> usage_of_job(Workspace& workspace, const Site& site,
                                            const std::string& id, std::int64_t min_seconds);

// `ref:NAME` is a job that was sampled on a real GPU, for the lessons. Nothing for any other word.
std::optional<results::JobUsage> recorded_usage(const std::string& word);

results::UsageStandard usage_standard(const Site& site, std::int64_t min_seconds);

}  // namespace gpujob::app
