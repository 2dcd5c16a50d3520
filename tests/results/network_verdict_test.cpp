#include <gmock/gmock.h>

#include "results/network.hpp"
#include "results/outliers.hpp"
#include "support/synthetic.hpp"

namespace gpujob::results {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// Rates that stand for failures.
constexpr double kHangs = -1;
constexpr double kAddsWrongly = -2;
constexpr double kRefuses = -3;

Result all_reduce(const std::string& test, const std::string& metric, double rate) {
  Result result = test::figure(test, metric, rate);
  if (rate > 0) return result;
  const char* const failure = rate == kHangs     ? "timeout"
                              : rate == kRefuses ? "error"
                                                 : "wrong_answer";
  result = test::outcome(test, Status::failed, "why", failure);
  result.metric = metric;
  return result;
}

// The nodes n0, n1, ... of one job.
struct Fabric {
  explicit Fabric(int count) {
    for (int i = 0; i < count; ++i) nodes.push_back(test::host_of("n" + std::to_string(i), 0, ""));
  }

  Fabric& pair(int first, int second, double rate) {
    for (const auto& way : {std::pair(first, second), std::pair(second, first)}) {
      Result result = all_reduce("pairs", "pair", rate);
      result.params.set("partner", nodes[way.second].node);
      nodes[way.first].results.push_back(result);
    }
    return *this;
  }

  Fabric& every_pair(const std::function<double(int, int)>& rate) {
    for (int i = 0; i < std::ssize(nodes); ++i) {
      for (int j = i + 1; j < std::ssize(nodes); ++j) pair(i, j, rate(i, j));
    }
    return *this;
  }

  Fabric& each(const std::string& metric, const std::vector<double>& rates,
               const std::string& path = "NET/IB") {
    for (std::size_t i = 0; i < rates.size(); ++i) {
      Result result = all_reduce("allreduce", metric, rates[i]);
      result.params.set("path", path);
      result.params.set("links", std::string("1 x 200 Gb/s InfiniBand"));
      result.extras.set("expected_gbs", 22.5);
      nodes[i].results.push_back(result);
    }
    return *this;
  }

  Strings rulings() const { return test::rulings({test::run_of(nodes)}); }
  Health health(int node) const { return test::run_of(nodes).devices.at(node).health; }

