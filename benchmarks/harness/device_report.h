// The `device` test, for both the C++11 and the C++03 program.
#pragma once

#include <string>

#include "harness/card.h"
#include "harness/recorder.h"
#include "harness/resources.h"

namespace bench {

// Reports each property as the driver API gives it, checked against the runtime API.
class DeviceReport {
 public:
  DeviceReport(const Arguments& arguments, Recorder& recorder, const Card& card)
      : recorder_(recorder), card_(card), corruption_(arguments.has("--corrupt") ? 1 : 0) {}

  template <typename Number>
  void compare(const char* metric, const char* unit, double from_driver,
               Number from_runtime) const {
    const double runtime = static_cast<double>(from_runtime) + corruption_;
    const std::string fault = "the runtime API says " + json_number(runtime) +
                              " and the driver API " + json_number(from_driver);
    recorder_.checked(Result(metric).value(from_driver, unit), runtime == from_driver ? "" : fault);
  }

  // The properties that every toolkit has in cudaDeviceProp.
  void compare_properties() const {
    cudaDeviceProp runtime;
    CUDA_CHECK(cudaGetDeviceProperties(&runtime, card_.ordinal));
    if (card_.name != runtime.name) {
      recorder_.checked(Result("name"), std::string("the runtime API sees a ") + runtime.name);
    }
    compare("compute_capability", "", card_.architecture / 10.0,
            (10 * runtime.major + runtime.minor) / 10.0);
    compare("sms", "", card_.sms, runtime.multiProcessorCount);
    compare("memory", "bytes", static_cast<double>(card_.memory_bytes), runtime.totalGlobalMem);
    // The numbers are those of CUdevice_attribute.
    compare("max_threads_per_block", "", attribute(1), runtime.maxThreadsPerBlock);
    compare("max_blocks", "", attribute(5), runtime.maxGridSize[0]);
    compare("shared_memory_per_block", "bytes", attribute(8), runtime.sharedMemPerBlock);
    compare("constant_memory", "bytes", attribute(9), runtime.totalConstMem);
    compare("warp_size", "", attribute(10), runtime.warpSize);
    compare("registers_per_block", "", attribute(12), runtime.regsPerBlock);
  }

  double attribute(int number) const { return driver_.attribute(card_.ordinal, number); }

 private:
  Recorder& recorder_;
  const Card& card_;
  const DriverApi driver_;
  const double corruption_;
};

}  // namespace bench
