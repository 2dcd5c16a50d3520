// One matrix product under the eight memory schemes of NVIDIA's UnifiedMemoryPerf sample, with its
// column names. A pass is all of: the host writes A and B, the GPU multiplies, the host reads C.
#include <algorithm>
#include <vector>

#include "compat/runtime.h"
#include "harness/session.h"
#include "kernels/matmul.cuh"

namespace bench {
namespace {

struct Managed {
  static void allocate(void** data, size_t bytes) { CUDA_CHECK(cudaMallocManaged(data, bytes)); }
  static void release(void* data) { cudaFree(data); }
};

struct Pageable {
  static void allocate(void** data, size_t bytes) { *data = ::operator new(bytes); }
  static void release(void* data) { ::operator delete(data); }
};

enum class Calls { kBlocking, kAsync };
enum class Hints { kNone, kPrefetch };

template <typename Memory>
struct Matrices {
  explicit Matrices(int n) : a(size_t(n) * n), b(a.size()), c(a.size()) {}
  const Array<float, Memory> a;
  const Array<float, Memory> b;
  const Array<float, Memory> c;
};

class Schemes {
 public:
  Schemes(Session& session, int n)
      : session_(session), n_(n), a_(size_t(n) * n), b_(a_.size()), c_(a_.size()) {
    // With five bits, every sum is exact in a float.
    for (size_t i = 0; i < a_.size(); ++i) {
      a_[i] = static_cast<float>(RandomFractions{1, 5}(i));
      b_[i] = static_cast<float>(RandomFractions{2, 5}(i));
    }
  }

  void managed(const char* column, Hints hints, Calls calls) {
    const Matrices<Managed> shared(n_);
    const cudaStream_t stream = stream_for(calls);
    const auto move = [&](const Array<float, Managed>& matrix, int place) {
      if (hints == Hints::kPrefetch) move_managed(matrix, place, stream);
    };
    measure(column, shared, [&] {
      for (const auto* matrix : {&shared.a, &shared.b, &shared.c})
        move(*matrix, session_.card.ordinal);
      multiply(shared, stream);
      if (calls == Calls::kBlocking) CUDA_CHECK(cudaStreamSynchronize(stream));
      for (const auto* matrix : {&shared.a, &shared.b, &shared.c}) move(*matrix, compat::kHost);
    });
  }

  // With unified addressing, pinned memory has the same address on the GPU.
  void zero_copy(const char* column) {
    const Matrices<Pinned> host(n_);
    measure(column, host, [&] { multiply(host, 0); });
  }

  template <typename HostMemory>
  void copied(const char* column, Calls calls) {
    const Matrices<HostMemory> host(n_);
    const Matrices<OnDevice> device(n_);
    const cudaStream_t stream = stream_for(calls);
    const auto copy = [&](float* to, const float* from, cudaMemcpyKind direction) {
      if (calls == Calls::kBlocking) {
        CUDA_CHECK(cudaMemcpy(to, from, host.a.bytes(), direction));
      } else {
        CUDA_CHECK(cudaMemcpyAsync(to, from, host.a.bytes(), direction, stream));
      }
    };
    device.c.poison();
    measure(column, host, [&] {
      copy(device.a.data(), host.a.data(), cudaMemcpyHostToDevice);
      copy(device.b.data(), host.b.data(), cudaMemcpyHostToDevice);
      multiply(device, stream);
      copy(host.c.data(), device.c.data(), cudaMemcpyDeviceToHost);
    });
  }

 private:
  cudaStream_t stream_for(Calls calls) const {
    return calls == Calls::kAsync ? static_cast<cudaStream_t>(stream_) : nullptr;
  }

  // Before Pascal nothing can be prefetched; attaching tells the driver who will use the memory.
  void move_managed(const Array<float, Managed>& matrix, int place, cudaStream_t stream) const {
    if (compat::can_prefetch(session_.card.ordinal)) {
      CUDA_CHECK(compat::prefetch(matrix.data(), matrix.bytes(), place, stream));
    } else {
      const unsigned user = place == compat::kHost ? cudaMemAttachHost : cudaMemAttachGlobal;
      CUDA_CHECK(cudaStreamAttachMemAsync(stream, matrix.data(), 0, user));
    }
  }

  template <typename Memory>
  void multiply(const Matrices<Memory>& matrices, cudaStream_t stream) const {
    multiply_tiled(n_, matrices.a.data(), matrices.b.data(), matrices.c.data(), stream);
  }

  template <typename Memory>
  void measure(const char* column, const Matrices<Memory>& host, const Work& compute) {
    std::fill_n(host.c.data(), c_.size(), NAN);
    const Work pass = [&] {
      std::copy(a_.begin(), a_.end(), host.a.data());
      std::copy(b_.begin(), b_.end(), host.b.data());
      compute();
      CUDA_CHECK(cudaDeviceSynchronize());
      std::copy_n(host.c.data(), c_.size(), c_.begin());
    };
    const Summary seconds = session_.time_on_host(pass, Budget{0.005, 0.02, 0.1});
    session_.corrupt(&c_.back(), 0.01F);
    session_.recorder.checked(
        Result(column).point("bytes", host.c.bytes()).median(seconds, 1e3, "ms"),
        check_exact_product(n_, a_.data(), b_.data(), c_.data()));
  }

  Session& session_;
  const int n_;
  const Stream stream_;
  std::vector<float> a_;
  std::vector<float> b_;
  std::vector<float> c_;
};

// Empty when the managed columns can run.
std::string managed_obstacle(const Session& session) {
  if (!session.arguments.has("--managed")) return "managed memory runs only with --managed";
  int supported = 0;
  CUDA_CHECK(cudaDeviceGetAttribute(&supported, cudaDevAttrManagedMemory, session.card.ordinal));
  return supported != 0 ? "" : "the card has no managed memory";
}

}  // namespace

void run_test(Session& session) {
  const std::string obstacle = managed_obstacle(session);
  for (const char* column : {"UMhint", "UMhntAs", "UMeasy"}) {
    if (!obstacle.empty()) session.recorder.skipped(Result(column), obstacle);
  }
  // Oversubscribed managed memory can hang a card, so the three matrices get an eighth of what is
  // free.
  const size_t largest_bytes =
      session.fit((session.brief() ? 16 * kKibibyte : 16 * kMebibyte), size_t(3) * 8);
  for (int n = kTile; sizeof(float) * n * n <= largest_bytes; n *= 2) {
    Schemes schemes(session, n);
    if (obstacle.empty()) {
      schemes.managed("UMhint", Hints::kPrefetch, Calls::kBlocking);
      schemes.managed("UMhntAs", Hints::kPrefetch, Calls::kAsync);
      schemes.managed("UMeasy", Hints::kNone, Calls::kBlocking);
    }
    schemes.zero_copy("0Copy");
    schemes.copied<Pageable>("MemCopy", Calls::kBlocking);
    schemes.copied<Pageable>("CpAsync", Calls::kAsync);
    schemes.copied<Pinned>("CpHpglk", Calls::kBlocking);
    schemes.copied<Pinned>("CpPglAs", Calls::kAsync);
  }
}

}  // namespace bench
