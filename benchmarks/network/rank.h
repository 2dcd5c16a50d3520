// One rank of an all-reduce: a process with one GPU, which times it by size and checks each answer.
#pragma once

#include <signal.h>
#include <sys/prctl.h>

#include <cstdlib>

#include "harness/arguments.h"
#include "harness/random.h"
#include "network/libraries.h"
#include "network/meeting.h"

namespace bench {

// Sums of whole numbers are exact in any order, so every bit of the answer is checked. Rank r gives
// a + r * b, and the pattern's length is a prime, so that a block in the wrong place shows.
inline std::vector<unsigned> sum_of_ranks(unsigned first, unsigned count, size_t words) {
  const size_t longest = 1000003;
  const auto weight = static_cast<unsigned>(1ULL * count * (2 * first + count - 1) / 2);
  std::vector<unsigned> pattern(std::min(words, longest));
  for (size_t i = 0; i < pattern.size(); ++i) {
    const unsigned long long bits = random_bits(1, i);
    pattern[i] = count * static_cast<unsigned>(bits) + weight * static_cast<unsigned>(bits >> 32);
  }
  return pattern;
}

class Rank {
 public:
  explicit Rank(const Arguments& arguments)
      : arguments_(arguments),
        rank_(arguments.number("--rank", 0)),
        ranks_(arguments.number("--ranks", 1)),
        gpu_(arguments.number("--device", 0)),
        nccl_(arguments.text("--nccl", "")),
        vote_(gpu_.allocate(1)) {}

  // Writes a line for each size: "point", the bytes, and the median, noise and count of its times.
  void measure(std::ostream& report) {
    nccl_.join(shared_id(), rank_, ranks_);
    const size_t most = largest_size();
    unsigned* const in = gpu_.allocate(most);
    unsigned* const out = gpu_.allocate(most);
    const std::vector<unsigned> own = sum_of_ranks(rank_, 1, most);
    for (size_t at = 0; at < most; at += own.size())
      gpu_.upload(in + at, own.data(), std::min(own.size(), most - at));
    const std::vector<unsigned> right = sum_of_ranks(0, ranks_, most);

    for (size_t words = std::min(most, words_in("--least-kib")); words <= most; words *= 4) {
      const auto all_reduce = [&] { nccl_.all_reduce(in, out, words, Nccl::kSum, gpu_); };
      // NCCL connects what a size needs when it first meets it, so the second call tells.
      const double estimate = agree(gpu_.time_passes(2, all_reduce)[1] * 1e6, Nccl::kMax) / 1e6;
      const Summary summary = time_calls(all_reduce, estimate);
      gpu_.clear(out, words);
      all_reduce();
      report << "point " << words * sizeof(unsigned) << ' ' << summary.median << ' '
             << summary.noise << ' ' << summary.samples << std::endl;
      if (const size_t wrong = count_wrong(out, words, right))
        report << "wrong_answer wrong elements: " << wrong << " of " << words << std::endl;
      // A slow network has long since reached its rate, and must not pass for a hang.
      const double longest_call_seconds = 0.25;
      if (estimate > longest_call_seconds) break;
    }
    nccl_.leave();
  }

 private:
  size_t words_in(const char* option) const {
    return size_t(arguments_.number(option, 1)) * 1024 / sizeof(unsigned);
  }

  // Seconds per call: 20 batches of 5 ms or more, or as few as 5 if those take two seconds.
  template <typename Call>
  Summary time_calls(Call queue_call, double estimate) {
    const bool brief = arguments_.has("--brief");
    const int batch = brief ? 1 : 1 + static_cast<int>(0.005 / std::max(estimate, 0.00025));
    const double passes = brief ? 2 : std::max(5.0, std::min(20.0, 2 / (batch * estimate)));
    std::vector<double> seconds = gpu_.time_passes(static_cast<size_t>(passes), [&] {
      for (int i = 0; i < batch; ++i) queue_call();
    });
    for (double& sample : seconds) sample /= batch;
    return summarize(seconds);
  }

  Nccl::Id shared_id() const {
    const Topic topic(arguments_.text("--topic", ""));
    Nccl::Id id = {};
    if (rank_ == 0) {
      id = nccl_.make_id();
      topic.post("id", std::string(id.bytes, sizeof id.bytes));
    }
    for (const double start = now_seconds();; pause_after(now_seconds() - start)) {
      const std::vector<std::string> names = topic.names();
      if (std::count(names.begin(), names.end(), "id") > 0) break;
    }
    topic.read("id").copy(id.bytes, sizeof id.bytes);
    return id;
  }

  // All ranks must make the same calls, so each choice of size or count is put to them all.
  unsigned agree(double value, Nccl::Operation operation) const {
    auto word = static_cast<unsigned>(std::min(value, 4e9));
    gpu_.upload(vote_, &word, 1);
    nccl_.all_reduce(vote_, vote_, 1, operation, gpu_);
    gpu_.download(&word, vote_, 1);
    return word;
  }

  // In words. Two arrays take at most half of this rank's share of the free memory.
  size_t largest_size() const {
    size_t room = gpu_.free_bytes() / arguments_.number("--sharers", 1);
    const size_t limit = size_t(arguments_.number("--memory-mib", 0)) << 20;
    if (limit != 0) room = std::min(room, limit);
    size_t words = words_in("--most-kib");
    while (words > 1 && 4 * words * sizeof(unsigned) > room) words /= 4;
    return std::min<size_t>(words, std::max(1U, agree(static_cast<double>(words), Nccl::kMin)));
  }

  size_t count_wrong(unsigned* out, size_t words, const std::vector<unsigned>& right) const {
    std::vector<unsigned> found(std::min(words, right.size()));
    if (arguments_.has("--corrupt") && rank_ == ranks_ - 1) {
      gpu_.download(found.data(), out + words - 1, 1);
      found[0] ^= 1;
      gpu_.upload(out + words - 1, found.data(), 1);
    }
    size_t wrong = 0;
    for (size_t at = 0; at < words; at += right.size()) {
      const size_t count = std::min(right.size(), words - at);
      gpu_.download(found.data(), out + at, count);
      for (size_t i = 0; i < count; ++i) wrong += found[i] != right[i] ? 1 : 0;
    }
    return wrong;
  }

  const Arguments& arguments_;
  const int rank_;
  const int ranks_;
  Gpu gpu_;
  Nccl nccl_;
  unsigned* const vote_;
};

// Leaves its report in FILES.out and NCCL's log in FILES.log. SIGALRM ends a rank that hangs.
inline int run_rank(const Arguments& arguments) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  alarm(static_cast<unsigned>(arguments.number("--timeout", 0)));
  const std::string files = arguments.text("--files", "");
  // Only the log says which path the data took.
  setenv("NCCL_DEBUG", "INFO", 1);
  setenv("NCCL_DEBUG_SUBSYS", "INIT", 1);
  setenv("NCCL_DEBUG_FILE", (files + ".log").c_str(), 1);
  // Ranks with different names here take each other for different nodes.
  setenv("NCCL_HOSTID", arguments.text("--host", "").c_str(), 1);
  if (arguments.has("--ring")) setenv("NCCL_ALGO", "Ring", 0);
  std::ofstream report((files + ".out").c_str());
  try {
    Rank(arguments).measure(report);
    return 0;
  } catch (const std::exception& error) {
    report << "error " << on_one_line(error.what()) << std::endl;
    _exit(1);  // NCCL's exit handlers may wait for ranks that are gone
  }
}

}  // namespace bench
