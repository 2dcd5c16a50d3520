#include <gmock/gmock.h>
#include <unistd.h>

#include "app/runs/benchmark_group.hpp"
#include "app/runs/run_removal.hpp"
#include "app/runs/run_selection.hpp"
#include "app/runs/run_tracking.hpp"
#include "app/scripts/template_job.hpp"
#include "app/scripts/template_lookup.hpp"
#include "store/disk.hpp"
#include "support/fake_cluster.hpp"
#include "support/refusal.hpp"

namespace gpujob::app {
namespace {

using test::refusal_of;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using track::Goal;

constexpr const char* kSiteFile = R"(
format: 1
name: far
scheduler: slurm
login: {host: login}
unconfirmed: [workdir]
queues:
  - name: gpu
    max_time: 2h
    node_types:
      - {gpu: a100, gpus_per_node: 4, gpu_type: a100}
      - {gpu: k80, gpus_per_node: 2, gpu_type: k80}
)";

struct NoticeLog : Notices {
  void say(std::string_view message) override { lines.emplace_back(message); }
  void note(std::string_view message) override { say(fmt::format("note: {}", message)); }
  void warn(std::string_view message) override { say(fmt::format("warning: {}", message)); }
  void error(const Error& error) override { say(fmt::format("error: {}", error.what())); }
  std::unique_ptr<Progress> progress(Workspace& /*workspace*/,
                                     const std::vector<RunRecord>& /*runs*/,
                                     Goal /*goal*/) override {
    return std::make_unique<Progress>();
  }

  Strings lines;
};

class Runs : public testing::Test {
 protected:
  void TearDown() override { store::remove_tree(home); }

  BenchmarkGroup bench_of(const std::vector<Request>& requests) const {
    BenchmarkGroup group{choice};
    for (const Request& request : requests) group.points.push_back({{site, request}});
    return group;
  }

  BenchmarkGroup sweep(const Request& request = {}, bool idle_only = false) {
    const SiteRequest asked{site, request};
    return sweep_group(workspace, asked, plan_whole_queue(workspace, asked, choice), choice,
                       idle_only);
  }

  // "a1:4" for each job, and then each node that was skipped.
  Strings swept(const Request& request = {}, bool idle_only = false) {
    const BenchmarkGroup group = sweep(request, idle_only);
    Strings jobs = mapped(group.points, [](const BenchmarkPoint& point) {
      const Request& own = point.asked.request;
      return fmt::format("{}:{}{}", own.options.nodelist, own.gpus.value_or(-1),
                         point.left_out.empty() ? "" : " without " + point.left_out);
    });
    append(jobs, group.skipped_nodes);
    return jobs;
  }

  void cut_off() {
    cluster.ssh_failure = [] { return "ssh: connect to host login port 22: No route to host"; };
  }

