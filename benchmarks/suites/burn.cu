// A sustained load whose every product is checked, then a pattern test of the free memory.
#include <memory>

#include "harness/cublas.h"
#include "harness/patterns.cuh"
#include "harness/session.h"
#include "kernels/matmul_blocked.cuh"

namespace bench {
namespace {

using Word = unsigned long long;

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
  static const size_t kStride = 1021;
  __device__ bool operator()(size_t sample, float) const {
    const size_t element = sample * kStride;
    return fabs(c[element] - product_element(shape, a, b, element)) <= 4.0 * shape.k * FLT_EPSILON;
  }
};

// A row of tiles per SM, so that no SM idles at the end of a product.
Product burn_shape(const Session& session, const Cublas& cublas) {
  Product shape = {128 * session.card.sms, 4096, 8192, cublas.available()};
  if (session.brief()) return {256, 256, 256, shape.a_transposed};
  while (sizeof(float) * (shape.a_size() + shape.b_size() + 2 * shape.c_size()) >
         session.usable_bytes()) {
    if (shape.n == 256) throw Unsupported("too little GPU memory is free");
    shape.n /= 2;
    shape.k /= 2;
  }
  return shape;
}

// The same fp32 product again and again. It is deterministic, so any difference is a fault.
class Load {
 public:
  Load(const Session& session, const Cublas& cublas)
      : shape(burn_shape(session, cublas)),
        session_(session),
        cublas_(cublas),
        a_(shape.a_size()),
        b_(shape.b_size()),
        first_(shape.c_size()),
        latest_(shape.c_size()),
        wrong_(1) {
    const NearProduct reference = {shape, {1, 24}, {2, 24}, first_.data()};
    fill(a_, reference.a);
    fill(b_, reference.b);
    first_.poison();
    latest_.poison();
    wrong_.clear();
    multiply(first_);
    first_fault_ = check_each(first_.data(), first_.size() / NearProduct::kStride, reference);
  }

  void queue_checked_product() const {
    multiply(latest_);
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

  const Product shape;

 private:
  void multiply(const Array<float>& c) const {
    if (cublas_.available()) return cublas_.multiply(shape, a_.data(), b_.data(), c.data());
    multiply_blocked(shape, a_.data(), b_.data(), c.data());
  }

  const Session& session_;
  const Cublas& cublas_;
  const Array<float> a_;
  const Array<float> b_;
  const Array<float> first_;
  const Array<float> latest_;
  const Array<unsigned> wrong_;
  std::string first_fault_;
};

// Reads the card's sensors, records them as curves, and keeps their highest values.
class Sensors {
 public:
  explicit Sensors(Session& session) : session_(session) {}

  void read() {
    const Nvml& nvml = session_.monitor.nvml;
    clock_mhz_ = nvml.sm_clock_mhz();
    temperature_c_ = nvml.temperature_c();
    power_w_ = nvml.power_w();
    throttles_ |= session_.monitor.note_throttling();
    highest_temperature_c_ = std::max(highest_temperature_c_, temperature_c_);
    highest_power_w_ = std::max(highest_power_w_, power_w_);
  }

  void record(double second) {
    const auto point = [&](const char* metric, double value, const char* unit) {
      if (value >= 0)
        session_.recorder.ok(Result(metric).point("second", second).value(value, unit));
    };
    point("sm_clock_over_time", clock_mhz_, "MHz");
    point("temperature_over_time", temperature_c_, "C");
    point("power_over_time", power_w_, "W");
    if (session_.monitor.nvml.available())
      point("throttle_over_time", static_cast<double>(throttles_), "mask");
    throttles_ = 0;
    session_.recorder.facts(Fields()
                                .positive("temperature_max_c", highest_temperature_c_)
                                .positive("power_max_w", highest_power_w_));
  }

 private:
  Session& session_;
  double clock_mhz_ = -1;
  double temperature_c_ = -1;
  double power_w_ = -1;
  double highest_temperature_c_ = -1;
  double highest_power_w_ = -1;
  unsigned long long throttles_ = 0;
};

void burn(Session& session) {
  const Cublas cublas(session.arguments.text("--toolkit", ""));
  const Load load(session, cublas);
  const double duration = session.brief() ? 0.1 : session.arguments.number("--burn-seconds", 10);
  const int points = session.brief() ? 1 : static_cast<int>(std::min(60.0, duration));
  const int products_per_batch = 4;
  const double gigaflop = products_per_batch * load.shape.gigaflop();
  const Stopwatch stopwatch;
  Sensors sensors(session);
  std::vector<double> all_seconds;

  const double start = now_seconds();
  for (int point = 1; point <= points; ++point) {
    const double until = duration * point / points;
    std::vector<double> seconds;
    do {
      stopwatch.start();
      for (int i = 0; i < products_per_batch; ++i) load.queue_checked_product();
      stopwatch.stop();
      sensors.read();
      seconds.push_back(stopwatch.wait_for_seconds());
    } while (now_seconds() - start < until);
    all_seconds.insert(all_seconds.end(), seconds.begin(), seconds.end());
    session.recorder.checked(Result("rate_over_time")
                                 .point("second", until)
                                 .rate(gigaflop, summarize(seconds), "GFLOP/s"),
                             load.fault());
    sensors.record(until);
  }

  // The whole run's mean by the host's clock, so that every slow spell and every check counts.
  Summary whole = summarize(all_seconds);
  whole.median = (now_seconds() - start) / static_cast<double>(whole.samples);
  session.recorder.checked(
      Result("rate")
          .param("seconds", duration)
          .label("kernel", cublas.available() ? "cublas_fp32" : "register_blocked")
          .rate(gigaflop, whole, "GFLOP/s"),
      load.fault());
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
