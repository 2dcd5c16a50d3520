// Arithmetic throughput, against the peak at the clock that the card really held.
#include "kernels/fma_load.cuh"

namespace bench {

void run_test(Session& session) { measure_arithmetic(session); }

}  // namespace bench
