// Times and checks copies between host and GPU, for `transfer` and `triage`.
#pragma once

#include <string>
#include <vector>

#include "harness/patterns.cuh"
#include "harness/session.h"

namespace bench {

// Every word differs from every other, and the host can check them as fast as it reads them.
struct CountedWords {
  BENCH_ANYWHERE unsigned long long operator()(size_t index) const {
    return (index + 1) * 0x9e3779b97f4a7c15ULL;
  }
};

class HostCopies {
 public:
  using Word = unsigned long long;

  HostCopies(Session& session, size_t bytes)
      : session_(session),
        source_(bytes / sizeof(Word)),
        target_(source_.size()),
        pinned_(source_.size()) {
    fill(source_, pattern_);
  }

  // Both directions in turn: what the first brings to the host is the input of the second.
  void measure_pinned(const Budget& budget) {
    const auto record = [&](const char* metric, const Timed& copy) {
      const double gbs = static_cast<double>(pinned_.bytes()) / 1e9 / copy.seconds.median;
      session_.recorder.checked(figure(metric, copy).peak(session_.monitor.link_peak_gbs(gbs)),
                                copy.fault);
    };
    record("d2h_pinned", to_host(pinned_.data(), pinned_.bytes(), budget));
    record("h2d_pinned", to_device(pinned_.data(), pinned_.bytes(), budget));
    note_link();
  }

  // Every card copies for the same time, from the same moment.
  void measure_together(double seconds) {
    const Budget budget = {0, seconds, seconds};
    int gpus = 0;
    const Work meet = [&] { gpus = session_.team.meet(); };
    const auto record = [&](const char* metric, const Timed& copy) {
      session_.recorder.checked(figure(metric, copy).param("gpus", gpus), copy.fault);
    };
    record("d2h_together", to_host(pinned_.data(), pinned_.bytes(), budget, meet));
    record("h2d_together", to_device(pinned_.data(), pinned_.bytes(), budget, meet));
  }

  void measure_pageable(const Budget& budget) {
    std::vector<Word> host(pinned_.size() / 4);  // these copies are several times slower
    const auto record = [&](const char* metric, const Timed& copy) {
      session_.recorder.checked(figure(metric, copy), copy.fault);
    };
    record("d2h_pageable", to_host(host.data(), pinned_.bytes() / 4, budget));
    record("h2d_pageable", to_device(host.data(), pinned_.bytes() / 4, budget));
  }

  void sweep_sizes() {
    for (size_t bytes = 4 * kKibibyte; bytes < source_.bytes(); bytes *= 4) {
      const auto record = [&](const char* metric, const Timed& copy) {
        session_.recorder.checked(
            Result(metric).point("bytes", bytes).bandwidth(bytes, copy.seconds), copy.fault);
      };
      record("d2h_pinned_by_size", to_host(pinned_.data(), bytes, kCurveBudget));
      record("h2d_pinned_by_size", to_device(pinned_.data(), bytes, kCurveBudget));
    }
  }

  // The first half of the pinned array, which holds the pattern by now, goes up while the second
  // half comes down.
  void measure_both_ways(const Budget& budget) {
    const size_t words = source_.size() / 2;
    const size_t bytes = words * sizeof(Word);
    Word* const host = pinned_.data();
    const Stream up;
    const Stream down;
    target_.poison();
    const Work work = [&] {
      CUDA_CHECK(cudaMemcpyAsync(target_.data(), host, bytes, cudaMemcpyHostToDevice, up));
      CUDA_CHECK(
          cudaMemcpyAsync(host + words, source_.data(), bytes, cudaMemcpyDeviceToHost, down));
    };
    const Summary seconds = session_.time_on_gpu(work, budget);
    session_.corrupt(host + words, Word(1));
    std::string fault = check_equal(target_.data(), words, pattern_);
    if (fault.empty()) fault = check_equal_on_host(host + words, words, pattern_);
    session_.recorder.checked(
        Result("both_ways_pinned").param("bytes", bytes).bandwidth(2 * bytes, seconds), fault);
  }

 private:
  struct Timed {
    size_t bytes;
    Summary seconds;
    std::string fault;
  };

  static Result figure(const char* metric, const Timed& copy) {
    return Result(metric).param("bytes", copy.bytes).bandwidth(copy.bytes, copy.seconds);
  }

  void note_link() const {
    for (int copy = 0; copy < 4; ++copy) {
      CUDA_CHECK(
          cudaMemcpyAsync(target_.data(), pinned_.data(), target_.bytes(), cudaMemcpyHostToDevice));
    }
    session_.monitor.note_link();
    CUDA_CHECK(cudaDeviceSynchronize());
  }

  // Other users of the host's memory make single copies jump between speeds, and a median would
  // pick one of them. So a sample of the largest size is the mean of several.
  Summary time_copy(Word* to, const Word* from, size_t bytes, cudaMemcpyKind direction,
                    const Budget& budget) const {
    const Work work = [&] { CUDA_CHECK(cudaMemcpyAsync(to, from, bytes, direction)); };
    return session_.time_on_gpu(work, budget, Pace::kFlatOut, bytes == source_.bytes() ? 8 : 1);
  }

  Timed to_host(Word* host, size_t bytes, const Budget& budget,
                const Work& get_set = Work()) const {
    const size_t words = bytes / sizeof(Word);
    std::fill(host, host + words, 0);
    if (get_set) get_set();
    const Summary seconds = time_copy(host, source_.data(), bytes, cudaMemcpyDeviceToHost, budget);
    session_.corrupt(host + words - 1, Word(1));
    Timed copy = {bytes, seconds, check_equal_on_host(host, words, pattern_)};
    // A fault in this direction must not count against the other.
    if (!copy.fault.empty()) {
      for (size_t i = 0; i < words; ++i) host[i] = pattern_(i);
    }
    return copy;
  }

  Timed to_device(const Word* host, size_t bytes, const Budget& budget,
                  const Work& get_set = Work()) const {
    const size_t words = bytes / sizeof(Word);
    target_.poison();
    if (get_set) get_set();
    const Summary seconds = time_copy(target_.data(), host, bytes, cudaMemcpyHostToDevice, budget);
    session_.corrupt(target_.data() + words - 1, Word(1));
    return {bytes, seconds, check_equal(target_.data(), words, pattern_)};
  }

  Session& session_;
  const CountedWords pattern_ = {};
  const Array<Word> source_;
  const Array<Word> target_;
  const Array<Word, Pinned> pinned_;
};

}  // namespace bench
