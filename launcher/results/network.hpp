#pragma once

#include "results/results.hpp"

// What the tests `allreduce` and `pairs` have found. Their results are a node's, not a GPU's.
namespace gpujob::results {

inline bool is_network_test(std::string_view test) {
  return test == "allreduce" || test == "pairs";
}
// It is the same on all the nodes of a job, and so tells of none of them.
constexpr std::string_view kAcrossNodes = "across_nodes";

// Nodes that agree in this should be equally fast.
std::string network_design(const Device& host);
// Under this share of what is usual among its like, a node or a pair is slow.
constexpr double kSlowNetwork = 0.75;

struct NodePair {
  std::string first;
  std::string second;
  const Result* result = nullptr;  // the worse of its two ends
  double usual = 0;                // for such nodes; 0 if no pair of them worked

  bool has_failed() const { return result->status != Status::ok; }
  bool is_good() const {
    return !has_failed() && result->value * result->noise_allowance() >= kSlowNetwork * usual;
  }
  const std::string& partner_of(const std::string& node) const {
    return node == first ? second : first;
  }
  // "is slow", "hung", "gave a wrong answer" or "failed", if it is not good.
  std::string_view trouble() const;
};

// Of the nodes of one run or sweep, the worst first. A node is as fast as its best pair.
std::vector<NodePair> node_pairs(const std::vector<const Device*>& hosts);
// The other node, if this is one end of a pair.
std::string partner_in(const Result& result);
// "hung", "gave a wrong answer" or "failed"
std::string_view describe_failure(const Result& result);

// A sweep's job on several nodes at once, for the links between them.
bool spans_nodes(const RunSummary& run);
// Moves the results of such jobs to their nodes' own runs, so that a node has one verdict, and
// tells the nodes that they left without any.
void merge_spanning_runs(std::vector<Run>& runs);

}  // namespace gpujob::results
