// Three matrix products, each a step faster than the last. Row-major; sizes are whole tiles.
#pragma once

#include "reference/matrices.h"

namespace bench {

const int kTile = 32;

// Step 1: a thread per element. Every multiply-add waits for two loads from global memory.
template <typename T>
__global__ void naive_kernel(const T* a, const T* b, T* c, int n) {
  const int row = blockIdx.y * kTile + threadIdx.y;
  const int column = blockIdx.x * kTile + threadIdx.x;
  T sum = 0;
  for (int i = 0; i < n; ++i) sum += a[row * n + i] * b[i * n + column];
  c[row * n + column] = sum;
}

// Step 2: a block loads each tile once into shared memory, which is then the limit.
template <typename T>
__global__ void __launch_bounds__(kTile* kTile) tiled_kernel(const T* a, const T* b, T* c, int n) {
  __shared__ T a_tile[kTile][kTile];
  __shared__ T b_tile[kTile][kTile];
  const int row = blockIdx.y * kTile + threadIdx.y;
  const int column = blockIdx.x * kTile + threadIdx.x;
  T sum = 0;
  for (int start = 0; start < n; start += kTile) {
    a_tile[threadIdx.y][threadIdx.x] = a[row * n + start + threadIdx.x];
    b_tile[threadIdx.y][threadIdx.x] = b[(start + threadIdx.y) * n + column];
    __syncthreads();
#pragma unroll
    for (int i = 0; i < kTile; ++i) sum += a_tile[threadIdx.y][i] * b_tile[i][threadIdx.x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

template <typename T>
void multiply_naive(int n, const T* a, const T* b, T* c) {
  naive_kernel<<<dim3(n / kTile, n / kTile), dim3(kTile, kTile)>>>(a, b, c, n);
}

template <typename T>
void multiply_tiled(int n, const T* a, const T* b, T* c, cudaStream_t stream = 0) {
  tiled_kernel<<<dim3(n / kTile, n / kTile), dim3(kTile, kTile), 0, stream>>>(a, b, c, n);
}

}  // namespace bench
