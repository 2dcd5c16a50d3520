// Bandwidth of copies between host and GPU, and within the GPU.
#include <vector>

#include "harness/patterns.cuh"
#include "harness/session.h"

namespace bench {
namespace {

using Word = unsigned long long;

class HostCopies {
 public:
  HostCopies(Session& session, size_t bytes)
      : session_(session), source_(bytes / sizeof(Word)), target_(source_.size()) {
    fill(source_, pattern_);
  }

  // Both directions in turn: what the first brings to `host` is the input of the second.
  void measure(const std::string& kind, Word* host, size_t bytes) {
    const auto record = [&](const std::string& metric, const Timed& copy) {
      const double gbs = static_cast<double>(bytes) / 1e9 / copy.seconds.median;
      const double peak = kind == "pinned" ? session_.monitor.link_peak_gbs(gbs) : 0;
      session_.recorder.checked(
          Result(metric).param("bytes", bytes).bandwidth(bytes, copy.seconds).peak(peak),
          copy.fault);
    };
    record("d2h_" + kind, to_host(host, bytes, kHeadlineBudget));
    record("h2d_" + kind, to_device(host, bytes, kHeadlineBudget));
  }

  void sweep_sizes(Word* host) {
    for (size_t bytes = 4 * kKibibyte; bytes < source_.bytes(); bytes *= 4) {
      const auto record = [&](const char* metric, const Timed& copy) {
        session_.recorder.checked(
            Result(metric).point("bytes", bytes).bandwidth(bytes, copy.seconds), copy.fault);
      };
      record("d2h_pinned_by_size", to_host(host, bytes, kCurveBudget));
      record("h2d_pinned_by_size", to_device(host, bytes, kCurveBudget));
    }
  }

  // The first half of `host`, which holds the pattern, goes up while the second half comes down.
  void measure_both_ways(Word* host) {
    const size_t words = source_.size() / 2;
    const size_t bytes = words * sizeof(Word);
    const Stream up;
    const Stream down;
    target_.poison();
    const Summary seconds = session_.time_on_gpu([&] {
      CUDA_CHECK(cudaMemcpyAsync(target_.data(), host, bytes, cudaMemcpyHostToDevice, up));
      CUDA_CHECK(
          cudaMemcpyAsync(host + words, source_.data(), bytes, cudaMemcpyDeviceToHost, down));
    });
    session_.corrupt(host + words, Word(1));
    std::string fault = check_equal(target_.data(), words, pattern_);
    if (fault.empty()) fault = check_equal_on_host(host + words, words, pattern_);
    session_.recorder.checked(
        Result("both_ways_pinned").param("bytes", bytes).bandwidth(2 * bytes, seconds), fault);
  }

  void note_link(const Word* host) const {
    for (int copy = 0; copy < 4; ++copy) {
      CUDA_CHECK(cudaMemcpyAsync(target_.data(), host, target_.bytes(), cudaMemcpyHostToDevice));
    }
    session_.monitor.note_link();
    CUDA_CHECK(cudaDeviceSynchronize());
  }

 private:
  struct Timed {
    Summary seconds;
    std::string fault;
  };

  // Other users of the host's memory make single copies jump between speeds, and a median would
  // pick one of them. So a sample of the largest size is the mean of several.
  Summary time_copy(Word* to, const Word* from, size_t bytes, cudaMemcpyKind direction,
                    const Budget& budget) const {
    const int copies = bytes == source_.bytes() ? 8 : 1;
    const Work work = [&] {
      for (int i = 0; i < copies; ++i) CUDA_CHECK(cudaMemcpyAsync(to, from, bytes, direction));
    };
    Summary seconds = session_.time_on_gpu(work, budget);
    seconds.median /= copies;
    seconds.smallest /= copies;
    return seconds;
  }

  Timed to_host(Word* host, size_t bytes, const Budget& budget) const {
    const size_t words = bytes / sizeof(Word);
    std::fill(host, host + words, 0);
    const Summary seconds = time_copy(host, source_.data(), bytes, cudaMemcpyDeviceToHost, budget);
    session_.corrupt(host + words - 1, Word(1));
    Timed copy = {seconds, check_equal_on_host(host, words, pattern_)};
    // A fault in this direction must not count against the other.
    if (!copy.fault.empty()) {
      for (size_t i = 0; i < words; ++i) host[i] = pattern_(i);
    }
    return copy;
  }

  Timed to_device(const Word* host, size_t bytes, const Budget& budget) const {
    const size_t words = bytes / sizeof(Word);
    target_.poison();
    const Summary seconds = time_copy(target_.data(), host, bytes, cudaMemcpyHostToDevice, budget);
    session_.corrupt(target_.data() + words - 1, Word(1));
    return {seconds, check_equal(target_.data(), words, pattern_)};
  }

  Session& session_;
  const RandomWords pattern_ = {1};
  const Array<Word> source_;
  const Array<Word> target_;
};

void measure_host_copies(Session& session) {
  const size_t bytes = session.fit(256 * kMebibyte, 2);
  HostCopies copies(session, bytes);
  const Array<Word, Pinned> pinned(bytes / sizeof(Word));
  copies.measure("pinned", pinned.data(), bytes);
  copies.note_link(pinned.data());
  copies.sweep_sizes(pinned.data());
  copies.measure_both_ways(pinned.data());
  std::vector<Word> pageable(pinned.size() / 4);  // these copies are several times slower
  copies.measure("pageable", pageable.data(), bytes / 4);
}

void measure_device_copy(Session& session) {
  const size_t bytes = session.fit(kGibibyte, 2);
  const Array<Word> source(bytes / sizeof(Word));
  const Array<Word> target(source.size());
  const RandomWords pattern = {2};
  fill(source, pattern);
  target.poison();
  const Summary seconds = session.time_on_gpu([&] {
    CUDA_CHECK(cudaMemcpyAsync(target.data(), source.data(), bytes, cudaMemcpyDeviceToDevice));
  });
  session.corrupt(target.data(), Word(1));
  const double peak = session.card.peak_memory_gbs_for(bytes);
  session.recorder.checked(
      Result("d2d").param("bytes", bytes).bandwidth(2 * bytes, seconds).peak(peak),
      check_equal(target.data(), target.size(), pattern));
}

}  // namespace

void run_test(Session& session) {
  session.monitor.place.move_thread_near();
  measure_host_copies(session);
  measure_device_copy(session);
}

}  // namespace bench
