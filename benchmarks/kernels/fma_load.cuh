// Fills the GPU with fused multiply-adds, and counts the SM clock while they run.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "compat/intrinsics.cuh"
#include "harness/patterns.cuh"
#include "harness/session.h"

namespace bench {

const int kFmaThreads = 256;
const int kFmaChains = 8;
// Long enough that the loop's own three instructions cost under half a percent.
const int kFmaStepsPerRound = 128;
// So few different chains that the host can replay them all.
const int kFmaStarts = 13;

template <typename T>
__host__ __device__ T chain_start(size_t chain) {
  return T(1) + T(chain % kFmaStarts) / 16;
}

template <typename T>
__global__ void __launch_bounds__(kFmaThreads)
    fma_kernel(T factor, T addend, int rounds, T* ends, float* clock_mhz) {
  T value[kFmaChains];
#pragma unroll
  for (int chain = 0; chain < kFmaChains; ++chain) {
    value[chain] = chain_start<T>(chain * grid_threads() + first_index());
  }
  const unsigned long long start_ns = compat::nanoseconds();
  const long long start_cycle = clock64();
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int step = 0; step < kFmaStepsPerRound; ++step) {
#pragma unroll
      for (int chain = 0; chain < kFmaChains; ++chain)
        value[chain] = fma(value[chain], factor, addend);
    }
  }
  const long long cycles = clock64() - start_cycle;
  const unsigned long long elapsed_ns = compat::nanoseconds() - start_ns;
  if (threadIdx.x == 0) clock_mhz[blockIdx.x] = elapsed_ns == 0 ? 0 : 1e3F * cycles / elapsed_ns;
#pragma unroll
  for (int chain = 0; chain < kFmaChains; ++chain) {
    ends[chain * grid_threads() + first_index()] = value[chain];
  }
}

template <typename T>
class FmaLoad {
 public:
  // `lanes_per_sm` only sets the length of a launch, to about ten milliseconds.
  FmaLoad(const Session& session, int lanes_per_sm)
      : session_(session),
        blocks_(4 * session.card.sms),
        rounds_(session.brief() ? 1 : 16 * std::max(2, lanes_per_sm)),
        ends_(size_t(blocks_) * kFmaThreads * kFmaChains),
        clock_mhz_(blocks_) {
    ends_.poison();
  }

  void launch() const {
    fma_kernel<T>
        <<<blocks_, kFmaThreads>>>(factor_, addend_, rounds_, ends_.data(), clock_mhz_.data());
  }

  double gigaflop() const { return 2e-9 * ends_.size() * rounds_ * kFmaStepsPerRound; }

  // Over the blocks of the last launch; zero on a card without a wall-time counter.
  Summary clock_mhz() const {
    const std::vector<float> clocks = clock_mhz_.download();
    return summarize(std::vector<double>(clocks.begin(), clocks.end()));
  }

  // A fused multiply-add rounds once, the same everywhere, so every bit must agree.
  std::string check() const {
    session_.corrupt(ends_.data() + 1, T(1e-5));
    std::vector<T> expected(kFmaStarts);
    for (int chain = 0; chain < kFmaStarts; ++chain) expected[chain] = chain_start<T>(chain);
    for (int step = 0; step < rounds_ * kFmaStepsPerRound; ++step) {
      for (T& value : expected) value = std::fma(value, factor_, addend_);
    }
    return check_equal_on_host(ends_.download().data(), ends_.size(),
                               [&](size_t chain) { return expected[chain % kFmaStarts]; });
  }

 private:
  const Session& session_;
  // The chains swing and slowly grow. One that settled would forget an error or a missed step.
  const T factor_ = T(-1.000003);
  const T addend_ = T(0.3);
  const int blocks_;
  const int rounds_;
  const Array<T> ends_;
  const Array<float> clock_mhz_;
};

// Returns the measured clock, or zero.
template <typename T>
double measure_fma(Session& session, const char* metric, int lanes_per_sm) {
  const FmaLoad<T> load(session, lanes_per_sm);
  const Summary seconds = session.time_on_gpu([&] { load.launch(); }, Budget{0.03, 0.08, 0.5});
  const double measured_mhz = load.clock_mhz().median;
  const double clock_mhz = measured_mhz > 0 ? measured_mhz : session.card.sm_clock_mhz;
  session.recorder.checked(
      Result(metric)
          .rate(load.gigaflop(), seconds, "GFLOP/s")
          .peak(arithmetic_peak_gflops(session.card.sms, lanes_per_sm, clock_mhz))
          .extra("sm_clock_mhz", clock_mhz),
      load.check());
  return measured_mhz;
}

inline void measure_arithmetic(Session& session) {
  const Card& card = session.card;
  const double clock_mhz =
      measure_fma<float>(session, "fp32", fp32_lanes_per_sm(card.architecture));
  session.recorder.facts(Fields().positive("sm_clock_mhz", clock_mhz));
  measure_fma<double>(session, "fp64", card.fp64_lanes);
}

}  // namespace bench
