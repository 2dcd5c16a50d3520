// Readings of one card from NVML, loaded at run time and without its header. C++03.
#pragma once

#include <string>

#include "harness/shared_library.h"

namespace bench {

// Every reading is negative, empty or false where the driver or the card does not offer it.
class Nvml {
 public:
  enum EccErrors { kCorrected = 0, kUncorrected = 1 };

  // CUDA and NVML number cards differently, so the address finds it.
  explicit Nvml(const std::string& pci_bus_id) : device_(NULL) {
    library_.open("libnvidia-ml.so.1");
    typedef int Find(const char*, void**);
    int (*init)() = library_.find<int()>("nvmlInit_v2");
    Find* find = library_.find<Find>("nvmlDeviceGetHandleByPciBusId_v2");
    if (init == NULL) init = library_.find<int()>("nvmlInit");
    if (find == NULL) find = library_.find<Find>("nvmlDeviceGetHandleByPciBusId");
    if (init == NULL || find == NULL || init() != 0 || find(pci_bus_id.c_str(), &device_) != 0) {
      device_ = NULL;
    }
  }

  bool available() const { return device_ != NULL; }

  int pcie_generation() const { return read("nvmlDeviceGetCurrPcieLinkGeneration"); }
  int pcie_width() const { return read("nvmlDeviceGetCurrPcieLinkWidth"); }
  int pcie_generation_max() const { return read("nvmlDeviceGetMaxPcieLinkGeneration"); }
  int pcie_width_max() const { return read("nvmlDeviceGetMaxPcieLinkWidth"); }
  double power_w() const { return read("nvmlDeviceGetPowerUsage") / 1e3; }
  double power_limit_w() const { return read("nvmlDeviceGetEnforcedPowerLimit") / 1e3; }
  double default_power_limit_w() const {
    return read("nvmlDeviceGetPowerManagementDefaultLimit") / 1e3;
  }
  int temperature_c() const { return read("nvmlDeviceGetTemperature", kDieSensor); }
  int sm_clock_mhz() const { return read("nvmlDeviceGetClockInfo", kSmClock); }

  unsigned long long throttle_reasons() const {
    typedef int Get(void*, unsigned long long*);
    Get* get = function<Get>("nvmlDeviceGetCurrentClocksEventReasons");
    if (get == NULL) get = function<Get>("nvmlDeviceGetCurrentClocksThrottleReasons");
    unsigned long long reasons = 0;
    return get != NULL && get(device_, &reasons) == 0 ? reasons : 0;
  }

  long long ecc_errors(EccErrors kind) const {
    typedef int Get(void*, int, int, unsigned long long*);
    Get* const get = function<Get>("nvmlDeviceGetTotalEccErrors");
    unsigned long long count = 0;
    const bool known = get != NULL && get(device_, kind, kSinceDriverLoad, &count) == 0;
    return known ? static_cast<long long>(count) : -1;
  }

  bool mig_enabled() const {
    typedef int Get(void*, unsigned*, unsigned*);
    Get* const get = function<Get>("nvmlDeviceGetMigMode");
    unsigned current = 0;
    unsigned pending = 0;
    return get != NULL && get(device_, &current, &pending) == 0 && current == 1;
  }

  // Given no room for the list, NVML answers with its length.
  int compute_processes() const {
    typedef int Get(void*, unsigned*, void*);
    Get* get = function<Get>("nvmlDeviceGetComputeRunningProcesses_v3");
    if (get == NULL) get = function<Get>("nvmlDeviceGetComputeRunningProcesses");
    unsigned count = 0;
    const int status = get == NULL ? -1 : get(device_, &count, NULL);
    return status == 0 || status == kInsufficientSize ? static_cast<int>(count) : -1;
  }

  std::string uuid() const {
    typedef int Get(void*, char*, unsigned);
    Get* const get = function<Get>("nvmlDeviceGetUUID");
    char text[96] = "";
    return get != NULL && get(device_, text, sizeof text) == 0 ? text : "";
  }

 private:
  enum { kDieSensor = 0, kSmClock = 1, kSinceDriverLoad = 0, kInsufficientSize = 7 };

  template <typename Function>
  Function* function(const char* name) const {
    return available() ? library_.find<Function>(name) : NULL;
  }

  int read(const char* name) const {
    typedef int Get(void*, unsigned*);
    Get* const get = function<Get>(name);
    unsigned value = 0;
    return get != NULL && get(device_, &value) == 0 ? static_cast<int>(value) : -1;
  }

  int read(const char* name, int which) const {
    typedef int Get(void*, int, unsigned*);
    Get* const get = function<Get>(name);
    unsigned value = 0;
    return get != NULL && get(device_, which, &value) == 0 ? static_cast<int>(value) : -1;
  }

  SharedLibrary library_;
  void* device_;
};

}  // namespace bench
