// Keeps every tensor core busy with TensorProduct, and counts the SM clock meanwhile.
#pragma once

#include <numeric>
#include <vector>

#include "compat/intrinsics.cuh"
#include "harness/patterns.cuh"
#include "harness/session.h"
#include "harness/tensor_peaks.h"
#include "kernels/tensor_wgmma.cuh"
#include "kernels/tensor_wmma.cuh"
#include "reference/matrices.h"

namespace bench {

const int kTensorThreads = 256;
const int kTensorElements = TensorProduct::kRows * TensorProduct::kColumns;

// Each has the formats of those before it.
enum class TensorCode { kNone, kWmmaFp16, kWmma, kWgmma };

static __global__ void name_tensor_code(TensorCode* code) {
#if defined(GPUJOB_WGMMA)
  *code = TensorCode::kWgmma;
#elif defined(GPUJOB_WMMA_BF16)
  *code = TensorCode::kWmma;
#elif defined(GPUJOB_WMMA)
  *code = TensorCode::kWmmaFp16;
#else
  *code = TensorCode::kNone;
#endif
}

struct Idle {
  __device__ void operator()(int) const {}
};

// Random words whose lower half tells what the upper one must be.
struct SealedWords {
  __device__ unsigned long long operator()(size_t index) const {
    const unsigned long long half = random_bits(4, index) >> 32;
    return ~half << 32 | half;
  }
};

// The tensor cores alone stay 5% under a Hopper card's power limit. Reading memory beside them, at
// about a quarter of its speed, brings the card to it. A load is checked when the next is due.
struct ReadMemory {
  const uint4* words;
  size_t last_word;  // one less than a power of two
  unsigned* wrong;
  uint4 loaded;

  __device__ void operator()(int round) {
    if (round % 2 != 0) return;
    if (round > 0 && (loaded.x != ~loaded.y || loaded.z != ~loaded.w)) atomicAdd(wrong, 1);
    loaded = words[(first_index() + round / 2 * grid_threads()) & last_word];
  }
};

template <bool kBf16, typename Meanwhile>
__global__ void __launch_bounds__(kTensorThreads)
    tensor_kernel(const unsigned short* inputs, int rounds, float* products, float* clock_mhz,
                  Meanwhile meanwhile) {
  const unsigned long long start_ns = compat::nanoseconds();
  const long long start_cycle = clock64();
  products += size_t(blockIdx.x) * kTensorElements;
#if defined(GPUJOB_WGMMA)
  multiply_with_wgmma<kBf16>(inputs, rounds, products + size_t(blockIdx.x) * kTensorElements,
                             meanwhile);
#elif defined(GPUJOB_WMMA)
  if (!kBf16) multiply_with_wmma<half>(inputs, rounds, products);
#ifdef GPUJOB_WMMA_BF16
  if (kBf16) multiply_with_wmma<__nv_bfloat16>(inputs, rounds, products);
#endif
#endif
  const long long cycles = clock64() - start_cycle;
  const unsigned long long elapsed_ns = compat::nanoseconds() - start_ns;
  if (threadIdx.x == 0) clock_mhz[blockIdx.x] = elapsed_ns == 0 ? 0 : 1e3F * cycles / elapsed_ns;
}

// What the card has, and what this build can use of it.
struct TensorCores {
  explicit TensorCores(const Session& session)
      : peaks(find_tensor_peaks(session.arguments.text("--peaks", ""), session.card.architecture,
                                session.card.name)) {
    if (session.card.architecture < 70) throw Unsupported("the card has no tensor cores");
    const Array<TensorCode> found(1);
    name_tensor_code<<<1, 1>>>(found.data());
    check_launch();
    code = found.download()[0];
    if (code == TensorCode::kNone)
      throw Unsupported("needs a build for sm_70 or newer, with CUDA 9.0 or newer");
  }

  bool has_bf16() const { return code >= TensorCode::kWmma; }
  const char* instructions() const { return code == TensorCode::kWgmma ? "wgmma" : "wmma"; }
  bool cannot_reach_peak() const { return code != TensorCode::kWgmma && peaks.beyond_portable; }

  const TensorPeaks peaks;
  TensorCode code = TensorCode::kNone;
};

struct RepeatsOf {
  const float* product;
  __device__ float operator()(size_t index) const { return product[index % kTensorElements]; }
};

class TensorLoad {
 public:
  // A launch takes about `length` milliseconds on an H100.
  TensorLoad(const Session& session, const TensorCores& cores, bool bf16, int length)
      : session_(session),
        bf16_(bf16),
        blocks_((session.brief() ? 1 : 4) * session.card.sms),
        rounds_(session.brief() ? 3 : std::min<int>(TensorProduct::kMostRounds, 1024 * length)),
        inputs_((TensorProduct::kRows + TensorProduct::kColumns) * TensorProduct::kDepth),
        answer_(kTensorElements),
        products_(size_t(blocks_) * (cores.code == TensorCode::kWgmma ? 2 : 1) * kTensorElements),
        clock_mhz_(blocks_),
        wrong_(1) {
    std::vector<unsigned short> inputs;
    for (const int value : TensorProduct::inputs()) {
      inputs.push_back((bf16 ? bf16_bits : fp16_bits)(static_cast<float>(value)));
    }
    inputs_.upload(inputs);
    answer_.upload(TensorProduct::answer(rounds_));
    products_.poison();
    wrong_.clear();
  }

  // wgmma leaves the threads free, and they spend the time in `meanwhile`.
  template <typename Meanwhile>
  void launch(Meanwhile meanwhile) const {
    if (bf16_) {
      tensor_kernel<true><<<blocks_, kTensorThreads>>>(inputs_.data(), rounds_, products_.data(),
                                                       clock_mhz_.data(), meanwhile);
    } else {
      tensor_kernel<false><<<blocks_, kTensorThreads>>>(inputs_.data(), rounds_, products_.data(),
                                                        clock_mhz_.data(), meanwhile);
    }
  }

  // Compares every element of the last launch, and spoils them for the next.
  void queue_check() const {
    session_.corrupt(products_.data() + products_.size() - 1, 1.0F);
    count_wrong_kernel<<<pattern_blocks(products_.size()), kPatternThreads>>>(
        products_.data(), products_.size(), Equals<RepeatsOf>{{answer_.data()}}, wrong_.data());
    products_.poison();
  }

  std::string fault() const {
    const unsigned wrong = wrong_.download()[0];
    return wrong == 0 ? "" : to_text(wrong) + " element(s) of the products were wrong";
  }

  double gigaflop() const {
    return TensorProduct::gigaflop(rounds_) * static_cast<double>(products_.size()) /
           kTensorElements;
  }

  // The mean over the blocks of the last launch.
  double clock_mhz() const {
    const std::vector<float> clocks = clock_mhz_.download();
    return std::accumulate(clocks.begin(), clocks.end(), 0.0) / blocks_;
  }

 private:
  const Session& session_;
  const bool bf16_;
  const int blocks_;
  const int rounds_;
  const Array<unsigned short> inputs_;
  const Array<float> answer_;
  const Array<float> products_;
  const Array<float> clock_mhz_;
  const Array<unsigned> wrong_;
};

}  // namespace bench
