// Times and checks the STREAM kernels, for `stream` and `triage`.
#pragma once

#include <map>

#include "harness/session.h"
#include "kernels/stream.cuh"

namespace bench {

// `fastest_call` is BabelStream's statistic: the best single launch and wait, by the host's clock.
inline Result stream_figure(Session& session, const char* metric, size_t bytes, size_t arrays,
                            const Work& work) {
  const Summary seconds = session.time_on_gpu(work, kSteadyBudget);
  const Summary calls = session.time_on_host(work, Budget{0, 0.04, 0.04});
  return Result(metric)
      .param("bytes", bytes)
      .bandwidth(arrays * bytes, seconds)
      .peak(session.card.peak_memory_gbs_for(bytes))
      .extra("fastest_call", static_cast<double>(arrays * bytes) / 1e9 / calls.smallest);
}

template <typename Operation>
std::string check_stream(const Session& session, const StreamArrays& arrays, size_t bytes) {
  session.corrupt(arrays.out.data() + bytes / sizeof(double) - 1, 1e-9);
  return arrays.check<Operation>(bytes);
}

// Three quarters of an SM's threads keep memory busy, and their accesses stay more in order.
inline StreamLaunch thinned_launch(const Card& card) {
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
void measure_stream(Session& session, const StreamArrays& arrays, const char* metric) {
  const size_t bytes = arrays.out.bytes();
  const StreamLaunch shape = fastest_launch<Operation>(session, arrays);
  const Work work = [&] { arrays.launch<Operation>(bytes, shape); };
  arrays.out.poison();
  Result result = stream_figure(session, metric, bytes, Operation::kArrays, work);
  result.extra("block_threads", shape.threads).extra("block_shared_bytes", shape.shared_bytes);
  session.recorder.checked(result, check_stream<Operation>(session, arrays, bytes));
}

}  // namespace bench
