// All eigenvalues of a symmetric tridiagonal matrix, by Sturm counts in single precision.
// A count is one long chain of divisions, so the time goes with the number of rounds. The first
// round counts at a fine grid of shifts for all eigenvalues at once; then a warp per eigenvalue
// cuts its interval in 33 each round, where bisection would cut it in 2.
#include <cfloat>
#include <cmath>

#include "compat/intrinsics.cuh"
#include "harness/patterns.cuh"
#include "harness/session.h"
#include "kernels/fast_math.cuh"
#include "reference/tridiagonal.h"

namespace bench {
namespace {

const int kWarp = 32;
const int kThreads = 128;
const int kWordsPerStep = 8;
const float kPrecision = 1e-5F;

// A zero pivot gives an infinite one and then a finite one again, and the signs still count
// right, as long as no coupling is zero. So the loop needs no branch.
__device__ inline void eliminate(float diagonal, float square, float shift, float& pivot,
                                 unsigned& count) {
  pivot = fmaf(-square, fast_reciprocal(pivot), diagonal - shift);
  count += static_cast<unsigned>(__float_as_int(pivot)) >> 31;
}

// The matrix is scaled so that its spectrum is inside (-1, 1). A word holds two rows, each as its
// diagonal and its squared coupling.
__device__ inline unsigned sturm_count(const float4* __restrict__ words, int steps, float shift) {
  float pivot = 1;
  unsigned count = 0;
  float4 next[kWordsPerStep];
#pragma unroll
  for (int i = 0; i < kWordsPerStep; ++i) next[i] = words[i];
  for (int step = 0; step < steps; ++step) {
    words += kWordsPerStep;
#pragma unroll
    for (int i = 0; i < kWordsPerStep; ++i) {
      eliminate(next[i].x, next[i].y, shift, pivot, count);
      eliminate(next[i].z, next[i].w, shift, pivot, count);
      next[i] = words[i];
    }
  }
  return count;
}

// Exact, since `cells` is a power of two.
__device__ inline float grid_shift(int point, int cells) {
  return 2.0F * float(point) / float(cells) - 1;
}

__global__ void count_on_grid(const float4* __restrict__ words, int steps, int cells,
                              unsigned* counts) {
  const int point = static_cast<int>(first_index());
  counts[point] = sturm_count(words, steps, grid_shift(point, cells));
}

__device__ inline bool narrow_enough(float low, float high, float absolute_precision) {
  const float size = fmaxf(fabsf(low), fabsf(high));
  const float wanted = fminf(absolute_precision, kPrecision * size);
  // A float cannot be narrowed for ever, and zero has no relative precision.
  return high - low <= fmaxf(fmaxf(wanted, 2 * FLT_EPSILON * size), 1e-11F);
}

__global__ void refine(const float4* __restrict__ words, int steps, int cells,
                       const unsigned* __restrict__ counts, unsigned n, float scale,
                       float* eigenvalues) {
  const unsigned k = static_cast<unsigned>(first_index() / kWarp);
  const int lane = static_cast<int>(threadIdx.x % kWarp);
  if (k >= n) return;

  int cell = 0;
  for (int stride = cells / 2; stride > 0; stride /= 2) {
    if (counts[cell + stride] <= k) cell += stride;
  }
  float low = grid_shift(cell, cells);
  float high = grid_shift(cell + 1, cells);
  while (!narrow_enough(low, high, kPrecision / scale)) {
    const float part = (high - low) / (kWarp + 1);
    const unsigned past =
        compat::warp_ballot(sturm_count(words, steps, fmaf(part, float(lane + 1), low)) > k);
    const int parts_below = past == 0 ? kWarp : __ffs(static_cast<int>(past)) - 1;
    if (past != 0) high = fmaf(part, float(parts_below + 1), low);
    low = fmaf(part, float(parts_below), low);
  }
  if (lane == 0) eigenvalues[k] = scale * (low + high) / 2;
}

class Solver {
 public:
  explicit Solver(const Tridiagonal& matrix)
      : eigenvalues(matrix.size()),
        scale_(power_of_two_above(1.01 * matrix.radius())),
        steps_(static_cast<int>(matrix.size() - 1) / (2 * kWordsPerStep) + 1),
        cells_(static_cast<int>(
            power_of_two_above(std::max<double>(kThreads, kWarp * double(matrix.size())) - 1))),
        words_(size_t(steps_ + 1) * kWordsPerStep * 4),
        counts_(cells_) {
    // Padding rows have their eigenvalue far above the spectrum. The last step is only prefetched.
    std::vector<float> rows;
    for (size_t i = 0; i < words_.size() / 2; ++i) {
      const float coupling = i < matrix.size() ? matrix.coupling[i] / scale_ : 0;
      rows.push_back(i < matrix.size() ? matrix.diagonal[i] / scale_ : 4);
      rows.push_back(std::max(coupling * coupling, 1e-30F));
    }
    words_.upload(rows);
    eigenvalues.poison();
  }

  void launch() const {
    const auto* words = reinterpret_cast<const float4*>(words_.data());
    const auto n = static_cast<unsigned>(eigenvalues.size());
    count_on_grid<<<cells_ / kThreads, kThreads>>>(words, steps_, cells_, counts_.data());
    refine<<<(n * kWarp + kThreads - 1) / kThreads, kThreads>>>(
        words, steps_, cells_, counts_.data(), n, scale_, eigenvalues.data());
  }

  const Array<float> eigenvalues;

 private:
  static float power_of_two_above(double value) {
    int exponent = 0;
    std::frexp(value, &exponent);
    return std::ldexp(1.0F, exponent);
  }

  const float scale_;
  const int steps_;
  const int cells_;
  const Array<float> words_;
  const Array<unsigned> counts_;
};

void measure(Session& session, const char* metric, const Tridiagonal& matrix) {
  const Solver solver(matrix);
  const Summary seconds = session.time_on_host([&] { solver.launch(); });
  // Half the final interval, and the rounding of counts made in single precision.
  const double tolerance = kPrecision / 2 + 4 * FLT_EPSILON * matrix.radius();
  session.corrupt(solver.eigenvalues.data() + matrix.size() / 2, 3 * kPrecision);
  session.recorder.checked(Result(metric)
                               .param("n", matrix.size())
                               .param("precision", kPrecision)
                               .median(seconds, 1e3, "ms"),
                           check_eigenvalues(matrix, solver.eigenvalues.download(), tolerance));
}

}  // namespace

void run_test(Session& session) {
  const size_t n = session.arguments.number("--eigen-size", session.brief() ? 101 : 2048);
  measure(session, "random", random_tridiagonal(n));
  measure(session, "clustered", clustered_tridiagonal(n));
  measure(session, "repeated", repeated_tridiagonal(n));
}

}  // namespace bench
