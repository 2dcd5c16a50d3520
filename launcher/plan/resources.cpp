#include <fmt/core.h>

#include "plan/choices.hpp"
#include "plan/draft.hpp"
#include "plan/limits.hpp"
#include "sched/traits.hpp"
#include "util/quantity.hpp"
#include "util/range_lists.hpp"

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

// What these GPUs are due on every one of these nodes, if that is known.
template <class Count>
std::optional<std::int64_t> gpus_share(const Plan& plan, std::optional<Count> NodeType::*amount) {
  std::int64_t share = INT64_MAX;
  for (const NodeType& type : plan.node_types) {
    const int installed = type.gpus_per_node.value_or(0);
    const std::int64_t whole = (type.*amount).value_or(0);
    if (installed == 0 || whole == 0 || plan.resources.gpus == 0) return std::nullopt;
    share = std::min(share, whole * std::min(plan.resources.gpus, installed) / installed);
  }
  return share;
}

void note_unchecked(Draft& draft, Topic topic, std::string_view limit, const std::string& asked) {
  if (!draft.site.has_scheduler()) return;
  draft.unchecked.insert(topic);
  draft.plan.notes.push_back(
      fmt::format("the {} of {} is not known, so {} may be too much", limit, draft.where(), asked));
}

int default_gpus(const Draft& draft, const NodeTypes& types) {
  const bool none =
      std::ranges::all_of(types, [](const NodeType& type) { return type.gpus_per_node == 0; });
  const Request& request = draft.request;
  return none && (!request.queue.empty() || !request.defaults.needs_cuda) ? 0
                                                                          : request.defaults.gpus;
}

void refuse_gpus(Draft& draft, std::int64_t most, std::int64_t wanted) {
  if (most == 0) {
    return draft.refuse(Topic::gpus, draft.where() + " has no GPUs",
                        "use --gpus 0, or a queue with GPUs");
  }
  const std::int64_t total = wanted * draft.request.nodes.value_or(1);
  const std::int64_t nodes = (total + most - 1) / most;
  const bool can_spread = nodes <= draft.plan.queue.max_nodes.value_or(INT32_MAX);
  draft.exceed(Topic::gpus, "gpus_per_node",
               fmt::format("{} has {} per node, and you asked for {}", draft.where(),
                           counted(most, "GPU"), wanted),
               can_spread
                   ? fmt::format("use --nodes {} --gpus {}", nodes, (total + nodes - 1) / nodes)
                   : fmt::format("use --gpus {}", most));
}

// Keeps the node types that are large enough for what the user asked.
void keep_large_enough(Draft& draft, NodeTypes& types) {
  const Request& request = draft.request;
  const int cpus = std::max(request.cpus.value_or(1), request.tasks.value_or(1));
  for (const auto [limit, most, asked] :
       keep_fitting(types, {draft.plan.resources.gpus, cpus, request.memory_mib.value_or(0)})) {
    if (limit == Limit::gpus_per_node) {
      refuse_gpus(draft, most, asked);
    } else if (limit == Limit::cores_per_node) {
      draft.exceed(Topic::cpus, "cores_per_node",
                   fmt::format("{} has {} per node, and you asked for {}", draft.where(),
                               counted(most, "core"), asked),
                   fmt::format("use --{} {}; the count is per node",
                               request.cpus == cpus ? "cpus" : "ntasks", most));
    } else {
      draft.exceed(Topic::memory, "memory_per_node",
                   fmt::format("{} has {} of memory per node, and you asked for {}", draft.where(),
                               format_size(most), format_size(asked)),
                   "use --mem " + format_size(most));
    }
  }
}

// Selects no kind of node, or by their features several, unless all need the same words.
void spread_over(Plan& plan, const NodeTypes& wanted, bool leaves_some_out) {
  Strings types;
  Strings features;
  for (const NodeType& type : wanted) {
    add_once(types, type.gpu_type);
    add_once(features, type.constraint);
  }
  if (types.size() == 1) plan.gpu_type = types.front();
  if (features.size() == 1) {
    plan.options.constraint = features.front();
  } else if (leaves_some_out && !has(features, "")) {
    plan.options.constraint = join(features, "|");
  }
  plan.node_types = wanted;
}

