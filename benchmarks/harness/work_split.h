// Splits a list of work over several GPUs, and merges their answers.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>
#include <vector>

namespace bench {

struct Share {
  size_t first;
  size_t count;
};

// Consecutive shares in proportion to the workers' speeds, so that they finish together.
inline std::vector<Share> split_work(size_t items, const std::vector<double>& speeds) {
  const auto unusable = [](double speed) { return !(speed > 0); };
  if (speeds.empty() || std::any_of(speeds.begin(), speeds.end(), unusable)) {
    throw std::invalid_argument("every worker needs a speed above zero");
  }
  const double total = std::accumulate(speeds.begin(), speeds.end(), 0.0);
  std::vector<Share> shares;
  double so_far = 0;
  size_t first = 0;
  for (const double speed : speeds) {
    so_far += speed;
    const auto end = static_cast<size_t>(std::llround(static_cast<double>(items) * so_far / total));
    shares.push_back({first, end - first});
    first = end;
  }
  return shares;
}

template <typename T>
std::vector<T> merge_work(const std::vector<Share>& shares,
                          const std::vector<std::vector<T>>& parts) {
  std::vector<T> whole;
  for (size_t worker = 0; worker < shares.size(); ++worker) {
    const std::vector<T>& part = parts.at(worker);
    if (shares[worker].first != whole.size() || shares[worker].count != part.size()) {
      throw std::invalid_argument("a worker's answers do not fit its share");
    }
    whole.insert(whole.end(), part.begin(), part.end());
  }
  return whole;
}

// One when the workers together are as fast as the sum of each alone.
inline double scaling_efficiency(double speed_together, const std::vector<double>& speeds_alone) {
  return speed_together / std::accumulate(speeds_alone.begin(), speeds_alone.end(), 0.0);
}

}  // namespace bench
