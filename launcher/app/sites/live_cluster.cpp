#include "app/sites/live_cluster.hpp"

#include <fmt/core.h>

#include "app/files.hpp"
#include "app/runs/run_group.hpp"
#include "util/escape.hpp"

namespace gpujob::app {
namespace {

// Lmod may walk every module file, on a slow shared disk.
constexpr std::chrono::seconds kDeadline{600};
constexpr std::size_t kMostToolkits = 32;

std::string module_code(const Site& site) {
  Strings lines = site.setup;
  append(lines, module_preamble(site.modules));
  return fmt::format("{}{{ :\n{}\n}} &>/dev/null\n",
                     embedded("templates/discovery/modules.sh").text, join(lines, "\n"));
}

}  // namespace

LiveCluster::LiveCluster(Workspace& workspace, const Site& site)
    : workspace_(workspace),
      connection_(connect_to(workspace, site)),
      place_(route_from_here(workspace, site).login ? site.login->host : "this machine"),
      module_code_(module_code(site)) {}

Scheduler LiveCluster::find_scheduler() {
  const auto replies = connection_.ask({std::string(sched::kSchedulerQuery)});
  if (const auto scheduler = sched::read_scheduler(replies.at(0))) return *scheduler;
  throw Error(fmt::format("{} has neither {}", place_, sched::kSchedulerSigns),
              "run this on the cluster's login node, or reach that with `sites discover --login "
              "HOST`; load the scheduler's module first, if it has one",
              ErrorKind::outcome_unknown);
}

discover::Cluster LiveCluster::survey(Scheduler scheduler) {
  Strings queries = sched::traits(scheduler).survey_queries;
  queries.push_back(module_code_ + "list_modules");
  const std::vector<sched::Reply> replies = connection_.ask(queries, kDeadline);
  discover::Cluster cluster = discover::read_survey(scheduler, replies, workspace_.catalogue());
  cluster.module_system = discover::read_module_system(replies.back().out);
  cluster.modules = discover::read_module_list(replies.back().out);
  return cluster;
}

std::vector<Toolchain> LiveCluster::find_toolchains(const Strings& modules) {
  Strings toolkits = discover::cuda_modules(modules);
  if (toolkits.size() > kMostToolkits) {
    workspace_.notices.note(fmt::format("of {} CUDA modules, only the newest {} are tried",
                                        toolkits.size(), kMostToolkits));
    toolkits.resize(kMostToolkits);
  }
  Strings calls{"try_modules"};
  for (const std::string& module : toolkits) calls.push_back("try_toolkit " + shell_quote(module));
  const std::vector<discover::Trial> trials = run_trials(calls);
  for (std::size_t i = 1; i < trials.size(); ++i) {
    if (trials[i].missing.empty()) continue;
    workspace_.notices.note(fmt::format("module {} is left out, as `module load {}` fails",
                                        toolkits[i - 1], trials[i].missing));
  }
  std::vector<Toolchain> toolchains = discover::toolchains_from(trials);
  pair_with_older_gcc(toolchains, modules);
  if (toolchains.empty() && trials.front().nvcc) {
    toolchains.push_back({.cuda = trials.front().nvcc});
  }
  return toolchains;
}

void LiveCluster::pair_with_older_gcc(std::vector<Toolchain>& toolchains, const Strings& modules) {
  std::vector<Toolchain*> unusable;
  std::vector<Toolchain> pairs;
  for (Toolchain& toolchain : toolchains) {
    const auto gcc = discover::older_gcc_for(toolchain, modules, workspace_.catalogue());
    if (!gcc) continue;
    unusable.push_back(&toolchain);
    Strings& names = pairs.emplace_back(toolchain).modules;
    names.insert(names.end() - 1, *gcc);
  }
  const std::vector<discover::Trial> trials = try_toolchains(pairs);
  for (std::size_t i = 0; i < trials.size(); ++i) {
    for (Toolchain& paired : discover::toolchains_from({trials[i]}))
      *unusable[i] = std::move(paired);
  }
}

std::vector<discover::Trial> LiveCluster::try_toolchains(const std::vector<Toolchain>& toolchains) {
  const Strings calls = mapped(toolchains, [](const Toolchain& toolchain) {
    return "try_modules " + shell_join(toolchain.modules);
  });
  return run_trials(calls);
}

std::vector<discover::Trial> LiveCluster::run_trials(const Strings& calls) {
  if (calls.empty()) return {};
  Strings queries;
  for (const std::string& call : calls) queries.push_back(module_code_ + call);
  return mapped(connection_.ask(queries, kDeadline),
                [](const sched::Reply& reply) { return discover::read_trial(reply.out); });
}

}  // namespace gpujob::app
