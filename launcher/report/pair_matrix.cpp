#include "report/pair_matrix.hpp"

#include "util/range_lists.hpp"

namespace gpujob::report {
namespace {

constexpr std::size_t kMostNodesInMatrix = 64;

void lay_out(PairMatrix& matrix) {
  std::set<std::string> seen;
  for (const results::NodePair& pair : matrix.pairs) {
    for (const std::string& node : {pair.first, pair.second}) {
      if (seen.insert(node).second && seen.size() <= kMostNodesInMatrix)
        matrix.nodes.push_back(node);
    }
  }
  matrix.node_count = seen.size();
  std::ranges::sort(matrix.nodes, natural_less);
  std::map<std::string, std::size_t> places;
  for (const std::string& node : matrix.nodes) places.emplace(node, places.size());
  matrix.cells.assign(places.size(), std::vector<std::optional<std::size_t>>(places.size()));
  for (std::size_t i = matrix.pairs.size(); i-- > 0;) {
    const auto row = places.find(matrix.pairs[i].first);
    const auto column = places.find(matrix.pairs[i].second);
    if (row == places.end() || column == places.end()) continue;
    matrix.cells[row->second][column->second] = matrix.cells[column->second][row->second] = i;
  }
}

}  // namespace

std::vector<PairMatrix> pair_matrices(const Dataset& dataset) {
  std::map<std::string, std::vector<const Device*>> fleets;
  for (const Place& place : dataset.places) {
    const RunSummary& run = place.run->summary;
    if (!place.device->gpu)
      fleets[run.kind == RunKind::sweep ? run.group : run.id].push_back(place.device);
  }
  std::vector<PairMatrix> matrices;
  for (const auto& [name, hosts] : fleets) {
    if (hosts.size() < 2) continue;  // a node that was picked out does not show what is usual
    PairMatrix matrix{fleets.size() > 1 ? name : "", results::node_pairs(hosts)};
    if (matrix.pairs.empty()) continue;
    lay_out(matrix);
    matrices.push_back(std::move(matrix));
  }
  return matrices;
}

std::string pair_text(const results::NodePair& pair) {
  if (!pair.has_failed()) return format_number(pair.result->value);
  return pair.result->failure == "wrong_answer" ? "wrong" : std::string(pair.trouble());
}

}  // namespace gpujob::report
