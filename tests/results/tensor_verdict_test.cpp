#include <gmock/gmock.h>

#include "results/reader.hpp"
#include "support/project_files.hpp"
#include "support/synthetic.hpp"

// The tensor tests, `read` and `triage`, with the records of an idle H200.
namespace gpujob::results {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::MatchesRegex;

results::Run recorded_h200(const std::string& kind) {
  return read_run({{.state = RunState::completed},
                   "",
                   {test::project_file("tests/benchmarks/recorded/h200-" + kind + ".jsonl")}});
}

results::Run slowed(results::Run run, const std::string& figure, double share) {
  for (Result& result : run.devices.at(1).results) {
    if (result.name() != figure) continue;
    result.value *= share;
    if (result.peak_share) *result.peak_share *= share;
  }
  return run;
}

TEST(TensorVerdict, ASoundCardIsHealthy) {
  for (const char* kind : {"tensor", "triage"}) {
    const auto runs = test::judged({recorded_h200(kind)});
    EXPECT_THAT(test::rulings(runs), IsEmpty()) << kind;
    EXPECT_THAT(runs[0].warnings, IsEmpty()) << kind;
  }
}

TEST(TensorVerdict, ASlowCardIsCaughtByItself) {
  const std::map<std::string, double> losses{{"stream read", 0.25},
                                             {"tensor fp16", 0.20},
                                             {"tensor bf16", 0.20},
                                             {"tensor-burn rate", 0.40}};
  for (const auto& [figure, loss] : losses) {
    EXPECT_THAT(test::rulings(test::judged({slowed(recorded_h200("tensor"), figure, 1 - loss)})),
                ElementsAre(MatchesRegex("h200:0 (degraded|faulty)/speed")))
        << figure;
  }
}

TEST(TensorVerdict, ASlowCardIsCaughtSoonerAmongItsLike) {
  for (const char* figure : {"tensor bf16", "tensor-burn rate"}) {
    const results::Run sound = recorded_h200("tensor");
    const auto runs =
        test::unjudged_sweep({sound.devices, slowed(sound, figure, 0.86).devices, sound.devices});
    EXPECT_THAT(test::rulings(test::judged(runs)), ElementsAre("n1:0 degraded/like")) << figure;
  }
}

TEST(TensorVerdict, ABaselineReplacesTheExpectedShare) {
  results::Run run = recorded_h200("tensor");
  run.summary.baselines = {{"H200", "tensor-burn", "rate", 950000}};
  EXPECT_THAT(test::rulings(test::judged({run})), ElementsAre("h200:0 degraded/baseline"));
}

TEST(TensorVerdict, PortableInstructionsAreExplainedAndNotHeldToThePeak) {
  const results::Run run = test::judged({recorded_h200("portable")}).front();
  EXPECT_THAT(run.warnings, ElementsAre(HasSubstr("cannot reach the peak of the NVIDIA H200")));
  // These records have no stream test.
  EXPECT_THAT(test::rulings({run}), ElementsAre("h200:0 not judged/coverage"));
}

}  // namespace
}  // namespace gpujob::results
