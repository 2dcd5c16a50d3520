// Properties and limits, from the driver API and the runtime API, which must agree.
#include "harness/device_report.h"
#include "harness/session.h"

namespace bench {

void run_test(Session& session) {
  const DeviceReport report(session.arguments, session.recorder, session.card);
  report.compare_properties();

  const struct {
    const char* metric;
    const char* unit;
    cudaDeviceAttr attribute;
    double divisor;
  } rows[] = {
      {"max_threads_per_sm", "", cudaDevAttrMaxThreadsPerMultiProcessor, 1},
      {"shared_memory_per_sm", "bytes", cudaDevAttrMaxSharedMemoryPerMultiprocessor, 1},
      {"l2_cache", "bytes", cudaDevAttrL2CacheSize, 1},
      {"memory_bus", "bits", cudaDevAttrGlobalMemoryBusWidth, 1},
      {"memory_clock", "MHz", cudaDevAttrMemoryClockRate, 1e3},
      {"sm_clock_max", "MHz", cudaDevAttrClockRate, 1e3},
      {"copy_engines", "", cudaDevAttrAsyncEngineCount, 1},
      {"ecc", "", cudaDevAttrEccEnabled, 1},
      {"compute_mode", "", cudaDevAttrComputeMode, 1},
      {"managed_memory", "", cudaDevAttrManagedMemory, 1},
  };
  for (const auto& row : rows) {
    int value = 0;
    CUDA_CHECK(cudaDeviceGetAttribute(&value, row.attribute, session.card.ordinal));
    report.compare(row.metric, row.unit, report.attribute(row.attribute) / row.divisor,
                   value / row.divisor);
  }
}

}  // namespace bench
