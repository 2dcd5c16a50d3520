#include <fmt/core.h>

#include "results/card.hpp"
#include "results/expectations.hpp"
#include "results/network.hpp"
#include "results/rules.hpp"
#include "results/wording.hpp"
#include "util/words.hpp"

namespace gpujob::results {
namespace {

void judge_joint_failure(const Node& node, const Result& result) {
  const bool is_wrong = result.failure == "wrong_answer";
  const bool is_joint = result.test != "host";
  const std::string rule = is_wrong ? "answers" : "hang";
  const std::string message =
      fmt::format("{} {}{}: {}", result.test, is_wrong ? "gave a wrong answer" : "hung",
                  is_joint ? " on the node's GPUs together" : "", result.reason);
  const bool may_be_crowded = std::ranges::any_of(node.gpus, is_shared);
  node.host->health.add(rule,
                        is_wrong         ? Verdict::faulty
                        : may_be_crowded ? Verdict::not_judged
                                         : Verdict::degraded,
                        message);
  // It cannot be laid on one of them, and clears none.
  for (Device& gpu : node.gpus) {
    if (is_joint) gpu.health.add(rule, Verdict::not_judged, message);
  }
}

void judge_own_results(const Node& node) {
  Health& health = node.host->health;
  Strings told;
  for (const Result& result : node.host->results) {
    if (result.status == Status::ok || is_network_test(result.test) || has(told, result.reason))
      continue;
    if (one_of(result.failure, "wrong_answer timeout")) {
      judge_joint_failure(node, result);
    } else if (result.status == Status::skipped) {
      if (node.gpus.empty())
        health.add("no-gpu", Verdict::not_judged, result.name() + " was skipped: " + result.reason);
    } else if (!has_lost_gpus(node) || !contains(result.reason, "CUDA finds")) {
      health.add("error", Verdict::not_judged, result.name() + " could not run: " + result.reason);
      for (Device& gpu : node.gpus) {
        if (result.test != "host")
          gpu.health.add("error", Verdict::not_judged,
                         result.name() + " could not run: " + result.reason);
      }
    }
    if (result.failure != "timeout") told.push_back(result.reason);
  }
}

const Result* report_of_lost_gpus(const Node& node) {
  return first_that(node.host->results, [](const Result& result) {
    return contains(result.reason, "GPU(s) and CUDA finds");
  });
}

void judge_lost_gpus(const Node& node) {
  if (!has_lost_gpus(node)) return;
  const Result* report = report_of_lost_gpus(node);
  const Fields& facts = node.host->facts;
  node.host->health.add("lost-gpus", Verdict::faulty,
                        report ? report->reason
                               : fmt::format("the job was granted {} and CUDA finds {}",
                                             format_count(*facts.number("gpus_granted"), "GPU"),
                                             *facts.number("gpus_found")));
}

void judge_baselines(const Node& node) {
  Device& host = *node.host;
  for (const Expectation& speed : expectations(host, node.run->summary.baselines)) {
    const Verdict verdict =
        std::min(speed_verdict(speed.attained, host, *speed.result), Verdict::degraded);
    host.health.add("baseline", verdict, speed.comparison());
    if (verdict != Verdict::healthy)
      add_once(node.run->warnings, fmt::format("on {}, {}", host.node, speed.comparison()));
  }
}

// The counters are the whole node's, so other jobs' traffic counts too.
void judge_infiniband(Device& host) {
  constexpr double kFewErrors = 10;
  const auto growth = [&](const std::string& key) {
    return growth_of(host, key) + host.facts.number(key + "_across").value_or(0);
  };
  const double flaps = growth("ib_link_downed");
  const double errors = growth("ib_errors");
  if (flaps > 0)
    host.health.add(
        "infiniband", Verdict::degraded,
        "an InfiniBand link went down " + format_count(flaps, "time") + " during the tests");
  if (errors <= 0) return;
  const std::string message = format_count(errors, "InfiniBand error") + " during the tests";
  errors < kFewErrors ? host.health.warn("infiniband", message)
                      : host.health.add("infiniband", Verdict::degraded, message);
}

}  // namespace

bool has_lost_gpus(const Node& node) {
  const Fields& facts = node.host->facts;
  if (facts.find("gpu_tests")) {
    const auto found = facts.number("gpus_found");
    return found && found < facts.number("gpus_granted");
  }
  // Older results say so only in words, and use the same when the driver was never asked.
  const Result* report = report_of_lost_gpus(node);
  return report &&
         !mentions(report->reason, {"cannot look for", "CUDA_VISIBLE_DEVICES", "lists no GPU"});
}

void judge_node(const Node& node) {
  judge_lost_gpus(node);
  judge_own_results(node);
  judge_baselines(node);
  judge_infiniband(*node.host);
}

}  // namespace gpujob::results
