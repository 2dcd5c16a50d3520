// The cycles that a block spends on a small reduction, and the SM clock under load.
#include <algorithm>

#include "kernels/fma_load.cuh"
#include "kernels/reduce.cuh"

namespace bench {
namespace {

const int kBlocks = 64;
const int kThreads = 256;
const int kValuesPerBlock = 2 * kThreads;

struct Smaller {
  __device__ float operator()(float left, float right) const { return fminf(left, right); }
};

__global__ void timed_minimum(const float* values, float* minima, double* cycles) {
  const long long start = clock64();
  const float* own = values + size_t(blockIdx.x) * kValuesPerBlock + threadIdx.x;
  const float minimum = reduce_block<kThreads>(fminf(own[0], own[kThreads]), Smaller());
  if (threadIdx.x != 0) return;
  minima[blockIdx.x] = minimum;
  cycles[blockIdx.x] = static_cast<double>(clock64() - start);
}

void measure_reduction(Session& session) {
  const Array<float> values(size_t(kBlocks) * kValuesPerBlock);
  const Array<float> minima(kBlocks);
  const Array<double> cycles(kBlocks);
  fill(values, RandomFractions{1, 24});
  minima.poison();
  session.time_on_gpu(
      [&] { timed_minimum<<<kBlocks, kThreads>>>(values.data(), minima.data(), cycles.data()); },
      kCurveBudget);

  session.corrupt(minima.data(), 1e-6F);
  const std::vector<float> inputs = values.download();
  const auto minimum_of = [&](size_t block) -> float {
    const float* first = inputs.data() + block * kValuesPerBlock;
    return *std::min_element(first, first + kValuesPerBlock);
  };
  session.recorder.checked(Result("reduction")
                               .param("blocks", kBlocks)
                               .param("values", kValuesPerBlock)
                               .median(summarize(cycles.download()), 1, "cycles"),
                           check_equal_on_host(minima.download().data(), kBlocks, minimum_of));
}

void measure_clock(Session& session) {
  const FmaLoad<float> load(session, fp32_lanes_per_sm(session.card.architecture));
  session.time_on_gpu([&] { load.launch(); }, Budget{0.4, 0, 0.1});
  const Summary clock_mhz = load.clock_mhz();
  Result result("sm_clock");
  if (clock_mhz.median <= 0)
    return session.recorder.skipped(result, "the card has no wall-time counter");
  session.recorder.facts(Fields().number("sm_clock_mhz", clock_mhz.median));
  session.recorder.checked(result.median(clock_mhz, 1, "MHz").peak(session.card.sm_clock_mhz),
                           load.check());
}

}  // namespace

void run_test(Session& session) {
  measure_reduction(session);
  measure_clock(session);
}

}  // namespace bench
