#include <fmt/core.h>

#include <set>

#include "results/card.hpp"
#include "results/network.hpp"
#include "results/rules.hpp"
#include "results/wording.hpp"

namespace gpujob::results {
namespace {

constexpr std::size_t kMostPartnersNamed = 3;
using PairList = std::vector<const NodePair*>;

bool has_shared_card(const Node& node) { return std::ranges::any_of(node.gpus, is_shared); }

// What another job on its cards could have caused is not held against a node.
Verdict unless_shared(const Node& node) {
  return has_shared_card(node) ? Verdict::not_judged : Verdict::degraded;
}

bool is_headline(const Result& result) {
  return is_network_test(result.test) && result.series.empty() && !result.params.find("partner");
}

bool fell_back_to_tcp(const Result& result) {
  return contains(result.params.text("path"), "NET/Socket") &&
         (contains(result.params.text("links"), "InfiniBand") ||
          contains(result.params.text("links"), "RoCE"));
}

// The expected figures have not met real hardware, so they give no verdict.
void remark_on_figure(Health& health, const Result& result) {
  const std::string links = result.params.text("links");
  const double expected = result.extras.number("expected_gbs").value_or(0);
  if (fell_back_to_tcp(result)) {
    if (health.find("tcp")) return;
    health.warn("tcp", fmt::format("NCCL used TCP, although {} is up; check that libibverbs is "
                                   "installed, and NCCL_IB_DISABLE, NCCL_IB_HCA and NCCL_NET",
                                   links));
  } else if (expected > 0 && result.status == Status::ok) {
    const std::string message =
        fmt::format("{}, and {} should give about {}", describe_figure(result), links,
                    format_quantity(expected, result.unit));
    result.value < kSlowNetwork* expected ? health.warn("network", message)
                                          : health.add("network", kRemark, message);
  }
}

void judge_network_alone(const Node& node) {
  Health& health = node.host->health;
  Strings told;
  for (const Result& result : node.host->results) {
    if (!is_headline(result)) continue;
    remark_on_figure(health, result);
    if (result.status == Status::ok || has(told, result.reason)) continue;
    if (result.metric != "all" &&
        (result.metric != kAcrossNodes || result.status == Status::failed))
      continue;
    told.push_back(result.reason);
    if (result.status == Status::skipped) {
      health.warn("coverage", result.name() + " was skipped: " + result.reason);
    } else if (!has_lost_gpus(node) || !contains(result.reason, "CUDA finds")) {
      health.add("error", Verdict::not_judged, result.name() + " could not run: " + result.reason);
    }
  }
}

struct OwnAllReduce {
  const Node* node = nullptr;
  const Result* result = nullptr;
};

// A loop over TCP, or between two ranks that take turns on one GPU, does not measure the adapter.
bool tells_its_speed(const Result& result) {
  return result.status == Status::ok &&
         (!contains(result.params.text("path"), "NET/") ||
          (result.extras.find("expected_gbs") && !fell_back_to_tcp(result)));
}

void judge_failure(const OwnAllReduce& own, bool works_on_its_like) {
  const Result& result = *own.result;
  const bool is_wrong = result.failure == "wrong_answer";
  // An error or a loop that fails everywhere is likelier to be a matter of NCCL's settings.
  const bool is_the_nodes =
      works_on_its_like || (result.failure == "timeout" && result.metric == "within_node");
  own.node->host->health.add(
      "allreduce",
      is_wrong       ? Verdict::faulty
      : is_the_nodes ? unless_shared(*own.node)
                     : Verdict::not_judged,
      fmt::format("{} {}{}: {}", result.name(), describe_failure(result),
                  works_on_its_like ? ", and works on like nodes" : "", result.reason));
}

void judge_own_all_reduces(const std::vector<OwnAllReduce>& alike) {
  std::vector<double> rates;
  bool any_worked = false;
  for (const OwnAllReduce& own : alike) {
    any_worked = any_worked || own.result->status == Status::ok;
    if (tells_its_speed(*own.result)) rates.push_back(own.result->value);
  }
  const double usual = rates.empty() ? 0 : upper_median(rates);
  for (const OwnAllReduce& own : alike) {
    const Result& result = *own.result;
    if (result.status == Status::failed) judge_failure(own, any_worked);
    if (result.status != Status::ok ||
        result.value * result.noise_allowance() >= kSlowNetwork * usual)
      continue;
    own.node->host->health.add(
        "allreduce", unless_shared(*own.node),
        fmt::format("{}, {} of the {} that is usual among {} like nodes", describe_figure(result),
                    format_percent(result.value / usual, 0), format_quantity(usual, result.unit),
                    alike.size()));
  }
}

// "its pair with g4 hung: ...", from pairs of which the first is the worst.
std::string describe_pairs(const std::string& node, const PairList& pairs) {
  const NodePair& worst = *pairs.front();
  Strings partners;
  double rate = 0;
  for (const NodePair* pair : pairs) {
    if (pair->trouble() != worst.trouble()) continue;
    add_once(partners, pair->partner_of(node));
    rate = std::max(rate, pair->result->value);
  }
  const std::string with = "the all-reduce with " + first_few(partners, kMostPartnersNamed);
  if (worst.has_failed())
    return fmt::format("{} {} ({})", with, worst.trouble(), worst.result->reason);
  return fmt::format(
      "{} reaches {}, {} of the usual {}", with, format_quantity(rate, worst.result->unit),
      format_percent(rate / worst.usual, 0), format_quantity(worst.usual, worst.result->unit));
}

// A good pair clears both of its nodes. A bad pair with a node that is clear points at the other.
class PairInquiry {
 public:
  explicit PairInquiry(const std::vector<const Device*>& hosts) : pairs_(node_pairs(hosts)) {
    for (const NodePair& pair : pairs_) {
      for (const std::string& node : {pair.first, pair.second}) {
        by_node_[node].push_back(&pair);
        if (pair.is_good()) clear_.insert(node);
      }
    }
    for (const auto& entry : by_node_) {
      if (!case_against(entry.first).empty()) blamed_.insert(entry.first);
    }
  }

