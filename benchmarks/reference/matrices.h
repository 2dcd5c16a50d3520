// Matrix products on the host, as references for the GPU's.
#pragma once

#include <cmath>
#include <cstring>
#include <string>
#include <vector>

#include "harness/random.h"

namespace bench {

// C (m x n) = A (m x k) B (k x n), row-major; A may be stored as its transpose.
struct Product {
  int m;
  int n;
  int k;
  bool a_transposed;

  size_t a_size() const { return size_t(m) * k; }
  size_t b_size() const { return size_t(k) * n; }
  size_t c_size() const { return size_t(m) * n; }
  double gigaflop() const { return 2e-9 * m * n * k; }
};

inline Product square_product(int n) { return {n, n, n, false}; }

// `a` and `b` give an input from its position in memory.
template <typename Input>
BENCH_ANYWHERE double product_element(const Product& shape, Input a, Input b, size_t element) {
  const size_t row = element / shape.n;
  const size_t column = element % shape.n;
  double sum = 0;
  for (size_t i = 0; i < size_t(shape.k); ++i) {
    sum += a(shape.a_transposed ? i * shape.m + row : row * shape.k + i) * b(i * shape.n + column);
  }
  return sum;
}

// Freivalds' check, C x = A (B x), in n^2 steps. For inputs whose products and sums are exact.
inline std::string check_exact_product(int n, const float* a, const float* b, const float* c) {
  const auto times = [n](const float* matrix, const std::vector<double>& x) -> std::vector<double> {
    std::vector<double> y(n);
    for (int row = 0; row < n; ++row) {
      for (int i = 0; i < n; ++i) y[row] += matrix[size_t(row) * n + i] * x[i];
    }
    return y;
  };
  std::vector<double> x(n);
  for (int i = 0; i < n; ++i) x[i] = static_cast<double>(1 + random_bits(7, i) % 1000);
  return times(c, x) == times(a, times(b, x)) ? "" : "the product is wrong";
}

BENCH_ANYWHERE inline unsigned float_bits(float value) {
  unsigned bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

// For values that the short formats hold exactly, as zero or a normal number.
BENCH_ANYWHERE inline unsigned short bf16_bits(float value) {
  return static_cast<unsigned short>(float_bits(value) >> 16);
}

BENCH_ANYWHERE inline unsigned short fp16_bits(float value) {
  if (value == 0) return 0;
  const unsigned bits = float_bits(value);
  const unsigned bias_change = (127 - 15) << 10;
  return static_cast<unsigned short>((bits >> 31 << 15) |
                                     (((bits & 0x7fffffff) >> 13) - bias_change));
}

// Inputs in the format that a product reads.
struct AsIs {
  RandomFractions input;
  BENCH_ANYWHERE double operator()(size_t index) const { return input(index); }
};
struct AsFp16 {
  RandomFractions input;
  BENCH_ANYWHERE unsigned short operator()(size_t index) const {
    return fp16_bits(float(input(index)));
  }
};
struct AsBf16 {
  RandomFractions input;
  BENCH_ANYWHERE unsigned short operator()(size_t index) const {
    return bf16_bits(float(input(index)));
  }
};

// The error allowed per term of a product, in units of the sums' epsilon.
const double kRoundings = 4;
const double kTensorRoundings = 32;  // tensor cores truncate their sums

}  // namespace bench
