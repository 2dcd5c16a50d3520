#pragma once

#include "model/plan.hpp"
#include "sched/backend.hpp"

namespace gpujob::track {

struct SweptNode {
  std::string name;
  std::vector<std::size_t> node_types;  // those of the queue that it may be
  std::optional<int> gpus;              // to ask for; none: as for any benchmark
};

struct SweepNodes {
  std::vector<SweptNode> swept;
  Strings skipped;  // "g7 (drained: bad fan)"
};

// The nodes that the request's --gpu, --constraint, --nodelist and --exclude leave. `whole` is its
// plan without the last two. Throws for a named node that the queue does not have.
SweepNodes choose_sweep_nodes(const std::vector<sched::NodeStatus>& nodes, const Plan& whole,
                              const Request& request, bool needs_gpu);

}  // namespace gpujob::track
