// The tensor cores' rate, against the peak at the clock that the card really held.
#include "kernels/tensor_load.cuh"

namespace bench {
namespace {

const Budget kTensorBudget = {0.1, 0.2, 0.5};
const int kLaunchMilliseconds = 4;
const double kRestSeconds = 0.012;  // keeps the card below its power cap

// The clock moves from launch to launch, so each is counted in cycles as well as in seconds.
void measure(Session& session, const TensorCores& cores, bool bf16) {
  const TensorLoad load(session, cores, bf16, kLaunchMilliseconds);
  const Stopwatch stopwatch;
  std::vector<double> megacycles;
  const auto sample = [&]() -> double {
    hold_stream(session.card, session.brief() ? 0 : kRestSeconds, 0);
    stopwatch.start();
    load.launch(Idle());
    stopwatch.stop();
    load.queue_check();
    const double seconds = stopwatch.wait_for_seconds();
    session.monitor.note_throttling();
    megacycles.push_back(seconds * load.clock_mhz());
    return seconds;
  };
  const Summary seconds = sample_until_quiet(sample, session.within_limits(kTensorBudget));
  const double clock_mhz = summarize(megacycles).median / seconds.median;
  const int operations = bf16 ? cores.peaks.bf16 : cores.peaks.fp16;
  Result result(bf16 ? "bf16" : "fp16");
  result.label("kernel", cores.instructions())
      .rate(load.gigaflop(), seconds, "GFLOP/s")
      .peak(tensor_peak_gflops(session.card.sms, operations, clock_mhz))
      .extra("sm_clock_mhz", clock_mhz);
  if (cores.cannot_reach_peak()) result.flag("peak_out_of_reach");
  session.recorder.checked(result, load.fault());
}

}  // namespace

void run_test(Session& session) {
  const TensorCores cores(session);
  measure(session, cores, false);
  if (cores.has_bf16()) return measure(session, cores, true);
  session.recorder.skipped(Result("bf16"),
                           session.card.architecture < 80
                               ? "the card lacks this format"
                               : "needs a build for sm_80 or newer, with CUDA 11.0 or newer");
}

}  // namespace bench
