// The tests `allreduce` and `pairs`. One such process runs on each node, and starts itself again
// for each rank. It needs no CUDA toolkit:
//   c++ -std=c++11 -O3 -I. network/main.cpp -ldl
#include "harness/program.h"
#include "network/links.h"
#include "network/local_ranks.h"
#include "network/pairing.h"
#include "network/rank.h"

namespace bench {
namespace {

struct Member {
  std::string name;
  int gpus;
};
using Members = std::vector<Member>;

// What a node tells the others after an all-reduce.
struct Word {
  double rate = 0;
  std::string failure;
  std::string reason;

  explicit Word(const std::string& line) {
    std::istringstream text(line);
    std::getline(text >> rate >> failure >> std::ws, reason);
  }
};

int ranks_of(const Members& members) {
  int ranks = 0;
  for (const Member& member : members) ranks += member.gpus;
  return ranks;
}

// At the largest size; zero for a failure.
double rate_of(const Outcome& outcome, int ranks) {
  if (!outcome.failure.empty() || outcome.seconds.empty()) return 0;
  const auto& largest = *outcome.seconds.rbegin();
  return bus_gigabytes(largest.first, ranks) / std::max(largest.second.median, 1e-9);
}

class NetworkTest {
 public:
  NetworkTest(const Arguments& arguments, Recorder& recorder)
      : arguments_(arguments),
        recorder_(recorder),
        node_(arguments.text("--node", "local")),
        gpus_(arguments.number("--gpus", 1)),
        adapters_(adapter_links(arguments.text("--sysfs", "/sys"), gpus_)),
        cards_(card_links(arguments.text("--cards", ""), arguments.number("--architecture", 0))) {
    alarm(0);  // from here on, each step has its own limit
  }

  void allreduce() {
    if (arguments_.number("--nodes", 1) > 1) across_nodes();
    if (arguments_.has("--only-across")) return;
    within_node();
    through_adapters();
  }

  void pairs() {
    const Members members = meet(Result("all"));
    if (members.empty()) return;
    Pairing pairing(members.size(), arguments_.has("--all-pairs"));
    size_t present = members.size();
    Outcome best;
    int best_ranks = 0;
    for (size_t round = 0; round < pairing.rounds(); ++round) {
      const std::string step = "round-" + to_text(round + 1);
      const std::vector<Pairing::Pair> pairs = pairing.pairs_of(round);
      Members own;
      for (const Pairing::Pair& pair : pairs) {
        const Members both = {members[pair.first], members[pair.second]};
        if (both[0].name == node_ || both[1].name == node_) own = both;
      }
      Outcome outcome = own.empty() ? Outcome() : run_with(own, step + "-" + own[0].name, true);
      const Posts words = confer(step, own, present, outcome);
      present = words.size();
      learn(pairing, pairs, members, words);
      if (own.empty()) continue;
      Result result("pair");
      result.label("partner", own[own[0].name == node_ ? 1 : 0].name).param("round", round + 1);
      record(result, outcome, ranks_of(own), adapters_);
      if (rate_of(outcome, ranks_of(own)) <= rate_of(best, best_ranks)) continue;
      best = outcome;
      best_ranks = ranks_of(own);
    }
    if (best_ranks > 0) record(Result("best"), best, best_ranks, adapters_);
  }

 private:
  Topic topic(const std::string& name) const {
    return Topic(arguments_.text("--meet", "") + "/" + name);
  }

  // The nodes that take part. If this one cannot, or is alone, it records why and gives none.
  Members meet(const Result& result) {
    const int nodes = arguments_.number("--nodes", 1);
    // The nodes first build their programs, each at its own pace.
    const int patience = arguments_.number("--timeout", 0) * 5 / 2;
    const Posts arrivals = gather(topic("arrivals"), node_, to_text(gpus_), nodes, patience);
    Members members;
    for (const auto& arrival : arrivals) {
      const int gpus = std::atoi(arrival.second.c_str());
      if (gpus > 0) members.push_back({arrival.first, gpus});
    }
    // g2 before g10, since neighbours by name are likely to share a switch.
    std::stable_sort(members.begin(), members.end(), [](const Member& a, const Member& b) {
      return a.name.size() < b.name.size();
    });
    if (arrivals.count(node_) == 0) {
      recorder_.failed(
          result, "error",
          "the other nodes waited " + to_text(patience) + " s for this one, and began without it");
    } else if (members.size() > 1) {
      return members;
    } else if (nodes == 1) {
      recorder_.skipped(result, "needs a job of two nodes or more");
    } else if (arrivals.size() == 1) {
      recorder_.failed(result, "error", "no other node came within " + to_text(patience) + " s");
    } else {
      recorder_.skipped(result, "no other node of the job could take part");
    }
    return Members();
  }

  Outcome run_with(const Members& group, const std::string& name, bool for_pair) const {
    Share share = {0, gpus_, ranks_of(group), false, for_pair};
    for (size_t i = 0; group[i].name != node_; ++i) share.first_rank += group[i].gpus;
    return LocalRanks(arguments_, topic(name), share).run();
  }

