// One test's use of one GPU: its facts, its memory budget and the timers.
#pragma once

#include <functional>

#include "harness/card.h"
#include "harness/monitor.h"
#include "harness/program.h"
#include "harness/resources.h"
#include "harness/team.h"

namespace bench {

// Queues one pass of the work being timed.
using Work = std::function<void()>;

const Budget kHeadlineBudget = {0.05, 0.1, 0.4};
// For work in the card's own memory, which repeats to a tenth of a percent.
const Budget kSteadyBudget = {0.01, 0.04, 0.4};
const Budget kCurveBudget = {0.002, 0.005, 0.01};

// A card at its power cap hunts up and down in clock. Rests between batches keep it below the cap.
enum class Pace { kFlatOut, kWithRests };

class Session : NonCopyable {
 public:
  Session(const Arguments& arguments, Recorder& recorder, int gpu);

  // Directs CUDA calls and records to this GPU.
  void select() const;
  // Records what may have changed during the test.
  void finish();

  bool brief() const { return arguments.has("--brief"); }
  Budget within_limits(const Budget& budget) const;
  size_t usable_bytes() const;
  // Halves `array_bytes` until that many arrays fit.
  size_t fit(size_t array_bytes, size_t arrays) const;

  // Seconds per pass by the GPU's clock, in batches that hide the cost of launching.
  Summary time_on_gpu(const Work& work, const Budget& budget = kHeadlineBudget,
                      Pace pace = Pace::kFlatOut, int least_batch = 1);
  // Seconds per pass by the host's clock, with the launch and the wait for the result.
  Summary time_on_host(const Work& work, const Budget& budget = kHeadlineBudget) const;

  // Under --corrupt, adds `error` to one element, in device or host memory.
  template <typename T>
  void corrupt(T* element, T error) const {
    if (!arguments.has("--corrupt")) return;
    T value;
    CUDA_CHECK(cudaMemcpy(&value, element, sizeof value, cudaMemcpyDefault));
    value += error;
    CUDA_CHECK(cudaMemcpy(element, &value, sizeof value, cudaMemcpyDefault));
  }

  const Arguments& arguments;
  Recorder& recorder;
  const Card card;
  Monitor monitor;
  Team team;

 private:
  void look_for_neighbour() const;
};

// Keeps `stream` busy for about that long.
void hold_stream(const Card& card, double seconds, cudaStream_t stream);

// Each file in suites/ defines this, and becomes a program of its own.
void run_test(Session& session);

}  // namespace bench
