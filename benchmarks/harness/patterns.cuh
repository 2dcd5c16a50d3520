// Fills and checks device arrays with a function of the index. C++03.
#pragma once

#include <algorithm>
#include <string>

#include "harness/fields.h"
#include "harness/random.h"
#include "harness/resources.h"

namespace bench {

const unsigned kPatternThreads = 256;

__device__ inline size_t first_index() { return size_t(blockIdx.x) * blockDim.x + threadIdx.x; }
__device__ inline size_t grid_threads() { return size_t(gridDim.x) * blockDim.x; }

inline unsigned pattern_blocks(size_t size) {
  return static_cast<unsigned>(std::min<size_t>(8192, size / kPatternThreads + 1));
}

template <typename T, typename Pattern>
__global__ void fill_kernel(T* data, size_t size, Pattern pattern) {
  for (size_t i = first_index(); i < size; i += grid_threads()) data[i] = T(pattern(i));
}

template <typename T, typename IsRight>
__global__ void count_wrong_kernel(const T* data, size_t size, IsRight is_right, unsigned* wrong) {
  unsigned found = 0;
  for (size_t i = first_index(); i < size; i += grid_threads()) found += !is_right(i, data[i]);
  if (found != 0) atomicAdd(wrong, found);
}

template <typename Pattern>
struct Equals {
  Pattern pattern;
  template <typename T>
  __device__ bool operator()(size_t index, T value) const {
    return value == T(pattern(index));
  }
};

template <typename T, typename Pattern>
void fill(const Array<T>& array, Pattern pattern) {
  fill_kernel<<<pattern_blocks(array.size()), kPatternThreads>>>(array.data(), array.size(),
                                                                 pattern);
  check_launch();
}

// Like every check, these return what is wrong: nothing, for a right answer.
inline std::string wrong_elements(size_t wrong, size_t size) {
  return wrong == 0 ? "" : "wrong elements: " + to_text(wrong) + " of " + to_text(size);
}

template <typename T, typename IsRight>
std::string check_each(const T* data, size_t size, IsRight is_right) {
  const Array<unsigned> wrong(1);
  wrong.clear();
  count_wrong_kernel<<<pattern_blocks(size), kPatternThreads>>>(data, size, is_right, wrong.data());
  check_launch();
  return wrong_elements(wrong.download()[0], size);
}

template <typename T, typename Pattern>
std::string check_equal(const T* data, size_t size, Pattern pattern) {
  const Equals<Pattern> equals = {pattern};
  return check_each(data, size, equals);
}

template <typename T, typename Pattern>
std::string check_equal_on_host(const T* data, size_t size, Pattern pattern) {
  size_t wrong = 0;
  for (size_t i = 0; i < size; ++i) wrong += data[i] != T(pattern(i));
  return wrong_elements(wrong, size);
}

}  // namespace bench
