#include "report/formats.hpp"
#include "report/sections.hpp"

namespace gpujob::report {
namespace {

std::vector<Section> sections_of(const std::vector<Part>& parts) {
  std::vector<Section> all;
  for (const Part& part : parts) append(all, part.sections);
  return all;
}

}  // namespace

std::vector<Part> report_parts(const Dataset& dataset, Detail detail, Medium medium) {
  const Grouping grouping = group_places(dataset, detail);
  // A brief report on a terminal leaves out what the user did not come for.
  const bool everything = medium == Medium::page || detail == Detail::full;
  const bool with_devices = everything || only_device_was_tested(dataset);
  Strings shown;
  Strings hidden;
  for (const std::string& test : tests_with_curves(dataset)) {
    (everything || curves_are_the_result(dataset, test) ? shown : hidden).push_back(test);
  }
  const std::vector<Section> none;
  // A page opens with the verdict. A terminal shows the end of a long text, so there it is last.
  std::vector<Part> parts{
      {"verdict", 10, {verdict_section(dataset, detail, medium)}},
      {"signs", 9, {warning_signs_section(dataset, detail)}},
      {"outliers", 8, {outliers_section(dataset)}},
      {"runs", 1, {runs_section(dataset, detail)}},
      {"figures", 4, {figures_section(dataset, grouping, hidden)}},
      {"network", 6, {network_section(dataset, detail)}},
      {"pairs", 6, pair_sections(dataset, detail, medium)},
      {"remarks", 7, {remarks_section(dataset)}},
      {"curves", 5, curve_sections(dataset, grouping, shown)},
      {"peers", 6, peer_sections(dataset)},
      {"setup", 2, with_devices ? setup_sections(dataset, grouping) : none},
      {"properties", 3, with_devices ? std::vector{properties_section(dataset, grouping)} : none}};
  if (medium == Medium::terminal) std::ranges::stable_sort(parts, {}, &Part::on_terminal);
  return parts;
}

std::string text_report(const Dataset& dataset, Detail detail, Colour colour) {
  return as_text(sections_of(report_parts(dataset, detail, Medium::terminal)), colour);
}

std::string markdown_report(const Dataset& dataset, Detail detail) {
  return as_markdown(report_title(dataset),
                     sections_of(report_parts(dataset, detail, Medium::page)));
}

}  // namespace gpujob::report
