#include "results/outliers.hpp"

#include <fmt/core.h>

#include <cmath>
#include <tuple>

#include "results/network.hpp"

namespace gpujob::results {
namespace {

// A large sweep makes 100,000 comparisons; at the customary 3.5 deviations, dozens would stand
// out by chance.
constexpr double kDeviations = 5;
// Like cards agree so closely that a harmless difference can be many deviations.
constexpr double kSmallestDifference = 0.05;
constexpr double kTimesOwnNoise = 2;

std::string kind_key(const Place& place) {
  const RunSummary& run = place.run->summary;
  const Fields& facts = place.device->facts;
  constexpr double kGibibyte = 1 << 30;
  return fmt::format("{}\n{}\n{}\n{} {} {}\n{} {}", run.site,
                     run.kind == RunKind::sweep ? "" : run.id, place.device->model(),
                     std::round(facts.number("memory_bytes").value_or(0) / kGibibyte),
                     facts.flag("ecc"), facts.flag("mig"), network_design(*place.device),
                     facts.number("cores").value_or(0));
}

void add_outliers(const Figure& figure, const std::vector<Sample>& alike,
                  std::vector<Outlier>& outliers) {
  const Pooled usual = pool(alike);
  const double deviation = std::max(usual.spread, usual.noise.value_or(0));
  for (const Sample& sample : alike) {
    const Result& result = *sample.result;
    const auto ratio = speed_ratio(result.value, usual.value, figure.better);
    const double limit = std::max(
        {kDeviations * deviation, kSmallestDifference, kTimesOwnNoise * result.noise.value_or(0)});
    if (ratio && std::abs(result.value / usual.value - 1) > limit) {
      outliers.push_back({sample.place, &figure, result.value, usual.value, *ratio, alike.size()});
    }
  }
}

}  // namespace

bool has_enough_alike(const Dataset& dataset) {
  std::map<std::string, std::size_t> sizes;
  return std::ranges::any_of(
      dataset.places, [&](const Place& place) { return ++sizes[kind_key(place)] >= kFewestAlike; });
}

std::vector<Outlier> find_outliers(const Dataset& dataset) {
  std::map<std::string, std::size_t> kinds;
  std::vector<std::size_t> like_of(dataset.places.size());
  for (std::size_t i = 0; i < like_of.size(); ++i) {
    like_of[i] = kinds.try_emplace(kind_key(dataset.places[i]), kinds.size()).first->second;
  }
  std::vector<Outlier> outliers;
  for (const Figure& figure : dataset.figures) {
    // Pairs of GPUs are wired differently by design.
    if (figure.on_curve() || figure.to_peer || figure.metric == kAcrossNodes) continue;
    for (const auto& [like, samples] : samples_by_group(figure, like_of)) {
      if (samples.size() >= kFewestAlike) add_outliers(figure, samples, outliers);
    }
  }
  std::vector<double> slowest(dataset.places.size(), HUGE_VAL);
  for (const Outlier& o : outliers) slowest[o.place] = std::min(slowest[o.place], o.ratio);
  std::ranges::stable_sort(
      outliers, {}, [&](const Outlier& o) { return std::tie(slowest[o.place], o.place, o.ratio); });
  return outliers;
}

}  // namespace gpujob::results
