// TensorProduct with the instructions that every card has from Volta on.
#pragma once

#include "compat/tensor_cores.cuh"
#include "reference/tensor_product.h"

#ifdef GPUJOB_WMMA

namespace bench {

// The block's eight warps compute one product, each 2 x 2 squares of it. A warp keeps all its
// inputs in registers, so the loop is nothing but tensor instructions.
template <typename Format>
__device__ __forceinline__ void multiply_with_wmma(const unsigned short* inputs, int rounds,
                                                   float* product) {
  namespace wmma = nvcuda::wmma;
  using P = TensorProduct;
  const int side = 16;
  const int steps = P::kDepth / side;
  const int warp = threadIdx.x / 32;
  const int row = warp / 4 * 2 * side;
  const int column = warp % 4 * 2 * side;
  const Format* rows = reinterpret_cast<const Format*>(inputs) + row * P::kDepth;
  const Format* columns = reinterpret_cast<const Format*>(inputs) + (P::kRows + column) * P::kDepth;

  wmma::fragment<wmma::matrix_a, side, side, side, Format, wmma::row_major> a[2][steps];
  wmma::fragment<wmma::matrix_b, side, side, side, Format, wmma::col_major> b[2][steps];
  wmma::fragment<wmma::accumulator, side, side, side, float> sums[4];
#pragma unroll
  for (int i = 0; i < 2 * steps; ++i) {
    const int start = (i / steps * P::kDepth + i % steps) * side;
    wmma::load_matrix_sync(a[i / steps][i % steps], rows + start, P::kDepth);
    wmma::load_matrix_sync(b[i / steps][i % steps], columns + start, P::kDepth);
  }
#pragma unroll
  for (int i = 0; i < 4; ++i) wmma::fill_fragment(sums[i], 0.0F);

#pragma unroll 1
  for (int round = 0; round <= rounds; ++round) {
#pragma unroll
    for (int step = 0; step < steps; ++step) {
      if (step == steps / 2 && round == rounds) break;
#pragma unroll
      for (int i = 0; i < 4; ++i) wmma::mma_sync(sums[i], a[i / 2][step], b[i % 2][step], sums[i]);
    }
  }
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    wmma::store_matrix_sync(product + (row + i / 2 * side) * P::kColumns + column + i % 2 * side,
                            sums[i], P::kColumns, wmma::mem_row_major);
  }
}

}  // namespace bench

#endif
