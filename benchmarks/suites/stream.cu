// Bandwidth of the GPU's memory.
#include "kernels/stream.cuh"

#include <cmath>
#include <map>

#include "harness/session.h"

namespace bench {
namespace {

// `fastest_call` is BabelStream's statistic: the best single launch and wait, by the host's clock.
Result headline(Session& session, const char* metric, size_t bytes, size_t arrays,
                const Work& work) {
  const Summary seconds = session.time_on_gpu(work);
  const Summary calls = session.time_on_host(work, Budget{0, 0.08, 0.08});
  return Result(metric)
      .param("bytes", bytes)
      .bandwidth(arrays * bytes, seconds)
      .peak(session.card.peak_memory_gbs_for(bytes))
      .extra("fastest_call", static_cast<double>(arrays * bytes) / 1e9 / calls.smallest);
}

template <typename Operation>
std::string check(const Session& session, const StreamArrays& arrays, size_t bytes) {
  session.corrupt(arrays.out.data() + bytes / sizeof(double) - 1, 1e-9);
  return arrays.check<Operation>(bytes);
}

// Three quarters of an SM's threads keep memory busy, and their accesses stay more in order.
StreamLaunch thinned_launch(const Card& card) {
  int threads = 0;
  int shared_bytes = 0;
  CUDA_CHECK(
      cudaDeviceGetAttribute(&threads, cudaDevAttrMaxThreadsPerMultiProcessor, card.ordinal));
  CUDA_CHECK(cudaDeviceGetAttribute(&shared_bytes, cudaDevAttrMaxSharedMemoryPerMultiprocessor,
                                    card.ordinal));
  const unsigned blocks = threads * 3 / 4 / kPlainLaunch.threads;
  const unsigned system_bytes = 2048;
  const unsigned most_bytes = 48 * 1024;
  return {kPlainLaunch.threads, std::min(most_bytes, shared_bytes / blocks - system_bytes)};
}

// The best differs between cards and kernels, by up to a few percent.
template <typename Operation>
StreamLaunch fastest_launch(Session& session, const StreamArrays& arrays) {
  std::map<double, StreamLaunch> by_seconds;
  const StreamLaunch shapes[] = {{128, 0}, kPlainLaunch, {1024, 0}, thinned_launch(session.card)};
  for (const StreamLaunch& shape : shapes) {
    const Work work = [&] { arrays.launch<Operation>(arrays.out.bytes(), shape); };
    by_seconds[session.time_on_gpu(work, kCurveBudget).median] = shape;
  }
  return by_seconds.begin()->second;
}

template <typename Operation>
void measure(Session& session, const StreamArrays& arrays, const char* metric) {
  const size_t bytes = arrays.out.bytes();
  const StreamLaunch shape = fastest_launch<Operation>(session, arrays);
  const Work work = [&] { arrays.launch<Operation>(bytes, shape); };
  arrays.out.poison();
  Result result = headline(session, metric, bytes, Operation::kArrays, work);
  result.extra("block_threads", shape.threads).extra("block_shared_bytes", shape.shared_bytes);
  session.recorder.checked(result, check<Operation>(session, arrays, bytes));
}

// The GPU writes the total straight to host memory, so a call ends with the answer on the host.
void measure_dot(Session& session, const StreamArrays& arrays) {
  const Array<double, Pinned> total(1);
  *total.data() = NAN;
  const Work work = [&] { arrays.launch_dot(total.data()); };
  const Result result = headline(session, "dot", arrays.out.bytes(), 2, work);
  session.corrupt(total.data(), 1e-6);
  session.recorder.checked(result, arrays.check_dot(*total.data()));
}

void sweep_sizes(Session& session, const StreamArrays& arrays) {
  for (size_t bytes = 64 * kKibibyte; bytes <= arrays.out.bytes(); bytes *= 4) {
    arrays.out.poison();
    const Summary seconds = session.time_on_gpu([&] { arrays.launch<Triad>(bytes); }, kCurveBudget);
    session.recorder.checked(
        Result("triad_by_size").point("bytes", bytes).bandwidth(3 * bytes, seconds),
        check<Triad>(session, arrays, bytes));
  }
}

}  // namespace

void run_test(Session& session) {
  const StreamArrays arrays(session.card, session.fit(kGibibyte, 3));
  measure<Copy>(session, arrays, "copy");
  measure<Scale>(session, arrays, "scale");
  measure<Add>(session, arrays, "add");
  measure<Triad>(session, arrays, "triad");
  measure_dot(session, arrays);
  sweep_sizes(session, arrays);
}

}  // namespace bench
