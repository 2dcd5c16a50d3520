#pragma once

#include "model/site.hpp"

// What a live cluster says of itself. An empty value is one that it did not tell.
namespace gpujob::sched {

// A GPU as the driver reports it.
struct Card {
  std::string name;
  std::optional<int> sm;
  std::optional<Version> driver;
  std::string compute_mode;
  std::string seen_on;  // the node
};

// The driver's word for a mode as a site file has it; empty if it is none of those.
std::string compute_mode_word(std::string_view mode);

// A survey lists a node that has two types of GPU once for each.
struct NodeStatus {
  std::string name;
  std::string unavailable;  // "drained: bad fan"; empty if it takes jobs, now or later
  bool idle = false;
  int gpus = 0;
  std::string gpu_type;
  Strings features;
  std::string gpu_label;  // the type or feature that names its card
  std::optional<int> cores;
  std::optional<std::int64_t> memory_mib;
  Card card;
  std::vector<std::pair<std::string, int>> gpus_by_type;  // where the scheduler names their types
  Strings reservations;                                   // those that it is in, now or later
  bool is_reserved = false;                               // now, and as a whole
};

struct QueueFacts {
  Queue limits;  // its name and limits; it has no node types
  bool is_default = false;
  std::string closed;  // why it takes no jobs from users
  std::vector<NodeStatus> nodes;
  bool may_have_fewer_nodes = false;  // the server ties none to it, but Moab or a hook may
};

struct Cluster {
  Scheduler scheduler = kNoScheduler;
  std::string name;
  std::optional<Version> version;  // the scheduler's
  std::vector<QueueFacts> queues;
  bool has_no_other_queues = false;  // none is hidden, and no other name is taken
  Policy policy;
  Strings not_learnt;    // of the policy, each as "key: why"
  std::string withheld;  // the setting by which it refuses to describe itself
  ModuleSystem module_system = ModuleSystem::unknown;
  Strings modules;
  std::vector<Toolchain> toolchains;
};

}  // namespace gpujob::sched
