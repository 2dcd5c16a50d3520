// Which cuBLAS goes with this toolkit, and how it is asked for each precision. The numbers are
// those of its headers, which a site need not have installed.
#pragma once

#include <string>
#include <vector>

#include "compat/version.h"

namespace compat {

// Up to 10.0 the file is named for major and minor version, and since then for the major alone.
inline std::vector<std::string> cublas_file_names() {
  const std::string major = "libcublas.so." + std::to_string(CUDART_VERSION / 1000);
  return {major + "." + std::to_string(CUDART_VERSION % 1000 / 10), major};
}

// The arguments of cublasGemmEx for a product that accumulates in fp32.
struct MixedGemm {
  int input_type;
  int compute_type;
  int algorithm;
  bool in_toolkit;
};

const int kDataFp32 = 0;
const int kDataFp16 = 2;
const int kDataBf16 = 14;
const int kComputeFp32 = CUDART_VERSION >= 11000 ? 68 : kDataFp32;
const int kComputeTf32 = 77;
const int kDefaultAlgorithm = -1;
const int kTensorAlgorithm = 99;  // CUDA 9 and 10 use tensor cores only when asked

inline MixedGemm tf32_gemm() {
  return {kDataFp32, kComputeTf32, kDefaultAlgorithm, GPUJOB_CUDA_VERSION >= 11000};
}
inline MixedGemm bf16_gemm() {
  return {kDataBf16, kComputeFp32, kDefaultAlgorithm, GPUJOB_CUDA_VERSION >= 11000};
}
inline MixedGemm fp16_gemm() {
  const bool must_ask = GPUJOB_CUDA_VERSION >= 9000 && GPUJOB_CUDA_VERSION < 11000;
  return {kDataFp16, kComputeFp32, must_ask ? kTensorAlgorithm : kDefaultAlgorithm,
          GPUJOB_CUDA_VERSION >= 8000};
}

}  // namespace compat
