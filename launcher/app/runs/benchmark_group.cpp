#include "app/runs/benchmark_group.hpp"

#include <fmt/core.h>

#include <set>

#include "app/files.hpp"
#include "app/runs/run_group.hpp"
#include "app/scripts/template_job.hpp"
#include "app/sites/baselines.hpp"
#include "plan/resolve.hpp"
#include "sched/traits.hpp"
#include "track/sweep_nodes.hpp"
#include "util/escape.hpp"

namespace gpujob::app {
namespace {

std::vector<sched::NodeStatus> list_nodes(Workspace& workspace, const Site& site,
                                          const Queue& queue) {
  const sched::Backend& backend = sched::backend_for(site.scheduler);
  const sched::Reply reply = connect_to(workspace, site).ask({backend.nodes_query(queue)}).at(0);
  if (auto nodes = backend.read_nodes(reply, queue)) return std::move(*nodes);
  throw Error("cannot list the nodes of " + site.name + ": " + sched::complaint(reply), "",
              ErrorKind::outcome_unknown);
}

// On the site as if it had only this kind of node.
SiteRequest request_for_node(SiteRequest asked, const Queue& queue, const track::SweptNode& node) {
  asked.site.queues = {queue};
  std::vector<NodeType>& types = asked.site.queues[0].node_types;
  types.clear();
  for (const std::size_t type : node.node_types) types.push_back(queue.node_types[type]);
  asked.request.queue = queue.name;
  asked.request.gpus = node.gpus;
  asked.request.options.nodelist = node.name;
  asked.request.options.exclude.clear();
  return asked;
}

// The report adds the node's name.
std::string command_for_one_node(Workspace& workspace, const RunRecord& run,
                                 const SiteRequest& asked, const BenchmarkChoice& choice) {
  const bool has_nodes = asked.site.has_scheduler();
  const Request& request = asked.request;
  Strings words{"gpujob", has_nodes ? "sweep" : "bench"};
  const auto add = [&](const char* option, const std::string& value) {
    if (!value.empty()) append(words, {option, value});
  };
  const std::string& name = asked.site.name;
  const bool is_found_by_name = has(site_names(workspace), name) &&
                                absolute_path(site_file(workspace, name).name) == run.site_source;
  add("--site", is_found_by_name ? name : run.site_source);
  add("--queue", has_nodes ? run.summary.queue : "");
  add("--account", request.options.account);
  add("--qos", request.options.qos);
  add("--reservation", request.options.reservation);
  for (const std::string& directive : request.options.directives)
    words.push_back("--directive=" + directive);
  add("--cuda", request.cuda ? request.cuda->text : "");
  add("--suite", join(choice.names, ","));
  add("--burn-seconds", choice.burn_seconds ? std::to_string(*choice.burn_seconds) : "");
  if (choice.all_pairs) words.emplace_back("--all-pairs");
  if (choice.managed) words.emplace_back("--managed");
  return shell_join(words);
}

}  // namespace

Plan plan_whole_queue(Workspace& workspace, const SiteRequest& asked,
                      const BenchmarkChoice& choice) {
  if (!asked.site.has_scheduler()) {
    throw Error(asked.site.name + " has no scheduler, and so no nodes to sweep",
                "name a cluster with --site, or use `gpujob bench`");
  }
  if (asked.request.nodes > 1 || !asked.request.options.array.empty()) {
    throw Error("a sweep is one job on each node, so it takes neither --nodes nor --array",
                "choose nodes with --nodelist or --exclude");
  }
  Request request = asked.request;
  request.options.nodelist.clear();
  request.options.exclude.clear();
  request.defaults.needs_cuda = choice.needs_gpu;
  return plan::resolve(asked.site, request, workspace.catalogue());
}

BenchmarkGroup sweep_group(Workspace& workspace, const SiteRequest& asked, const Plan& whole,
                           const BenchmarkChoice& choice, bool idle_only) {
  const track::SweepNodes nodes =
      track::choose_sweep_nodes(list_nodes(workspace, asked.site, whole.queue), whole,
                                asked.request, {choice.needs_gpu, idle_only});
  constexpr std::size_t kMostNamed = 20;
  if (!nodes.skipped.empty())
    workspace.notices.note("skipped " + first_few(nodes.skipped, kMostNamed));
  std::map<std::string, Strings> left_out;
  for (const track::SweptNode& node : nodes.swept) {
    if (!node.left_out.empty()) left_out[node.left_out].push_back(node.name);
  }
  for (const auto& [what, names] : left_out)
    workspace.notices.warn(
        fmt::format("on {}, the sweep leaves out {}", first_few(names, kMostNamed), what));
  if (nodes.swept.empty()) {
    throw Error(
        fmt::format("no node of {}'s {} queue is left to sweep", asked.site.name, whole.queue.name),
        "try another --queue, or come back when its nodes are up", ErrorKind::failed);
  }
  BenchmarkGroup group{.choice = choice, .kind = RunKind::sweep, .skipped_nodes = nodes.skipped};
  std::set<std::pair<std::vector<std::size_t>, std::optional<int>>> kinds;
  for (const track::SweptNode& node : nodes.swept) {
    group.points.push_back({request_for_node(asked, whole.queue, node),
                            !kinds.emplace(node.node_types, node.gpus).second, node.left_out});
  }
  return group;
}

std::vector<Plan> plan_points(Workspace& workspace, const BenchmarkGroup& group) {
  std::vector<Plan> plans;
  for (const auto& [asked, repeats_notes, left_out] : group.points) {
    if (!repeats_notes) check_baselines(asked.site);
    plans.push_back(plan_benchmark(workspace, asked.site, asked.request, group.choice));
    if (repeats_notes) continue;
    for (const std::string& text : plans.back().notes) workspace.notices.note(text);
  }
  return plans;
}

std::string benchmark_script(Workspace& workspace, const Site& site, const Plan& plan,
                             const BenchmarkChoice& choice, const std::string& results_folder) {
  return job_script("benchmark", site, plan,
                    benchmark_variables(workspace, site, plan, choice, results_folder));
}

std::vector<RunRecord> create_runs(Workspace& workspace, const BenchmarkGroup& group) {
  const std::vector<Plan> plans = plan_points(workspace, group);
  NewGroup runs(workspace, benchmark_sources());
  std::string repeat;
  for (std::size_t index = 0; index < plans.size(); ++index) {
    const auto& [site, request] = group.points[index].asked;
    warn_of_login_node(workspace, site);
    RunRecord run = runs.draft(group.kind, site, plans[index], request.options.name);
    if (group.kind == RunKind::sweep) run.summary.swept_node = request.options.nodelist;
    run.max_queued = group.max_queued;
    if (group.deadline_seconds) run.start_by = run.summary.created + *group.deadline_seconds;
    if (index == 0 || group.kind != RunKind::sweep)
      repeat = command_for_one_node(workspace, run, group.points[index].asked, group.choice);
    run.summary.plan["repeat"] = repeat;
    if (!group.points[index].left_out.empty())
      run.summary.plan["left_out_gpus"] = group.points[index].left_out;
    if (index == 0 && !group.skipped_nodes.empty()) {
      run.summary.plan["skipped_nodes"] = join(group.skipped_nodes, ", ");
    }
    runs.save(run,
              benchmark_script(workspace, site, plans[index], group.choice, results_folder(run)));
  }
  return runs.take_runs();
}

}  // namespace gpujob::app
