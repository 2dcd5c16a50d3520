#include <fmt/core.h>

#include <cmath>

#include "results/card.hpp"
#include "results/dataset.hpp"
#include "results/rules.hpp"
#include "results/wording.hpp"
#include "util/words.hpp"

namespace gpujob::results {
namespace {

// Shares of the top clock. A 70 W card at its power cap runs at about half, by design.
constexpr double kLowClock = 0.75;
constexpr double kLowClockWhenHeldBack = 0.30;

// Empty if nothing explains a low clock.
std::string excuse_for_clock(const Device& gpu) {
  // A card that claims its power cap while it draws little has a fault in its supply or sensor.
  constexpr double kNearPowerLimit = 0.6;
  const Fields& facts = gpu.facts;
  const auto drawn = facts.number("power_max_w");
  const bool draws_little = drawn && facts.number("power_limit_w") > *drawn / kNearPowerLimit;
  if (facts.flag("throttle_power_cap") && !draws_little) return ", at the power cap";
  return facts.flag("throttle_clock_setting") ? ", as the site has set it" : "";
}

void judge_clock(Device& gpu) {
  std::optional<double> clock = gpu.facts.number("sm_clock_mhz");
  for (const char* test : {"burn", "tensor-burn"}) {
    const std::vector<double> curve = burn_curve(gpu, "sm_clock_over_time", test);
    if (!curve.empty()) clock = std::min(median(curve), clock.value_or(HUGE_VAL));
  }
  const double top = gpu.facts.number("sm_clock_max_mhz").value_or(0);
  if (!clock || top <= 0) return;
  const std::string excuse = *clock < top * kLowClock ? excuse_for_clock(gpu) : "";
  const bool low = *clock < top * (excuse.empty() ? kLowClock : kLowClockWhenHeldBack);
  const Verdict verdict = low ? Verdict::degraded : Verdict::healthy;
  gpu.health.add(
      "clock", is_shared(gpu) ? kRemark : verdict,
      fmt::format("the clock under load is {:.0f} of {:.0f} MHz{}", *clock, top, excuse));
}

void judge_heat(Device& gpu) {
  constexpr double kLastingShare = 0.1;
  const Fields& facts = gpu.facts;
  const double seconds = growth_of(gpu, "throttled_by_heat_ms") / 1e3;
  const bool lasted = seconds > kLastingShare * facts.number("watched_seconds").value_or(HUGE_VAL);
  if (!facts.flag("throttle_thermal") && !lasted) return;
  // These boost until they reach a target temperature, and stay there.
  const bool has_own_fan = mentions(lower(gpu.model()), {"geforce", "titan", "quadro", "rtx"});
  const auto heat = facts.number("temperature_max_c");
  gpu.health.add(
      "throttling", has_own_fan ? kRemark : Verdict::degraded,
      fmt::format("the card slowed down because of heat{}{}{}",
                  seconds >= 1 ? fmt::format(" for {:.0f} s", seconds) : "",
                  heat ? fmt::format(" (up to {:.0f} C)", *heat) : "",
                  has_own_fan ? ", as desktop cards do under long loads" : "; check its cooling"));
}

// The driver also raises this flag for a moment while it changes the clock.
void judge_hardware_slowdown(Device& gpu) {
  const auto has_flag = [](double mask) { return std::fmod(std::floor(mask / 0x8), 2) == 1; };
  if (std::ranges::count_if(burn_curve(gpu, "throttle_over_time"), has_flag) > 1) {
    gpu.health.add("throttling", Verdict::degraded,
                   "the card's hardware protection cut its clock; check its cooling and power");
  } else {
    gpu.health.warn("throttling",
                    "the hardware slowed the card for a moment, as it may when the clock changes");
  }
}

}  // namespace

void judge_clock_and_throttling(Device& gpu) {
  const Fields& facts = gpu.facts;
  judge_clock(gpu);
  judge_heat(gpu);
  if (facts.flag("throttle_power_brake")) {
    gpu.health.add("throttling", Verdict::degraded,
                   "the node's power supply made the card slow down");
  } else if (facts.flag("throttle_hardware")) {
    judge_hardware_slowdown(gpu);
  }
  if (facts.flag("throttle_clock_setting"))
    gpu.health.add("throttling", kRemark, "the site's clock setting limits the card");
  if (has_lowered_power_limit(gpu)) {
    gpu.health.warn(
        "power",
        fmt::format("the power limit is set to {:.0f} W, below the card's own {:.0f} W",
                    *facts.number("power_limit_w"), *facts.number("power_limit_default_w")));
  }
}

}  // namespace gpujob::results
