// Adds two vectors on the GPU and checks the answer.
#include <cstdio>
#include <cstdlib>
#include <vector>

// A CUDA call reports failure only through its return value.
static void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
  exit(1);
}

// A kernel runs on the GPU, once per thread. The last block has threads to spare.
__global__ void add(const float* a, const float* b, float* sum, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) sum[i] = a[i] + b[i];
}

int main() {
  const int n = 1000000, threads = 256;
  const size_t bytes = n * sizeof(float);
  cudaDeviceProp gpu;
  check(cudaGetDeviceProperties(&gpu, 0));
  printf("GPU: %s, compute capability %d.%d\n", gpu.name, gpu.major, gpu.minor);

  // The GPU has its own memory: copy in, compute, copy out.
  std::vector<float> host(n);
  for (int i = 0; i < n; i++) host[i] = i;
  float *in, *out;
  check(cudaMalloc((void**)&in, bytes));
  check(cudaMalloc((void**)&out, bytes));
  check(cudaMemcpy(in, &host[0], bytes, cudaMemcpyHostToDevice));
  add<<<(n + threads - 1) / threads, threads>>>(in, in, out, n);
  check(cudaGetLastError());  // a build for the wrong architecture fails here
  check(cudaMemcpy(&host[0], out, bytes, cudaMemcpyDeviceToHost));
  check(cudaFree(in));
  check(cudaFree(out));

  int wrong = 0;
  for (int i = 0; i < n; i++) wrong += host[i] != 2.0f * i;
  printf("%s: %d of %d sums are right\n", wrong ? "FAILED" : "PASSED", n - wrong, n);
  return wrong != 0;
}
