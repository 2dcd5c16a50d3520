#include "results/study_energy.hpp"

namespace gpujob::results {
namespace {

// A sample at either end also holds some of what ran before or after.
constexpr double kLeastSamples = 4;
constexpr double kLeastCovered = 0.8;

Measured mean_watts(const NodeSamples& node, double from, double to) {
  double joules = 0;
  double covered = 0;
  const auto first = std::ranges::upper_bound(node.samples, from, {}, &NodeSample::end);
  for (auto sample = first; sample != node.samples.end() && sample->start < to; ++sample) {
    if (kLeastSamples * (sample->end - sample->start) > to - from) return std::nullopt;
    const double seconds = std::min(sample->end, to) - std::max(sample->start, from);
    for (const GpuSample& gpu : sample->gpus) {
      if (!gpu.watts) return std::nullopt;
      joules += *gpu.watts * seconds;
    }
    covered += seconds;
  }
  return covered >= kLeastCovered * (to - from) ? Measured(joules / covered) : std::nullopt;
}

}  // namespace

Measured energy_between(const JobUsage& job, int gpus, double from, double to) {
  if (gpus <= 0 || to <= from || !job.covers_all_nodes() || std::ssize(job.gpus) != gpus)
    return std::nullopt;
  double watts = 0;
  for (const NodeSamples& node : job.nodes) {
    const Measured own = mean_watts(node, from, to);
    if (!own) return std::nullopt;
    watts += *own;
  }
  return watts * (to - from);
}

}  // namespace gpujob::results
