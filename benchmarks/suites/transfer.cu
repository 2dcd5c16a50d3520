// Bandwidth of copies between host and GPU, and within the GPU.
#include "kernels/host_copies.cuh"

namespace bench {
namespace {

using Word = HostCopies::Word;

// On a busy host these never grow quiet, and more time does not make them so.
const Budget kPinnedBudget = {0, 0.1, 0.25};
const Budget kOtherCopiesBudget = {0.01, 0.1, 0.15};
const double kTogetherSeconds = 0.3;

// Cards share switches and the host's memory, so only a card alone can be held against its link.
void measure_host_copies(Session& session) {
  HostCopies copies(session, session.fit(256 * kMebibyte, 2));
  session.team.take_turn([&] {
    copies.measure_pinned(kPinnedBudget);
    copies.sweep_sizes();
    copies.measure_both_ways(kOtherCopiesBudget);
    copies.measure_pageable(kOtherCopiesBudget);
  });
  if (session.team.size() > 1) copies.measure_together(kTogetherSeconds);
}

void measure_device_copy(Session& session) {
  const size_t bytes = session.fit(kGibibyte, 2);
  const Array<Word> source(bytes / sizeof(Word));
  const Array<Word> target(source.size());
  const RandomWords pattern = {2};
  fill(source, pattern);
  target.poison();
  const Work work = [&] {
    CUDA_CHECK(cudaMemcpyAsync(target.data(), source.data(), bytes, cudaMemcpyDeviceToDevice));
  };
  const Summary seconds = session.time_on_gpu(work, kSteadyBudget);
  session.corrupt(target.data(), Word(1));
  const double peak = session.card.peak_memory_gbs_for(bytes);
  session.recorder.checked(
      Result("d2d").param("bytes", bytes).bandwidth(2 * bytes, seconds).peak(peak),
      check_equal(target.data(), target.size(), pattern));
}

}  // namespace

void run_test(Session& session) {
  session.monitor.place.move_thread_near();
  measure_host_copies(session);
  measure_device_copy(session);
}

}  // namespace bench
