#include "report/formats.hpp"
#include "report/sections.hpp"

namespace gpujob::report {
namespace {

void append(std::vector<Section>& sections, const std::vector<Section>& more) {
  sections.insert(sections.end(), more.begin(), more.end());
}

// Whether a figure that is no point of a curve passes the test.
template <class Test>
bool any_plain_figure(const Survey& survey, Test passes) {
  return std::any_of(survey.figures.begin(), survey.figures.end(),
                     [&](const Figure& figure) { return !figure.on_curve() && passes(figure); });
}

// A brief report has a test's curves when it would else say nothing of the test, or
// when that is the one test that the user asked for.
bool deserves_detail(const Survey& survey, const std::string& test) {
  const auto of_test = [&](const Figure& f) { return f.test == test; };
  const auto of_another = [&](const Figure& f) { return f.test != test && f.test != "host"; };
  return !any_plain_figure(survey, of_test) || !any_plain_figure(survey, of_another);
}

bool only_device_was_tested(const Survey& survey) {
  const auto other = [](const Figure& f) { return !f.is_property() && f.test != "host"; };
  return any_plain_figure(survey, [](const Figure& f) { return f.is_property(); }) &&
         std::none_of(survey.figures.begin(), survey.figures.end(), other);
}

}  // namespace

// A terminal shows the end of a long text, so the verdict comes last.
std::string text_report(const Survey& survey, Detail detail, Colour colour) {
  const Grouping grouping = group_places(survey, detail);
  std::vector<Section> sections{runs_section(survey, detail)};
  const bool full = detail == Detail::full;
  if (full || only_device_was_tested(survey)) {
    append(sections, setup_sections(survey, grouping));
    sections.push_back(properties_section(survey, grouping));
  }
  Strings shown;
  Strings hidden;
  for (const std::string& test : tests_with_curves(survey)) {
    (full || deserves_detail(survey, test) ? shown : hidden).push_back(test);
  }
  sections.push_back(figures_section(survey, grouping));
  if (!hidden.empty()) {
    sections.back().notes.push_back("gpujob report --all adds the curves of " +
                                    list_of(hidden, "and") + ".");
  }
  append(sections, curve_sections(survey, grouping, shown));
  append(sections, peer_sections(survey));
  append(sections, {remarks_section(survey), outliers_section(survey, find_outliers(survey)),
                    verdict_section(survey, detail)});
  return as_text(sections, colour);
}

std::string markdown_report(const Survey& survey, Detail detail) {
  const Grouping grouping = group_places(survey, detail);
  std::vector<Section> sections{
      verdict_section(survey, detail), outliers_section(survey, find_outliers(survey)),
      runs_section(survey, detail), figures_section(survey, grouping), remarks_section(survey)};
  append(sections, curve_sections(survey, grouping, tests_with_curves(survey)));
  append(sections, peer_sections(survey));
  append(sections, setup_sections(survey, grouping));
  sections.push_back(properties_section(survey, grouping));
  return as_markdown(report_title(survey), sections);
}

}  // namespace gpujob::report
