#include "report/formats.hpp"
#include "report/sections.hpp"

namespace gpujob::report {
namespace {

void append(std::vector<Section>& sections, const std::vector<Section>& more) {
  sections.insert(sections.end(), more.begin(), more.end());
}

// Then its properties are what the user came for.
bool only_device_was_tested(const Survey& survey) {
  return !survey.figures.empty() &&
         std::all_of(survey.figures.begin(), survey.figures.end(),
                     [](const Figure& figure) { return figure.test == "device"; });
}

}  // namespace

// A terminal shows the end of a long text, so the verdict comes last.
std::string text_report(const Survey& survey, Detail detail, Colour colour) {
  const Grouping grouping = group_places(survey, detail);
  std::vector<Section> sections{runs_section(survey, detail)};
  if (detail == Detail::full || only_device_was_tested(survey)) {
    append(sections, setup_sections(survey, grouping));
  }
  sections.push_back(figures_section(survey, grouping));
  append(sections, curve_sections(survey, grouping, detail));
  append(sections, {remarks_section(survey), outliers_section(survey, find_outliers(survey)),
                    verdict_section(survey, detail)});
  return as_text(sections, colour);
}

std::string markdown_report(const Survey& survey, Detail detail) {
  const Grouping grouping = group_places(survey, detail);
  std::vector<Section> sections{
      verdict_section(survey, detail), outliers_section(survey, find_outliers(survey)),
      runs_section(survey, detail), figures_section(survey, grouping), remarks_section(survey)};
  append(sections, curve_sections(survey, grouping, detail));
  append(sections, setup_sections(survey, grouping));
  return as_markdown(report_title(survey), sections);
}

}  // namespace gpujob::report
