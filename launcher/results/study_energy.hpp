#pragma once

#include "results/usage.hpp"

namespace gpujob::results {

// What `gpus` cards of the job drew between two moments, in seconds since its start. Nothing if
// other cards were sampled too, or if the samples are too few or too coarse for so short a time.
Measured energy_between(const JobUsage& job, int gpus, double from, double to);

}  // namespace gpujob::results
