// Matrix products: three kernels to learn from, and cuBLAS in each precision the card has.
#include "kernels/matmul.cuh"

#include <limits>

#include "harness/cublas.h"
#include "harness/patterns.cuh"
#include "harness/session.h"
#include "harness/tensor_peaks.h"
#include "kernels/matmul_blocked.cuh"

namespace bench {
namespace {

const Budget kMatmulBudget = {0.15, 0.08, 0.8};

struct NearReference {
  const double* reference;
  double tolerance;
  __device__ bool operator()(size_t index, double value) const {
    return fabs(value - reference[index]) <= tolerance;
  }
};

// Random inputs that use every bit of their format, and their product in double precision.
template <typename In, typename Out, typename Encode = AsIs>
class Problem {
 public:
  Problem(Session& session, int n, int bits)
      : shape(square_product(n)),
        a(shape.a_size()),
        b(shape.b_size()),
        c(shape.c_size()),
        session_(session),
        reference_(shape.c_size()) {
    const RandomFractions a_input = {1, bits};
    const RandomFractions b_input = {2, bits};
    fill(a, Encode{a_input});
    fill(b, Encode{b_input});
    const Array<double> wide_a(a.size());
    const Array<double> wide_b(b.size());
    fill(wide_a, a_input);
    fill(wide_b, b_input);
    multiply_tiled(n, wide_a.data(), wide_b.data(), reference_.data());
    check_launch();
    // The reference comes from the card under test, so the host confirms some of it.
    for (size_t sample = 0; sample < 32; ++sample) {
      const size_t element = random_bits(3, sample) % c.size();
      double value = 0;
      CUDA_CHECK(
          cudaMemcpy(&value, reference_.data() + element, sizeof value, cudaMemcpyDeviceToHost));
      reference_right_ &=
          std::fabs(value - product_element(shape, a_input, b_input, element)) < 1e-9;
    }
  }

  void measure(const char* metric, double roundings, double peak, const Work& multiply) const {
    c.poison();
    const Summary seconds = session_.time_on_gpu(multiply, kMatmulBudget, Pace::kWithRests);
    const double tolerance = roundings * shape.k * std::numeric_limits<Out>::epsilon();
    session_.corrupt(c.data() + c.size() / 3, Out(3 * tolerance));
    session_.recorder.checked(
        Result(metric).param("n", shape.n).rate(shape.gigaflop(), seconds, "GFLOP/s").peak(peak),
        reference_right_
            ? check_each(c.data(), c.size(), NearReference{reference_.data(), tolerance})
            : "the double-precision reference product is wrong");
  }

  const Product shape;
  const Array<In> a;
  const Array<In> b;
  const Array<Out> c;

 private:
  Session& session_;
  const Array<double> reference_;
  bool reference_right_ = true;
};

bool can_run(Session& session, const Cublas& cublas, const char* metric, bool in_toolkit = true,
             int first_architecture = 0) {
  const char* const obstacle = session.card.architecture < first_architecture
                                   ? "the card lacks this format"
                               : !in_toolkit         ? "this toolkit's cuBLAS lacks this format"
                               : !cublas.available() ? "the cuBLAS library was not found"
                                                     : nullptr;
  if (obstacle != nullptr) session.recorder.skipped(Result(metric), obstacle);
  return obstacle == nullptr;
}

void measure_fp32(Session& session, const Cublas& cublas, int n) {
  const Problem<float, float> problem(session, n, 24);
  const float* a = problem.a.data();
  const float* b = problem.b.data();
  float* c = problem.c.data();
  const double peak = session.card.peak_fp32_gflops(session.card.sm_clock_mhz);
  problem.measure("naive", kRoundings, peak, [&] { multiply_naive(n, a, b, c); });
  problem.measure("tiled", kRoundings, peak, [&] { multiply_tiled(n, a, b, c); });
  problem.measure("register_blocked", kRoundings, peak,
                  [&] { multiply_blocked(problem.shape, a, b, c); });
  if (!can_run(session, cublas, "cublas_fp32")) return;
  problem.measure("cublas_fp32", kRoundings, peak,
                  [&] { cublas.multiply(problem.shape, a, b, c); });
}

double tensor_peak(const Card& card, int operations_per_sm) {
  return tensor_peak_gflops(card.sms, operations_per_sm, card.sm_clock_mhz);
}

// Some cards run this on tensor cores, above the peak of their fp64 lanes.
double fp64_peak(const Card& card, const TensorPeaks& peaks) {
  if (card.architecture >= 80 && peaks.fp16 == 0) return 0;
  return std::max(tensor_peak(card, peaks.fp64), card.peak_fp64_gflops(card.sm_clock_mhz));
}

void measure_fp64(Session& session, const Cublas& cublas, int n, double peak) {
  if (!can_run(session, cublas, "cublas_fp64")) return;
  const Problem<double, double> problem(session, n, 53);
  problem.measure("cublas_fp64", 2 * kRoundings, peak, [&] {
    cublas.multiply(problem.shape, problem.a.data(), problem.b.data(), problem.c.data());
  });
}

struct MixedFormat {
  const char* metric;
  int bits;
  int first_architecture;
  compat::MixedGemm gemm;
  int operations_per_sm;
};

template <typename In, typename Encode>
void measure_mixed(Session& session, const Cublas& cublas, int n, const MixedFormat& format) {
  if (!can_run(session, cublas, format.metric, format.gemm.in_toolkit, format.first_architecture))
    return;
  const Problem<In, float, Encode> problem(session, n, format.bits);
  const double peak = tensor_peak(session.card, format.operations_per_sm);
  problem.measure(format.metric, kTensorRoundings, peak, [&] {
    cublas.multiply(format.gemm, problem.shape, problem.a.data(), problem.b.data(),
                    problem.c.data());
  });
}

}  // namespace

void run_test(Session& session) {
  const Cublas cublas(session.arguments.text("--toolkit", ""));
  int n = session.brief() ? 256 : 4096;
  const size_t most_matrices = 6;
  while (n > 256 && most_matrices * sizeof(double) * n * n > session.usable_bytes()) n /= 2;

  const Card& card = session.card;
  const TensorPeaks peaks =
      find_tensor_peaks(session.arguments.text("--peaks", ""), card.architecture, card.name);
  measure_fp32(session, cublas, n);
  measure_fp64(session, cublas, n, fp64_peak(card, peaks));
  measure_mixed<float, AsIs>(session, cublas, n,
                             {"cublas_tf32", 11, 80, compat::tf32_gemm(), peaks.tf32});
  measure_mixed<unsigned short, AsFp16>(session, cublas, n,
                                        {"cublas_fp16", 11, 53, compat::fp16_gemm(), peaks.fp16});
  measure_mixed<unsigned short, AsBf16>(session, cublas, n,
                                        {"cublas_bf16", 8, 80, compat::bf16_gemm(), peaks.bf16});
}

}  // namespace bench
