// A small matrix product that tensor cores can add up for thousands of rounds without rounding.
#pragma once

#include <vector>

#include "harness/random.h"

namespace bench {

// The inputs are whole numbers that fill bf16's eight bits, since plainer ones draw less power.
// The second half of the terms undoes the first, in reverse order, but for one element of B. So
// the sums grow slowly and stay exact, and a missed round or a single error remains in them.
struct TensorProduct {
  enum { kRows = 64, kColumns = 128, kDepth = 64, kHalf = kDepth / 2 };
  // Keeps every sum under 2^23, the least that any generation holds exactly.
  enum { kMostRounds = 50000 };

  static int a(int row, int term) {
    if (term < kHalf) return random_byte(1, row * kHalf + term);
    return (term - kHalf == row % kHalf ? 1 : 0) - a(row, kDepth - 1 - term);
  }

  static int b(int column, int term) {
    return term < kHalf ? random_byte(2, column * kHalf + term) : b(column, kDepth - 1 - term);
  }

  // The rows of A, then the columns of B.
  static std::vector<int> inputs() {
    std::vector<int> values;
    for (int line = 0; line < kRows + kColumns; ++line) {
      for (int term = 0; term < kDepth; ++term) {
        values.push_back(line < kRows ? a(line, term) : b(line - kRows, term));
      }
    }
    return values;
  }

  // The kernels end with the first half once more, which shows a fault that cancels like the terms.
  static std::vector<float> answer(int rounds) {
    std::vector<float> sums;
    for (int row = 0; row < kRows; ++row) {
      for (int column = 0; column < kColumns; ++column) {
        long long sum = 0;
        for (int term = 0; term < kDepth; ++term) {
          sum += (rounds + (term < kHalf ? 1LL : 0)) * a(row, term) * b(column, term);
        }
        sums.push_back(static_cast<float>(sum));
      }
    }
    return sums;
  }

  static double gigaflop(int rounds) { return 2e-9 * (kRows * kColumns * kDepth) * (rounds + 0.5); }

 private:
  static int random_byte(unsigned seed, int index) {
    return static_cast<int>(random_bits(seed, index) % 255) - 127;
  }
};

}  // namespace bench
