#pragma once

#include "report/document.hpp"
#include "results/usage.hpp"

namespace gpujob::report {

using JobUsages = std::vector<results::JobUsage>;

// "12.5 Wh"
std::string energy_text(double joules);
// "job 4711 (run a1b2c3d4-1): completed after 2 hours"
std::string usage_title(const results::JobUsage& job);
// What was used of what was given, and what is not known.
Section usage_figures(const results::JobUsage& job);
Section usage_of_gpus(const results::JobUsage& job);
// The findings, and then the options for next time.
Section usage_advice(const results::JobUsage& job);

// For one run, which has several jobs if it is an array.
std::string usage_line(const JobUsages& jobs);
std::string usage_text(const JobUsages& jobs, Colour colour);
std::string usage_json(const JobUsages& jobs);
std::string usage_html(const JobUsages& jobs, const std::vector<NamedText>& templates);

// Text and page show no more of an array's members.
constexpr std::size_t kMostJobsShown = 20;
// Those with findings come first, if some must be left out.
std::vector<const results::JobUsage*> jobs_to_show(const JobUsages& jobs);

}  // namespace gpujob::report
