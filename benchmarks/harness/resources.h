// CUDA errors as exceptions, and CUDA resources with owners. C++03.
#pragma once

#include <cuda_runtime.h>

#include <stdexcept>
#include <string>
#include <vector>

#define CUDA_CHECK(call) ::bench::throw_on_error((call), #call)

namespace bench {

const size_t kKibibyte = size_t(1) << 10;
const size_t kMebibyte = size_t(1) << 20;
const size_t kGibibyte = size_t(1) << 30;

inline void throw_on_error(cudaError_t status, const std::string& call) {
  if (status == cudaSuccess) return;
  throw std::runtime_error(call.substr(0, call.find('(')) + ": " + cudaGetErrorString(status));
}

inline void check_launch() { throw_on_error(cudaGetLastError(), "kernel launch"); }

class NonCopyable {
 protected:
  NonCopyable() {}

 private:
  NonCopyable(const NonCopyable&);
  NonCopyable& operator=(const NonCopyable&);
};

struct OnDevice {
  static void allocate(void** data, size_t bytes) { CUDA_CHECK(cudaMalloc(data, bytes)); }
  static void release(void* data) { cudaFree(data); }
};

struct Pinned {
  static void allocate(void** data, size_t bytes) { CUDA_CHECK(cudaMallocHost(data, bytes)); }
  static void release(void* data) { cudaFreeHost(data); }
};

template <typename T, typename Memory = OnDevice>
class Array : NonCopyable {
 public:
  explicit Array(size_t size) : data_(NULL), size_(size) { Memory::allocate(&data_, bytes()); }
  ~Array() { Memory::release(data_); }

  T* data() const { return static_cast<T*>(data_); }
  size_t size() const { return size_; }
  size_t bytes() const { return size_ * sizeof(T); }

  void upload(const std::vector<T>& values) const {
    CUDA_CHECK(cudaMemcpy(data_, &values[0], values.size() * sizeof(T), cudaMemcpyHostToDevice));
  }
  std::vector<T> download() const {
    std::vector<T> values(size_);
    CUDA_CHECK(cudaMemcpy(&values[0], data_, bytes(), cudaMemcpyDeviceToHost));
    return values;
  }
  void clear() const { CUDA_CHECK(cudaMemset(data_, 0, bytes())); }
  // All ones is NaN as a float and a double, so output left unwritten fails its check.
  void poison() const { CUDA_CHECK(cudaMemset(data_, 0xff, bytes())); }

 private:
  void* data_;
  size_t size_;
};

class Stream : NonCopyable {
 public:
  Stream() : stream_(NULL) { CUDA_CHECK(cudaStreamCreate(&stream_)); }
  ~Stream() { cudaStreamDestroy(stream_); }
  operator cudaStream_t() const { return stream_; }

 private:
  cudaStream_t stream_;
};

// Times what is queued between start and stop, on the GPU's own clock.
class Stopwatch : NonCopyable {
 public:
  Stopwatch() : start_(NULL), stop_(NULL) {
    CUDA_CHECK(cudaEventCreate(&start_));
    CUDA_CHECK(cudaEventCreate(&stop_));
  }
  ~Stopwatch() {
    cudaEventDestroy(start_);
    cudaEventDestroy(stop_);
  }

  void start() const { CUDA_CHECK(cudaEventRecord(start_, 0)); }
  void stop() const {
    check_launch();
    CUDA_CHECK(cudaEventRecord(stop_, 0));
  }
  double wait_for_seconds() const {
    float milliseconds = 0;
    CUDA_CHECK(cudaEventSynchronize(stop_));
    CUDA_CHECK(cudaEventElapsedTime(&milliseconds, start_, stop_));
    return milliseconds / 1e3;
  }

 private:
  cudaEvent_t start_;
  cudaEvent_t stop_;
};

}  // namespace bench
