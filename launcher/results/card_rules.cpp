#include <fmt/core.h>

#include "results/card.hpp"
#include "results/expectations.hpp"
#include "results/rules.hpp"
#include "results/wording.hpp"
#include "util/words.hpp"

namespace gpujob::results {
namespace {

void judge_sharing(Device& gpu) {
  if (gpu.facts.flag("neighbour")) {
    const std::string seen = gpu.facts.text("neighbour_evidence");
    gpu.health.add(
        "neighbour", Verdict::not_judged,
        fmt::format("another process shared the card, so its speed means little{}; run again "
                    "when it is idle",
                    seen.empty() ? "" : " (" + seen + ")"));
  }
  if (gpu.facts.flag("mps")) {
    gpu.health.add("mps", Verdict::not_judged,
                   "the card is shared through MPS, so a whole card's speed cannot be expected");
  }
}

void judge_answers(Device& gpu) {
  Health& health = gpu.health;
  bool measured = false;
  bool failed = false;
  for (const Result& result : gpu.results) {
    measured = measured || result.status == Status::ok;
    if (result.status == Status::skipped && result.metric == "all" &&
        one_of(result.test, "stream transfer fma burn")) {
      health.warn("coverage", result.test + " was skipped: " + result.reason);
    }
    if (result.status != Status::failed) continue;
    failed = true;
    if (result.failure == "wrong_answer") {
      if (is_of_a_pair(result, gpu)) continue;
      health.add("answers", Verdict::faulty,
                 result.name() + " gave a wrong answer: " + result.reason);
    } else if (result.failure == "timeout") {
      health.add("hang", is_shared(gpu) ? Verdict::not_judged : Verdict::degraded,
                 result.name() + " hung: " + result.reason);
    } else {
      health.add("error", Verdict::not_judged, result.name() + " could not run: " + result.reason);
    }
  }
  if (measured && !failed) health.add("answers", kRemark, "no test gave a wrong answer");
}

// Why this figure cannot clear the card, if it cannot.
std::string doubt_about(const Result& result) {
  if (result.noise > kTooNoisy)
    return fmt::format("its noise of {} is too high to judge by", format_percent(*result.noise));
  const bool impossible = result.test == "stream" && result.peak_share > 1.0;
  return impossible ? "more than the peak means that the measurement is wrong" : "";
}

void judge_speeds(Device& gpu, const std::vector<Expectation>& expected) {
  // On a shared card, slowness is not the card's fault.
  const auto add = [&](const char* rule, Verdict verdict, std::string message) {
    gpu.health.add(rule, is_shared(gpu) ? kRemark : verdict, std::move(message));
  };
  int others = 0;
  for (const Expectation& speed : expected) {
    const Verdict verdict = speed_verdict(speed.attained, gpu, *speed.result);
    const std::string doubt = doubt_about(*speed.result);
    if (verdict == Verdict::healthy && !speed.is_essential) {
      others += doubt.empty() ? 1 : 0;
    } else if (verdict == Verdict::healthy && !doubt.empty()) {
      add("measurement", Verdict::not_judged, speed.comparison() + ", but " + doubt);
    } else {
      add(speed.from_baseline ? "baseline" : "speed", verdict, speed.comparison());
    }
  }
  if (others > 0)
    add("speed", Verdict::healthy,
        fmt::format("{} as fast as expected",
                    others == 1 ? "one other rate is" : fmt::format("{} other rates are", others)));
}

void judge_coverage(Device& gpu, const std::vector<Expectation>& expected) {
  const auto is_enough = [](const Expectation& speed) {
    return speed.from_baseline || speed.result->metric == "triad";
  };
  if (std::ranges::any_of(expected, is_enough)) return;
  if (gpu.facts.flag("mig")) {
    gpu.health.add(
        "mig", Verdict::not_judged,
        "a MIG slice has no known peak; a baseline for it in the site file would give a verdict");
  } else if (gpu.figure("stream", "triad")) {
    gpu.health.add("coverage", Verdict::not_judged,
                   gpu.facts.find("peak_memory_gbs")
                       ? "too little memory was free for arrays well beyond the cache"
                       : "the card's peak memory bandwidth is not known");
  } else if (gpu.health.find("incomplete") == nullptr) {
    gpu.health.add("coverage", Verdict::not_judged,
                   "a verdict needs the stream test, which the suites quick and health have");
  }
}

void explain_tensor_share(const Device& gpu, Run& run) {
  for (const Result& result : gpu.results) {
    if (!result.extras.flag("peak_out_of_reach")) continue;
    add_once(
        run.warnings,
        fmt::format("tensor ran the portable instructions, which cannot reach the peak of the "
                    "{}; {}",
                    gpu.model(),
                    architecture(gpu) == 90 ? "with CUDA 12.0 or newer it uses wgmma, which can"
                                            : "matmul's cuBLAS rows come nearer"));
  }
}

}  // namespace

void judge_card(Device& gpu, const Node& node) {
  explain_tensor_share(gpu, *node.run);
  judge_sharing(gpu);
  judge_answers(gpu);
  if (has(split_words(node.host->facts.text("flags")), "-G")) {
    return gpu.health.add(
        "debug", Verdict::not_judged,
        "the benchmark was built with -G, which slows every kernel; run it without --debug");
  }
  const std::vector<Expectation> expected = expectations(gpu, node.run->summary.baselines);
  judge_speeds(gpu, expected);
  judge_coverage(gpu, expected);
}

}  // namespace gpujob::results