  // Waits for all that are present to end the step. A failure on any node of the group is its own.
  Posts confer(const std::string& step, const Members& group, size_t present,
               Outcome& outcome) const {
    const int slack_seconds = 30;
    const std::string line =
        to_text(rate_of(outcome, ranks_of(group))) + " " + outcome.failure + " " + outcome.reason;
    const int patience = arguments_.number("--timeout", 0) + slack_seconds;
    Posts words = gather(topic(step), node_, line, present, patience);
    if (words.count(node_) == 0)
      throw std::runtime_error("this node fell behind, and the others went on without it");
    outcome.failure.clear();
    for (const Member& member : group) {
      const auto found = words.find(member.name);
      if (found == words.end()) {
        outcome.fail("timeout", member.name + " stopped answering");
        continue;
      }
      const Word word(found->second);
      // Who saw a hang first says nothing of who caused it.
      outcome.fail(word.failure,
                   (word.failure == "timeout" ? "" : "on " + member.name + ", ") + word.reason);
    }
    return words;
  }

  static void learn(Pairing& pairing, const std::vector<Pairing::Pair>& pairs,
                    const Members& members, const Posts& words) {
    std::vector<double> rates(members.size());
    for (size_t i = 0; i < members.size(); ++i) {
      const auto found = words.find(members[i].name);
      if (found == words.end()) {
        pairing.drop(i);
      } else {
        rates[i] = Word(found->second).rate;
      }
    }
    for (const Pairing::Pair& pair : pairs)
      pairing.record(pair, std::min(rates[pair.first], rates[pair.second]));
  }

  void across_nodes() {
    const Members members = meet(Result("across_nodes"));
    if (members.empty()) return;
    Outcome outcome = run_with(members, "across", false);
    confer("after-across", members, members.size(), outcome);
    record_curve("across_nodes", outcome, ranks_of(members), adapters_);
  }

  void within_node() {
    const int ranks = arguments_.number("--workers", gpus_);
    if (ranks < 2) return recorder_.skipped(Result("within_node"), "needs two GPUs");
    // NCCL refuses two ranks on one GPU, unless it takes them for different nodes.
    const Share share = {0, ranks, ranks, ranks > gpus_, false};
    const Outcome outcome = LocalRanks(arguments_, topic("within-" + node_), share).run();
    // Bridges join only some of the cards, and the others go through the host.
    const bool is_bridged = outcome.paths.count("P2P") > 0 && outcome.paths.count("SHM") > 0;
    const Links links = cards_.nvlink.peak_gbs > 0 && !is_bridged ? cards_.nvlink : cards_.pcie;
    record_curve("within_node", outcome, ranks, share.as_nodes ? Links() : links);
  }

  void through_adapters() {
    const Result result("through_adapters");
    if (adapters_.text.empty()) return recorder_.skipped(result, "no InfiniBand port is active");
    if (gpus_ == 1 && !cards_.admits_two_processes)
      return recorder_.skipped(result, "needs two GPUs, or one that admits two processes");
    const int ranks = std::max(2, gpus_);
    const Share share = {0, ranks, ranks, true, false};
    // Two ranks on one GPU take turns, which then limits the rate more than the adapter does.
    Links links = adapters_;
    links.peak_gbs = gpus_ == 1 ? 0 : links.peak_gbs / gpus_;
    record_curve("through_adapters", LocalRanks(arguments_, topic("loop-" + node_), share).run(),
                 ranks, links);
  }

  static Result& timed(Result& result, size_t bytes, const Summary& seconds, int ranks) {
    return result.rate(bus_gigabytes(bytes, ranks), seconds, "GB/s")
        .extra("call_us", seconds.median * 1e6);
  }

  void record(Result result, const Outcome& outcome, int ranks, const Links& links) {
    if (outcome.failure.empty()) {
      const auto& largest = *outcome.seconds.rbegin();
      timed(result, largest.first, largest.second, ranks).param("bytes", largest.first);
    }
    result.param("ranks", ranks);
    if (!outcome.paths.empty()) result.label("path", outcome.path());
    if (!links.text.empty()) result.label("links", links.text);
    if (links.peak_gbs > 0) result.extra("expected_gbs", links.usual_share * links.peak_gbs);
    if (outcome.failure.empty()) return recorder_.ok(result.peak(links.peak_gbs));
    recorder_.failed(result, outcome.failure == "stopped" ? "error" : outcome.failure,
                     outcome.reason);
  }

  void record_curve(const std::string& metric, const Outcome& outcome, int ranks,
                    const Links& links) {
    record(Result(metric), outcome, ranks, links);
    if (!outcome.failure.empty()) return;
    for (const auto& size : outcome.seconds) {
      Result point(metric + "_by_size");
      recorder_.ok(timed(point, size.first, size.second, ranks).point("bytes", size.first));
    }
  }

  const Arguments& arguments_;
  Recorder& recorder_;
  const std::string node_;
  const int gpus_;
  const Links adapters_;
  const CardLinks cards_;
};

void run_network_test(const Arguments& arguments, Recorder& recorder) {
  NetworkTest test(arguments, recorder);
  arguments.text("--test", "") == "pairs" ? test.pairs() : test.allreduce();
}

int print_version(const std::string& library) {
  const unsigned patience_seconds = 60;
  alarm(patience_seconds);
  try {
    std::puts(Nccl(library).version().c_str());
    return 0;
  } catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
  }
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  const bench::Arguments arguments(argc, argv);
  if (arguments.has("--version-of"))
    return bench::print_version(arguments.text("--version-of", ""));
  if (arguments.has("--rank")) return bench::run_rank(arguments);
  return bench::run_program(argc, argv, bench::run_network_test);
}
