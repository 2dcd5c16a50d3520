#include "results/expectations.hpp"

#include <fmt/core.h>

#include "results/card.hpp"
#include "results/dataset.hpp"
#include "results/wording.hpp"

namespace gpujob::results {
namespace {

constexpr int kMaxwell = 50;
constexpr int kVolta = 70;

// Published triad results reach 77 to 85% of peak up to Pascal, and 87 to 94% from Volta on.
double expected_memory_share(const Device& gpu) {
  constexpr double kNarrowestHbmBus = 1024;
  // Older results have the peak of a bus that early drivers overstate.
  const bool is_overstated =
      gpu.facts.number("memory_bus_bits") == 8192.0 && names_model("B200", gpu.model());
  const double share =
      (architecture(gpu) >= kVolta ? 0.85 : 0.75) * (is_overstated ? 7680.0 / 8192 : 1);
  // GDDR keeps its check bits among the data; HBM has room of its own for them.
  const bool inline_ecc =
      gpu.facts.flag("ecc") && gpu.facts.number("memory_bus_bits") < kNarrowestHbmBus;
  return inline_ecc ? 0.85 * share : share;
}

// Before Maxwell, a third of the lanes work only when two instructions can be issued together.
double expected_arithmetic_share(const Device& gpu) {
  return architecture(gpu) >= kMaxwell ? 0.90 : 0.65;
}

// For cuBLAS. On graphics chips from Ampere on, half the fp32 lanes also do the integer work.
double expected_product_share(const Device& gpu) {
  const int sm = architecture(gpu);
  if (sm < kMaxwell) return 0.50;
  return (sm > 80 && sm < 90) || sm >= 110 ? 0.55 : 0.70;
}

// A graphics card has a few fp64 lanes for compatibility, and their rate says little of its health.
bool is_built_for_fp64(const Device& gpu) {
  const auto fp32 = gpu.facts.number("peak_fp32_gflops");
  return fp32 && gpu.facts.number("peak_fp64_gflops") > *fp32 / 4 &&
         !names_model("H800", gpu.model()) && !names_model("H20", gpu.model());
}

bool applies_to(const Baseline& baseline, const Device& device) {
  if (!device.gpu) return true;
  // A whole card's baseline says nothing of a slice.
  if (device.facts.flag("mig") && !contains(lower(baseline.gpu), "mig")) return false;
  return baseline.gpu.empty() || names_model(baseline.gpu, device.model());
}

class ExpectationList {
 public:
  explicit ExpectationList(const Device& device) : device_(device) {}

  // The baseline that names the model most exactly wins.
  void add_baselines(std::vector<Baseline> baselines) {
    std::ranges::stable_sort(baselines, std::greater(),
                             [](const Baseline& baseline) { return gpu_key(baseline.gpu).size(); });
    for (const Baseline& baseline : baselines) {
      const Result* result = unclaimed(lower(baseline.test), lower(baseline.metric));
      if (!result || !applies_to(baseline, device_)) continue;
      if (const auto ratio = speed_ratio(result->value, baseline.value, result->better)) {
        found.push_back(
            {result, *ratio, true, true,
             fmt::format("{} of the speed of the site's baseline ({})", format_percent(*ratio, 0),
                         format_quantity(baseline.value, result->unit))});
      }
    }
  }

  void add_memory_and_arithmetic() {
    // Kernels that write as much as they read, or end in a reduction, come a little short of triad.
    constexpr double kLikeTriad = 0.9;
    const double memory = expected_memory_share(device_);
    expect_share("stream", "triad", memory, true);
    for (const char* metric : {"add", "read"}) expect_share("stream", metric, memory, false);
    for (const char* metric : {"copy", "scale", "dot"})
      expect_share("stream", metric, kLikeTriad * memory, false);
    expect_share("transfer", "d2d", kLikeTriad * memory, false);
    expect_share("fma", "fp32", expected_arithmetic_share(device_), true);
    if (is_built_for_fp64(device_))
      expect_share("fma", "fp64", expected_arithmetic_share(device_), true);
  }

