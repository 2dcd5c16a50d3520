// Prints the memory bandwidth of a triad over N floats: triad N
#include <cstdio>
#include <cstdlib>

__global__ void triad(float* a, const float* b, const float* c, size_t count) {
  const size_t step = size_t{gridDim.x} * blockDim.x;
  for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count; i += step)
    a[i] = b[i] + 3 * c[i];
}

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
  exit(1);
}

int main(int /*argc*/, char** argv) {
  const int rounds = 100;
  const size_t count = atof(argv[1]);
  float* all = nullptr;
  check(cudaMalloc(&all, 3 * count * sizeof(float)));
  check(cudaMemset(all, 0, 3 * count * sizeof(float)));
  cudaEvent_t start, stop;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&stop));
  for (int round = -1; round < rounds; ++round) {
    if (round == 0) check(cudaEventRecord(start));
    triad<<<(count + 1023) / 1024, 256>>>(all, all + count, all + 2 * count, count);
  }
  check(cudaEventRecord(stop));
  check(cudaEventSynchronize(stop));
  float ms = 0;
  check(cudaEventElapsedTime(&ms, start, stop));
  printf("bandwidth: %.3f GB/s\n", 3e-6 * count * sizeof(float) * rounds / ms);
}
