// TensorProduct with Hopper's own instruction. Four warps, a warpgroup, issue it together, and the
// tensor cores read both inputs from shared memory while the warps go on.
#pragma once

#include "compat/tensor_cores.cuh"
#include "reference/tensor_product.h"

#ifdef GPUJOB_WGMMA

namespace bench {

// clang-format off
#define GPUJOB_EIGHT_SUMS(i) \
  "+f"(sums[i]), "+f"(sums[i + 1]), "+f"(sums[i + 2]), "+f"(sums[i + 3]), \
  "+f"(sums[i + 4]), "+f"(sums[i + 5]), "+f"(sums[i + 6]), "+f"(sums[i + 7])
#define GPUJOB_ALL_SUMS \
  GPUJOB_EIGHT_SUMS(0), GPUJOB_EIGHT_SUMS(8), GPUJOB_EIGHT_SUMS(16), GPUJOB_EIGHT_SUMS(24), \
  GPUJOB_EIGHT_SUMS(32), GPUJOB_EIGHT_SUMS(40), GPUJOB_EIGHT_SUMS(48), GPUJOB_EIGHT_SUMS(56)
#define GPUJOB_WGMMA_IN(format) \
  asm volatile("wgmma.mma_async.sync.aligned.m64n128k16.f32." format "." format " {" \
      "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, " \
      "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, " \
      "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, " \
      "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63" \
      "}, %64, %65, 1, 1, 1, 0, 0;" : GPUJOB_ALL_SUMS : "l"(a), "l"(b))
// clang-format on

// `a` and `b` are descriptors, whose lowest bits count 16-byte words.
template <bool kBf16, int kTerms>
__device__ __forceinline__ void queue_terms(float (&sums)[64], unsigned long long a,
                                            unsigned long long b) {
  asm volatile("wgmma.fence.sync.aligned;" : GPUJOB_ALL_SUMS : : "memory");
#pragma unroll
  for (int term = 0; term < kTerms; term += 16, a += 2, b += 2) {
    if (kBf16) {
      GPUJOB_WGMMA_IN("bf16");
    } else {
      GPUJOB_WGMMA_IN("f16");
    }
  }
  asm volatile("wgmma.commit_group.sync.aligned;" : : : "memory");
}

// Each warpgroup of the block computes a whole product, and calls `meanwhile` in every round.
template <bool kBf16, typename Meanwhile>
__device__ __forceinline__ void multiply_with_wgmma(const unsigned short* inputs, int rounds,
                                                    float* products, Meanwhile& meanwhile) {
  using P = TensorProduct;
  // A row is eight words. The hardware expects them swizzled by the row's number.
  const int words = (P::kRows + P::kColumns) * 8;
  __shared__ __align__(1024) uint4 rows[words];
  for (int i = threadIdx.x; i < words; i += blockDim.x) {
    rows[i ^ (i / 8 % 8)] = reinterpret_cast<const uint4*>(inputs)[i];
  }
  asm volatile("fence.proxy.async.shared::cta;" : : : "memory");
  __syncthreads();

  const unsigned long long swizzled_128_bytes = 1ULL << 62;
  const unsigned long long strides = 64ULL << 32 | 1ULL << 16;  // 64 words to the next eight rows
  const unsigned long long a =
      swizzled_128_bytes | strides | (__cvta_generic_to_shared(rows) & 0x3ffff) / 16;
  const unsigned long long b = a + P::kRows * 8;
  float sums[64] = {};
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
    queue_terms<kBf16, P::kDepth>(sums, a, b);
    meanwhile(round);
    asm volatile("wgmma.wait_group.sync.aligned 1;" : : : "memory");
  }
  queue_terms<kBf16, P::kHalf>(sums, a, b);
  asm volatile("wgmma.wait_group.sync.aligned 0;" : GPUJOB_ALL_SUMS : : "memory");

  // A warp has 16 rows. Of every eight columns a lane has two, in rows that are eight apart.
  const int lane = threadIdx.x % 32;
  products += (threadIdx.x / 32 * 16 + lane / 4) * P::kColumns + lane % 4 * 2;
#pragma unroll
  for (int i = 0; i < 64; i += 2) {
    *reinterpret_cast<float2*>(products + i / 2 % 2 * 8 * P::kColumns + i / 4 * 8) =
        make_float2(sums[i], sums[i + 1]);
  }
}

}  // namespace bench

#endif