  void add_products() {
    // With too little memory free for stream, the matrices are too small to fill the card.
    const Result* triad = device_.figure("stream", "triad");
    if (triad && !triad->peak_share) return;
    const double share = expected_product_share(device_);
    const Result* burn = device_.figure("burn", "rate");
    const bool burns_own_kernel = burn && burn->params.text("kernel") == "register_blocked";
    expect_product("burn", "rate", burns_own_kernel ? share / 2 : share);
    expect_product("matmul", "cublas_fp32", share);
    expect_product("matmul", "register_blocked", share / 2);
    if (!is_built_for_fp64(device_)) return;
    expect_product("matmul", "cublas_fp64", share, "peak_fp64_gflops");
    if (architecture(device_) < kVolta) return;
    // Far below what tensor cores reach, and above what the card could without them.
    expect_product("matmul", "cublas_tf32", 1.5);
    expect_product("matmul", "cublas_fp16", 3);
    expect_product("matmul", "cublas_bf16", 3);
  }

  // Only wgmma has been measured against its peak. The rest must beat a card without tensor cores.
  void add_tensor_cores() {
    if (!is_built_for_fp64(device_)) return;
    for (const char* metric : {"fp16", "bf16"}) {
      const Result* result = device_.figure("tensor", metric);
      if (result && result->params.text("kernel") == "wgmma")
        expect_share("tensor", metric, 0.90, false);
      expect_product("tensor", metric, 3);
    }
    // wgmma's peak is 16 times fp32's.
    const Result* burn = device_.figure("tensor-burn", "rate");
    const bool is_wgmma = burn && burn->params.text("kernel").starts_with("wgmma");
    expect_product("tensor-burn", "rate", is_wgmma ? 0.80 * 16 : 3);
  }

  std::vector<Expectation> found;

 private:
  const Result* unclaimed(std::string_view test, std::string_view metric) const {
    const Result* result = device_.figure(test, metric);
    return std::ranges::find(found, result, &Expectation::result) == found.end() ? result : nullptr;
  }

  void expect_share(std::string_view test, std::string_view metric, double share,
                    bool is_essential) {
    const Result* result = unclaimed(test, metric);
    if (!result || !result->peak_share) return;
    found.push_back({result, *result->peak_share / share, false, is_essential,
                     fmt::format("{} of peak (about {} is expected)",
                                 format_percent(*result->peak_share), format_percent(share, 0))});
  }

  // Products draw more power than fma does, so a clock measured there may not have held.
  double clock_during(const Result& result, double top) const {
    constexpr double kAtPowerCap = 0.6;
    const std::vector<double> curve = burn_curve(device_, "sm_clock_over_time", result.test);
    if (!curve.empty()) return median(curve);
    const Fields& facts = device_.facts;
    const bool may_have_dropped = facts.flag("throttle_power_cap") ||
                                  facts.flag("throttle_clock_setting") ||
                                  facts.flag("throttle_thermal") || !facts.flag("nvml");
    return facts.number("sm_clock_mhz").value_or(top) * (may_have_dropped ? kAtPowerCap : 1);
  }

  void expect_product(std::string_view test, std::string_view metric, double share,
                      std::string_view peak_key = "peak_fp32_gflops") {
    constexpr double kSmallestOrder = 2048;
    const Result* result = unclaimed(test, metric);
    const double peak = device_.facts.number(peak_key).value_or(0);
    const double top = device_.facts.number("sm_clock_max_mhz").value_or(0);
    if (!result || top <= 0 ||
        result->params.number("n").value_or(kSmallestOrder) < kSmallestOrder ||
        result->params.number("seconds").value_or(1) < 1)
      return;
    const double expected = share * peak * clock_during(*result, top) / top;
    if (expected <= 0) return;
    found.push_back({result, result->value / expected, false, false,
                     fmt::format("where {} or more is expected at its clock",
                                 format_quantity(expected, result->unit))});
  }

  const Device& device_;
};

}  // namespace

bool names_model(std::string_view wanted, const std::string& model) {
  constexpr std::size_t kMostWords = 12;
  const Strings words = split_words(model, "-");
  const std::size_t count = std::min(words.size(), kMostWords);
  const std::string key = gpu_key(wanted);
  for (std::size_t first = 0; first < count; ++first) {
    std::string phrase;
    for (std::size_t last = first; last < count; ++last) {
      phrase += words[last] + " ";
      if (gpu_key(phrase) == key) return true;
    }
  }
  return false;
}

std::string Expectation::comparison() const { return describe_figure(*result) + ", " + standard; }

std::vector<Expectation> expectations(const Device& device,
                                      const std::vector<Baseline>& baselines) {
  ExpectationList list(device);
  list.add_baselines(baselines);
  if (device.gpu && !device.facts.flag("mig")) {
    list.add_memory_and_arithmetic();
    list.add_products();
    list.add_tensor_cores();
  }
  return std::move(list.found);
}

}  // namespace gpujob::results