  std::vector<Device> nodes;
};

TEST(NetworkVerdict, TheExpectedFigureGivesOnlyARemark) {
  const Fabric slow = Fabric(3).each("through_adapters", {5, 5, 5});
  EXPECT_THAT(slow.rulings(), IsEmpty());
  EXPECT_TRUE(slow.health(0).find("network")->is_warning_sign);
  EXPECT_FALSE(Fabric(1).each("through_adapters", {20}).health(0).find("network")->is_warning_sign);
}

TEST(NetworkVerdict, ANodeFarFromItsLikeIsDegraded) {
  EXPECT_THAT(Fabric(4).each("through_adapters", {22, 16, 17.5, 23}).rulings(),
              ElementsAre("n1 degraded/allreduce"));
  Fabric unlike = Fabric(3).each("within_node", {300, 300, 20}, "P2P");
  unlike.nodes[2].facts.set("network_gpus", std::string("4 x L4"));
  EXPECT_THAT(unlike.rulings(), IsEmpty());
  EXPECT_THAT(Fabric(3).each("through_adapters", {3, 3, 1}, "NET/Socket").rulings(), IsEmpty());
}

TEST(NetworkVerdict, AFailureIsTheNodesOnlyIfItsLikeSucceed) {
  EXPECT_THAT(Fabric(3).each("through_adapters", {20, kRefuses, kHangs}).rulings(),
              ElementsAre("n1 degraded/allreduce", "n2 degraded/allreduce"));
  EXPECT_THAT(Fabric(2).each("through_adapters", {kRefuses, kHangs}).rulings(),
              ElementsAre("n0 not judged/allreduce", "n1 not judged/allreduce"));
}

TEST(NetworkVerdict, ASharedCardExcusesSlowness) {
  Fabric fabric = Fabric(2).each("within_node", {300, 100}, "P2P");
  fabric.nodes.push_back(test::with(test::sound_gpu("n1"), {{"neighbour", true}}));
  EXPECT_EQ(fabric.health(1).verdict, Verdict::not_judged);
}

TEST(NetworkVerdict, OfTwoNodesAloneNeitherIsBlamed) {
  EXPECT_THAT(Fabric(2).pair(0, 1, kHangs).rulings(),
              ElementsAre("n0 not judged/pairs", "n1 not judged/pairs"));
}

TEST(NetworkVerdict, ANodeThatMetOnlyBadOnesIsNotBlamed) {
  EXPECT_THAT(Fabric(5)
                  .pair(0, 1, 20)
                  .pair(1, 2, kHangs)
                  .pair(2, 3, kHangs)
                  .pair(3, 4, 5)
                  .pair(4, 0, 5)
                  .rulings(),
              ElementsAre("n2 degraded/pairs", "n3 not judged/pairs", "n4 degraded/pairs"));
}

TEST(NetworkVerdict, SlowSwitchesAreNoNodesFault) {
  const Fabric thin = Fabric(8).every_pair([](int a, int b) { return a / 2 == b / 2 ? 20 : 8; });
  EXPECT_THAT(thin.rulings(), IsEmpty());
  EXPECT_THAT(thin.health(0).find("pairs")->message, HasSubstr("check the switches"));
}

TEST(NetworkVerdict, ALinkThatFailsClearsNeitherEnd) {
  EXPECT_THAT(
      Fabric(4).every_pair([](int a, int b) { return a + b == 1 ? kAddsWrongly : 20; }).rulings(),
      ElementsAre("n0 not judged/pairs", "n1 not judged/pairs"));
}

TEST(NetworkVerdict, ANodeThatFailsWithMostIsNotClearedByOneSuccess) {
  EXPECT_THAT(Fabric(5)
                  .every_pair([](int a, int b) { return a == 0 && b > 1 ? kAddsWrongly : 20; })
                  .rulings(),
              ElementsAre("n0 faulty/pairs"));
}

TEST(NetworkVerdict, AFailureAcrossAllNodesIsLaidOnTheOneThatPairsFound) {
  Fabric fabric = Fabric(3).each("across_nodes", {kHangs, kHangs, kHangs});
  EXPECT_EQ(fabric.rulings().size(), 3);
  EXPECT_THAT(fabric.health(0).reason(), HasSubstr("--suite pairs"));
  fabric.every_pair([](int /*a*/, int b) { return b == 2 ? kHangs : 20; });
  EXPECT_THAT(fabric.rulings(), ElementsAre("n2 degraded/pairs"));
}

TEST(NetworkVerdict, TheFigureOfAllNodesMakesNoneAnOutlier) {
  const std::vector runs{test::run_of(Fabric(5).each("across_nodes", {20, 20, 20, 5, 5}).nodes)};
  EXPECT_THAT(find_outliers(make_dataset(runs)), IsEmpty());
}

std::vector<results::Run> sweep_with_spanning_run(const std::vector<Device>& nodes,
                                                  RunState state) {
  const std::vector sound{test::host_of("", 1), test::sound_gpu()};
  std::vector<results::Run> runs = test::unjudged_sweep({sound, sound});
  runs.push_back({.summary = runs.back().summary, .devices = nodes});
  runs.back().summary.swept_node = "n0,n1";
  runs.back().summary.state = state;
  if (state == RunState::cancelled) runs.back().summary.reason = kMissedDeadline;
  return test::judged(runs);
}

TEST(SpanningRuns, TheirErrorCountsGoToTheNodesOwnRun) {
  Fabric fabric = Fabric(2).pair(0, 1, 20);
  fabric.nodes[1] = test::with(fabric.nodes[1], {{"ib_errors_before", 5.0}, {"ib_errors", 90.0}});
  const auto runs = sweep_with_spanning_run(fabric.nodes, RunState::completed);
  EXPECT_THAT(test::rulings(runs), ElementsAre("n1 degraded/infiniband"));
  EXPECT_TRUE(runs.back().devices.empty() && runs.back().absent.empty());
}

TEST(SpanningRuns, NodesAreNotHealthyWhileTheirLinksAreUntested) {
  EXPECT_THAT(test::rulings(sweep_with_spanning_run({}, RunState::queued)),
              ElementsAre("n0 not judged/incomplete", "n1 not judged/incomplete"));
  EXPECT_THAT(test::rulings(sweep_with_spanning_run({}, RunState::cancelled)),
              ElementsAre("n0 not judged/left-out", "n1 not judged/left-out"));
}

}  // namespace
}  // namespace gpujob::results
