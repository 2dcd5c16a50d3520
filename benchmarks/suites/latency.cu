// The time to launch a kernel, and of one load that hits L1, hits L2 or goes to memory.
#include "harness/patterns.cuh"
#include "kernels/counter.cuh"
#include "reference/chain.h"

namespace bench {
namespace {

const int kWarp = 32;
const int kUnroll = 32;

// One pointer per 64 bytes, the size of a fetch from memory.
struct Slot {
  const Slot* next;
  char padding[56];
};

struct Chase {
  unsigned slot;
  long long cycles;
};

__global__ void link_slots(Slot* slots, const unsigned* next, size_t count) {
  for (size_t i = first_index(); i < count; i += grid_threads()) slots[i].next = slots + next[i];
}

// One warp, the unit in which a GPU loads, follows one chain: each load needs the one before.
// The untimed steps bring the chain into this SM's caches.
__global__ void follow(const Slot* slots, int untimed_steps, int timed_steps, Chase* chase) {
  const Slot* slot = slots + chase->slot;
  for (int step = 0; step < untimed_steps; ++step) slot = slot->next;
  __syncthreads();
  const long long start = clock64();
#pragma unroll 1
  for (int step = 0; step < timed_steps; step += kUnroll) {
#pragma unroll
    for (int i = 0; i < kUnroll; ++i) slot = slot->next;
  }
  if (threadIdx.x != 0) return;
  chase->slot = static_cast<unsigned>(slot - slots);
  chase->cycles = clock64() - start;
}

enum class Level { kL1, kL2, kMemory };

void measure_loads(Session& session, const char* metric, Level level, size_t bytes) {
  const std::vector<unsigned> next = random_cycle(bytes / sizeof(Slot));
  const Array<unsigned> device_next(next.size());
  const Array<Slot> slots(next.size());
  const Array<Chase> chase(1);
  device_next.upload(next);
  chase.clear();
  link_slots<<<pattern_blocks(next.size()), kPatternThreads>>>(slots.data(), device_next.data(),
                                                               next.size());

  size_t steps = 0;
  const int timed_steps = session.brief() ? kUnroll : 512 * kUnroll;
  const auto cycles_per_load = [&](int untimed_steps) -> double {
    follow<<<1, kWarp>>>(slots.data(), untimed_steps, timed_steps, chase.data());
    check_launch();
    steps += untimed_steps + timed_steps;
    return static_cast<double>(chase.download()[0].cycles) / timed_steps;
  };
  // L2 keeps its contents between launches and L1 does not. For memory, linking has left part of
  // the chain in L2, and writing another array drives it out.
  const int lap = static_cast<int>(next.size());
  if (level == Level::kL2) cycles_per_load(lap);
  if (level == Level::kMemory) fill(Array<unsigned long long>(bytes / 8), RandomWords{1});
  const Summary cycles =
      sample_until_quiet([&] { return cycles_per_load(level == Level::kL1 ? lap : 0); },
                         session.brief() ? Budget{0, 0, 0} : kHeadlineBudget);

  session.corrupt(&chase.data()->slot, 1U);
  const bool arrived = chase.download()[0].slot == slot_after(next, steps);
  session.recorder.checked(Result(metric).param("bytes", bytes).median(cycles, 1, "cycles"),
                           arrived ? "" : "the chase ended at the wrong slot");
}

void measure_launches(Session& session, const char* metric, unsigned launches_per_wait) {
  const LaunchCounter counter;
  unsigned launches = 0;
  const Summary seconds = session.time_on_host(
      [&] {
        for (unsigned i = 0; i < launches_per_wait; ++i) counter.launch(0);
        launches += launches_per_wait;
      },
      Budget{0.02, 0.05, 0.05});
  session.recorder.checked(Result(metric).median(seconds, 1e6 / launches_per_wait, "us"),
                           counter.check(session, launches));
}

}  // namespace

void run_test(Session& session) {
  measure_launches(session, "launch_and_wait", 1);
  measure_launches(session, "launch_queued", session.brief() ? 10 : 500);

  const size_t l2_bytes = session.brief() ? 256 * kKibibyte : session.card.l2_bytes;
  measure_loads(session, "l1", Level::kL1, 8 * kKibibyte);
  measure_loads(session, "l2", Level::kL2, l2_bytes / 4);
  const size_t bytes = session.fit(std::max(4 * l2_bytes, 64 * kMebibyte), 3);
  if (bytes < 4 * l2_bytes)
    return session.recorder.skipped(Result("dram"), "too little GPU memory is free");
  measure_loads(session, "dram", Level::kMemory, bytes);
}

}  // namespace bench
