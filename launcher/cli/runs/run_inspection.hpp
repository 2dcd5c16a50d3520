#pragma once

#include "model/run_record.hpp"

namespace gpujob::cli {

struct InspectedRun {
  RunSummary summary;  // for a queued run, `reason` is the scheduler's own word
  Site site;
  Strings log_files;  // paths on this machine; none before the job starts
};

// As its file is today. If that cannot be read any more, only what the run remembers of it.
Site site_of(const RunRecord& run);

// Asks the sites for the runs' states and logs. One that does not answer gets a warning.
std::vector<InspectedRun> inspect_runs(const Strings& references);

}  // namespace gpujob::cli
