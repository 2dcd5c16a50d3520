// Step 3 of the matrix products: each thread keeps a block of C in registers, so that one load
// from shared memory feeds many multiply-adds, and every load is issued a step before its use.
#pragma once

#include "reference/matrices.h"

namespace bench {

// A block computes Rows x Columns of C, Depth terms at a time. A thread's share is made of 4 x 4
// squares, spaced so that the lanes of a warp read neighbouring 16-byte words.
template <int Rows, int Columns, int Depth, int ThreadRows, int ThreadColumns, int LaneColumns,
          int BlocksPerSm>
struct Blocking {
  enum {
    kRows = Rows,
    kColumns = Columns,
    kDepth = Depth,
    kThreadRows = ThreadRows,
    kThreadColumns = ThreadColumns,
    kLaneColumns = LaneColumns,
    kLaneRows = 32 / LaneColumns,
    kWarpColumns = Columns / (ThreadColumns * LaneColumns),
    kThreads = Rows * Columns / (ThreadRows * ThreadColumns),
    kALoads = Rows * Depth / (4 * kThreads),
    kBLoads = Columns * Depth / (4 * kThreads),
    kBlocksPerSm = BlocksPerSm
  };
};

template <typename B>
struct __align__(16) SharedTiles {
  float a[B::kDepth][B::kRows + 4];  // transposed; the padding spreads its stores over the banks
  float b[B::kDepth][B::kColumns];
};

// A thread's part of the next tiles, on its way from global to shared memory.
template <typename B>
struct TileLoader {
  enum { kAStep = 4 * B::kThreads / B::kDepth, kBStep = 4 * B::kThreads / B::kColumns };

  __device__ TileLoader(const float* a, const float* b, int n, int k)
      : a_row(threadIdx.x / (B::kDepth / 4)),
        a_column(threadIdx.x % (B::kDepth / 4) * 4),
        b_row(threadIdx.x / (B::kColumns / 4)),
        b_column(threadIdx.x % (B::kColumns / 4) * 4),
        a_next(a + size_t(blockIdx.y * B::kRows + a_row) * k + a_column),
        b_next(b + size_t(b_row) * n + blockIdx.x * B::kColumns + b_column) {}

  __device__ __forceinline__ void fetch(int n, int k) {
#pragma unroll
    for (int i = 0; i < B::kALoads; ++i) {
      a_words[i] = *reinterpret_cast<const float4*>(a_next + i * kAStep * k);
    }
#pragma unroll
    for (int i = 0; i < B::kBLoads; ++i) {
      b_words[i] = *reinterpret_cast<const float4*>(b_next + i * kBStep * n);
    }
  }

  __device__ __forceinline__ void advance(int terms, int n) {
    a_next += terms;
    b_next += terms * n;
  }

  __device__ __forceinline__ void store(SharedTiles<B>& tiles) const {
#pragma unroll
    for (int i = 0; i < B::kALoads; ++i) {
      tiles.a[a_column + 0][a_row + i * kAStep] = a_words[i].x;
      tiles.a[a_column + 1][a_row + i * kAStep] = a_words[i].y;
      tiles.a[a_column + 2][a_row + i * kAStep] = a_words[i].z;
      tiles.a[a_column + 3][a_row + i * kAStep] = a_words[i].w;
    }
#pragma unroll
    for (int i = 0; i < B::kBLoads; ++i) {
      *reinterpret_cast<float4*>(&tiles.b[b_row + i * kBStep][b_column]) = b_words[i];
    }
  }

  const int a_row, a_column, b_row, b_column;
  const float* a_next;
  const float* b_next;
  float4 a_words[B::kALoads];
  float4 b_words[B::kBLoads];
};

template <int kCount, int kLanes>
__device__ __forceinline__ void read_squares(const float* shared, float (&values)[kCount]) {
#pragma unroll
  for (int i = 0; i < kCount; i += 4) {
    const float4 word = *reinterpret_cast<const float4*>(shared + i * kLanes);
    values[i + 0] = word.x;
    values[i + 1] = word.y;
    values[i + 2] = word.z;
    values[i + 3] = word.w;
  }
}

// One term's column of A and row of B, as far as this thread needs them.
template <typename B>
struct Fragments {
  __device__ __forceinline__ void read(const SharedTiles<B>& tiles, int term, int row, int column) {
    read_squares<B::kThreadRows, B::kLaneRows>(&tiles.a[term][row], a);
    read_squares<B::kThreadColumns, B::kLaneColumns>(&tiles.b[term][column], b);
  }

