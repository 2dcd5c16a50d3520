// `device`, `stream` and `transfer` for toolkits from 3.2 to 6.5, which have no C++11.
#include <vector>

#include "harness/device_report.h"
#include "harness/monitor.h"
#include "harness/program.h"
#include "kernels/stream.cuh"

namespace bench {
namespace {

typedef unsigned long long Word;

struct Test {
  const Card& card;
  Recorder& recorder;
  bool corrupt;
  size_t memory_limit_bytes;  // zero: none
};

template <typename Work>
struct TimeOnce {
  const Stopwatch* stopwatch;
  Work work;
  double operator()() const {
    stopwatch->start();
    work();
    stopwatch->stop();
    return stopwatch->wait_for_seconds();
  }
};

template <typename Work>
Result timed(const std::string& metric, size_t bytes, size_t passes, Work work) {
  const Stopwatch stopwatch;
  const TimeOnce<Work> once = {&stopwatch, work};
  const Budget budget = {0.05, 0.1, 0.4};
  return Result(metric)
      .param("bytes", bytes)
      .bandwidth(passes * bytes, sample_until_quiet(once, budget));
}

size_t fit(const Test& test, size_t array_bytes, size_t arrays) {
  size_t free_bytes = 0;
  size_t total_bytes = 0;
  CUDA_CHECK(cudaMemGetInfo(&free_bytes, &total_bytes));
  if (test.memory_limit_bytes != 0) free_bytes = std::min(free_bytes, test.memory_limit_bytes);
  while (array_bytes > kMebibyte && array_bytes * arrays > free_bytes / 10 * 9) array_bytes /= 2;
  return array_bytes;
}

template <typename T>
void corrupt_if_asked(const Test& test, const Array<T>& array) {
  if (test.corrupt) CUDA_CHECK(cudaMemset(array.data(), 0x55, sizeof(T)));
}

template <typename Operation>
struct LaunchStream {
  const StreamArrays* arrays;
  void operator()() const { arrays->launch<Operation>(arrays->out.bytes()); }
};

struct LaunchDot {
  const StreamArrays* arrays;
  double* total;
  void operator()() const { arrays->launch_dot(total); }
};

template <typename Operation>
void measure_kernel(const Test& test, const StreamArrays& arrays, const char* metric) {
  const size_t bytes = arrays.out.bytes();
  const LaunchStream<Operation> launch = {&arrays};
  arrays.out.poison();
  Result result = timed(metric, bytes, Operation::kArrays, launch);
  corrupt_if_asked(test, arrays.out);
  test.recorder.checked(result.peak(test.card.peak_memory_gbs_for(bytes)),
                        arrays.check<Operation>(bytes));
}

void measure_stream(const Test& test) {
  const size_t bytes = fit(test, kGibibyte, 3);
  const StreamArrays arrays(test.card, bytes);
  measure_kernel<Copy>(test, arrays, "copy");
  measure_kernel<Scale>(test, arrays, "scale");
  measure_kernel<Add>(test, arrays, "add");
  measure_kernel<Triad>(test, arrays, "triad");
  const Array<double> total(1);
  const LaunchDot launch = {&arrays, total.data()};
  total.poison();
  Result result = timed("dot", bytes, 2, launch);
  corrupt_if_asked(test, total);
  test.recorder.checked(result.peak(test.card.peak_memory_gbs_for(bytes)),
                        arrays.check_dot(total.download()[0]));
}

struct CopyWords {
  Word* to;
  const Word* from;
  size_t bytes;
  cudaMemcpyKind direction;
  void operator()() const { CUDA_CHECK(cudaMemcpy(to, from, bytes, direction)); }
};

void measure_host_copies(const Test& test, const std::string& kind, Word* host,
                         const Array<Word>& device, double peak_gbs) {
  const RandomWords pattern = {1};
  const size_t bytes = device.bytes();
  for (size_t i = 0; i < device.size(); ++i) host[i] = pattern(i);
  device.poison();
  const CopyWords up = {device.data(), host, bytes, cudaMemcpyHostToDevice};
  Result result = timed("h2d_" + kind, bytes, 1, up);
  corrupt_if_asked(test, device);
  test.recorder.checked(result.peak(peak_gbs), check_equal(device.data(), device.size(), pattern));

  fill(device, pattern);
  std::fill(host, host + device.size(), 0);
  const CopyWords down = {host, device.data(), bytes, cudaMemcpyDeviceToHost};
  result = timed("d2h_" + kind, bytes, 1, down);
  if (test.corrupt) ++host[0];
  test.recorder.checked(result.peak(peak_gbs), check_equal_on_host(host, device.size(), pattern));
}

void measure_transfer(const Test& test, const Monitor& monitor) {
  monitor.place.move_thread_near();
  const size_t bytes = fit(test, 256 * kMebibyte, 2);
  const Array<Word> device(bytes / sizeof(Word));
  const Array<Word, Pinned> pinned(device.size());
  measure_host_copies(test, "pinned", pinned.data(), device, monitor.link_peak_gbs(0));
  CUDA_CHECK(cudaMemcpyAsync(device.data(), pinned.data(), bytes, cudaMemcpyHostToDevice, 0));
  monitor.note_link();
  std::vector<Word> pageable(device.size());
  measure_host_copies(test, "pageable", &pageable[0], device, 0);

  const RandomWords pattern = {2};
  const Array<Word> target(device.size());
  fill(device, pattern);
  target.poison();
  const CopyWords within = {target.data(), device.data(), bytes, cudaMemcpyDeviceToDevice};
  Result result = timed("d2d", bytes, 2, within);
  corrupt_if_asked(test, target);
  test.recorder.checked(result.peak(test.card.peak_memory_gbs_for(bytes)),
                        check_equal(target.data(), target.size(), pattern));
}

void run_legacy_test(const Arguments& arguments, Recorder& recorder) {
  const Card card(arguments.number("--gpu", 0));
  recorder.set_gpu(card.ordinal);
  const Monitor monitor(card, recorder);
  CUDA_CHECK(cudaSetDevice(card.ordinal));
  const Test test = {card, recorder, arguments.has("--corrupt"),
                     kMebibyte * arguments.number("--memory-mib", 0)};
  const std::string name = arguments.text("--test", "device");
  if (name == "stream") {
    measure_stream(test);
  } else if (name == "transfer") {
    measure_transfer(test, monitor);
  } else {
    DeviceReport(arguments, recorder, card).compare_properties();
  }
  monitor.note_ecc_errors();
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) { return bench::run_program(argc, argv, bench::run_legacy_test); }
