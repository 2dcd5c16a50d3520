#pragma once

#include "results/study.hpp"

// Each point of a study over the times that the study was run.
namespace gpujob::results {

struct PointVisit {
  const Study* study = nullptr;
  const StudyPoint* point = nullptr;
};
using PointVisits = std::vector<PointVisit>;  // of one point, the oldest first; never none

struct PointChange {
  PointVisit visit;
  std::string kind;  // "slower", "failed", or "mended"
  std::string message;
};

// It points into the studies, which must outlive it.
struct StudyHistory {
  std::vector<const Study*> studies;
  std::vector<PointVisits> points;   // that were run: they count, or they failed
  std::vector<PointChange> changes;  // the oldest first
};

// The studies come oldest first. Those with the same name, command and figures are runs of one.
StudyHistory make_study_history(const std::vector<Study>& studies);
std::string identity_of_study(const Study& study);

}  // namespace gpujob::results
