// The same large product again and again. It is deterministic, so any difference is a fault.
#pragma once

#include <functional>
#include <string>

#include "harness/patterns.cuh"
#include "harness/session.h"
#include "reference/matrices.h"

namespace bench {

// Compares 16 bytes at a time, bit for bit.
struct SameBits {
  const uint4* first;
  __device__ bool operator()(size_t index, uint4 value) const {
    const uint4 other = first[index];
    return value.x == other.x && value.y == other.y && value.z == other.z && value.w == other.w;
  }
};

// Recomputes one element in 1021 in double precision.
struct NearProduct {
  Product shape;
  RandomFractions a;
  RandomFractions b;
  const float* c;
  double roundings;
  static const size_t kStride = 1021;
  __device__ bool operator()(size_t sample, float) const {
    const size_t element = sample * kStride;
    return fabs(c[element] - product_element(shape, a, b, element)) <=
           roundings * shape.k * FLT_EPSILON;
  }
};

// A row of tiles per SM, so that no SM idles at the end of a product. Shorter inputs get more
// terms, since their product is so quick that its check would take a large share of the time.
template <typename In>
Product burn_shape(const Session& session, bool a_transposed) {
  Product shape = {128 * session.card.sms, 4096, int(32768 / sizeof(In)), a_transposed};
  if (session.brief()) return {256, 256, 256, a_transposed};
  while (sizeof(In) * (shape.a_size() + shape.b_size()) + 2 * sizeof(float) * shape.c_size() >
         session.usable_bytes()) {
    if (shape.n == 256) throw Unsupported("too little GPU memory is free");
    shape.n /= 2;
    shape.k /= 2;
  }
  return shape;
}

template <typename In, typename Encode>
class RepeatedProduct {
 public:
  using Multiply = std::function<void(const Product&, const In*, const In*, float*)>;

  // The inputs have `bits` significant bits.
  RepeatedProduct(const Session& session, bool a_transposed, int bits, double roundings,
                  const Multiply& multiply)
      : session_(session),
        shape_(burn_shape<In>(session, a_transposed)),
        multiply_(multiply),
        a_(shape_.a_size()),
        b_(shape_.b_size()),
        first_(shape_.c_size()),
        latest_(shape_.c_size()),
        wrong_(1) {
    const NearProduct reference = {shape_, {1, bits}, {2, bits}, first_.data(), roundings};
    fill(a_, Encode{reference.a});
    fill(b_, Encode{reference.b});
    first_.poison();
    latest_.poison();
    wrong_.clear();
    multiply_(shape_, a_.data(), b_.data(), first_.data());
    first_fault_ = check_each(first_.data(), first_.size() / NearProduct::kStride, reference);
  }

  void queue_checked_product() const {
    multiply_(shape_, a_.data(), b_.data(), latest_.data());
    session_.corrupt(latest_.data() + 1, 1e-4F);
    const size_t words = latest_.size() / 4;
    const SameBits same = {reinterpret_cast<const uint4*>(first_.data())};
    count_wrong_kernel<<<pattern_blocks(words), kPatternThreads>>>(
        reinterpret_cast<const uint4*>(latest_.data()), words, same, wrong_.data());
  }

  std::string fault() const {
    if (!first_fault_.empty()) return "in the first product, " + first_fault_;
    const unsigned wrong = wrong_.download()[0];
    return wrong == 0 ? "" : "repeats of one product differed in " + to_text(wrong) + " place(s)";
  }

  double gigaflop() const { return shape_.gigaflop(); }

 private:
  const Session& session_;
  const Product shape_;
  const Multiply multiply_;
  const Array<In> a_;
  const Array<In> b_;
  const Array<float> first_;
  const Array<float> latest_;
  const Array<unsigned> wrong_;
  std::string first_fault_;
};

}  // namespace bench
