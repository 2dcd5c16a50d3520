// A reduction over a block, in shared memory, which every architecture has. C++03.
#pragma once

namespace bench {

struct Sum {
  template <typename T>
  __device__ T operator()(T left, T right) const {
    return left + right;
  }
};

// All kThreads threads, a power of two, must call it, and all get the result.
template <int kThreads, typename T, typename Combine>
__device__ T reduce_block(T value, Combine combine) {
  __shared__ T partial[kThreads];
  __syncthreads();  // an earlier call's result may still be being read
  partial[threadIdx.x] = value;
  for (unsigned half = kThreads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) {
      partial[threadIdx.x] = combine(partial[threadIdx.x], partial[threadIdx.x + half]);
    }
  }
  __syncthreads();
  return partial[0];
}

}  // namespace bench
