#pragma once

#include "report/document.hpp"
#include "report/result_names.hpp"

// The parts of a report that text, Markdown and HTML share. Brief ones stay short for any sweep.
namespace gpujob::report {

struct Part {
  std::string name;     // in templates/report/report.html.mustache
  int on_terminal = 0;  // its position there
  std::vector<Section> sections;
};
enum class Medium { terminal, page };
// The one list of what a report has, in order.
std::vector<Part> report_parts(const Dataset& dataset, Detail detail, Medium medium);

Tone tone_of(Verdict verdict);
// "NVIDIA A40 on lumc", "8000 GPUs at 3 sites"
std::string report_title(const Dataset& dataset);

struct Overview {
  std::string counts;  // "2 faulty, 7998 healthy", with the nodes' where those tell more
  std::optional<Verdict> worst;
  bool is_of_one_gpu = false;
};
Overview overview_of(const Dataset& dataset);
// Its verdict and evidence and, unless it is healthy, what a vendor asks for.
Item health_item(const Device& device, std::string text, bool all_evidence);

Section runs_section(const Dataset& dataset, Detail detail);
// What was skipped, failed or is amiss, each reason once.
Section remarks_section(const Dataset& dataset);
Section verdict_section(const Dataset& dataset, Detail detail, Medium medium);
// What changes no verdict, and that staff would want to know.
Section warning_signs_section(const Dataset& dataset, Detail detail);
Section outliers_section(const Dataset& dataset);

// One table for all runs, without the devices' properties and the points of curves.
Section figures_section(const Dataset& dataset, const Grouping& grouping,
                        const Strings& hidden_curves);
Section properties_section(const Dataset& dataset, const Grouping& grouping);
// For each of these tests and each group, a table of x against the metrics.
std::vector<Section> curve_sections(const Dataset& dataset, const Grouping& grouping,
                                    const Strings& tests);
// For the first few nodes with several GPUs, a table per metric from each GPU to each.
std::vector<Section> peer_sections(const Dataset& dataset);
// The all-reduces, each with its path and the figure that its links should give.
Section network_section(const Dataset& dataset, Detail detail);
// For each run or sweep with pairs of nodes, a small matrix or a list of the worst.
std::vector<Section> pair_sections(const Dataset& dataset, Detail detail, Medium medium);
// What each group's typical device said of itself, and how the first run of each site was planned.
std::vector<Section> setup_sections(const Dataset& dataset, const Grouping& grouping);

}  // namespace gpujob::report
