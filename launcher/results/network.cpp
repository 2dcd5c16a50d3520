#include "results/network.hpp"

#include <tuple>

#include "results/rules.hpp"
#include "util/range_lists.hpp"

namespace gpujob::results {
namespace {

// A wrong answer is worse than any other failure, and that than any rate.
double merit_of(const Result& result) {
  if (result.status == Status::ok) return result.value;
  return result.failure == "wrong_answer" ? -2 : -1;
}

// By node. One that is named only as a partner is not in it.
std::map<std::string, double> usual_rates(const std::vector<const Device*>& hosts,
                                          const std::vector<NodePair>& pairs) {
  std::map<std::string, double> best;
  for (const NodePair& pair : pairs) {
    if (pair.has_failed()) continue;
    for (const std::string& node : {pair.first, pair.second})
      best[node] = std::max(best[node], pair.result->value);
  }
  std::map<std::string, std::vector<const Device*>> designs;
  for (const Device* host : hosts) designs[network_design(*host)].push_back(host);
  std::map<std::string, double> usual;
  for (const auto& [design, alike] : designs) {
    std::vector<double> rates;
    for (const Device* host : alike) {
      if (best.contains(host->node)) rates.push_back(best[host->node]);
    }
    const double middle = rates.empty() ? 0 : upper_median(rates);
    for (const Device* host : alike) usual[host->node] = middle;
  }
  return usual;
}

}  // namespace

std::string network_design(const Device& host) {
  return host.facts.text("network_gpus") + '\n' + host.facts.text("cpu");
}

std::string partner_in(const Result& result) {
  return result.test == "pairs" ? result.params.text("partner") : "";
}

std::string_view describe_failure(const Result& result) {
  if (result.failure == "timeout") return "hung";
  return result.failure == "wrong_answer" ? "gave a wrong answer" : "failed";
}

std::string_view NodePair::trouble() const {
  return has_failed() ? describe_failure(*result) : "is slow";
}

std::vector<NodePair> node_pairs(const std::vector<const Device*>& hosts) {
  std::map<std::tuple<std::string, std::string, double>, const Result*> ends;
  for (const Device* host : hosts) {
    for (const Result& result : host->results) {
      const std::string partner = partner_in(result);
      if (partner.empty() || partner == host->node || result.status == Status::skipped) continue;
      const auto [first, second] = std::minmax(host->node, partner, natural_less);
      const Result*& worse = ends[{first, second, result.params.number("round").value_or(0)}];
      if (!worse || merit_of(result) < merit_of(*worse)) worse = &result;
    }
  }
  if (ends.empty()) return {};
  std::vector<NodePair> pairs = mapped(ends, [](const auto& end) {
    return NodePair{std::get<0>(end.first), std::get<1>(end.first), end.second};
  });
  const std::map<std::string, double> usual = usual_rates(hosts, pairs);
  for (NodePair& pair : pairs) {
    // Unlike nodes go at the pace of the slower kind.
    for (const std::string& node : {pair.first, pair.second}) {
      const auto own = usual.find(node);
      if (own != usual.end() && own->second > 0 && (pair.usual == 0 || own->second < pair.usual))
        pair.usual = own->second;
    }
  }
  std::ranges::stable_sort(pairs, {}, [](const NodePair& pair) {
    return std::pair(pair.is_good(), merit_of(*pair.result));
  });
  return pairs;
}

}  // namespace gpujob::results
