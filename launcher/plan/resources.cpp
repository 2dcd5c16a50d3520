#include <fmt/core.h>

#include "plan/draft.hpp"
#include "util/hostlist.hpp"
#include "util/quantity.hpp"

namespace gpujob::plan {
namespace {

using NodeTypes = std::vector<NodeType>;

// Above these, a request that cannot be checked is worth a note.
constexpr int kModestCpus = 8;
constexpr std::int64_t kModestSeconds = 3600;

// What every one of these nodes has, if that is known.
template <class Count>
std::optional<Count> least(const NodeTypes& types, std::optional<Count> NodeType::*limit) {
  std::optional<Count> result = types.front().*limit;
  for (const NodeType& type : types) result = std::min(result, type.*limit);
  return result;
}

// Drops the node types with less than `wanted`. If that is all, gives the most that one has.
template <class Count>
std::optional<Count> narrow(NodeTypes& types, std::optional<Count> NodeType::*limit, Count wanted) {
  const auto too_small = [&](const NodeType& type) { return type.*limit && type.*limit < wanted; };
  if (!std::all_of(types.begin(), types.end(), too_small)) {
    std::erase_if(types, too_small);
    return std::nullopt;
  }
  std::optional<Count> most;
  for (const NodeType& type : types) most = std::max(most, type.*limit);
  return most;
}

void note_unchecked(Draft& draft, Topic topic, std::string_view limit, const std::string& asked) {
  if (draft.site.scheduler == Scheduler::local) return;
  draft.unchecked.insert(topic);
  draft.plan.notes.push_back(
      fmt::format("the {} of {} is not known, so {} may be too much", limit, draft.where(), asked));
}

int default_gpus(const Draft& draft, const NodeTypes& types) {
  const bool none = std::all_of(types.begin(), types.end(),
                                [](const NodeType& type) { return type.gpus_per_node == 0; });
  const Request& request = draft.request;
  return none && (!request.queue.empty() || !request.defaults.needs_cuda) ? 0
                                                                          : request.defaults.gpus;
}

void refuse_gpus(Draft& draft, int most, int wanted) {
  if (most == 0) {
    return draft.refuse(Topic::gpus, draft.where() + " has no GPUs",
                        "use --gpus 0, or a queue with GPUs");
  }
  const int total = wanted * draft.request.nodes.value_or(1);
  const int nodes = (total + most - 1) / most;
  const bool can_spread = nodes <= draft.plan.queue.max_nodes.value_or(nodes);
  draft.refuse(Topic::gpus,
               fmt::format("{} has {} per node, and you asked for {}", draft.where(),
                           counted(most, "GPU"), wanted),
               can_spread
                   ? fmt::format("use --nodes {} --gpus {}", nodes, (total + nodes - 1) / nodes)
                   : fmt::format("use --gpus {}", most));
}

// Keeps the node types that are large enough for what the user asked.
void keep_fitting(Draft& draft, NodeTypes& types) {
  const Request& request = draft.request;
  const int gpus = draft.plan.resources.gpus;
  if (const auto most = narrow(types, &NodeType::gpus_per_node, gpus)) {
    refuse_gpus(draft, *most, gpus);
  }
  const int cpus = std::max(request.cpus.value_or(1), request.tasks.value_or(1));
  if (const auto most = narrow(types, &NodeType::cores_per_node, cpus)) {
    draft.refuse(Topic::cpus,
                 fmt::format("{} has {} per node, and you asked for {}", draft.where(),
                             counted(*most, "core"), cpus),
                 fmt::format("use --{} {}; the count is per node",
                             request.cpus == cpus ? "cpus" : "ntasks", *most));
  }
  if (const auto most = narrow(types, &NodeType::memory_mib, request.memory_mib.value_or(0))) {
    draft.refuse(Topic::memory,
                 fmt::format("{} has {} of memory per node, and you asked for {}", draft.where(),
                             format_size(*most), format_size(request.memory_mib.value_or(0))),
                 "use --mem " + format_size(*most));
  }
}

// Picks the first fitting kind of node if the scheduler can be told to; else any may run the job.
void choose_node_types(Draft& draft, NodeTypes wanted) {
  Plan& plan = draft.plan;
  keep_fitting(draft, wanted);
  const NodeType first = wanted.front();
  const bool nodes_named = !draft.request.options.nodelist.empty() && draft.request.gpu.empty() &&
                           plan.queue.node_types.size() > 1;
  const bool selectable = (!first.gpu_type.empty() || !first.constraint.empty()) && !nodes_named;
  plan.node_types = draft.problems.empty() ? plan.queue.node_types : wanted;
  if (selectable) {
    std::erase_if(plan.node_types, [&](const NodeType& type) {
      return type.gpu_type != first.gpu_type || type.constraint != first.constraint;
    });
    plan.gpu_type = first.gpu_type;
    plan.options.constraint = first.constraint;
  }
  if (!draft.problems.empty()) return;
  keep_fitting(draft, plan.node_types);
  if (!draft.request.gpu.empty() && describe_gpus(plan.node_types) != describe_gpus(wanted) &&
      draft.request.options.nodelist.empty()) {
    plan.notes.push_back(fmt::format(
        "{} has no known way to ask for one kind of GPU, so the job may get {}; to be sure, name "
        "a node with --nodelist",
        draft.where(), describe_gpus(plan.node_types)));
  }
}

std::optional<int> node_limit(const Plan& plan) {
  int existing = 0;
  for (const NodeType& type : plan.node_types) {
    if (!type.count) return plan.queue.max_nodes;
    existing += *type.count;
  }
  return std::min(existing, plan.queue.max_nodes.value_or(existing));
}

void choose_nodes(Draft& draft) {
  Plan& plan = draft.plan;
  const Strings named = expand_hostlist(draft.request.options.nodelist).value_or(Strings{});
  const int named_count = static_cast<int>(named.size());
  const int nodes = plan.resources.nodes = draft.request.nodes.value_or(std::max(1, named_count));
  const auto most = draft.site.scheduler == Scheduler::local ? 1 : node_limit(plan);
  if (most && nodes > *most) {
    draft.refuse(Topic::nodes,
                 fmt::format("{} gives such a job at most {}, and you asked for {}", draft.where(),
                             counted(*most, "node"), nodes),
                 fmt::format("use --nodes {}", *most));
  } else if (nodes < plan.queue.min_nodes.value_or(1)) {
    draft.refuse(Topic::nodes,
                 fmt::format("{} takes jobs of at least {} nodes, and you asked for {}",
                             draft.where(), *plan.queue.min_nodes, nodes),
                 fmt::format("use --nodes {}, or another queue", *plan.queue.min_nodes));
  } else if (!most && nodes > 1) {
    note_unchecked(draft, Topic::nodes, "node limit", counted(nodes, "node"));
  }
  plan.reasons[Topic::nodes] =
      nodes == 1 ? "one node is enough unless the program uses MPI" : "as you asked";
}

void choose_gpus(Draft& draft) {
  Plan& plan = draft.plan;
  int& gpus = plan.resources.gpus;
  const auto per_node = least(plan.node_types, &NodeType::gpus_per_node);
  if (draft.request.defaults.all_gpus && !draft.request.gpus && per_node) {
    gpus = std::min(*per_node,
                    std::max(1, plan.queue.max_gpus.value_or(*per_node * plan.resources.nodes) /
                                    plan.resources.nodes));
  }
  plan.reasons[Topic::gpus] = "each node has " + describe_gpus(plan.node_types);
  if (plan.queue.whole_nodes && per_node) gpus = std::max(gpus, *per_node);
  if (!per_node && gpus > 1) {
    note_unchecked(draft, Topic::gpus, "number of GPUs per node", counted(gpus, "GPU"));
  }
  const std::int64_t total = std::int64_t{gpus} * plan.resources.nodes;
  if (plan.queue.max_gpus && total > *plan.queue.max_gpus) {
    draft.refuse(Topic::gpus,
                 fmt::format("{} gives a job at most {}, and you asked for {}", draft.where(),
                             counted(*plan.queue.max_gpus, "GPU"), total),
                 "ask for fewer, or use another queue");
  }
}

int default_tasks(const Draft& draft, std::optional<int> cores) {
  if (!draft.request.defaults.ranks) return 1;
  const int gpus = std::max(1, draft.plan.resources.gpus);
  if (draft.site.mpi.ranks == RankCustom::per_gpu) return gpus;
  return draft.request.cpus.value_or(cores.value_or(gpus));
}

int wanted_cpus(Draft& draft, std::optional<int> cores) {
  Plan& plan = draft.plan;
  const Request& request = draft.request;
  const Resources& resources = plan.resources;
  std::string& reason = plan.reasons[Topic::cpus];
  if (plan.queue.whole_nodes && cores) {
    reason = draft.where() + " schedules whole nodes";
    return *cores;
  }
  const int share = plan.queue.cores_per_gpu.value_or(0) * resources.gpus;
  if (share > 0 && (plan.queue.cores_per_gpu_fixed || !request.cpus)) {
    reason = fmt::format("{} gives {} with each GPU", draft.where(),
                         counted(share / resources.gpus, "core"));
    if (!plan.queue.cores_per_gpu_fixed) return std::max(share, resources.tasks);
    if (request.cpus.value_or(share) != share || resources.tasks > share) {
      draft.refuse(Topic::cpus, reason + ", and no other number",
                   fmt::format("leave out --cpus, and use at most {} tasks", share));
    }
    return share;
  }
  if (request.cpus) {
    reason = "as you asked";
    return *request.cpus;
  }
  reason = "what this kind of job needs; --cpus gives more";
  // A default leaves the other GPUs of the node their share of its cores.
  const int per_node = std::max(1, least(plan.node_types, &NodeType::gpus_per_node).value_or(1));
  const int fair = cores ? *cores * std::max(1, resources.gpus) / per_node : request.defaults.cpus;
  return std::max(resources.tasks, std::min(request.defaults.cpus, fair));
}

void choose_cpus(Draft& draft) {
  Plan& plan = draft.plan;
  Resources& resources = plan.resources;
  const auto cores = least(plan.node_types, &NodeType::cores_per_node);
  resources.tasks = draft.request.tasks.value_or(default_tasks(draft, cores));
  plan.reasons[Topic::tasks] = draft.request.tasks             ? "as you asked"
                               : !draft.request.defaults.ranks ? "the job is one program"
                               : draft.site.mpi.ranks == RankCustom::per_gpu
                                   ? "a rank per GPU"
                                   : "a rank per core, as is the custom on " + draft.site.name;
  resources.cpus = wanted_cpus(draft, cores);
  if (draft.refused.contains(Topic::cpus) || draft.refused.contains(Topic::gpus)) return;
  const int per_task = resources.cpus / resources.tasks;
  const bool uneven = draft.request.cpus == resources.cpus && !plan.queue.whole_nodes &&
                      draft.site.scheduler == Scheduler::slurm &&
                      resources.cpus % resources.tasks != 0;
  if (per_task == 0 || uneven) {
    draft.refuse(Topic::cpus,
                 fmt::format("{} cannot be shared evenly among {}", counted(resources.cpus, "core"),
                             counted(resources.tasks, "task")),
                 fmt::format("use --cpus {}; the count is per node, for all tasks together",
                             std::max(1, per_task) * resources.tasks));
  } else if (!cores && resources.cpus > kModestCpus && !plan.queue.cores_per_gpu) {
    note_unchecked(draft, Topic::cpus, "number of cores per node", counted(resources.cpus, "core"));
  }
}

void choose_memory(Draft& draft) {
  Plan& plan = draft.plan;
  auto& memory = plan.resources.memory_mib;
  const auto per_node = least(plan.node_types, &NodeType::memory_mib);
  if (draft.request.memory_mib) {
    memory = draft.request.memory_mib;
    plan.reasons[Topic::memory] = "as you asked";
    if (!per_node) note_unchecked(draft, Topic::memory, "memory per node", format_size(*memory));
    return;
  }
  if (plan.queue.memory_per_gpu_mib) {
    memory = *plan.queue.memory_per_gpu_mib * std::max(1, plan.resources.gpus);
    plan.reasons[Topic::memory] = fmt::format("a GPU's share on {} is {}", draft.site.name,
                                              format_size(*plan.queue.memory_per_gpu_mib));
  } else if (!plan.queue.whole_nodes && !has(draft.site.forbidden_directives, "--mem")) {
    memory = draft.request.defaults.memory_mib;
    plan.reasons[Topic::memory] = "what this kind of job needs";
  }
  if (memory && per_node) memory = std::min(memory, per_node);
}

void choose_time(Draft& draft) {
  Plan& plan = draft.plan;
  const auto limit = time_limit(plan.queue, plan.resources.nodes);
  const std::int64_t usual = draft.request.defaults.seconds;
  std::int64_t& seconds = plan.resources.seconds;
  seconds = draft.request.seconds.value_or(std::min(usual, limit.value_or(usual)));
  plan.reasons[Topic::time] = !limit ? "the limit of " + draft.where() + " is not known"
                              : *limit == kUnlimited
                                  ? draft.where() + " has no limit"
                                  : draft.where() + " allows " + describe_time(*limit);
  if (limit && seconds > *limit) {
    draft.refuse(Topic::time,
                 fmt::format("{} allows at most {}, and you asked for {}", draft.where(),
                             describe_time(*limit), describe_time(seconds)),
                 "use --time " + format_walltime(*limit));
  } else if (seconds < plan.queue.min_seconds.value_or(0)) {
    seconds = plan.queue.min_seconds.value_or(0);
    if (draft.request.seconds) {
      plan.notes.push_back(fmt::format("{} takes no job shorter than {}, so the time is rounded up",
                                       draft.where(), describe_time(seconds)));
    }
  } else if (!limit && seconds > kModestSeconds) {
    note_unchecked(draft, Topic::time, "time limit", describe_time(seconds));
  }
}

}  // namespace

void choose_resources(Draft& draft, const std::vector<NodeType>& with_wanted_gpu) {
  Plan& plan = draft.plan;
  const int asked_gpus = draft.request.gpus.value_or(default_gpus(draft, with_wanted_gpu));
  plan.resources.gpus = asked_gpus;
  choose_node_types(draft, with_wanted_gpu);
  choose_nodes(draft);
  choose_gpus(draft);
  choose_cpus(draft);
  choose_memory(draft);
  choose_time(draft);
  if (plan.queue.whole_nodes &&
      (asked_gpus < plan.resources.gpus ||
       draft.request.cpus.value_or(plan.resources.cpus) < plan.resources.cpus)) {
    plan.notes.push_back(fmt::format(
        "{} schedules whole nodes, so the request is rounded up to {} and {} per node",
        draft.where(), counted(plan.resources.gpus, "GPU"), counted(plan.resources.cpus, "core")));
  }
}

}  // namespace gpujob::plan
