#pragma once

#include "results/results.hpp"

// What the points of a study mean together.
namespace gpujob::results {

// The least efficiency at which a size is worth asking for.
constexpr double kEfficientEnough = 0.7;

struct Study {
  std::vector<RunSummary> runs;    // never none
  std::vector<StudyPoint> points;  // by site, then by their varied values, then by size

  const std::string& id() const { return runs.front().group; }
  std::int64_t created() const { return runs.front().created; }
  const StudyTerms& terms() const { return *runs.front().study; }
  // Of all its nodes together, in what the study scales.
  double size_of(const StudyPoint& point) const;
  // "GPU", "node", "task" or "core"
  std::string size_noun() const;
};

// One for each group that is a study, with the speed-ups worked out.
std::vector<Study> make_studies(const std::vector<const Run*>& runs);
std::vector<Study> make_studies(const std::vector<Run>& runs);
Better better_of(const StudyFigure& figure);

// The units that the points give a figure in. Points in different ones are never compared.
Strings units_of(const Study& study, std::size_t figure);
// By the first figure; in a weak study, for the work that it does. Null if that cannot be told.
const StudyPoint* fastest_point(const Study& study);
// For each site and set of varied values that has several sizes, the largest that is efficient
// enough.
std::vector<const StudyPoint*> largest_efficient(const Study& study);

// For `compare`: a run for each site, in which each point is a test.
std::vector<Run> as_comparable_runs(const Study& study);

}  // namespace gpujob::results
