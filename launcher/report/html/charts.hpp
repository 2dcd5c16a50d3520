#pragma once

#include "report/html/line_chart.hpp"

// Which figures go into which chart.
namespace gpujob::report {

// For each test and group, its metrics over the sizes.
std::vector<LineChart> size_charts(const Dataset& dataset, const Grouping& grouping);
// For each metric, a line per GPU; the GPUs with the worst verdicts come first.
std::vector<LineChart> time_charts(const Dataset& dataset);
// For each group that has measured both its memory and its arithmetic.
std::vector<LineChart> rooflines(const Dataset& dataset, const Grouping& grouping);
// For each curve, a line per column.
std::vector<LineChart> comparison_charts(const Comparison& comparison);
// The class that style.css has for it.
inline std::string verdict_class(Verdict verdict) {
  return replace_all(to_string(verdict), " ", "-");
}
// For each site and model with enough nodes: a tile per node, shaded by its slowest device.
std::vector<View> heat_maps(const Dataset& dataset);
// For each run or sweep with pairs of nodes, their matrix.
std::vector<View> pair_maps(const Dataset& dataset);

}  // namespace gpujob::report