// Picks the first fitting kind of node if the scheduler can be told to; else any may run the job.
void choose_node_types(Draft& draft, NodeTypes wanted) {
  Plan& plan = draft.plan;
  const bool leaves_some_out = !has_every_gpu({&plan.queue, wanted});
  const std::size_t refused_before = draft.refused.size();
  keep_large_enough(draft, wanted);
  const NodeType first = wanted.front();
  const bool nodes_named = !draft.request.options.nodelist.empty() && draft.request.gpu.empty() &&
                           plan.queue.node_types.size() > 1;
  const bool selectable = (!first.gpu_type.empty() || !first.constraint.empty()) && !nodes_named;
  const bool fits = draft.refused.size() == refused_before;
  plan.node_types = fits ? plan.queue.node_types : wanted;
  if (draft.spread != Spread::first) {
    spread_over(plan, wanted, leaves_some_out);
  } else if (selectable) {
    std::erase_if(plan.node_types, [&](const NodeType& type) {
      return type.gpu_type != first.gpu_type || type.constraint != first.constraint;
    });
    plan.gpu_type = first.gpu_type;
    plan.options.constraint = first.constraint;
  }
  if (!fits) return;
  keep_large_enough(draft, plan.node_types);
  if (names_several_gpus(draft.request) && selectable) {
    if (plan.node_types.size() >= wanted.size()) return;
    plan.notes.push_back(fmt::format("one job cannot take all those cards in {}, so it asks for {}",
                                     draft.where(),
                                     first.gpu ? first.gpu->family : first.gpu_type));
  } else if (!draft.request.gpu.empty() &&
             describe_gpus(plan.node_types) != describe_gpus(wanted) &&
             draft.request.options.nodelist.empty()) {
    plan.notes.push_back(fmt::format(
        "{} has no known way to ask for one kind of GPU, so the job may get {}; to be sure, name "
        "a node with --nodelist",
        draft.where(), describe_gpus(plan.node_types)));
  }
}

void choose_nodes(Draft& draft) {
  Plan& plan = draft.plan;
  const Strings named = expand_hostlist(draft.request.options.nodelist).value_or(Strings{});
  const int named_count = static_cast<int>(named.size());
  const int nodes = plan.resources.nodes = draft.request.nodes.value_or(std::max(1, named_count));
  auto breach = nodes_breach(plan.queue, plan.node_types, nodes, nodes);
  if (!draft.site.has_scheduler() && nodes > 1) breach = {Limit::max_nodes, 1, nodes};
  if (breach && breach->limit == Limit::max_nodes) {
    // No reservation or QOS makes more nodes than there are.
    draft.exceed(Topic::nodes, breach->allowed == plan.queue.max_nodes ? "max_nodes" : "node_count",
                 fmt::format("{} gives such a job at most {}, and you asked for {}", draft.where(),
                             counted(breach->allowed, "node"), nodes),
                 fmt::format("use --nodes {}", breach->allowed));
  } else if (breach) {
    draft.exceed(Topic::nodes, "min_nodes",
                 fmt::format("{} takes jobs of at least {} nodes, and you asked for {}",
                             draft.where(), breach->allowed, nodes),
                 fmt::format("use --nodes {}, or another queue", breach->allowed));
  } else if (nodes > 1 && !node_limit(plan.queue, plan.node_types)) {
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
    gpus = static_cast<int>(within_caps(draft, Resource::gpus, gpus));
  }
  plan.reasons[Topic::gpus] = "each node has " + describe_gpus(plan.node_types);
  if (plan.queue.whole_nodes && per_node) gpus = std::max(gpus, *per_node);
  if (!per_node && gpus > 1) {
    note_unchecked(draft, Topic::gpus, "number of GPUs per node", counted(gpus, "GPU"));
  }
  if (const auto breach = gpus_breach(plan.queue, std::int64_t{gpus} * plan.resources.nodes)) {
    draft.exceed(Topic::gpus, "max_gpus",
                 fmt::format("{} gives a job at most {}, and you asked for {}", draft.where(),
                             counted(breach->allowed, "GPU"), breach->asked),
                 "ask for fewer, or use another queue");
  }
}

int default_tasks(const Draft& draft, std::optional<int> cores) {
  if (!draft.request.defaults.ranks) return 1;
  const int gpus = std::max(1, draft.plan.resources.gpus);
  if (draft.site.mpi.ranks == RankCustom::per_gpu) return gpus;
  return draft.request.cpus.value_or(cores.value_or(gpus));
}

