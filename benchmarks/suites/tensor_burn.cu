// The burn of the tensor cores, which draw more power than any other part of a card.
#include "harness/cublas.h"
#include "harness/sustained_load.h"
#include "kernels/repeated_product.cuh"
#include "kernels/tensor_load.cuh"

namespace bench {
namespace {

class OwnLoad {
 public:
  OwnLoad(const Session& session, const TensorCores& cores)
      : products_(session, cores, cores.has_bf16(), kLaunchMilliseconds),
        words_(session.fit(kGibibyte, 1) / sizeof(unsigned long long)),
        wrong_(1) {
    fill(words_, SealedWords());
    session.corrupt(words_.data(), 1ULL);
    wrong_.clear();
  }

  void queue_checked_product() const {
    const uint4* words = reinterpret_cast<const uint4*>(words_.data());
    products_.launch(ReadMemory{words, words_.size() / 2 - 1, wrong_.data(), uint4()});
    products_.queue_check();
  }

  std::string fault() const {
    const unsigned wrong = wrong_.download()[0];
    std::string fault = products_.fault();
    if (wrong == 0) return fault;
    return (fault.empty() ? "" : fault + ", and ") + to_text(wrong) +
           " read(s) of memory were wrong";
  }

  double gigaflop() const { return products_.gigaflop(); }

 private:
  static const int kLaunchMilliseconds = 16;

  const TensorLoad products_;
  const Array<unsigned long long> words_;
  const Array<unsigned> wrong_;
};

template <typename Encode>
void burn_with_cublas(Session& session, const Cublas& cublas, const compat::MixedGemm& gemm,
                      int bits, const char* kernel) {
  using Load = RepeatedProduct<unsigned short, Encode>;
  const Load load(session, false, bits, kTensorRoundings,
                  [&](const Product& shape, const unsigned short* a, const unsigned short* b,
                      float* c) { cublas.multiply(gemm, shape, a, b, c); });
  sustain(session, load, kernel);
}

void burn_with_own_kernel(Session& session, const TensorCores& cores) {
  sustain(session, OwnLoad(session, cores),
          std::string(cores.instructions()) + (cores.has_bf16() ? "_bf16" : "_fp16"));
}

}  // namespace

// The portable kernel leaves memory idle, and the newest tensor cores in part, so it comes last.
void run_test(Session& session) {
  const TensorCores cores(session);
  if (cores.code == TensorCode::kWgmma) return burn_with_own_kernel(session, cores);
  const Cublas cublas(session.arguments.text("--toolkit", ""));
  if (!cublas.available()) return burn_with_own_kernel(session, cores);
  if (cores.has_bf16())
    return burn_with_cublas<AsBf16>(session, cublas, compat::bf16_gemm(), 8, "cublas_bf16");
  burn_with_cublas<AsFp16>(session, cublas, compat::fp16_gemm(), 11, "cublas_fp16");
}

}  // namespace bench
