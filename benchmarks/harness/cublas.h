// cuBLAS, loaded at run time so that a site without it still builds and runs everything else.
#pragma once

#include <stdexcept>
#include <string>

#include "compat/cublas.h"
#include "harness/resources.h"
#include "harness/shared_library.h"
#include "reference/matrices.h"

namespace bench {

// Matrices are row-major. cuBLAS is column-major, so it is given B and A in that order.
class Cublas : NonCopyable {
 public:
  explicit Cublas(const std::string& toolkit_dir) {
    for (const std::string& file : compat::cublas_file_names()) {
      for (const std::string& folder :
           {toolkit_dir + "/lib64/", toolkit_dir + "/lib/", std::string()}) {
        library_.open(folder + file);
      }
    }
    if (available()) call("cublasCreate_v2", &handle_);
  }
  ~Cublas() {
    const auto destroy = library_.find<int(void*)>("cublasDestroy_v2");
    if (destroy != nullptr) destroy(handle_);
  }

  bool available() const { return library_.loaded(); }

  template <typename T>
  void multiply(const Product& shape, const T* a, const T* b, T* c) const {
    const T one = 1;
    const T zero = 0;
    call(sizeof(T) == sizeof(double) ? "cublasDgemm_v2" : "cublasSgemm_v2", handle_, kAsIs,
         shape.a_transposed ? kTransposed : kAsIs, shape.n, shape.m, shape.k, &one, b, shape.n, a,
         shape.a_transposed ? shape.m : shape.k, &zero, c, shape.n);
  }

  void multiply(const compat::MixedGemm& gemm, const Product& shape, const void* a, const void* b,
                float* c) const {
    const float one = 1;
    const float zero = 0;
    call("cublasGemmEx", handle_, kAsIs, kAsIs, shape.n, shape.m, shape.k, &one, b, gemm.input_type,
         shape.n, a, gemm.input_type, shape.k, &zero, c, compat::kDataFp32, shape.n,
         gemm.compute_type, gemm.algorithm);
  }

 private:
  static const int kAsIs = 0;
  static const int kTransposed = 1;

  template <typename... Parameters>
  void call(const char* name, Parameters... parameters) const {
    const auto function = library_.find<int(Parameters...)>(name);
    if (function == nullptr) throw std::runtime_error(std::string("cuBLAS lacks ") + name);
    const int status = function(parameters...);
    if (status != 0) throw std::runtime_error(name + (": status " + std::to_string(status)));
  }

  SharedLibrary library_;
  void* handle_ = nullptr;
};

}  // namespace bench
