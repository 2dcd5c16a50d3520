#include "track/state_rule.hpp"

#include <gtest/gtest.h>

#include <random>

#include "track/pace.hpp"

namespace gpujob::track {
namespace {

using sched::JobPhase;
using sched::JobStatus;
using Jobs = std::vector<JobStatus>;
using Receipt = sched::SubmitOutcome::Kind;

constexpr std::int64_t kGrace = 300;
const StartMarker kStart{"42", 1000};

RunRecord sent_run() { return {.time_limit = 600, .sent = 1000}; }

RunRecord queued_run() {
  RunRecord run = sent_run();
  run.summary.job_id = "42";
  run.summary.state = RunState::queued;
  run.claimed = true;
  return run;
}

Observation listed(const Jobs& jobs, const std::vector<ExitMarker>& exits = {}) {
  Observation seen{.scheduler_asked = true, .jobs = jobs, .exits = exits};
  if (!exits.empty()) seen.starts = {kStart};
  return seen;
}

RunRecord after(RunRecord run, const Observation& seen, std::int64_t now = 2000) {
  return advance(std::move(run), seen, {now, kGrace});
}

RunState state_after(const Observation& seen) { return after(queued_run(), seen).summary.state; }

RunRecord after_grace(const RunRecord& run, const Observation& seen) {
  return after(after(run, seen), seen, 2000 + kGrace);
}

TEST(StateRule, ASchedulerThatDoesNotAnswerChangesNothing) {
  EXPECT_EQ(after_grace(queued_run(), {.scheduler_asked = true}).summary.state, RunState::queued);
}

TEST(StateRule, AnEmptyQueueIsNoEndUntilTheGraceHasPassed) {
  EXPECT_EQ(state_after(listed({})), RunState::queued);
  const RunRecord lost = after_grace(queued_run(), listed({}));
  EXPECT_EQ(lost.summary.state, RunState::lost);
  EXPECT_EQ(after(lost, {}).summary.state, RunState::lost);
  EXPECT_EQ(after(lost, listed({{.phase = JobPhase::running}})).summary.state, RunState::running);
  EXPECT_EQ(after(lost, listed({}, {{0, 1100}})).summary.state, RunState::completed);
}

TEST(StateRule, AJobThatShowsUpAgainGetsAWholeNewGrace) {
  const RunRecord back = after(after(queued_run(), listed({})), listed({{}}));
  EXPECT_EQ(after(back, listed({}), 9000).summary.state, RunState::queued);
}

TEST(StateRule, AMarkerOfSuccessNeedsNoScheduler) {
  const RunRecord run = after(queued_run(), {.starts = {kStart}, .exits = {{0, 1100}}});
  EXPECT_EQ(run.summary.state, RunState::completed);
  EXPECT_EQ(run.summary.ended, 1100);
}

TEST(StateRule, AMarkerOfFailureWaitsForOneQuestion) {
  const RunRecord doubted = after(queued_run(), {.starts = {kStart}, .exits = {{3, 1100}}});
  EXPECT_EQ(doubted.summary.state, RunState::running);
  EXPECT_TRUE(doubted.in_doubt_since);
  EXPECT_EQ(after(doubted, listed({{.phase = JobPhase::ending}}, {{3, 1100}})).summary.exit_code,
            3);
}

TEST(StateRule, TheSchedulersVerdictBeatsTheMarker) {
  EXPECT_EQ(state_after(listed({{.phase = JobPhase::timeout}}, {{0, 1100}})), RunState::timeout);
  EXPECT_EQ(state_after(listed({{.phase = JobPhase::killed}}, {{0, 1100}})), RunState::failed);
}

TEST(StateRule, ASignalWaitsForTheVerdictAndElseIsJudgedByTheClock) {
  EXPECT_EQ(state_after(listed({{.phase = JobPhase::ending}}, {{0, 1100, true}})),
            RunState::running);
  EXPECT_EQ(state_after(listed({}, {{0, 1100, true}})), RunState::failed);
  EXPECT_EQ(state_after(listed({}, {{143, 1610, true}})), RunState::timeout);
  EXPECT_EQ(state_after(listed({{.phase = JobPhase::exited, .exit_code = 0}}, {{0, 1100, true}})),
            RunState::completed);
}

TEST(StateRule, ACancelExplainsAnAbsenceButNotASuccess) {
  RunRecord run = queued_run();
  run.cancel_requested = true;
  EXPECT_EQ(after(run, listed({})).summary.state, RunState::cancelled);
  EXPECT_EQ(after(run, listed({}, {{0, 1100}})).summary.state, RunState::completed);
}

TEST(StateRule, AnArrayEndsWithItsLastMember) {
  Observation seen{.is_array = true, .starts = {{"42", 1000, 2}}, .exits = {{0, 1100}}};
  EXPECT_EQ(state_after(seen), RunState::running);
  seen.jobs = Jobs{{.phase = JobPhase::exited, .exit_code = 0}};
  EXPECT_EQ(after_grace(queued_run(), seen).summary.state, RunState::lost);
  seen.exits.push_back({0, 1200});
  EXPECT_EQ(state_after(seen), RunState::completed);
}

TEST(StateRule, AnUnclearSubmissionIsSettledByNameOrMarkerAndNeverSentAgain) {
  Observation seen{.claim = Claim::taken, .receipt = {{.kind = Receipt::unknown}}, .jobs = Jobs{}};
  const RunRecord run = after(sent_run(), seen);
  EXPECT_EQ(run.summary.state, RunState::uncertain);
  EXPECT_FALSE(may_send(run, 2000));
  EXPECT_FALSE(may_send(after(run, {.claim = Claim::absent}), 2000));
  EXPECT_EQ(after(run, listed({{.id = "42"}})).summary.job_id, "42");
  EXPECT_EQ(after(run, {.starts = {kStart}}).summary.job_id, "42");
  EXPECT_EQ(after_grace(run, seen).summary.state, RunState::lost);
}

TEST(StateRule, ARunThatNeverArrivedMayBeSentOnlyWhileItsClaimWouldStillExist) {
  const RunRecord run = after_grace(sent_run(), {.claim = Claim::absent, .jobs = Jobs{}});
  EXPECT_TRUE(may_send(run, 5000));
  EXPECT_FALSE(may_send(run, 1000 + 25 * 3600));
}

TEST(StateRule, AnotherAttemptNeedsTheQueueToAgreeAndIsCountedOnce) {
  Observation seen{.claim = Claim::taken, .receipt = {{.kind = Receipt::unreachable}}};
  EXPECT_FALSE(may_send(after(sent_run(), seen), 2000));
  seen.jobs = Jobs{{.id = "42"}};
  EXPECT_EQ(after(sent_run(), seen).summary.job_id, "42");
  seen.jobs = Jobs{};
  RunRecord again = after(sent_run(), seen);
  EXPECT_TRUE(may_send(again, 2000));
  again.sent = 2000;
  EXPECT_EQ(after(again, seen).attempt, 2);
}

TEST(StateRule, ASubmitLimitIsFinalUnlessASweepsOwnJobsFillIt) {
  Observation seen{.claim = Claim::taken, .receipt = {{.kind = Receipt::over_limit}}};
  RunRecord swept = sent_run();
  swept.max_queued = 20;
  EXPECT_EQ(after(swept, seen).summary.state, RunState::failed);
  seen.siblings_in_queue = true;
  EXPECT_EQ(after(swept, seen).summary.state, RunState::submitting);
  EXPECT_EQ(after(sent_run(), seen).summary.state, RunState::failed);
}

TEST(StateRule, NoEvidenceWithoutAZeroStatusEverMakesASuccess) {
  std::mt19937 dice(1);
  for (int trial = 0; trial < 3000; ++trial) {
    RunRecord run = sent_run();
    run.cancel_requested = dice() % 4 == 0;
    for (std::int64_t now = 1000; now < 3000; now += 200) {
      Observation seen{.claim = static_cast<Claim>(dice() % 4), .is_array = dice() % 4 == 0};
      if (dice() % 2 == 0) seen.jobs.emplace();
      if (seen.jobs && dice() % 2 == 0) seen.jobs->push_back({"42", "", JobPhase(dice() % 7)});
      if (dice() % 2 == 0) seen.starts = {kStart};
      if (dice() % 3 == 0) seen.exits = {{static_cast<int>(dice() % 3) * 70, now, true}};
      const RunState before = run.summary.state;
      run = after(run, seen, now);
      ASSERT_NE(run.summary.state, RunState::completed);
      ASSERT_TRUE(!is_settled(before) || run.summary.state == before);
    }
  }
}

TEST(Pace, SlowsToTwoMinutesAndKeepsTheSitesFloor) {
  Pace pace(Pace::Time{0});
  Pace::Time waited{0};
  int questions = 0;
  for (; waited < std::chrono::hours{1}; ++questions) waited += pace.next(0);
  EXPECT_LT(questions, 45);
  EXPECT_EQ(pace.next(0), Pace::kLongest);
  Pace floored(std::chrono::seconds{60});
  floored.hurry();
  EXPECT_EQ(floored.next(0), std::chrono::seconds{60});
}

}  // namespace
}  // namespace gpujob::track
