#pragma once

#include "port/move.hpp"

// What the script's amounts come to on each node.
namespace gpujob::port {

// The numbers of nodes that the job can have, the best first.
std::vector<int> node_counts(const Move& move);

// `request` with the job's size. What the script leaves open stays so.
Request sized(const Move& move, Request request, int nodes);

// Tells where the plan differs from what the script had.
void tell_of_size(Move& move, const Request& request);

}  // namespace gpujob::port
