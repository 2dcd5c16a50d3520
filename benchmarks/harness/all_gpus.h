// Sessions on every GPU of the job, for the tests that use them together.
#pragma once

#include <memory>
#include <vector>

#include "harness/session.h"

namespace bench {

class AllGpus {
 public:
  explicit AllGpus(Session& first) : first_(first) {
    int count = 0;
    CUDA_CHECK(cudaGetDeviceCount(&count));
    for (int gpu = 1; gpu < count; ++gpu) {
      others_.emplace_back(new Session(first.arguments, first.recorder, gpu));
    }
  }

  int count() const { return static_cast<int>(others_.size()) + 1; }

  Session& select(int gpu) const {
    Session& session = gpu == 0 ? first_ : *others_.at(gpu - 1);
    session.select();
    return session;
  }

 private:
  Session& first_;
  std::vector<std::unique_ptr<Session>> others_;
};

}  // namespace bench
