// Symmetric tridiagonal test matrices, and a double-precision check of their eigenvalues.
#pragma once

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstdlib>
#include <string>
#include <vector>

#include "harness/random.h"

namespace bench {

// coupling[i] joins rows i - 1 and i, so coupling[0] is zero.
struct Tridiagonal {
  std::vector<float> diagonal;
  std::vector<float> coupling;

  size_t size() const { return diagonal.size(); }

  // By Gerschgorin's theorem, no eigenvalue is farther from zero.
  double radius() const {
    double radius = 0;
    for (size_t i = 0; i < size(); ++i) {
      const double below = i + 1 < size() ? std::fabs(coupling[i + 1]) : 0;
      radius = std::max(radius, below + std::fabs(diagonal[i]) + std::fabs(coupling[i]));
    }
    return radius;
  }
};

template <typename Diagonal, typename Coupling>
Tridiagonal make_tridiagonal(size_t n, Diagonal diagonal, Coupling coupling) {
  Tridiagonal matrix;
  for (size_t i = 0; i < n; ++i) {
    matrix.diagonal.push_back(static_cast<float>(diagonal(i)));
    matrix.coupling.push_back(i == 0 ? 0 : static_cast<float>(coupling(i)));
  }
  return matrix;
}

inline Tridiagonal random_tridiagonal(size_t n) {
  return make_tridiagonal(n, RandomFractions{1, 24}, RandomFractions{2, 24});
}

// Wilkinson's 21 x 21 matrix, repeated and weakly joined: 21 tight clusters.
inline Tridiagonal clustered_tridiagonal(size_t n) {
  return make_tridiagonal(
      n, [](size_t i) { return std::abs(static_cast<int>(i % 21) - 10); },
      [](size_t i) { return i % 21 == 0 ? 1e-4 : 1.0; });
}

// Separate 3 x 3 blocks, each with the eigenvalues 0 and plus and minus the root of 2.
inline Tridiagonal repeated_tridiagonal(size_t n) {
  return make_tridiagonal(
      n, [](size_t) { return 0; }, [](size_t i) { return i % 3 == 0 ? 0 : 1; });
}

// For each shift, how many eigenvalues lie below it: the negative pivots of the shifted matrix.
inline std::vector<double> count_below(const Tridiagonal& matrix,
                                       const std::vector<double>& shifts) {
  std::vector<double> pivots(shifts.size(), 1);
  std::vector<double> counts(shifts.size(), 0);
  for (size_t i = 0; i < matrix.size(); ++i) {
    const double square = static_cast<double>(matrix.coupling[i]) * matrix.coupling[i];
    for (size_t s = 0; s < shifts.size(); ++s) {
      const double pivot = matrix.diagonal[i] - shifts[s] - square / pivots[s];
      pivots[s] = pivot == 0 ? DBL_MIN : pivot;
      counts[s] += pivot < 0 ? 1 : 0;
    }
  }
  return counts;
}

// The k-th value must be within `tolerance` of the k-th eigenvalue.
inline std::string check_eigenvalues(const Tridiagonal& matrix, const std::vector<float>& values,
                                     double tolerance) {
  if (values.size() != matrix.size()) return "eigenvalues are missing";
  std::vector<double> shifts;
  for (const float value : values) {
    shifts.push_back(value - tolerance);
    shifts.push_back(value + tolerance);
  }
  const std::vector<double> counts = count_below(matrix, shifts);
  size_t wrong = 0;
  for (size_t k = 0; k < values.size(); ++k) {
    wrong +=
        !(counts[2 * k] <= static_cast<double>(k) && static_cast<double>(k) < counts[2 * k + 1]);
  }
  return wrong == 0 ? "" : "wrong eigenvalues: " + std::to_string(wrong);
}

}  // namespace bench