  // Back and forth, so that each multiply-add shares an operand with the one before.
  __device__ __forceinline__ void add_to(float (&sums)[B::kThreadRows][B::kThreadColumns]) const {
#pragma unroll
    for (int j = 0; j < B::kThreadColumns; ++j) {
#pragma unroll
      for (int step = 0; step < B::kThreadRows; ++step) {
        const int i = j % 2 == 0 ? step : B::kThreadRows - 1 - step;
        sums[i][j] += a[i] * b[j];
      }
    }
  }

  float a[B::kThreadRows];
  float b[B::kThreadColumns];
};

template <typename B>
__global__ void __launch_bounds__(B::kThreads, B::kBlocksPerSm)
    blocked_kernel(const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c,
                   int n, int k, float scale) {
  __shared__ SharedTiles<B> tiles[2];
  const int warp = threadIdx.x / 32;
  const int lane = threadIdx.x % 32;
  // Four neighbouring lanes form a square. Shared memory serves pairs that read one word faster.
  const int lane_row = lane / (2 * B::kLaneColumns) * 2 + lane % 2;
  const int lane_column = lane / 2 % B::kLaneColumns;
  const int row = warp / B::kWarpColumns * B::kLaneRows * B::kThreadRows + lane_row * 4;
  const int column = warp % B::kWarpColumns * B::kLaneColumns * B::kThreadColumns + lane_column * 4;

  TileLoader<B> loader(a, b, n, k);
  loader.fetch(n, k);
  loader.store(tiles[0]);
  __syncthreads();
  Fragments<B> fragments[2];
  fragments[0].read(tiles[0], 0, row, column);

  float sums[B::kThreadRows][B::kThreadColumns] = {};
  int current = 0;
#pragma unroll 1
  for (int left = k; left > 0; left -= B::kDepth) {
    // The last round fetches its own tiles again, which is cheaper than a branch.
    loader.advance(left > B::kDepth ? B::kDepth : 0, n);
    loader.fetch(n, k);
    // Two terms a turn keep the code small, which is faster than unrolling it all.
#pragma unroll 1
    for (int term = 0; term < B::kDepth - 2; term += 2) {
      fragments[1].read(tiles[current], term + 1, row, column);
      fragments[0].add_to(sums);
      fragments[0].read(tiles[current], term + 2, row, column);
      fragments[1].add_to(sums);
    }
    fragments[1].read(tiles[current], B::kDepth - 1, row, column);
    fragments[0].add_to(sums);
    current ^= 1;
    loader.store(tiles[current]);
    __syncthreads();
    fragments[0].read(tiles[current], 0, row, column);
    fragments[1].add_to(sums);
  }

  // Sums that were stored as they are would need four registers in a row, as B's values do, and the
  // two would clash in the register banks. The multiplication lets the compiler place them freely.
  c += size_t(blockIdx.y * B::kRows + row) * n + blockIdx.x * B::kColumns + column;
#pragma unroll
  for (int i = 0; i < B::kThreadRows; ++i) {
#pragma unroll
    for (int j = 0; j < B::kThreadColumns; j += 4) {
      *reinterpret_cast<float4*>(c + (i / 4 * 4 * B::kLaneRows + i % 4) * n + j * B::kLaneColumns) =
          make_float4(scale * sums[i][j], scale * sums[i][j + 1], scale * sums[i][j + 2],
                      scale * sums[i][j + 3]);
    }
  }
}

using TunedBlocking = Blocking<128, 128, 16, 8, 16, 8, 2>;

template <typename B = TunedBlocking>
void multiply_blocked(const Product& shape, const float* a, const float* b, float* c) {
  const dim3 blocks(shape.n / B::kColumns, shape.m / B::kRows);
  blocked_kernel<B><<<blocks, B::kThreads>>>(a, b, c, shape.n, shape.k, 1);
}

}  // namespace bench
