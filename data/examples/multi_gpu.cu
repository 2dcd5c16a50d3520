// Computes pi on all of the job's GPUs at once, with one host thread for each.
#include <pthread.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

static void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
  exit(1);
}

// Pi is the area under 4 / (1 + x * x) from 0 to 1. Each GPU measures `n` strips of it.
__global__ void strips(double* area, int first, double width) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const double x = (first + i + 0.5) * width;
  area[i] = width * 4 / (1 + x * x);
}

const int n = 1 << 20;
int gpus;
struct Share {
  int gpu;
  double area;
  pthread_t thread;
};

static void* work(void* argument) {
  Share* share = (Share*)argument;
  check(cudaSetDevice(share->gpu));  // from here on, this thread talks to that GPU
  double* device;
  std::vector<double> host(n);
  check(cudaMalloc((void**)&device, n * sizeof(double)));
  strips<<<n / 256, 256>>>(device, share->gpu * n, 1.0 / n / gpus);
  check(cudaGetLastError());
  check(cudaMemcpy(&host[0], device, n * sizeof(double), cudaMemcpyDeviceToHost));
  check(cudaFree(device));
  for (int i = 0; i < n; i++) share->area += host[i];
  return 0;
}

int main() {
  check(cudaGetDeviceCount(&gpus));  // the job's GPUs, always numbered from 0
  std::vector<Share> shares(gpus);
  for (int i = 0; i < gpus; i++) {
    shares[i].gpu = i;
    if (pthread_create(&shares[i].thread, 0, work, &shares[i]) != 0) return 1;
  }
  double pi = 0;
  for (int i = 0; i < gpus; i++) {
    pthread_join(shares[i].thread, 0);
    printf("GPU %d measured an area of %.6f\n", i, shares[i].area);
    pi += shares[i].area;
  }
  const bool right = fabs(pi - M_PI) < 1e-9;
  printf("%s: pi is %.9f, from %d GPU(s)\n", right ? "PASSED" : "FAILED", pi, gpus);
  return !right;
}
