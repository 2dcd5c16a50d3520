#include "results/verdict.hpp"

#include <fmt/core.h>

#include "results/network.hpp"
#include "results/rules.hpp"
#include "util/escape.hpp"
#include "util/words.hpp"

namespace gpujob::results {
namespace {

void give_each_node_a_device(Run& run) {
  std::vector<Device> devices;
  for (Device& device : run.devices) {
    if (device.gpu && (devices.empty() || devices.back().node != device.node))
      devices.push_back({.node = device.node});
    devices.push_back(std::move(device));
  }
  run.devices = std::move(devices);
}

// Older results lay the hang of a test of all GPUs on the first.
void move_joint_hangs(const Node& node) {
  if (node.gpus.size() < 2 || node.gpus.front().facts.flag("mig")) return;
  std::erase_if(node.gpus.front().results, [&](const Result& result) {
    const bool is_joint = result.failure == "timeout" && uses_all_gpus(result.test);
    if (is_joint) node.host->results.push_back(result);
    return is_joint;
  });
}

std::vector<Node> nodes_of(Run& run) {
  std::vector<Node> nodes;
  for (auto host = run.devices.begin(); host != run.devices.end();) {
    const auto next =
        std::find_if(host + 1, run.devices.end(), [](const Device& device) { return !device.gpu; });
    nodes.push_back({&run, &*host, {host + 1, next}, intent_of(run, *host)});
    move_joint_hangs(nodes.back());
    host = next;
  }
  return nodes;
}

void judge_alone(const Node& node) {
  judge_completeness(node);
  for (Device& gpu : node.gpus) {
    judge_card(gpu, node);
    judge_clock_and_throttling(gpu);
    judge_host_link(gpu);
    judge_driver_readings(gpu);
  }
  judge_node(node);
}

// For results that did not record their command.
std::string likely_command(const Node& node) {
  const RunSummary& run = node.run->summary;
  Strings tests = node.intent.host_tests;
  append(tests, node.intent.gpu_tests);
  if (tests.empty()) tests = {"health"};
  for (const Device& gpu : node.gpus) {
    for (const Result& result : gpu.results) {
      if (!node.intent.is_known && !one_of(result.test, "device stream transfer fma burn"))
        add_once(tests, result.test);
    }
  }
  const bool has_nodes = run.kind == RunKind::sweep || (!run.job_id.empty() && run.site != "local");
  Strings words{"gpujob", has_nodes ? "sweep" : "bench"};
  if (has_nodes) append(words, {"--site", run.site});
  if (has_nodes && !run.queue.empty()) append(words, {"--queue", run.queue});
  append(words, {"--suite", join(tests, ",")});
  return shell_join(words);
}

bool is_right_all_reduce(const Result& result) {
  return is_network_test(result.test) && result.status == Status::ok;
}

void conclude(const Node& node) {
  Health& health = node.host->health;
  for (const Device& gpu : node.gpus) {
    if (gpu.health.verdict == Verdict::healthy) continue;
    health.add("gpus", gpu.health.verdict,
               fmt::format("GPU {}: {}", *gpu.gpu, gpu.health.reason()));
  }
  if (node.gpus.empty()) {
    if (node.host->figure("host", "triad"))
      health.add("answers", Verdict::healthy, "the host's test gave the right answer");
    else if (first_that(node.host->results, is_right_all_reduce))
      health.add("answers", Verdict::healthy, "an all-reduce gave the right answer");
    else if (!health.own_complaint())
      health.add("coverage", Verdict::not_judged, "nothing was measured");
  } else if (!health.find("gpus")) {
    health.add("gpus", Verdict::healthy, "each GPU that was tested is healthy");
  }
  if (health.verdict == Verdict::healthy) return;
  Strings needed{node.host->node};
  if (health.find("pairs")) append(needed, partners_of(*node.host));
  health.repeat = repeat_command(node.run->summary, join(needed, ","), likely_command(node));
  for (Device& gpu : node.gpus) {
    if (gpu.health.verdict != Verdict::healthy) gpu.health.repeat = health.repeat;
  }
}

}  // namespace

std::string repeat_command(const RunSummary& run, const std::string& node,
                           const std::string& otherwise) {
  const auto recorded = run.plan.find("repeat");
  const std::string command = recorded == run.plan.end() ? otherwise : recorded->second;
  return command.starts_with("gpujob sweep") && !node.empty()
             ? command + " --nodelist " + shell_quote(node)
             : command;
}

void judge_runs(std::vector<Run>& runs) {
  for (Run& run : runs) {
    give_each_node_a_device(run);
    run.absent = find_absences(run);
  }
  merge_spanning_runs(runs);
  std::map<std::pair<std::string, std::size_t>, std::vector<Node>> fleets;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const RunSummary& summary = runs[i].summary;
    const bool is_sweep = summary.kind == RunKind::sweep;
    append(fleets[{summary.site + '\n' + summary.group, is_sweep ? runs.size() : i}],
           nodes_of(runs[i]));
  }
  for (const auto& [name, nodes] : fleets) {
    std::ranges::for_each(nodes, judge_alone);
    judge_pairs(nodes);
    judge_speeds_among_like(nodes);
    judge_settings_among_like(nodes);
    judge_network(nodes);
    std::ranges::for_each(nodes, conclude);
  }
}

}  // namespace gpujob::results
