// The suite `triage`: the main figures of three tests. They share a process, because starting one
// takes longer than they do.
#include "kernels/fma_load.cuh"
#include "kernels/host_copies.cuh"
#include "kernels/stream_figures.cuh"

namespace bench {

void run_test(Session& session) {
  session.monitor.place.move_thread_near();

  session.recorder.set_test("fma");
  measure_arithmetic(session);

  session.recorder.set_test("stream");
  measure_stream<Triad>(session, StreamArrays(session.card, session.fit(kGibibyte, 3)), "triad");

  session.recorder.set_test("transfer");
  HostCopies copies(session, session.fit(64 * kMebibyte, 2));
  session.team.take_turn([&] { copies.measure_pinned(Budget{0.02, 0.06, 0.1}); });
}

}  // namespace bench
