// The plainest cuBLAS loop, linked the usual way and timed by the host: the peer of `matmul`'s
// cuBLAS rows in tools/compare-peers.sh. It shares no code with the benchmark.
// Prints each format's GFLOP/s. Given SECONDS, it runs only bf16, for that long and at n = 8192:
// the peer of `tensor-burn`.
#include <cublas_v2.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

namespace {

int n = 4096;
double duration = 0.6;

void require(int status) {
  if (status == 0) return;
  std::fprintf(stderr, "error: CUDA or cuBLAS status %d\n", status);
  std::exit(1);
}

template <typename T>
T* random_matrix(unsigned seed) {
  std::minstd_rand generator(seed);
  std::uniform_real_distribution<double> uniform(-1, 1);
  std::vector<T> host(n * n);
  for (T& value : host) value = T(uniform(generator));
  T* device = nullptr;
  require(cudaMalloc(&device, n * n * sizeof(T)));
  require(cudaMemcpy(device, host.data(), n * n * sizeof(T), cudaMemcpyHostToDevice));
  return device;
}

template <typename In, typename Out>
void measure(cublasHandle_t handle, const char* name, cudaDataType in, cudaDataType out,
             cublasComputeType_t compute) {
  In* a = random_matrix<In>(1);
  In* b = random_matrix<In>(2);
  Out* c = nullptr;
  require(cudaMalloc(&c, n * n * sizeof(Out)));
  const Out one = 1;
  const Out zero = 0;
  const auto multiply = [&](int products) {
    for (int i = 0; i < products; ++i) {
      require(cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, a, in, n, b, in, n,
                           &zero, c, out, n, compute, CUBLAS_GEMM_DEFAULT));
    }
    require(cudaDeviceSynchronize());
  };
  const int batch = 50;
  multiply(batch);
  const auto start = std::chrono::steady_clock::now();
  std::chrono::duration<double> seconds(0);
  int products = 0;
  for (; seconds.count() < duration; products += batch) {
    multiply(batch);
    seconds = std::chrono::steady_clock::now() - start;
  }
  std::printf("%s %.0f\n", name, 2e-9 * n * n * n * products / seconds.count());
  cudaFree(a);
  cudaFree(b);
  cudaFree(c);
}

}  // namespace

int main(int argc, char** argv) {
  cublasHandle_t handle = nullptr;
  require(cublasCreate(&handle));
  if (argc > 1) {
    n = 8192;
    duration = std::atof(argv[1]);
    measure<__nv_bfloat16, float>(handle, "bf16", CUDA_R_16BF, CUDA_R_32F, CUBLAS_COMPUTE_32F);
    return 0;
  }
  measure<float, float>(handle, "fp32", CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F);
  measure<double, double>(handle, "fp64", CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F);
  measure<float, float>(handle, "tf32", CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32);
  measure<__half, float>(handle, "fp16", CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F);
  measure<__nv_bfloat16, float>(handle, "bf16", CUDA_R_16BF, CUDA_R_32F, CUBLAS_COMPUTE_32F);
}
