// Prices European calls by simulation, on each GPU alone and then on all together.
// The limit is the special-function unit, which a pair of paths uses six times.
#include <memory>

#include "harness/all_gpus.h"
#include "harness/work_split.h"
#include "kernels/fast_math.cuh"
#include "kernels/reduce.cuh"
#include "reference/black_scholes.h"

namespace bench {
namespace {

const int kThreads = 128;

// A path's discounted payoff is max(2^(drift + spread z) - strike, 0) for a standard normal z.
struct PathTerms {
  float drift;
  float radius_factor;  // -2 ln 2 spread^2, which turns log2 of a uniform into a squared radius
  float strike;
};

PathTerms path_terms(const Option& option) {
  const double variance = option.volatility * option.volatility * option.years;
  const double ln2 = std::log(2.0);
  return {static_cast<float>((std::log(option.spot) - variance / 2) / ln2),
          static_cast<float>(-2 * variance / ln2),
          static_cast<float>(option.strike * std::exp(-option.rate * option.years))};
}

// Blackman and Vigna's xoshiro128+, which needs no multiplication.
class Generator {
 public:
  __device__ explicit Generator(unsigned long long stream) {
    const unsigned long long low = random_bits(11, stream);
    const unsigned long long high = random_bits(12, stream);
    a_ = static_cast<unsigned>(low);
    b_ = static_cast<unsigned>(low >> 32);
    c_ = static_cast<unsigned>(high);
    d_ = static_cast<unsigned>(high >> 32);
  }

  // Built from bits, since converting an integer would use the special-function unit.
  __device__ float between_one_and_two() {
    const unsigned bits = a_ + d_;
    const unsigned shifted = b_ << 9;
    c_ ^= a_;
    d_ ^= b_;
    b_ ^= c_;
    a_ ^= d_;
    c_ ^= shifted;
    d_ = d_ << 11 | d_ >> 21;
    return __int_as_float(static_cast<int>(0x3f800000 + (bits >> 9)));
  }

 private:
  unsigned a_, b_, c_, d_;
};

// A block per option. Its paths depend on the option's number, not on which GPU prices it.
__global__ void __launch_bounds__(kThreads)
    price_options(const PathTerms* options, size_t first_option, int paths, Estimate* estimates) {
  const float pi = 3.14159265F;
  const PathTerms terms = options[blockIdx.x];
  Generator generator((first_option + blockIdx.x) * kThreads + threadIdx.x);
  float sum = 0;
  float square_sum = 0;
#pragma unroll 8
  for (int pair = 0; pair < paths / (2 * kThreads); ++pair) {
    // Box and Muller: two independent normals. Near one, the approximate log2 can have the wrong
    // sign.
    const float log_uniform = fast_log2(2 - generator.between_one_and_two());
    const float radius = fast_sqrt(fabsf(terms.radius_factor * log_uniform));
    const float angle = fmaf(generator.between_one_and_two(), 2 * pi, -3 * pi);
    const float first =
        fmaxf(fast_exp2(fmaf(radius, __cosf(angle), terms.drift)) - terms.strike, 0);
    const float second =
        fmaxf(fast_exp2(fmaf(radius, __sinf(angle), terms.drift)) - terms.strike, 0);
    sum += first + second;
    square_sum = fmaf(first, first, fmaf(second, second, square_sum));
  }
  const float mean = reduce_block<kThreads>(sum, Sum()) / float(paths);
  const float mean_square = reduce_block<kThreads>(square_sum, Sum()) / float(paths);
  if (threadIdx.x != 0) return;
  estimates[blockIdx.x].price = mean;
  estimates[blockIdx.x].standard_error =
      sqrtf(fmaxf(mean_square - mean * mean, 0) / float(paths - 1));
}

// Prices a share of the options on one GPU. A pass includes the copies there and back.
class Worker {
 public:
  Worker(const Session& session, const Share& share, int paths)
      : session_(session),
        share_(share),
        paths_(paths),
        host_terms_(share.count),
        host_estimates_(share.count),
        terms_(share.count),
        estimates_(share.count) {
    for (size_t i = 0; i < share.count; ++i) {
      host_terms_.data()[i] = path_terms(numbered_option(share.first + i));
    }
    estimates_.poison();
  }

