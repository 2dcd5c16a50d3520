#pragma once

#include "port/move.hpp"

// A KEY=VALUE that a job asks of its nodes, where the key is one that PBS sites often define.
namespace gpujob::port {

// Makes it a wish, or tells why it is no longer needed. False if it is not such a one, or if the
// planned nodes are not known to meet it.
bool port_demand(Move& move, const Option& feature);

}  // namespace gpujob::port