int share_of_cores(Draft& draft, std::optional<int> cores) {
  constexpr int kCoresToFeedGpu = 4;
  const Resources& resources = draft.plan.resources;
  const auto share = gpus_share(draft.plan, &NodeType::cores_per_node);
  const int modest = std::min(
      {kCoresToFeedGpu * std::max(1, resources.gpus), kModestCpus, cores.value_or(kModestCpus)});
  const auto wanted = static_cast<int>(within_caps(draft, Resource::cores, share.value_or(modest)));
  draft.plan.reasons[Topic::cpus] = share ? "the GPUs' share of the node, to load their data"
                                          : "a few to load data; --cpus gives more";
  return std::max(1, wanted / resources.tasks) * resources.tasks;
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
    if (!plan.queue.cores_per_gpu_fixed) {
      return std::max(static_cast<int>(within_caps(draft, Resource::cores, share)),
                      resources.tasks);
    }
    if (cores_breach(plan.queue, resources.gpus, request.cpus.value_or(share)) ||
        resources.tasks > share) {
      draft.exceed(Topic::cpus, "cores_per_gpu", reason + ", and no other number",
                   fmt::format("leave out --cpus, and use at most {} tasks", share));
      return std::max(request.cpus.value_or(share), resources.tasks);
    }
    return share;
  }
  if (request.cpus) {
    reason = "as you asked";
    return *request.cpus;
  }
  if (request.defaults.node_share && draft.site.has_scheduler())
    return share_of_cores(draft, cores);
  reason = "what this kind of job needs; --cpus gives more";
  // A default leaves the other GPUs of the node their share of its cores.
  const int per_node = std::max(1, least(plan.node_types, &NodeType::gpus_per_node).value_or(1));
  const int fair = cores ? *cores * std::max(1, resources.gpus) / per_node : request.defaults.cpus;
  const auto usual = within_caps(draft, Resource::cores, std::min(request.defaults.cpus, fair));
  return std::max(resources.tasks, static_cast<int>(usual));
}

// The scheduler would add cores for the memory by itself, past any limit on them.
void add_cores_for_memory(Draft& draft, std::optional<int> cores) {
  Resources& resources = draft.plan.resources;
  const auto per_core = draft.plan.queue.max_memory_per_core_mib;
  const auto memory = draft.request.memory_mib;
  if (!per_core || !memory || *memory <= *per_core * resources.cpus) return;
  const std::int64_t needed =
      sched::divided_up(sched::divided_up(*memory, *per_core), resources.tasks) * resources.tasks;
  const std::string rule =
      fmt::format("{} gives at most {} with each core", draft.where(), format_size(*per_core));
  if (needed > cores.value_or(kUnlimited)) {
    const std::int64_t most =
        std::int64_t{cores.value_or(0)} / resources.tasks * resources.tasks * *per_core;
    if (draft.refused.contains(Topic::memory)) return;
    return draft.exceed(
        Topic::memory, "memory_per_core",
        fmt::format("{}, so no node has the cores for {}", rule, format_size(*memory)),
        "use --mem " + format_size(most));
  }
  resources.cpus = static_cast<int>(needed);
  draft.plan.reasons[Topic::cpus] = rule;
  draft.plan.notes.push_back(
      fmt::format("{}, so the job asks for {}", rule, counted(needed, "core")));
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
  const bool is_refused =
      draft.refused.contains(Topic::cpus) || draft.refused.contains(Topic::gpus);
  if (is_refused && !draft.problems.empty()) return;
  add_cores_for_memory(draft, cores);
  const int per_task = resources.cpus / resources.tasks;
  const bool uneven = draft.request.cpus == resources.cpus && !plan.queue.whole_nodes &&
                      sched::traits(draft.site.scheduler).allocation.has_tasks &&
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

// A tenth is left, since a site may state more memory than its scheduler gives out.
void take_share_of_memory(Draft& draft) {
  constexpr std::int64_t kGib = 1024;
  Plan& plan = draft.plan;
  // Where each GPU has its fixed cores, their memory comes with them.
  if (plan.resources.gpus == 0 || plan.queue.cores_per_gpu_fixed || !draft.site.has_scheduler())
    return;
  if (const auto share = gpus_share(plan, &NodeType::memory_mib)) {
    const std::int64_t most = *share * 9 / 10;
    plan.resources.memory_mib = most > kGib ? most / kGib * kGib : most;
    plan.reasons[Topic::memory] = "the GPUs' share of the node, less a tenth";
  } else if (!plan.resources.memory_mib) {
    plan.notes.push_back(fmt::format(
        "the memory per node of {} is not known, so the job gets the scheduler's default; --mem "
        "gives more",
        draft.where()));
  }
}

void choose_memory(Draft& draft) {
  Plan& plan = draft.plan;
  auto& memory = plan.resources.memory_mib;
  const auto per_node = least(plan.node_types, &NodeType::memory_mib);
  if (has(draft.site.forbidden_directives, "--mem")) {
    if (draft.request.memory_mib) {
      plan.notes.push_back(draft.site.name + " takes no request for memory: the queue decides it");
    }
    return;
  }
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
  } else if (!plan.queue.whole_nodes) {
    memory = draft.request.defaults.memory_mib;
    plan.reasons[Topic::memory] = "what this kind of job needs";
    if (draft.request.defaults.node_share) take_share_of_memory(draft);
  }
  // The scheduler's own default counts against a cap too, so the job names its cores' share.
  const auto cores = least(plan.node_types, &NodeType::cores_per_node);
  if (!memory && per_node && cores && is_capped(draft, Resource::memory_mib)) {
    memory = *per_node * plan.resources.cpus / *cores;
    plan.reasons[Topic::memory] = "the share of its cores, within the limit on memory";
  }
  if (!memory) return;
  memory =
      std::min(within_caps(draft, Resource::memory_mib, *memory), per_node.value_or(INT64_MAX));
  if (const auto per_core = plan.queue.max_memory_per_core_mib) {
    memory = std::min(*memory, *per_core * plan.resources.cpus);
  }
}

