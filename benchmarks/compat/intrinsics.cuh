// Device functions that depend on the toolkit or the architecture. C++03.
#pragma once

#include "compat/version.h"

namespace compat {

// Bit i is lane i's vote. The whole warp must call it.
__device__ inline unsigned warp_ballot(bool vote) {
#if GPUJOB_CUDA_VERSION >= 9000 || (defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700)
  return __ballot_sync(0xffffffffU, vote);
#else
  return __ballot(vote);
#endif
}

// Wall time, whatever the SM clock does. Always zero on Fermi, which has no such timer.
__device__ inline unsigned long long nanoseconds() {
  unsigned long long time = 0;
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 300
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
#endif
  return time;
}

// Tells the cache that the value will not be read again soon.
__device__ inline void store_streaming(double2* address, double x, double y) {
#if GPUJOB_CUDA_VERSION >= 7000
  asm volatile("st.global.cs.v2.f64 [%0], {%1, %2};" : : "l"(address), "d"(x), "d"(y));
#else
  *address = make_double2(x, y);
#endif
}

}  // namespace compat
