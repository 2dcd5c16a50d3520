// CUDA graphs (10.1) and their allocations (11.4). On older toolkits the calls report an error,
// and has_graphs and has_graph_memory say so beforehand.
#pragma once

#include <cstddef>

#include "compat/version.h"

namespace compat {

#if GPUJOB_CUDA_VERSION >= 10010

using GraphExec = cudaGraphExec_t;
inline bool has_graphs() { return true; }

inline cudaError_t begin_capture(cudaStream_t stream) {
  return cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
}

inline cudaError_t end_capture(cudaStream_t stream, GraphExec* executable) {
  cudaGraph_t graph = nullptr;
  cudaError_t status = cudaStreamEndCapture(stream, &graph);
  if (status != cudaSuccess) return status;
#if CUDART_VERSION >= 12000
  status = cudaGraphInstantiate(executable, graph, 0);
#else
  status = cudaGraphInstantiate(executable, graph, nullptr, nullptr, 0);
#endif
  cudaGraphDestroy(graph);
  return status;
}

inline cudaError_t launch_graph(GraphExec graph, cudaStream_t stream) {
  return cudaGraphLaunch(graph, stream);
}
inline void destroy_graph(GraphExec graph) { cudaGraphExecDestroy(graph); }

#else

using GraphExec = void*;
inline bool has_graphs() { return false; }
inline cudaError_t begin_capture(cudaStream_t) { return cudaErrorNotSupported; }
inline cudaError_t end_capture(cudaStream_t, GraphExec*) { return cudaErrorNotSupported; }
inline cudaError_t launch_graph(GraphExec, cudaStream_t) { return cudaErrorNotSupported; }
inline void destroy_graph(GraphExec) {}

#endif

#if GPUJOB_CUDA_VERSION >= 11040

inline bool has_graph_memory(int gpu) {
  int driver = 0;
  int pools = 0;
  cudaDriverGetVersion(&driver);
  if (driver >= 11040) cudaDeviceGetAttribute(&pools, cudaDevAttrMemoryPoolsSupported, gpu);
  return pools != 0;
}

inline cudaError_t allocate_async(void** data, size_t bytes, cudaStream_t stream) {
  return cudaMallocAsync(data, bytes, stream);
}
inline cudaError_t free_async(void* data, cudaStream_t stream) {
  return cudaFreeAsync(data, stream);
}
inline cudaError_t trim_graph_memory(int gpu) { return cudaDeviceGraphMemTrim(gpu); }
inline cudaError_t graph_memory_bytes(int gpu, unsigned long long* bytes) {
  return cudaDeviceGetGraphMemAttribute(gpu, cudaGraphMemAttrReservedMemCurrent, bytes);
}

#else

inline bool has_graph_memory(int) { return false; }
inline cudaError_t allocate_async(void**, size_t, cudaStream_t) { return cudaErrorNotSupported; }
inline cudaError_t free_async(void*, cudaStream_t) { return cudaErrorNotSupported; }
inline cudaError_t trim_graph_memory(int) { return cudaErrorNotSupported; }
inline cudaError_t graph_memory_bytes(int, unsigned long long*) { return cudaErrorNotSupported; }

#endif

}  // namespace compat
