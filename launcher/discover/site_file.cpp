#include "discover/site_file.hpp"

#include <fmt/core.h>

#include "discover/node_kinds.hpp"
#include "discover/policy_file.hpp"
#include "util/error.hpp"
#include "util/quantity.hpp"

namespace gpujob::discover {
namespace {

// 23.02 of 23.02.7, so that a maintenance update leaves the file true.
std::string release_of(const Version& version) {
  Strings fields = split(version.text, '.');
  fields.resize(std::min<std::size_t>(fields.size(), 2));
  return join(fields, ".");
}

void add_gpu(Block& block, const NodeKind& kind) {
  const NodeType& type = kind.type;
  const Card& card = kind.example.card;
  const std::string seen = card.seen_on.empty() ? "" : "seen on " + card.seen_on;
  if (!type.gpu && !card.name.empty()) {
    block.mark_unknown("gpu",
                       fmt::format("describe the {} under `gpus`, and name it here", card.name));
  } else if (!type.gpu) {
    block.mark_unknown("gpu", "name the card, or use --probe");
  } else if (!kind.read_from.empty()) {
    block.add("gpu", scalar(type.gpu->name), "unconfirmed: read from the label " + kind.read_from);
  } else {
    block.add("gpu", scalar(type.gpu->name), seen);
  }
  block.add_text("gpu_type", type.gpu_type);
  block.add_text("mig_profile", type.mig_profile);
  if (type.driver) {
    block.add("driver", scalar(type.driver->text), seen);
  } else {
    block.mark_unknown("driver", "use --probe, or a toolkit may be chosen that is too new for it");
  }
  block.add_text("compute_mode", type.compute_mode);
}

void add_nodes(Block& block, const NodeKind& kind, bool needs_selecting) {
  const NodeType& type = kind.type;
  block.add("gpus_per_node", std::to_string(kind.example.gpus));
  if (kind.example.gpus > 0) add_gpu(block, kind);
  if (needs_selecting) block.add_text("constraint", type.constraint);
  block.add_count("cores_per_node", type.cores_per_node);
  if (type.memory_mib > 0) block.add("memory_per_node", format_size(*type.memory_mib));
  block.add_count("node_count", type.count);
}

void add_limits(Block& block, const Queue& limits) {
  const auto time = [](std::int64_t seconds) { return scalar(format_walltime(seconds)); };
  if (limits.use != QueueUse::both) {
    block.add("use", limits.use == QueueUse::batch ? "batch" : "interactive");
  }
  if (limits.hidden) block.add("hidden", "true");
  if (limits.whole_nodes) block.add("whole_nodes", "true");
  if (limits.min_seconds > 0) block.add("min_time", time(*limits.min_seconds));
  if (limits.max_seconds == kUnlimited) {
    block.add("max_time", "unlimited", "says the partition; a QOS or an account may set a limit");
  } else if (limits.max_seconds > 0) {
    block.add("max_time", time(*limits.max_seconds));
  } else {
    block.mark_unknown("max_time", "see the site's documentation");
  }
  if (limits.min_nodes > 1) block.add_count("min_nodes", limits.min_nodes);
  block.add_count("max_nodes", limits.max_nodes);
  block.add_count("max_gpus", limits.max_gpus);
  if (limits.max_memory_per_core_mib) {
    block.add("max_memory_per_core", format_size(*limits.max_memory_per_core_mib));
  }
  add_queue_policy(block, limits);
}

// An untyped request may get a slice of a card, so among those a job must name its kind.
bool has_several_cards(const std::vector<NodeKind>& kinds) {
  Strings selectors;
  for (const NodeKind& kind : kinds) {
    if (!kind.type.mig_profile.empty()) return false;
    if (kind.example.gpus > 0) add_once(selectors, kind.type.gpu_type + " " + kind.type.constraint);
  }
  return selectors.size() > 1;
}

Block queue_block(const QueueFacts& queue, const std::vector<NodeKind>& kinds) {
  Block block;
  block.add_text("name", queue.limits.name);
  add_limits(block, queue.limits);
  Strings unconfirmed = queue.limits.unconfirmed;
  if (std::ranges::any_of(kinds, [](const NodeKind& kind) { return !kind.read_from.empty(); })) {
    unconfirmed.emplace_back("gpu");
  }
  block.add_list("unconfirmed", unconfirmed);
  if (has_several_cards(kinds)) block.add("any_gpu", "true", "a job without --gpu takes any card");
  if (queue.may_have_fewer_nodes) {
    block.mark_unknown("its own nodes", "the server ties none to it, so these are all there are");
  }
  if (kinds.size() == 1) {
    add_nodes(block, kinds.front(), false);
    return block;
  }
  std::vector<Block> types(kinds.size());
  for (std::size_t i = 0; i < kinds.size(); ++i) add_nodes(types[i], kinds[i], true);
  block.add_maps("node_types", types);
  return block;
}

void add_queues(Block& file, const Cluster& cluster, const Catalogue& catalogue) {
  std::vector<Block> queues;
  std::map<std::string, int> new_gpus;
  for (const QueueFacts* queue : usable_queues(cluster)) {
    const std::vector<NodeKind> kinds = node_kinds(*queue, catalogue);
    queues.push_back(queue_block(*queue, kinds));
    for (const NodeKind& kind : kinds) {
      if (kind.gpu_is_new && kind.type.gpu) new_gpus[kind.type.gpu->name] = kind.type.gpu->sm;
    }
  }
  if (queues.empty()) {
    throw Error(
        fmt::format("{} shows you no queue that takes jobs", display_name(cluster.scheduler)),
        "ask the cluster's staff which queues your account may use", ErrorKind::failed);
  }
  std::vector<Block> gpus;
  for (const auto& [name, sm] : new_gpus) {
    gpus.emplace_back().add_text("name", name);
    gpus.back().add_text("compute_capability", compute_capability(sm));
  }
  if (!gpus.empty()) file.add_maps("gpus", gpus);
  const QueueFacts* usual = first_that(cluster.queues, [](const QueueFacts& queue) {
    return queue.is_default && why_unusable(queue).empty();
  });
  if (usual) file.add_text("default_queue", usual->limits.name);
  if (cluster.has_no_other_queues && queues.size() == cluster.queues.size()) {
    file.add("queues_complete", "true", "`gpujob check` refuses a script that names another");
  }
  file.comment("A job goes to the first queue that fits it: put them in your order of preference.");
  file.add_maps("queues", queues);
  for (const QueueFacts& queue : cluster.queues) {
    if (const std::string why = why_unusable(queue); !why.empty() && !queue.limits.hidden) {
      file.comment(fmt::format("Queue {} is left out: {}.", queue.limits.name, why));
    }
  }
}

void add_login(Block& file, const Login& login, const Site& given) {
  Block block;
  block.add_text("host", login.host);
  if (!given.is_shared) block.add_text("user", login.user);
  block.add_count("port", login.port);
  if (!login.jump.empty()) block.add("jump", flow_list(login.jump));
  if (login.inside.empty()) {
    block.mark_unknown("inside", "list patterns of the cluster's host names, to use no ssh there");
  } else {
    block.add("inside", flow_list(login.inside));
  }
  file.add_map("login", block);
}

void add_toolchains(Block& file, const std::vector<Toolchain>& toolchains) {
  std::vector<Block> blocks;
  for (const Toolchain& toolchain : toolchains) {
    Block& block = blocks.emplace_back();
    block.add("cuda", scalar(toolchain.cuda.value_or(Version{}).text),
              toolchain.modules.empty() ? "the nvcc on the login node's PATH" : "");
    if (!toolchain.modules.empty()) block.add("modules", flow_list(toolchain.modules));
    if (const auto& compiler = toolchain.host_compiler; compiler && compiler->version) {
      block.add_text("host_compiler", compiler->command + " " + compiler->version->text);
    }
    if (toolchain.unconfirmed)
      block.add("unconfirmed", "true", "it gave no nvcc on the login node");
  }
  if (blocks.empty()) {
    file.mark_unknown("toolchains", "no CUDA module was found, so jobs use the nvcc on their PATH");
  } else {
    file.add_maps("toolchains", blocks);
  }
}

// Which of a site's MPIs or Pythons suits is for a person to say.
void add_candidates(Block& file, std::string_view key, const Strings& stems,
                    const Strings& modules) {
  constexpr std::size_t kMostShown = 4;
  Strings found;
  for (auto module = modules.rbegin(); module != modules.rend(); ++module) {
    const Strings parts = split(lower(*module), '/');
    if (found.size() < kMostShown &&
        std::find_first_of(parts.begin(), parts.end(), stems.begin(), stems.end()) != parts.end()) {
      found.push_back(*module);
    }
  }
  if (!found.empty()) file.mark_unknown(key, "perhaps " + list_of(found));
}

void add_software(Block& file, const Cluster& cluster, const Site& given) {
  if (!given.setup.empty()) file.add("setup", flow_list(given.setup));
  Strings keys;
  if (cluster.module_system != ModuleSystem::unknown) {
    keys.emplace_back(cluster.module_system == ModuleSystem::lmod ? "kind: lmod" : "kind: modules");
  }
  if (!given.modules.use.empty()) keys.push_back("use: " + flow_list(given.modules.use));
  if (!keys.empty()) file.add("module_system", "{" + join(keys, ", ") + "}");
  add_toolchains(file, cluster.toolchains);
  add_candidates(file, "mpi.modules", {"openmpi", "mpich", "cray-mpich", "mvapich2", "impi"},
                 cluster.modules);
  add_candidates(file, "software.python", {"python", "miniforge3", "miniconda3", "anaconda3"},
                 cluster.modules);
  add_candidates(file, "software.container", {"apptainer", "singularity"}, cluster.modules);
}

}  // namespace

std::string write_site_file(const Cluster& seen, const Site& given, const Catalogue& catalogue) {
  const Cluster cluster = given.is_shared ? as_all_users_see_it(seen) : seen;
  const std::string own_name = is_plain_name(cluster.name) ? lower(cluster.name) : "cluster";
  Block file;
  file.comment(fmt::format(
      "Written by `gpujob sites discover`. Look for \"{}\" and \"unconfirmed\".", kNotLearnt));
  file.comment("Rules kept in a submit filter, a hook or Moab are not seen.");
  file.add("format", std::to_string(kSiteFormat));
  file.add_text("name", given.name.empty() ? own_name : given.name);
  file.add("scheduler", std::string(to_string(cluster.scheduler)));
  if (cluster.version) file.add_text("scheduler_version", release_of(*cluster.version));
  file.add_text("as_of", given.as_of);
  if (given.login) add_login(file, *given.login, given);
  file.add_text("workdir", given.workdir);
  file.add_text("account", given.account);
  if (given.is_shared) {
    file.add("shared", "true", "for all users, so it has nobody's accounts");
  } else if (given.account.empty() &&
             cluster.policy.user.value_or(User{}).default_account.empty()) {
    file.mark_unknown("account", "add yours if jobs here need one");
  }
  file.blank_line();
  add_software(file, cluster, given);
  file.blank_line();
  add_queues(file, cluster, catalogue);
  add_policy(file, cluster);
  return file.text();
}

}  // namespace gpujob::discover