  void judge(const Node& node) const {
    const std::string& name = node.host->node;
    Health& health = node.host->health;
    if (!by_node_.contains(name)) return;
    if (blamed_.contains(name)) {
      const PairList bad = case_against(name);
      return health.add(
          "pairs",
          bad.front()->result->failure == "wrong_answer" ? Verdict::faulty : unless_shared(node),
          describe_pairs(name, bad) + ", and its partners do well with other nodes");
    }
    PairList open = by_node_.at(name);
    std::erase_if(open, [&](const NodePair* pair) {
      return pair->is_good() || blamed_.contains(pair->partner_of(name));
    });
    if (!clear_.contains(name)) {
      return health.add("pairs", Verdict::not_judged,
                        open.empty() ? "it was paired only with nodes that are at fault"
                                     : describe_pairs(name, open) +
                                           ", and no other pair shows which node is at fault");
    }
    std::erase_if(open,
                  [&](const NodePair* pair) { return !clear_.contains(pair->partner_of(name)); });
    if (open.empty()) return;
    const std::string message =
        describe_pairs(name, open) +
        ", though both ends do well with others; check the switches between";
    open.front()->has_failed() ? health.add("pairs", Verdict::not_judged, message)
                               : health.warn("pairs", message);
  }

 private:
  // Switches can make a sound node slow with most others, but not make it fail with them.
  PairList case_against(const std::string& node) const {
    PairList bad = by_node_.at(node);
    std::erase_if(bad,
                  [&](const NodePair* pair) { return !clear_.contains(pair->partner_of(node)); });
    const std::size_t witnesses = bad.size();
    if (!clear_.contains(node)) return bad;
    std::erase_if(bad, [](const NodePair* pair) { return !pair->has_failed(); });
    return 2 * bad.size() > witnesses ? bad : PairList();
  }

  std::vector<NodePair> pairs_;
  std::map<std::string, PairList> by_node_;
  std::set<std::string> clear_;
  std::set<std::string> blamed_;
};

// One bad node makes it fail on all the nodes of its job.
void judge_all_reduce_across(const std::vector<Node>& nodes) {
  const auto job_of = [](const Node& node) { return node.host->facts.text("spanning_run"); };
  std::map<std::string, std::set<std::string_view>> explained;
  for (const Node& node : nodes) {
    const Evidence* found = node.host->health.find("pairs");
    if (!found || found->verdict < Verdict::degraded) continue;
    for (const Result& result : node.host->results) {
      if (result.test == "pairs" && result.status == Status::failed)
        explained[job_of(node)].insert(describe_failure(result));
    }
  }
  for (const Node& node : nodes) {
    for (const Result& result : node.host->results) {
      if (result.metric != kAcrossNodes || result.status != Status::failed) continue;
      const auto& causes = explained[job_of(node)];
      // A node that cannot connect makes the others hang or fail, as chance has it.
      if (result.failure == "wrong_answer" ? causes.contains(describe_failure(result))
                                           : !causes.empty())
        continue;
      node.host->health.add(
          "allreduce", Verdict::not_judged,
          fmt::format(
              "{} {}: {}{}", result.name(), describe_failure(result), result.reason,
              partners_of(*node.host).empty() ? "; --suite pairs can tell by which node" : ""));
    }
  }
}

}  // namespace

Strings partners_of(const Device& host) {
  Strings partners;
  for (const Result& result : host.results) {
    const std::string partner = partner_in(result);
    if (!partner.empty() && partners.size() < kMostPartnersNamed) add_once(partners, partner);
  }
  return partners;
}

void judge_network(const std::vector<Node>& nodes) {
  std::map<std::string, std::vector<OwnAllReduce>> alike;
  std::vector<const Device*> hosts;
  for (const Node& node : nodes) {
    hosts.push_back(node.host);
    judge_network_alone(node);
    for (const Result& result : node.host->results) {
      const bool is_own = result.metric == "within_node" || result.metric == "through_adapters";
      if (result.test == "allreduce" && is_own && result.status != Status::skipped)
        alike[network_design(*node.host) + '\n' + result.metric].push_back({&node, &result});
    }
  }
  for (const auto& entry : alike) judge_own_all_reduces(entry.second);
  const PairInquiry inquiry(hosts);
  for (const Node& node : nodes) inquiry.judge(node);
  judge_all_reduce_across(nodes);
}

}  // namespace gpujob::results
