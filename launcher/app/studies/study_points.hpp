#pragma once

#include "app/workspace.hpp"
#include "results/study_point.hpp"

namespace gpujob::app {

// The points of one run of a study, from this machine's copy of its log and its samples.
std::vector<results::StudyPoint> study_points(Workspace& workspace, const RunRecord& run);

}  // namespace gpujob::app
