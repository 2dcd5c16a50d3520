#pragma once

#include "cli/command.hpp"
#include "model/run.hpp"

namespace gpujob::cli {

// The end of `bench`, `sweep` and `wait`: one report for all the runs, as text or as the contract's
// JSON. The exit code follows the runs' states and the GPUs' verdicts.
ExitCode print_outcome(const std::vector<RunWithResults>& runs, bool json);
void print_runs_json(const std::vector<RunWithResults>& runs);

}  // namespace gpujob::cli