void choose_time(Draft& draft) {
  Plan& plan = draft.plan;
  const auto limit = time_limit(plan.queue, plan.resources.nodes);
  const std::int64_t usual = within_caps(draft, Resource::seconds, draft.request.defaults.seconds);
  std::int64_t& seconds = plan.resources.seconds;
  seconds = draft.request.seconds.value_or(std::min(usual, limit.value_or(usual)));
  plan.reasons[Topic::time] = !limit ? "the limit of " + draft.where() + " is not known"
                              : *limit == kUnlimited
                                  ? draft.where() + " has no limit"
                                  : draft.where() + " allows " + describe_time(*limit);
  const HeldCap* cap = first_that(draft.terms.caps, [&](const HeldCap& held) {
    return held.cap.resource == Resource::seconds && held.cap.value < limit.value_or(kUnlimited);
  });
  if (cap) plan.reasons[Topic::time] = cap->holder + " allows " + describe_time(cap->cap.value);
  // The lower limit is the one to tell, and hold_to_caps() does.
  if (cap && cap->doubt.empty() && seconds > cap->cap.value) return;
  const auto breach = time_breach(plan.queue, plan.resources.nodes, seconds);
  if (breach && breach->limit == Limit::max_time) {
    draft.exceed(Topic::time, "max_time",
                 fmt::format("{} allows at most {}, and you asked for {}", draft.where(),
                             describe_time(breach->allowed), describe_time(seconds)),
                 shorter_time(draft.request, breach->allowed, seconds));
  } else if (breach) {
    seconds = breach->allowed;
    if (draft.request.seconds) {
      plan.notes.push_back(fmt::format("{} takes no job shorter than {}, so the time is rounded up",
                                       draft.where(), describe_time(seconds)));
    }
  } else if (!limit && !cap && seconds > kModestSeconds) {
    note_unchecked(draft, Topic::time, "time limit", describe_time(seconds));
  }
}

}  // namespace

std::string shorter_time(const Request& request, std::int64_t allowed, std::int64_t asked) {
  std::string fix = "use --time " + format_walltime(allowed);
  if (!request.defaults.can_resume || request.options.resume > 0) return fix;
  return fmt::format("{}; with --resume {}, a program that saves checkpoints goes on after that",
                     fix, sched::divided_up(asked, allowed));
}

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
