#pragma once

#include "report/document.hpp"
#include "report/outliers.hpp"

// The parts of a report that text, Markdown and HTML share. Brief ones stay short for any sweep.
namespace gpujob::report {

Tone tone_of(Verdict verdict);
// "NVIDIA A40 on lumc", "8000 GPUs at 3 sites"
std::string report_title(const Survey& survey);
// "2 faulty, 7998 healthy"
std::string count_verdicts(const Survey& survey);

Section runs_section(const Survey& survey, Detail detail);
// What was skipped, failed or is amiss, each reason once.
Section remarks_section(const Survey& survey);
Section verdict_section(const Survey& survey, Detail detail);
Section outliers_section(const Survey& survey, const std::vector<Outlier>& outliers);

// One table for all runs, without the points of curves.
Section figures_section(const Survey& survey, const Grouping& grouping);
// A table of x against metrics for each test and group. Brief: only for a test that has no other
// figure, and would else go unseen.
std::vector<Section> curve_sections(const Survey& survey, const Grouping& grouping, Detail detail);
// What each group's first device said of itself, and how the first run of each site was planned.
std::vector<Section> setup_sections(const Survey& survey, const Grouping& grouping);

}  // namespace gpujob::report
