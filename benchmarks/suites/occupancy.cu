// One kernel at each block size: the occupancy that CUDA calculates, beside the time it takes.
#include "harness/patterns.cuh"
#include "harness/session.h"

namespace bench {
namespace {

__global__ void square(const float* __restrict__ values, float* __restrict__ squares, size_t size) {
  for (size_t i = first_index(); i < size; i += grid_threads()) squares[i] = values[i] * values[i];
}

struct Squared {
  RandomFractions input;
  __device__ double operator()(size_t index) const { return input(index) * input(index); }
};

double calculated_occupancy(const Card& card, int threads) {
  int blocks = 0;
  int capacity = 0;
  CUDA_CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, square, threads, 0));
  CUDA_CHECK(
      cudaDeviceGetAttribute(&capacity, cudaDevAttrMaxThreadsPerMultiProcessor, card.ordinal));
  return static_cast<double>(blocks) * threads / capacity;
}

}  // namespace

void run_test(Session& session) {
  const Array<float> values(session.fit(256 * kMebibyte, 2) / sizeof(float));
  const Array<float> squares(values.size());
  const size_t size = values.size();
  const RandomFractions input = {1, 12};
  fill(values, input);

  const auto measure = [&](Result result, int threads) {
    const auto blocks =
        static_cast<unsigned>(std::min(session.card.max_blocks, (size - 1) / threads + 1));
    squares.poison();
    const Summary seconds = session.time_on_gpu(
        [&] { square<<<blocks, threads>>>(values.data(), squares.data(), size); },
        Budget{0.01, 0.03, 0.1});
    session.corrupt(squares.data() + size - 1, 1e-6F);
    result.param("bytes", values.bytes())
        .param("occupancy", calculated_occupancy(session.card, threads));
    session.recorder.checked(result.median(seconds, 1e3, "ms"),
                             check_equal(squares.data(), size, Squared{input}));
  };

  for (const int threads : {32, 64, 96, 128, 256, 512, 768, 1024}) {
    measure(Result("time_by_block_size").point("threads", threads), threads);
  }
  int fewest_blocks = 0;
  int suggested = 0;
  CUDA_CHECK(cudaOccupancyMaxPotentialBlockSize(&fewest_blocks, &suggested, square));
  measure(Result("suggested_block_size").param("threads", suggested), suggested);
}

}  // namespace bench
