#include "results/study.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "results/study_energy.hpp"
#include "results/study_history.hpp"

// No program produced these figures.
namespace gpujob::results {
namespace {

using testing::DoubleEq, testing::ElementsAre, testing::IsEmpty, testing::Optional;

// Without a value, it has failed.
StudyPoint point_on(int gpus, const std::vector<double>& values, const std::string& site = "a",
                    int nodes = 1, const std::string& unit = "") {
  StudyPoint point{.place = {.site = site, .size = {nodes, gpus}}, .status = PointStatus::failed};
  if (values.empty()) return point;
  point.status = PointStatus::ok;
  point.readings = {{unit, values}};
  return point;
}

Study study_of(const std::vector<StudyPoint>& points, bool lower_is_better = false,
               bool weak = false) {
  const StudyTerms terms{.name = "made-up",
                         .figures = {{"speed", "", "", lower_is_better}},
                         .weak = weak,
                         .scaled = "gpus"};
  return make_studies(std::vector<Run>{{.summary = {.study = terms}, .points = points}}).at(0);
}

// -1 where there is none.
std::vector<double> each(const Study& study, std::optional<double> Measurement::*figure) {
  return mapped(study.points, [&](const StudyPoint& point) {
    return point.counts() ? (point.readings[0].*figure).value_or(-1) : -1;
  });
}

std::string name_of(const StudyPoint* point) {
  return point != nullptr ? point->full_name() : "none";
}

TEST(Study, HasTheMedianAndTheNoiseOfItsRepeats) {
  const Measurement three{"", {9, 13, 8}};
  EXPECT_EQ(three.value(), 9);
  EXPECT_THAT(three.noise(), Optional(DoubleEq(std::sqrt(7.0) / 9)));
  EXPECT_FALSE((Measurement{"", {9}}.noise()));
  EXPECT_FALSE((Measurement{"", {0, 0}}.noise()));
}

TEST(Study, ScalesEachSiteFromItsOwnSmallestSizeThatRan) {
  const Study study =
      study_of({point_on(4, {30}), point_on(1, {10}), point_on(4, {40}, "a", 2),
                point_on(1, {}, "b"), point_on(2, {50}, "b"), point_on(4, {70}, "b"),
                point_on(0, {1}, "c"), point_on(1, {5}, "c")});
  EXPECT_THAT(each(study, &Measurement::speedup), ElementsAre(1, 3, 4, -1, 1, 1.4, -1, -1));
  EXPECT_THAT(each(study, &Measurement::efficiency), ElementsAre(1, 0.75, 0.5, -1, 1, 0.7, -1, -1));
  EXPECT_EQ(name_of(fastest_point(study)), "b gpus=4");
  EXPECT_THAT(mapped(largest_efficient(study), name_of), ElementsAre("a gpus=4", "b gpus=4"));
}

TEST(Study, TakesLessTimeForMoreSpeedAndInAWeakStudyCountsTheWork) {
  const std::vector<StudyPoint> times{point_on(1, {8}), point_on(2, {10}), point_on(4, {16})};
  const Study strong = study_of(times, true);
  EXPECT_THAT(each(strong, &Measurement::efficiency), ElementsAre(1, 0.4, 0.125));
  EXPECT_EQ(name_of(fastest_point(strong)), "a gpus=1");
  EXPECT_THAT(mapped(largest_efficient(strong), name_of), ElementsAre("a gpus=1"));
  const Study weak = study_of(times, true, true);
  EXPECT_THAT(each(weak, &Measurement::efficiency), ElementsAre(1, 0.8, 0.5));
  EXPECT_THAT(each(weak, &Measurement::speedup), ElementsAre(1, 1.6, 2));
  EXPECT_EQ(name_of(fastest_point(weak)), "a gpus=4");
  EXPECT_THAT(mapped(largest_efficient(weak), name_of), ElementsAre("a gpus=2"));
}

TEST(Study, NeverComparesFiguresInDifferentUnits) {
  const Study study =
      study_of({point_on(1, {900}, "a", 1, "MB/s"), point_on(2, {1.8}, "a", 1, "GB/s")});
  EXPECT_EQ(each(study, &Measurement::speedup).at(1), -1);
  EXPECT_EQ(name_of(fastest_point(study)), "none");
  EXPECT_THAT(largest_efficient(study), IsEmpty());
}

TEST(StudyHistory, TellsOnceOfAFallBeyondTheNoiseAndOfAFailure) {
  const std::vector<std::vector<double>> rounds{{100}, {97}, {80, 90, 100}, {80}, {80}, {}, {100}};
  const std::vector<Study> studies =
      mapped(rounds, [](const auto& values) { return study_of({point_on(1, values)}); });
  const auto describe = [&](const PointChange& change) {
    return change.kind + " in " + std::to_string(change.visit.study - studies.data());
  };
  EXPECT_THAT(mapped(make_study_history(studies).changes, describe),
              ElementsAre("slower in 3", "failed in 5", "mended in 6"));
}

TEST(StudyEnergy, IsKnownOnlyWhereTheSamplesAreFineEnoughAndOfTheJobsOwnCards) {
  NodeSamples node{.cards = {{}, {}}};
  for (int second = 1; second < 20; ++second) {
    node.samples.push_back(
        {1.0 * second, second + 1.0, {}, {}, {{.watts = second < 10 ? 100 : 300}, {.watts = 50}}});
  }
  JobUsage job;
  add_samples(job, {node}, UsageSource::samples);
  EXPECT_THAT(energy_between(job, 2, 7.5, 12), Optional(DoubleEq(2.5 * 150 + 2 * 350)));
  EXPECT_FALSE(energy_between(job, 2, 9, 12));
  EXPECT_FALSE(energy_between(job, 2, 15, 30));
  EXPECT_FALSE(energy_between(job, 1, 5, 15));
  job.node_count = 2;
  EXPECT_FALSE(energy_between(job, 2, 5, 15));
}

}  // namespace
}  // namespace gpujob::results
