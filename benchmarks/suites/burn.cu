// A sustained load whose every product is checked, then a pattern test of the free memory.
#include <memory>

#include "harness/cublas.h"
#include "harness/sustained_load.h"
#include "kernels/matmul_blocked.cuh"
#include "kernels/repeated_product.cuh"

namespace bench {
namespace {

using Word = unsigned long long;

void burn(Session& session) {
  const Cublas cublas(session.arguments.text("--toolkit", ""));
  const auto multiply = [&](const Product& shape, const float* a, const float* b, float* c) {
    cublas.available() ? cublas.multiply(shape, a, b, c) : multiply_blocked(shape, a, b, c);
  };
  const RepeatedProduct<float, AsIs> load(session, cublas.available(), 24, kRoundings, multiply);
  sustain(session, load, cublas.available() ? "cublas_fp32" : "register_blocked");
}

struct FlippedWords {
  RandomWords words;
  Word flip;
  __device__ Word operator()(size_t index) const { return words(index) ^ flip; }
};

// All is written before any is read, so two addresses that reach one cell show. The second pass
// writes the complement, so every bit has held both values.
void test_memory(Session& session) {
  const size_t chunk_bytes = session.fit(256 * kMebibyte, 8);
  const size_t wanted = session.brief() ? 2 : session.usable_bytes() / chunk_bytes;
  std::vector<std::unique_ptr<Array<Word>>> chunks;
  while (chunks.size() < wanted && session.usable_bytes() >= chunk_bytes) {
    chunks.emplace_back(new Array<Word>(chunk_bytes / sizeof(Word)));
  }
  std::string fault;
  for (const Word flip : {Word(0), ~Word(0)}) {
    for (unsigned i = 0; i < chunks.size(); ++i) fill(*chunks[i], FlippedWords{{i}, flip});
    session.corrupt(chunks.back()->data(), Word(1));
    for (unsigned i = 0; i < chunks.size() && fault.empty(); ++i) {
      fault = check_equal(chunks[i]->data(), chunks[i]->size(), FlippedWords{{i}, flip});
    }
  }
  session.recorder.checked(Result("memory_pattern").value(chunks.size() * chunk_bytes, "bytes"),
                           fault);
}

}  // namespace

void run_test(Session& session) {
  burn(session);
  test_memory(session);
}

}  // namespace bench
