#pragma once

#include "report/json_values.hpp"
#include "report/study_formats.hpp"

namespace gpujob::report {

Json point_params_json(const StudyPoint& point);
// The keys `points` and `studies`, each after a comma; nothing if there is no study.
std::string studies_json(const Studies& studies);
// Adds the studies' runs and changes to a history's, and their `points`.
void add_study_history(const StudyHistory& history, Json& json);

}  // namespace gpujob::report