  void start() const {
    CUDA_CHECK(cudaSetDevice(session_.card.ordinal));
    CUDA_CHECK(cudaMemcpyAsync(terms_.data(), host_terms_.data(), terms_.bytes(),
                               cudaMemcpyHostToDevice, stream_));
    price_options<<<static_cast<unsigned>(share_.count), kThreads, 0, stream_>>>(
        terms_.data(), share_.first, paths_, estimates_.data());
    check_launch();
    CUDA_CHECK(cudaMemcpyAsync(host_estimates_.data(), estimates_.data(), estimates_.bytes(),
                               cudaMemcpyDeviceToHost, stream_));
  }

  void wait() const { CUDA_CHECK(cudaStreamSynchronize(stream_)); }

  std::vector<Estimate> estimates() const {
    session_.corrupt(&host_estimates_.data()->price, session_.brief() ? 2.0F : 0.3F);
    return {host_estimates_.data(), host_estimates_.data() + share_.count};
  }

 private:
  const Session& session_;
  const Share share_;
  const int paths_;
  const Stream stream_;
  const Array<PathTerms, Pinned> host_terms_;
  const Array<Estimate, Pinned> host_estimates_;
  const Array<PathTerms> terms_;
  const Array<Estimate> estimates_;
};

struct Pricing {
  Result result;
  double options_per_second;
  std::string fault;
};

// Worker i runs on GPU first_gpu + i, counting round.
Pricing price(const char* metric, const AllGpus& gpus, int first_gpu,
              const std::vector<Share>& shares, int paths) {
  std::vector<std::unique_ptr<Worker>> workers;
  for (const Share& share : shares) {
    const int gpu = (first_gpu + static_cast<int>(workers.size())) % gpus.count();
    workers.emplace_back(new Worker(gpus.select(gpu), share, paths));
  }
  const Summary seconds = gpus.select(first_gpu).time_on_host([&] {
    for (const auto& worker : workers) worker->start();
    for (const auto& worker : workers) worker->wait();
  });
  std::vector<std::vector<Estimate>> parts;
  parts.reserve(workers.size());
  for (const auto& worker : workers) parts.push_back(worker->estimates());
  const std::vector<Estimate> estimates = merge_work(shares, parts);
  const auto options = static_cast<double>(estimates.size());
  return {Result(metric)
              .param("options", options)
              .param("paths", paths)
              .rate(options, seconds, "options/s"),
          options / seconds.median, check_prices(estimates, paths)};
}

}  // namespace

void run_test(Session& session) {
  const size_t options_per_worker = session.brief() ? 64 : 8192;
  const int paths = session.brief() ? 4096 : 262144;
  const AllGpus gpus(session);
  Recorder& recorder = session.recorder;

  std::vector<double> gpu_speeds;
  for (int gpu = 0; gpu < gpus.count(); ++gpu) {
    const Pricing alone = price("alone", gpus, gpu, {Share{0, options_per_worker}}, paths);
    recorder.checked(alone.result, alone.fault);
    gpu_speeds.push_back(alone.options_per_second);
  }

  const int workers = session.arguments.number("--workers", gpus.count());
  if (workers < 2) return recorder.skipped(Result("scaling_efficiency"), "needs two GPUs");
  std::vector<double> speeds;
  speeds.reserve(workers);
  for (int worker = 0; worker < workers; ++worker)
    speeds.push_back(gpu_speeds[worker % gpus.count()]);
  Pricing together =
      price("together", gpus, 0, split_work(workers * options_per_worker, speeds), paths);
  const double efficiency = scaling_efficiency(together.options_per_second, speeds);
  recorder.set_gpu(Recorder::kNoGpu);
  recorder.checked(together.result.param("workers", workers), together.fault);
  recorder.checked(
      Result("scaling_efficiency").param("workers", workers).value(100 * efficiency, "%"),
      together.fault);
}

}  // namespace bench
