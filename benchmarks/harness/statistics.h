// Summaries of repeated timings, and the rule that says when there are enough. C++03.
#pragma once

#include <time.h>

#include <algorithm>
#include <stdexcept>
#include <vector>

namespace bench {

inline double now_seconds() {
  timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

inline double quantile(std::vector<double> values, double share) {
  if (values.empty()) throw std::invalid_argument("no samples were taken");
  std::sort(values.begin(), values.end());
  const double position = share * static_cast<double>(values.size() - 1);
  const size_t below = static_cast<size_t>(position);
  const size_t above = std::min(below + 1, values.size() - 1);
  return values[below] + (position - static_cast<double>(below)) * (values[above] - values[below]);
}

struct Summary {
  double median;
  double smallest;
  double noise;
  size_t samples;
};

// Noise is the interquartile range over the median, scaled to equal the relative standard
// deviation of a normal distribution. One interrupted sample does not move it.
inline Summary summarize(const std::vector<double>& values) {
  const double normal_quartile_range = 1.349;
  const double median = quantile(values, 0.5);
  const double spread = (quantile(values, 0.75) - quantile(values, 0.25)) / normal_quartile_range;
  const Summary summary = {median, quantile(values, 0), median > 0 ? spread / median : 0,
                           values.size()};
  return summary;
}

const double kQuietNoise = 0.005;

struct Budget {
  double warm_up_seconds;
  double min_seconds;
  double max_seconds;
};

inline bool enough_samples(const std::vector<double>& values, double elapsed_seconds,
                           const Budget& budget) {
  const size_t fewest = 3;
  const size_t fewest_when_quiet = 10;
  if (values.size() < fewest) return false;
  if (elapsed_seconds >= budget.max_seconds) return true;
  return values.size() >= fewest_when_quiet && elapsed_seconds >= budget.min_seconds &&
         summarize(values).noise <= kQuietNoise;
}

// Calls `sample`, which returns one measurement, through the warm-up and then until enough.
template <typename Sample>
Summary sample_until_quiet(Sample sample, const Budget& budget) {
  const double warm_up_start = now_seconds();
  do {
    sample();
  } while (now_seconds() - warm_up_start < budget.warm_up_seconds);

  std::vector<double> values;
  const double start = now_seconds();
  do {
    values.push_back(sample());
  } while (!enough_samples(values, now_seconds() - start, budget));
  return summarize(values);
}

}  // namespace bench
