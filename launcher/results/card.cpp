#include "results/card.hpp"

#include <fmt/core.h>

#include "util/words.hpp"

namespace gpujob::results {

int architecture(const Device& gpu) {
  constexpr int kLargest = 99;
  const auto capability = Version::parse(gpu.facts.text("compute_capability"));
  return capability ? 10 * std::min(capability->field(0), kLargest) + capability->field(1) % 10 : 0;
}

bool is_shared(const Device& gpu) { return gpu.facts.flag("neighbour") || gpu.facts.flag("mps"); }

bool has_lowered_power_limit(const Device& gpu) {
  const auto limit = gpu.facts.number("power_limit_w");
  return limit && gpu.facts.number("power_limit_default_w") > *limit + 1;
}

bool has_telling_speeds(const Device& gpu) {
  return !is_shared(gpu) && !gpu.facts.flag("mig") && gpu.health.find("debug") == nullptr;
}

bool is_far_from_cores(const Device& gpu) {
  return gpu.facts.find("numa_near") && !gpu.facts.flag("numa_near");
}

std::vector<double> burn_curve(const Device& gpu, std::string_view metric, std::string_view test) {
  std::vector<double> values;
  for (const Result& result : gpu.results) {
    if (result.status == Status::ok && result.metric == metric &&
        (test.empty() || result.test == test))
      values.push_back(result.value);
  }
  return values;
}

bool is_steady_rate(const Result& result) {
  return result.status == Status::ok && result.series.empty() && result.better == Better::higher &&
         (one_of(result.test, "stream fma tensor matmul burn tensor-burn montecarlo") ||
          result.metric == "d2d");
}

bool is_host_copy(const Result& result) {
  return result.status == Status::ok && result.series.empty() &&
         one_of(result.metric, "h2d_pinned d2h_pinned");
}

Verdict speed_verdict(double attained, const Device& gpu, const Result& result) {
  constexpr double kHealthyFrom = 0.90;
  constexpr double kFaultyBelow = 0.75;
  attained *= result.noise_allowance();
  if (attained >= kHealthyFrom) return Verdict::healthy;
  // A card that was told to go slowly is not broken, and a noisy figure condemns none.
  const bool is_excused = has_lowered_power_limit(gpu) ||
                          gpu.facts.flag("throttle_clock_setting") || result.noise > kTooNoisy;
  return attained >= kFaultyBelow || is_excused ? Verdict::degraded : Verdict::faulty;
}

std::string describe_identity(const Device& gpu) {
  const auto fact = [&](std::string_view key) {
    const std::string text = gpu.facts.text(key);
    return text.empty() ? "unknown" : text;
  };
  return fmt::format("UUID {}, serial number {}, PCI address {}, VBIOS {}", fact("uuid"),
                     fact("serial"), fact("pci_bus_id"), fact("vbios"));
}

}  // namespace gpujob::results
