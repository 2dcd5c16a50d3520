#include <algorithm>
#include <cmath>

#include "compat/intrinsics.cuh"
#include "harness/session.h"

namespace bench {
namespace {

__global__ void spin(long long cycles) {
  const long long start = clock64();
  // Unsigned, so that moving to an SM whose counter is behind ends the wait.
  while (static_cast<unsigned long long>(clock64() - start) < cycles) {
  }
}

// Processes take turns on a GPU, so a thread that watches the time sees its neighbours as gaps.
__global__ void measure_lost_time(float* lost_share) {
  const unsigned long long watch_ns = 20000000;
  const unsigned long long shortest_turn_ns = 100000;
  const unsigned long long start = compat::nanoseconds();
  unsigned long long last = start;
  unsigned long long lost = 0;
  while (start != 0 && last - start < watch_ns) {
    const unsigned long long now = compat::nanoseconds();
    if (now - last > shortest_turn_ns) lost += now - last;
    last = now;
  }
  *lost_share = lost == 0 ? 0 : static_cast<float>(lost) / static_cast<float>(last - start);
}

Recorder& directed_to(int gpu, Recorder& recorder) {
  recorder.set_gpu(gpu);
  return recorder;
}

}  // namespace

void hold_stream(const Card& card, double seconds, cudaStream_t stream) {
  spin<<<1, 1, 0, stream>>>(static_cast<long long>(seconds * card.sm_clock_mhz * 1e6));
}

Session::Session(const Arguments& arguments, Recorder& recorder, int gpu)
    : arguments(arguments),
      recorder(directed_to(gpu, recorder)),
      card(gpu),
      monitor(card, recorder),
      team(arguments) {
  // A card with ECC errors may refuse the context, so they go on record first.
  monitor.note_ecc_errors();
  select();
  if (team.size() > 1) {
    // The job may have fewer cores than GPUs. A toolkit that refuses this just keeps spinning.
    cudaSetDeviceFlags(cudaDeviceScheduleYield);
    cudaGetLastError();
  }
  look_for_neighbour();
}

void Session::select() const {
  recorder.set_gpu(card.ordinal);
  CUDA_CHECK(cudaSetDevice(card.ordinal));
}

void Session::finish() {
  select();
  look_for_neighbour();
  monitor.note_ecc_errors();
}

void Session::look_for_neighbour() const {
  const Array<float> lost(1);
  const auto watch = [&]() -> float {
    measure_lost_time<<<1, 1>>>(lost.data());
    check_launch();
    return lost.download()[0];
  };
  // The driver's own work makes a gap now and then; a neighbour makes them twice in a row.
  const float least_share = 0.1F;
  if (watch() < least_share) return;
  const float share = watch();
  if (share < least_share) return;
  monitor.note_neighbour("another process took " + to_text(std::lround(100 * share)) +
                         "% of the GPU's time");
}

size_t Session::usable_bytes() const {
  size_t free_bytes = 0;
  size_t total_bytes = 0;
  CUDA_CHECK(cudaMemGetInfo(&free_bytes, &total_bytes));
  const size_t limit_bytes = kMebibyte * arguments.number("--memory-mib", brief() ? 64 : 0);
  if (limit_bytes != 0) free_bytes = std::min(free_bytes, limit_bytes);
  // The rest is for the driver and for libraries' workspaces.
  return free_bytes / 10 * 9;
}

size_t Session::fit(size_t array_bytes, size_t arrays) const {
  const size_t usable = usable_bytes();
  if (brief()) array_bytes = std::min(array_bytes, kMebibyte);
  while (array_bytes * arrays > usable) {
    if (array_bytes <= kMebibyte) throw Unsupported("too little GPU memory is free");
    array_bytes /= 2;
  }
  return array_bytes;
}

Budget Session::within_limits(const Budget& budget) const {
  return brief() ? Budget{0, 0, 0} : budget;
}

Summary Session::time_on_gpu(const Work& work, const Budget& budget, Pace pace, int least_batch) {
  const Stopwatch stopwatch;
  int batch = 1;
  double hold_seconds = 50e-6;
  const auto queue_batch = [&] {
    // The host queues the first launch while the GPU is held, so the GPU never waits for it.
    hold_stream(card, hold_seconds, 0);
    stopwatch.start();
    for (int pass = 0; pass < batch; ++pass) work();
    stopwatch.stop();
  };
  const auto sample = [&]() -> double {
    queue_batch();
    return stopwatch.wait_for_seconds() / batch;
  };

  sample();  // loads the code and touches the pages
  const double batch_seconds =
      brief() ? 0 : std::max(1e-3, std::min(2.5e-3, budget.min_seconds / 16));
  const double pass_seconds = std::max(sample(), 1e-6);
  const int long_enough = 1 + static_cast<int>(batch_seconds / pass_seconds);
  batch = long_enough;
  if (pace == Pace::kWithRests) hold_seconds = std::min(0.02, 3 * batch * pass_seconds);
  // The first call is a warm-up, which need not be as long as a sample.
  const auto growing_sample = [&]() -> double {
    const double seconds = sample();
    batch = std::max(least_batch, long_enough);
    return seconds;
  };
  const Summary seconds = sample_until_quiet(growing_sample, within_limits(budget));

  batch = long_enough;
  queue_batch();
  monitor.note_throttling();
  stopwatch.wait_for_seconds();
  return seconds;
}

Summary Session::time_on_host(const Work& work, const Budget& budget) const {
  const auto sample = [&]() -> double {
    const double start = now_seconds();
    work();
    check_launch();
    CUDA_CHECK(cudaDeviceSynchronize());
    return now_seconds() - start;
  };
  return sample_until_quiet(sample, within_limits(budget));
}

}  // namespace bench
