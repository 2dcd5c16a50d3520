#pragma once

#include "report/sections.hpp"
#include "results/network.hpp"

namespace gpujob::report {

// The pairs of one run or sweep.
struct PairMatrix {
  std::string name;                      // of that, if the report has several
  std::vector<results::NodePair> pairs;  // the worst first
  std::size_t node_count = 0;
  Strings nodes;  // those that are shown: all, or those of the worst pairs
  // By row and column: the place in `pairs` of the worst pair of those two, if they met.
  std::vector<std::vector<std::optional<std::size_t>>> cells;
};

std::vector<PairMatrix> pair_matrices(const Dataset& dataset);
// "18.52", "hung", "wrong" or "failed"
std::string pair_text(const results::NodePair& pair);

}  // namespace gpujob::report
