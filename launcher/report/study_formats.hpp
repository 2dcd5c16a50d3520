#pragma once

#include "report/document.hpp"
#include "report/result_names.hpp"
#include "results/study_history.hpp"

// Studies and their history. JSON, JUnit and Prometheus have them beside the runs: formats.hpp.
namespace gpujob::report {

using results::Measurement, results::Study, results::StudyHistory, results::StudyPoint;
using Studies = std::vector<Study>;

// "Study of gmx", or "3 studies"
std::string study_title(const Studies& studies);
// "a1b2c3d4, 2026-03-01 14:07 UTC"
std::string study_dateline(const Study& study);

// The fastest point, and how far each site scales.
Section study_findings(const Study& study, Detail detail);
Section study_table(const Study& study);
// Why points do not count, each reason once.
Section study_remarks(const Study& study, Detail detail);
Section study_setup(const Study& study);
// A terminal shows the end of a long text, so there the findings come last.
std::vector<Section> study_sections(const Studies& studies, Detail detail);

std::string study_csv(const Studies& studies);
std::string html_studies(const Studies& studies, Detail detail,
                         const std::vector<NamedText>& templates);

Section study_changes_section(const StudyHistory& history, Detail detail);
Section study_trends_section(const StudyHistory& history, Detail detail);

}  // namespace gpujob::report
