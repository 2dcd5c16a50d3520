// Device functions that depend on the toolkit or the architecture.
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

}  // namespace compat
