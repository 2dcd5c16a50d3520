// Bandwidth of the GPU's memory.
#include <cmath>
#include <numeric>

#include "kernels/stream_figures.cuh"

namespace bench {
namespace {

// The GPU writes the total straight to host memory, so a call ends with the answer on the host.
void measure_dot(Session& session, const StreamArrays& arrays) {
  const Array<double, Pinned> total(1);
  *total.data() = NAN;
  const Work work = [&] { arrays.launch_dot(total.data()); };
  const Result result = stream_figure(session, "dot", arrays.out.bytes(), 2, work);
  session.corrupt(total.data(), 1e-6);
  session.recorder.checked(result, arrays.check_dot(*total.data()));
}

const int kReadLoads = 4;  // in flight per thread
const int kReadRounds = 8;
const int kReadPairsPerBlock = kReadRounds * kReadLoads * kDotThreads;

__global__ void __launch_bounds__(kDotThreads)
    read_kernel(const double2* __restrict__ x, double* block_sums) {
  x += size_t(blockIdx.x) * kReadLoads * kDotThreads + threadIdx.x;
  double sum = 0;
#pragma unroll 1
  for (int round = 0; round < kReadRounds; ++round, x += kReadLoads * grid_threads()) {
    double2 values[kReadLoads];
#pragma unroll
    for (int load = 0; load < kReadLoads; ++load) values[load] = x[size_t(load) * kDotThreads];
#pragma unroll
    for (int load = 0; load < kReadLoads; ++load) sum += values[load].x + values[load].y;
  }
  sum = reduce_block<kDotThreads>(sum, Sum());
  if (threadIdx.x == 0) block_sums[blockIdx.x] = sum;
}

// Memory is fastest when it never turns round to write. The host adds up the blocks' sums.
void measure_read(Session& session) {
  const Array<double> x(session.fit(4 * kGibibyte, 1) / sizeof(double));
  const Array<double> block_sums(x.size() / 2 / kReadPairsPerBlock);
  const StreamInput input = {3};
  fill(x, input);
  block_sums.poison();
  const Result result = stream_figure(session, "read", x.bytes(), 1, [&] {
    read_kernel<<<static_cast<unsigned>(block_sums.size()), kDotThreads>>>(
        reinterpret_cast<const double2*>(x.data()), block_sums.data());
  });
  session.corrupt(block_sums.data(), 1e-6);
  const std::vector<double> sums = block_sums.download();
  const double error =
      std::accumulate(sums.begin(), sums.end(), 0.0) - periodic_sum(x.size(), input);
  session.recorder.checked(result, error == 0 ? "" : "the sum is off by " + to_text(error));
}

void sweep_sizes(Session& session, const StreamArrays& arrays) {
  for (size_t bytes = 64 * kKibibyte; bytes <= arrays.out.bytes(); bytes *= 4) {
    arrays.out.poison();
    const Summary seconds = session.time_on_gpu([&] { arrays.launch<Triad>(bytes); }, kCurveBudget);
    session.recorder.checked(
        Result("triad_by_size").point("bytes", bytes).bandwidth(3 * bytes, seconds),
        check_stream<Triad>(session, arrays, bytes));
  }
}

void measure_arrays(Session& session) {
  const StreamArrays arrays(session.card, session.fit(kGibibyte, 3));
  measure_stream<Copy>(session, arrays, "copy");
  measure_stream<Scale>(session, arrays, "scale");
  measure_stream<Add>(session, arrays, "add");
  measure_stream<Triad>(session, arrays, "triad");
  measure_dot(session, arrays);
  sweep_sizes(session, arrays);
}

}  // namespace

void run_test(Session& session) {
  measure_arrays(session);
  measure_read(session);
}

}  // namespace bench
