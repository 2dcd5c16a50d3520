// Inputs computed from their index, so that a check on either side can compute them again. C++03.
#pragma once

#include <cstddef>

#ifdef __CUDACC__
#define BENCH_ANYWHERE __host__ __device__
#else
#define BENCH_ANYWHERE
#endif

namespace bench {

// The SplitMix64 generator's output at position `index` of the stream `seed`.
BENCH_ANYWHERE inline unsigned long long random_bits(unsigned seed, unsigned long long index) {
  unsigned long long bits =
      (index + 1 + (static_cast<unsigned long long>(seed) << 40)) * 0x9e3779b97f4a7c15ULL;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9ULL;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebULL;
  return bits ^ (bits >> 31);
}

struct RandomWords {
  unsigned seed;
  BENCH_ANYWHERE unsigned long long operator()(size_t index) const {
    return random_bits(seed, index);
  }
};

// Uniform in [-1, 1), and exact in any format that has `bits` significant bits.
struct RandomFractions {
  unsigned seed;
  int bits;
  BENCH_ANYWHERE double operator()(size_t index) const {
    const double whole = static_cast<double>(random_bits(seed, index) >> (64 - bits));
    return whole / static_cast<double>(1ULL << (bits - 1)) - 1;
  }
};

}  // namespace bench
