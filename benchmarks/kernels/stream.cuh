// The five STREAM kernels and their checks, for both the C++11 and the C++03 program.
#pragma once

#include <algorithm>
#include <string>

#include "compat/intrinsics.cuh"
#include "harness/card.h"
#include "harness/patterns.cuh"
#include "kernels/reduce.cuh"

namespace bench {

const int kDotThreads = 512;

// The shared memory is not used: it limits how many blocks an SM holds at once.
struct StreamLaunch {
  unsigned threads;
  unsigned shared_bytes;
};
const StreamLaunch kPlainLaunch = {256, 0};

// kArrays counts the arrays read and written.
struct Copy {
  enum { kArrays = 2 };
  __device__ double operator()(double x, double) const { return x; }
};
struct Scale {
  enum { kArrays = 2 };
  __device__ double operator()(double x, double) const { return 3 * x; }
};
struct Add {
  enum { kArrays = 3 };
  __device__ double operator()(double x, double y) const { return x + y; }
};
struct Triad {
  enum { kArrays = 3 };
  __device__ double operator()(double x, double y) const { return x + 3 * y; }
};

// One 16-byte access per thread and array. The loop repeats only where the grid is capped.
template <typename Operation>
__global__ void __launch_bounds__(1024)
    stream_kernel(const double2* __restrict__ x, const double2* __restrict__ y,
                  double2* __restrict__ out, size_t pairs) {
#pragma unroll 1
  for (size_t i = first_index(); i < pairs; i += grid_threads()) {
    const double2 left = x[i];
    const double2 right = Operation::kArrays == 3 ? y[i] : left;
    compat::store_streaming(out + i, Operation()(left.x, right.x), Operation()(left.y, right.y));
  }
}

// Four loads in flight per thread. `pairs` is a multiple of 2 x kDotThreads.
static __global__ void dot_kernel(const double2* __restrict__ x, const double2* __restrict__ y,
                                  double* block_sums, size_t pairs) {
  double sum = 0;
  for (size_t i = first_index() + blockIdx.x * kDotThreads; i < pairs; i += 2 * grid_threads()) {
    const double2 x0 = x[i];
    const double2 y0 = y[i];
    const double2 x1 = x[i + kDotThreads];
    const double2 y1 = y[i + kDotThreads];
    sum += x0.x * y0.x + x0.y * y0.y + x1.x * y1.x + x1.y * y1.y;
  }
  sum = reduce_block<kDotThreads>(sum, Sum());
  if (threadIdx.x == 0) block_sums[blockIdx.x] = sum;
}

static __global__ void total_kernel(const double* block_sums, unsigned blocks, double* total) {
  double sum = 0;
#pragma unroll 4
  for (unsigned block = threadIdx.x; block < blocks; block += kDotThreads) sum += block_sums[block];
  sum = reduce_block<kDotThreads>(sum, Sum());
  if (threadIdx.x == 0) *total = sum;
}

// Random 12-bit numbers that repeat only after a prime count of elements. Sums of their products
// are exact in any order, and the host can add up a dot product from one period.
struct StreamInput {
  enum { kPeriod = 1000003 };
  unsigned seed;
  __host__ __device__ double operator()(size_t index) const {
    const RandomFractions fractions = {seed, 12};
    return fractions(index % kPeriod);
  }
};

template <typename Operation>
struct StreamOutput {
  StreamInput x;
  StreamInput y;
  __device__ double operator()(size_t index) const { return Operation()(x(index), y(index)); }
};

struct StreamProducts {
  StreamInput x;
  StreamInput y;
  double operator()(size_t index) const { return x(index) * y(index); }
};

// Of the first `count` terms, which repeat as StreamInput does.
template <typename Term>
double periodic_sum(size_t count, Term term) {
  const size_t period = StreamInput::kPeriod;
  double sum = 0;
  for (size_t i = 0; i < period; ++i) {
    const size_t repeats = count / period + (i < count % period ? 1 : 0);
    sum += static_cast<double>(repeats) * term(i);
  }
  return sum;
}

// `bytes` is always the part of each array that is used.
class StreamArrays {
 public:
  StreamArrays(const Card& card, size_t bytes)
      : out(bytes / sizeof(double)),
        block_sums_(32 * card.sms),
        x_(out.size()),
        y_(out.size()),
        max_blocks_(card.max_blocks) {
    x_input_.seed = 1;
    y_input_.seed = 2;
    block_sums_.poison();
    fill(x_, x_input_);
    fill(y_, y_input_);
  }

  template <typename Operation>
  void launch(size_t bytes, StreamLaunch shape = kPlainLaunch) const {
    const size_t pairs = bytes / sizeof(double2);
    const unsigned blocks =
        static_cast<unsigned>(std::min(max_blocks_, (pairs - 1) / shape.threads + 1));
    stream_kernel<Operation>
        <<<blocks, shape.threads, shape.shared_bytes>>>(paired(x_), paired(y_), paired(out), pairs);
  }

  template <typename Operation>
  std::string check(size_t bytes) const {
    const StreamOutput<Operation> expected = {x_input_, y_input_};
    return check_equal(out.data(), bytes / sizeof(double), expected);
  }

  void launch_dot(double* total) const {
    const unsigned blocks = static_cast<unsigned>(block_sums_.size());
    dot_kernel<<<blocks, kDotThreads>>>(paired(x_), paired(y_), block_sums_.data(), x_.size() / 2);
    total_kernel<<<1, kDotThreads>>>(block_sums_.data(), blocks, total);
  }

  std::string check_dot(double total) const {
    const StreamProducts products = {x_input_, y_input_};
    const double error = total - periodic_sum(x_.size(), products);
    return error == 0 ? "" : "the dot product is off by " + to_text(error);
  }

  const Array<double> out;

 private:
  static double2* paired(const Array<double>& array) {
    return reinterpret_cast<double2*>(array.data());
  }

  const Array<double> block_sums_;
  const Array<double> x_;
  const Array<double> y_;
  StreamInput x_input_;
  StreamInput y_input_;
  size_t max_blocks_;
};

}  // namespace bench