  std::string home = testing::TempDir() + "app-test-" + std::to_string(::getpid());
  test::FakeClock clock;
  test::FakeCluster cluster{clock};
  NoticeLog notices;
  Workspace workspace{{{"HOME", home}}, "laptop", clock, cluster, notices};
  Site site = load_site_text(workspace, {"far.yaml", kSiteFile});
  BenchmarkChoice choice = choose_benchmark({}, false, std::nullopt);
};

TEST_F(Runs, EachPointGetsItsOwnPlanInOneGroup) {
  const auto runs = create_runs(workspace, bench_of({{.gpu = "a100"}, {.gpu = "k80", .gpus = 2}}));
  ASSERT_EQ(workspace.store().ids().size(), 2U);
  EXPECT_EQ(runs[0].summary.group, runs[1].summary.group);
  EXPECT_EQ(runs[0].summary.created, clock.epoch_seconds());
  EXPECT_LT(runs[0].time_limit, runs[1].time_limit);
  EXPECT_THAT(workspace.store().script(runs[0].summary.id), HasSubstr("gpu:a100:1"));
  EXPECT_THAT(workspace.store().script(runs[1].summary.id),
              testing::AllOf(HasSubstr("gpu:k80:2"), HasSubstr(runs[1].summary.id + "/results")));
  EXPECT_EQ(cluster.logins, 0);
}

TEST_F(Runs, APointThatCannotBePlannedLeavesNoRun) {
  EXPECT_THAT(refusal_of([&] {
                create_runs(workspace, bench_of({{}, {.gpus = 9}}));
              }),
              HasSubstr("you asked for 9"));
  EXPECT_TRUE(workspace.store().ids().empty());
}

TEST_F(Runs, APointThatCannotBeReachedTakesTheEarlierRunsWithIt) {
  BenchmarkGroup group = bench_of({{}, {}});
  group.points[1].asked.site.login = Login{};
  EXPECT_THAT(refusal_of([&] { create_runs(workspace, group); }),
              HasSubstr("login host is not known"));
  EXPECT_TRUE(workspace.store().ids().empty());
  EXPECT_TRUE(store::names_in(workspace.state_folder() + "/work").empty());
}

TEST_F(Runs, ASweepTakesAllGpusOfEachNodeThatIsUpAndTellsNotesOnceForEachKind) {
  cluster.sinfo =
      "a1|idle|gpu:a100:4|x|none\na2|idle|gpu:a100:4|x|none\n"
      "a3|drained|gpu:a100:4|x|bad fan\nk1|idle|gpu:k80:2|x|none\n";
  const std::vector<RunRecord> runs = create_runs(workspace, sweep());
  Strings nodes;
  for (const RunRecord& run : runs) {
    nodes.push_back(run.summary.swept_node + ":" + run.summary.plan.at("gpus"));
    EXPECT_THAT(workspace.store().script(run.summary.id),
                HasSubstr("--nodelist=" + run.summary.swept_node));
  }
  EXPECT_THAT(nodes, ElementsAre("a1:4", "a2:4", "k1:2"));
  EXPECT_THAT(runs.at(0).summary.plan.at("skipped_nodes"), HasSubstr("bad fan"));
  EXPECT_THAT(notices.lines, ElementsAre(HasSubstr("skipped a3"), HasSubstr("unconfirmed"),
                                         HasSubstr("unconfirmed")));
}

TEST_F(Runs, ASweepTakesEachTypeOfGpuInTurnAndNamesWhatItLeavesOut) {
  cluster.sinfo =
      "m|idle|gpu:a100:2(S:0),gpu:k80:2,gpu:a100:1(S:1)|x|none\nu|idle|gpu:a100:2,gpu:1g.5gb:7|x|"
      "none\nbig|idle|gpu:a100:8|x|none\n";
  EXPECT_THAT(swept(),
              ElementsAre("m:3", "m:2",
                          "u:2 without 7 of its 9 GPUs, as the site file has no gpu_type for them",
                          "big:4 without 4 of its 8 GPUs, as the site file gives such a node 4"));
  cluster.sinfo = "a|idle|gpu:a100:3|x|none\n";
  EXPECT_THAT(swept({.gpus = 1}),
              ElementsAre("a:1 without 2 of its 3 GPUs, as --gpus asks for no more"));
  site.queues[0].max_gpus = 2;
  EXPECT_THAT(swept(),
              ElementsAre("a:2 without 1 of its 3 GPUs, as the queue gives a job at most 2"));
  EXPECT_THAT(notices.lines,
              Contains(HasSubstr("warning: on a, the sweep leaves out 1 of its 3 GPUs")));
}

TEST_F(Runs, ASweepKeepsToItsReservationAndOutOfOthers) {
  cluster.sinfo =
      "h1|idle|gpu:a100:4|x|none\nh2|mixed|gpu:a100:4|x|none\nh3|maint|gpu:a100:4|x|none\nh4|maint*"
      "|gpu:a100:4|x|none\nh5|allocated|gpu:a100:4|x|none\n";
  const Request accepting{.options = {.reservation = "accept"}};
  EXPECT_THAT(swept(accepting), ElementsAre("h3:4")) << "the reservations are hidden";
  cluster.sinfo +=
      "ReservationName=accept Nodes=h[3-4] Flags=MAINT State=ACTIVE\nReservationName=class "
      "Nodes=h5 State=ACTIVE\nReservationName=later Nodes=h1 State=INACTIVE\n";
  EXPECT_THAT(swept(accepting), ElementsAre("h3:4", "h4 (not responding)"));
  EXPECT_THAT(swept(), ElementsAre("h1:4", "h2:4", "h3 (maint)", "h4 (not responding)",
                                   "h5 (reserved; it takes --reservation class)"));
  EXPECT_THAT(swept({.options = {.nodelist = "h[1-2]"}}, true), ElementsAre("h1:4", "h2 (busy)"));
  EXPECT_THAT(refusal_of([&] { sweep({.options = {.reservation = "acept"}}); }),
              HasSubstr("in a reservation acept"));
}

TEST_F(Runs, ANodeThatIsNotReachedByTheDeadlineIsSkippedAndFailsNothing) {
  cluster.sinfo = "a1|idle|gpu:a100:4|x|none\na2|idle|gpu:a100:4|x|none\n";
  BenchmarkGroup group = sweep();
  group.max_queued = 1;
  group.deadline_seconds = 5;
  const track::TrackResult tracked = follow(workspace, create_runs(workspace, group), Goal::finish);
  EXPECT_EQ(tracked.runs[0].summary.state, RunState::completed);
  EXPECT_TRUE(was_skipped(tracked.runs[1].summary));
  EXPECT_EQ(cluster.submissions, 1U);
  EXPECT_EQ(outcome_of(tracked, true), Outcome::ok);
  EXPECT_EQ(outcome_of({.runs = {tracked.runs[1]}}, true), Outcome::failed);
}

TEST_F(Runs, OnlyWholeGroupsThatEndedLongAgoAreOld) {
  const auto old = follow(workspace, create_runs(workspace, bench_of({{}, {}})), Goal::finish).runs;
  create_runs(workspace, bench_of({{}}));
  const std::int64_t age = clock.epoch_seconds() + 1000 - *old[0].summary.ended;
  clock.elapsed += std::chrono::seconds{1000};
  EXPECT_THAT(runs_older_than(workspace, {}, age - 100),
              ElementsAre(old[0].summary.id, old[1].summary.id));
  EXPECT_THAT(runs_older_than(workspace, {}, age + 100), testing::IsEmpty());
}

TEST_F(Runs, ALongBurnIsRefusedRatherThanCutToTheQueuesLimit) {
  choice = choose_benchmark({"burn"}, false, 3 * 3600);
  EXPECT_THAT(refusal_of([&] { plan_points(workspace, bench_of({{}})); }),
              HasSubstr("allows at most"));
}

TEST_F(Runs, OnlyTestsThatTakeTurnsNeedMoreTimeOnMoreGpus) {
  const auto resources = [&](const std::string& suite, int gpus) {
    return plan_benchmark(workspace, load_site(workspace, "local"), {.gpus = gpus},
                          choose_benchmark({suite}, false, 600))
        .resources;
  };
  EXPECT_EQ(resources("stream,burn", 8).seconds, resources("stream,burn", 1).seconds);
  EXPECT_GE(resources("burn,tensor-burn", 1).seconds, resources("burn", 1).seconds + 600);
  EXPECT_GT(resources("transfer", 8).seconds, resources("transfer", 1).seconds);
  EXPECT_GT(resources("burn", 8).memory_mib, resources("burn", 1).memory_mib);
}

TEST_F(Runs, TheBenchmarkIsNotToldToBuildForTheNativeArchitecture) {
  const Site local = load_site(workspace, "local");
  EXPECT_THAT(make_plan(workspace, {local}).build.nvcc_flags, Contains("-arch=native"));
  EXPECT_THAT(plan_benchmark(workspace, local, {}, choice).build.nvcc_flags,
              Not(Contains("-arch=native")));
}

TEST_F(Runs, WithNoSchedulerOnlyATemplateThatLoopsTakesAnArray) {
  const auto plan = [&](const std::string& name) {
    return plan_template(workspace, built_in_template(name), load_site(workspace, "local"),
                         {.options = {.array = "1-3:1"}});
  };
  EXPECT_EQ(plan("array").options.array, "1-3");
  EXPECT_EQ(plan("python").options.array, "1-3");
  EXPECT_THAT(refusal_of([&] { plan("benchmark"); }), HasSubstr("there is no --array"));
}

TEST_F(Runs, AnUnreachableSiteIsAnErrorForAWaitAndAWarningForALook) {
  const auto sent = follow(workspace, create_runs(workspace, bench_of({{}})), Goal::submit).runs;
  cut_off();
  notices.lines.clear();
  follow(workspace, sent, Goal::look);
  EXPECT_EQ(outcome_of(follow(workspace, sent, Goal::finish), true), Outcome::unknown);
  EXPECT_THAT(notices.lines, ElementsAre(HasSubstr("warning: far: "), HasSubstr("error: far: ")));
}

TEST_F(Runs, OneRejectedRunFailsItsGroup) {
  cluster.submit_limit = 1;
  const auto wait_for = [&](const std::vector<Request>& requests) {
    return outcome_of(follow(workspace, create_runs(workspace, bench_of(requests)), Goal::finish),
                      true);
  };
  EXPECT_EQ(wait_for({{}}), Outcome::ok);
  EXPECT_EQ(wait_for({{}, {}}), Outcome::failed);
}

TEST_F(Runs, ACancelThatCannotReachTheSiteStaysOnRecord) {
  follow(workspace, create_runs(workspace, bench_of({{}})), Goal::submit);
  cut_off();
  const Cancellation cancellation = cancel_runs(workspace, {"last"});
  EXPECT_EQ(cancellation.outcome, Outcome::unknown);
  EXPECT_THAT(cancellation.next_step, HasSubstr("the cancel is on record"));
  EXPECT_TRUE(select_runs(workspace, {"last"}).at(0).cancel_requested);
}

TEST_F(Runs, CleanRefusesARunUntilItsJobHasEnded) {
  follow(workspace, create_runs(workspace, bench_of({{}})), Goal::submit);
  EXPECT_THAT(refusal_of([&] { clean_runs(workspace, {"last"}, false); }),
              HasSubstr("it has not ended"));
  clock.elapsed += cluster.job_time;
  EXPECT_EQ(clean_runs(workspace, {"last"}, false), Outcome::ok);
  EXPECT_TRUE(workspace.store().ids().empty());
}

TEST_F(Runs, OnlyWhatNeedsTheStoreFailsWithoutAHomeFolder) {
  Workspace homeless({}, "laptop", clock, cluster, notices);
  EXPECT_EQ(load_site(homeless, default_site(homeless)).name, "local");
  EXPECT_THAT(refusal_of([&] { select_runs(homeless, {}); }), HasSubstr("no home folder"));
}

}  // namespace
}  // namespace gpujob::app
