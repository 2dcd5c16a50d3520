// Runtime calls that older toolkits lack or spell differently.
#pragma once

#include <cstddef>

#include "compat/version.h"

namespace compat {

// Negative where the toolkit cannot tell.
struct PeerLink {
  int rank;
  int native_atomics;
};

const int kHost = -1;

#if GPUJOB_CUDA_VERSION >= 8000

inline PeerLink peer_link(int from, int to) {
  PeerLink link = {-1, -1};
  cudaDeviceGetP2PAttribute(&link.rank, cudaDevP2PAttrPerformanceRank, from, to);
  cudaDeviceGetP2PAttribute(&link.native_atomics, cudaDevP2PAttrNativeAtomicSupported, from, to);
  cudaGetLastError();
  return link;
}

inline int host_native_atomics(int gpu) {
  int supported = -1;
  cudaDeviceGetAttribute(&supported, cudaDevAttrHostNativeAtomicSupported, gpu);
  return supported;
}

inline bool can_prefetch(int gpu) {
  int supported = 0;
  cudaDeviceGetAttribute(&supported, cudaDevAttrConcurrentManagedAccess, gpu);
  return supported != 0;
}

// `place` is a GPU's number or kHost.
inline cudaError_t prefetch(const void* data, size_t bytes, int place, cudaStream_t stream) {
#if CUDART_VERSION >= 13000
  cudaMemLocation location = {};
  location.type = place == kHost ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
  location.id = place == kHost ? 0 : place;
  return cudaMemPrefetchAsync(data, bytes, location, 0, stream);
#else
  return cudaMemPrefetchAsync(data, bytes, place == kHost ? cudaCpuDeviceId : place, stream);
#endif
}

#else

inline PeerLink peer_link(int, int) { return PeerLink{-1, -1}; }
inline int host_native_atomics(int) { return -1; }
inline bool can_prefetch(int) { return false; }
inline cudaError_t prefetch(const void*, size_t, int, cudaStream_t) {
  return cudaErrorNotSupported;
}

#endif

}  // namespace compat
