// What a rank needs of the CUDA driver and of NCCL, loaded at run time and without their headers.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "harness/fields.h"
#include "harness/shared_library.h"

namespace bench {

class CalledLibrary {
 public:
  explicit CalledLibrary(const std::string& file) : file_(file) {
    if (!library_.open(file)) throw std::runtime_error(dlerror());
  }

  template <typename Function>
  Function* find(const char* name) const {
    return library_.find<Function>(name);
  }

  template <typename... Parameters>
  int status_of(const char* name, Parameters... parameters) const {
    const auto function = find<int(Parameters...)>(name);
    if (function == nullptr) throw std::runtime_error(file_ + " lacks " + name);
    return function(parameters...);
  }

 private:
  std::string file_;
  SharedLibrary library_;
};

// One GPU with one stream. What it allocates lasts as long as the process.
class Gpu {
 public:
  explicit Gpu(int ordinal) : driver_("libcuda.so.1") {
    int device = 0;
    void* context = nullptr;
    call("cuInit", 0U);
    call("cuDeviceGet", &device, ordinal);
    // The context that NCCL's own copy of the CUDA runtime will use.
    call("cuDevicePrimaryCtxRetain", &context, device);
    call("cuCtxSetCurrent", context);
    call("cuStreamCreate", &stream_, 0U);
  }

  void* stream() const { return stream_; }

  size_t free_bytes() const {
    size_t available = 0;
    size_t total = 0;
    call("cuMemGetInfo_v2", &available, &total);
    return available;
  }

  unsigned* allocate(size_t words) const {
    unsigned* data = nullptr;
    call("cuMemAlloc_v2", &data, words * sizeof(unsigned));
    return data;
  }

  // These three wait for what the stream holds, and it for them.
  void upload(unsigned* to, const unsigned* from, size_t words) const {
    call("cuMemcpyHtoD_v2", to, from, words * sizeof(unsigned));
  }
  void download(unsigned* to, const unsigned* from, size_t words) const {
    call("cuMemcpyDtoH_v2", to, from, words * sizeof(unsigned));
  }
  void clear(unsigned* data, size_t words) const { call("cuMemsetD32_v2", data, 0U, words); }

  // The seconds that each of so many passes takes. All are queued at once, so that no rank waits
  // for another's host between them.
  template <typename Work>
  std::vector<double> time_passes(size_t passes, Work queue_pass) {
    while (events_.size() <= passes) {
      events_.push_back(nullptr);
      call("cuEventCreate", &events_.back(), 0U);
    }
    for (size_t i = 0; i <= passes; ++i) {
      if (i > 0) queue_pass();
      call("cuEventRecord", events_[i], stream_);
    }
    call("cuEventSynchronize", events_[passes]);
    std::vector<double> seconds(passes);
    for (size_t i = 0; i < passes; ++i) {
      float milliseconds = 0;
      call("cuEventElapsedTime", &milliseconds, events_[i], events_[i + 1]);
      seconds[i] = milliseconds / 1e3;
    }
    return seconds;
  }

 private:
  template <typename... Parameters>
  void call(const char* name, Parameters... parameters) const {
    const int status = driver_.status_of(name, parameters...);
    if (status == 0) return;
    const char* text = nullptr;
    driver_.status_of("cuGetErrorString", status, &text);
    throw std::runtime_error(name + (": " + (text == nullptr ? to_text(status) : text)));
  }

  CalledLibrary driver_;
  void* stream_ = nullptr;
  std::vector<void*> events_;
};

class Nccl {
 public:
  enum Operation { kSum = 0, kMax = 2, kMin = 3 };
  struct Id {
    char bytes[128];
  };

  explicit Nccl(const std::string& file) : library_(file) {}

  std::string version() const {
    int code = 0;
    call("ncclGetVersion", &code);
    // From 2.9 on, the minor number has two digits.
    const int per_major = code < 10000 ? 1000 : 10000;
    return to_text(code / per_major) + "." + to_text(code % per_major / 100) + "." +
           to_text(code % 100);
  }

  // The process that makes it is the one that the other ranks connect to.
  Id make_id() const {
    Id id = {};
    call("ncclGetUniqueId", &id);
    return id;
  }

  void join(const Id& id, int rank, int ranks) {
    call("ncclCommInitRank", &communicator_, ranks, id, rank);
  }
  void leave() const { call("ncclCommDestroy", communicator_); }

  void all_reduce(const unsigned* in, unsigned* out, size_t words, Operation operation,
                  const Gpu& gpu) const {
    const int unsigned_32_bits = 3;
    call("ncclAllReduce", in, out, words, unsigned_32_bits, operation, communicator_, gpu.stream());
  }

 private:
  template <typename... Parameters>
  void call(const char* name, Parameters... parameters) const {
    const int status = library_.status_of(name, parameters...);
    if (status == 0) return;
    const auto describe = library_.find<const char*(int)>("ncclGetErrorString");
    const auto last_error = library_.find<const char*(void*)>("ncclGetLastError");
    const std::string kind = describe == nullptr ? to_text(status) : describe(status);
    const std::string detail = last_error == nullptr ? "" : last_error(nullptr);
    // The bracket advises turning on the log, which is on.
    throw std::runtime_error(name + (": " + kind.substr(0, kind.find(" ("))) +
                             (detail.empty() ? "" : ": " + detail));
  }

  CalledLibrary library_;
  void* communicator_ = nullptr;
};

}  // namespace bench
