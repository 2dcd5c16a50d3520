#pragma once

#include "discover/cluster.hpp"

// Sites name their cards in gres types and node features, each in its own way.
namespace gpujob::discover {

// The card that the longest run of words in a label such as gpu_a100_80gb names.
std::optional<GpuModel> gpu_within(std::string_view label, const Catalogue& catalogue);
// Sets each GPU node's `gpu_label`.
void find_gpu_labels(Cluster& cluster, const Catalogue& catalogue);

}  // namespace gpujob::discover
