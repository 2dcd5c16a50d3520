#pragma once

#include "report/html/line_chart.hpp"
#include "report/study_formats.hpp"

namespace gpujob::report {

// The first figure, its speed-up and its efficiency, and then the other figures, over the sizes.
std::vector<LineChart> scaling_charts(const Study& study);
// Each figure over each varied value; where nothing is varied or scaled, over the sites.
std::vector<LineChart> parameter_charts(const Study& study);
// For each study that was run more than once, its first figure over the runs.
std::vector<LineChart> study_trend_charts(const StudyHistory& history);

}  // namespace gpujob::report
