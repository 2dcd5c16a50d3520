#include <fmt/core.h>

#include <set>

#include "results/network.hpp"
#include "results/rules.hpp"

namespace gpujob::results {
namespace {

std::string key_in_sweep(const Run& run, const std::string& node) {
  return run.summary.site + '\n' + run.summary.group + '\n' + node;
}

void merge_into(Device& home, const Device& part) {
  for (const Result& result : part.results) {
    Result* const known = first_that(home.results, [&](const Result& other) {
      return (result.metric == "best" || result.metric == "all") && other.name() == result.name() &&
             other.status == result.status && other.reason == result.reason;
    });
    if (!known)
      home.results.push_back(result);
    else if (result.value > known->value)
      *known = result;
  }
  for (const char* key : {"nccl", "nccl_library", "network_gpus"}) {
    if (part.facts.find(key) && !home.facts.find(key)) home.facts.set(key, *part.facts.find(key));
  }
  for (const std::string counter : {"ib_errors", "ib_link_downed"}) {
    const std::string key = counter + "_across";
    if (const double growth = growth_of(part, counter); growth > 0)
      home.facts.set(key, home.facts.number(key).value_or(0) + growth);
  }
}

void tell_of_silence(Device& host, const RunSummary& run) {
  if (host.facts.find("spanning_run") || host.health.find("incomplete")) return;
  host.health.add(
      was_skipped(run) ? "left-out" : "incomplete", Verdict::not_judged,
      fmt::format("its links to other nodes have no whole result{}; the state of run {} is {}{}",
                  is_over(run.state) ? "" : " yet", run.id, to_string(run.state),
                  run.reason.empty() ? "" : " (" + run.reason + ")"));
}

// Each node's own entry, in the first of these runs that has one.
std::map<std::string, Device*> find_homes(const std::vector<Run*>& runs) {
  std::map<std::string, Device*> homes;
  for (Run* run : runs) {
    for (Device& device : run->devices) {
      if (!device.gpu) homes.try_emplace(key_in_sweep(*run, device.node), &device);
    }
  }
  return homes;
}

}  // namespace

bool spans_nodes(const RunSummary& run) {
  return run.kind == RunKind::sweep && contains(run.swept_node, ",");
}

void merge_spanning_runs(std::vector<Run>& runs) {
  std::vector<Run*> swept;
  std::vector<Run*> spanning;
  for (Run& run : runs) {
    if (run.summary.kind == RunKind::sweep)
      (spans_nodes(run.summary) ? spanning : swept).push_back(&run);
  }
  if (spanning.empty()) return;
  std::set<std::string> accounted_for;
  for (const Run* run : swept) accounted_for.insert(key_in_sweep(*run, run->summary.swept_node));
  append(swept, spanning);

  const std::map<std::string, Device*> homes = find_homes(swept);
  for (Run* run : spanning) {
    for (Device& part : run->devices) {
      if (part.gpu) continue;
      Device& home = *homes.at(key_in_sweep(*run, part.node));
      if (part.facts.flag("finished")) home.facts.set("spanning_run", run->summary.id);
      if (&home == &part) continue;
      merge_into(home, part);
      part.node.clear();
    }
  }
  for (Run* run : spanning) {
    for (const std::string& node : split(run->summary.swept_node, ',')) {
      const std::string key = key_in_sweep(*run, node);
      if (homes.contains(key))
        tell_of_silence(*homes.at(key), run->summary);
      else if (accounted_for.insert(key).second)
        run->absent.push_back(absence_from(run->summary, node));
    }
  }
  for (Run* run : spanning)
    std::erase_if(run->devices, [](const Device& device) { return device.node.empty(); });
}

}  // namespace gpujob::results
