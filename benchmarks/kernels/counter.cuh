// The smallest kernel whose every launch can be accounted for.
#pragma once

#include <string>

#include "harness/session.h"

namespace bench {

static __global__ void increment(unsigned* count) { atomicAdd(count, 1); }

class LaunchCounter {
 public:
  LaunchCounter() : count_(1) { count_.clear(); }

  void launch(cudaStream_t stream) const { increment<<<1, 1, 0, stream>>>(count_.data()); }

  std::string check(const Session& session, unsigned launches) const {
    session.corrupt(count_.data(), 1U);
    const unsigned ran = count_.download()[0];
    return ran == launches ? ""
                           : to_text(ran) + " kernels ran for " + to_text(launches) + " launches";
  }

 private:
  const Array<unsigned> count_;
};

}  // namespace bench
