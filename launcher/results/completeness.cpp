#include <fmt/core.h>

#include "results/network.hpp"
#include "results/reader.hpp"
#include "results/rules.hpp"
#include "results/wording.hpp"
#include "util/words.hpp"

namespace gpujob::results {
namespace {

std::string planned(const Run& run, const std::string& key) {
  const auto found = run.summary.plan.find(key);
  return found == run.summary.plan.end() ? "" : found->second;
}

// The value that the job script gives an option of the benchmark.
std::string option_in_script(const Run& run, std::string_view option) {
  const std::size_t start = run.script.find("gpujob-bench/run.sh --tests ");
  if (start == std::string::npos) return "";
  const Strings words =
      split_words(std::string_view(run.script).substr(start, run.script.find('\n', start) - start));
  const auto found = std::ranges::find(words, option);
  return words.end() - found > 1 ? found[1] : "";
}

bool has_outcome_of(const Device& device, std::string_view test) {
  return std::ranges::find(device.results, test, &Result::test) != device.results.end();
}

bool is_of_older_release(const Run& run) {
  return std::ranges::none_of(run.devices, [](const Device& device) {
    return !device.gpu && device.facts.find("gpu_tests");
  });
}

bool reached_its_end(const Node& node) {
  const Fields& facts = node.host->facts;
  if (facts.find("gpu_tests")) return facts.flag("finished");
  // Older results mark no end of their own.
  const RunState state = node.run->summary.state;
  return state == RunState::completed || state == RunState::failed;
}

// A test of all the GPUs together that is skipped or fails says so once, of the node or of one GPU.
Strings missing_tests(const Node& node, const Device& device, const Strings& tests) {
  Strings missing = tests;
  std::erase_if(missing, [&](const std::string& test) {
    const auto was_cut_off = [&](const Device& gpu) {
      return first_that(gpu.results, [&](const Result& result) {
               return result.test == test && result.metric == "all";
             }) != nullptr;
    };
    return has_outcome_of(device, test) || has_outcome_of(*node.host, test) ||
           (uses_all_gpus(test) && std::ranges::any_of(node.gpus, was_cut_off));
  });
  return missing;
}

// Empty if nothing is missing.
std::string what_is_missing(const Node& node, const Device& device) {
  const Strings missing =
      missing_tests(node, device, device.gpu ? node.intent.gpu_tests : node.intent.host_tests);
  if (!missing.empty()) return "there is no result of " + list_of(missing);
  if (!device.gpu && !node.gpus.empty()) return "";  // its GPUs tell the rest
  if (has_lost_records(*node.run, device.node))
    return "a damaged record was left out, and may have told of a fault";
  if (!reached_its_end(node)) return "the results end before the benchmark did";
  if (!device.gpu) return "";
  const bool was_watched =
      device.facts.find("pcie_replays_before") || device.facts.find("ecc_corrected_before");
  if (was_watched && !device.facts.find("watched_seconds"))
    return "the driver gave no readings after the tests";
  // Every suite that has stream goes on to these.
  const bool stops_early = has_outcome_of(device, "stream") &&
                           !(has_outcome_of(device, "transfer") &&
                             (has_outcome_of(device, "fma") || has_outcome_of(device, "matmul")));
  return stops_early && !node.intent.is_known
             ? "the results have less than any suite, and do not say what was asked for"
             : "";
}

void judge_gpu_count(const Node& node) {
  Health& health = node.host->health;
  if (const std::string left_out = planned(*node.run, "left_out_gpus"); !left_out.empty()) {
    health.add("left-out", Verdict::not_judged, "the sweep left out " + left_out);
  }
  const Strings& tests = node.intent.gpu_tests;
  const bool is_explained =
      !tests.empty() && missing_tests(node, *node.host, tests).empty() && node.gpus.empty();
  const double wanted = node.intent.gpus.value_or(tests.empty() ? 0 : 1);
  if (static_cast<double>(node.gpus.size()) >= wanted || is_explained || has_lost_gpus(node))
    return;
  health.add("incomplete", Verdict::not_judged,
             fmt::format("there are results of {} of its {}", node.gpus.size(),
                         format_count(wanted, "GPU")));
}

// "g7 (drained: bad fan), g8 (down)"
std::vector<Absence> skipped_nodes(const std::string& list) {
  std::vector<Absence> skipped;
  for (const std::string& piece : split_lines(replace_all(list, "), ", ")\n"))) {
    const auto [node, reason] = cut(piece, ' ');
    if (reason.starts_with('(') || skipped.empty()) {
      skipped.push_back({node, reason, true});
    } else {
      skipped.back().reason += ", " + piece;
    }
  }
  for (Absence& absence : skipped) {
    if (absence.reason.size() >= 2)
      absence.reason = absence.reason.substr(1, absence.reason.size() - 2);
  }
  return skipped;
}

std::string describe_silence(const RunSummary& run) {
  const std::string remark = run.reason.empty() ? "" : " (" + run.reason + ")";
  return fmt::format("no results{}; the run's state is {}{}", is_over(run.state) ? "" : " yet",
                     to_string(run.state), remark);
}

}  // namespace

Intent intent_of(const Run& run, const Device& host) {
  Intent intent;
  if (host.facts.find("gpu_tests")) {
    intent = {true, split_words(host.facts.text("host_tests")),
              split_words(host.facts.text("gpu_tests")), host.facts.number("gpus_granted")};
    append(intent.host_tests, split_words(host.facts.text("network_tests")));
  } else if (const std::string tests = option_in_script(run, "--tests");
             !tests.empty() && is_of_older_release(run)) {
    intent = {true, {}, split(tests, ','), parse_number(option_in_script(run, "--gpus"))};
    if (std::erase(intent.gpu_tests, "host") > 0) intent.host_tests = {"host"};
  } else if (run.summary.kind == RunKind::sweep &&
             std::ranges::any_of(run.devices,
                                 [](const Device& device) { return device.gpu.has_value(); })) {
    intent.gpus = parse_number(planned(run, "gpus"));
  }
  if (intent.is_known && intent.gpu_tests.empty()) intent.gpus.reset();
  return intent;
}

void judge_completeness(const Node& node) {
  const auto judge = [&](Device& device) {
    const std::string missing = what_is_missing(node, device);
    if (!missing.empty()) device.health.add("incomplete", Verdict::not_judged, missing);
  };
  judge(*node.host);
  std::ranges::for_each(node.gpus, judge);
  judge_gpu_count(node);
}

Absence absence_from(const RunSummary& run, const std::string& node) {
  return {node, was_skipped(run) ? run.reason : describe_silence(run), was_skipped(run)};
}

std::vector<Absence> find_absences(const Run& run) {
  const RunSummary& summary = run.summary;
  std::vector<Absence> absent = skipped_nodes(planned(run, "skipped_nodes"));
  if (spans_nodes(summary)) return absent;  // merge_spanning_runs() knows which are missing
  // A benchmark script that the user submits keeps its results elsewhere.
  if (summary.kind != RunKind::sweep && option_in_script(run, "--results").empty()) return absent;
  const auto found =
      std::ranges::count_if(run.devices, [](const Device& device) { return !device.gpu; });
  const std::int64_t wanted = parse_integer(planned(run, "nodes")).value_or(1);
  if (found == 0) {
    absent.push_back(absence_from(summary, summary.swept_node));
  } else if (found < wanted) {
    absent.push_back(
        {"", fmt::format("{} of its {} nodes left no results", wanted - found, wanted)});
  }
  return absent;
}

}  // namespace gpujob::results
