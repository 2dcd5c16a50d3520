#include <fmt/core.h>

#include "report/html/study_charts.hpp"
#include "results/record.hpp"
#include "util/words.hpp"

namespace gpujob::report {
namespace {

constexpr std::size_t kMostStudyCharts = 24;

std::string percent_encoded(std::string_view text) {
  std::string encoded;
  for (const char c : text) {
    if (is_name_character(c) || contains(".,-=/:;()", {&c, 1})) {
      encoded += c;
    } else {
      encoded += fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
  }
  return encoded;
}

// With a link that saves it as a file which needs nothing of the page.
View savable_chart(const LineChart& chart, const std::vector<NamedText>& templates) {
  View view = chart_view(chart);
  std::string name = lower(chart.title + " by " + chart.x_name);
  std::ranges::replace_if(name, std::not_fn(is_name_character), '-');
  const std::string file = results::as_utf8(view.render("figure", templates));
  return view.set("file", percent_encoded(file)).set("file_name", name + ".svg");
}

View study_view(const Study& study, Detail detail, const std::vector<NamedText>& templates) {
  std::vector<LineChart> charts = scaling_charts(study);
  append(charts, parameter_charts(study));
  const std::size_t left_out = charts.size() - std::min(charts.size(), kMostStudyCharts);
  charts.resize(charts.size() - left_out);
  const auto has_status = [&](results::PointStatus status) {
    return std::ranges::find(study.points, status, &StudyPoint::status) != study.points.end();
  };
  View view;
  view.set("name", study.terms().name).set("dateline", study_dateline(study));
  view.set("tone", tone_class(has_status(results::PointStatus::failed)    ? Tone::bad
                              : has_status(results::PointStatus::pending) ? Tone::strong
                                                                          : Tone::good));
  view.list("findings", section_views({study_findings(study, detail)}));
  view.list("charts", charts,
            [&](const LineChart& chart) { return savable_chart(chart, templates); });
  view.set("charts_left_out", left_out > 0 ? std::to_string(left_out) : "");
  view.flag("has_repeats", study.terms().repeats > 1);
  return view.list("sections", section_views({study_table(study), study_remarks(study, detail),
                                              study_setup(study)}));
}

}  // namespace

std::string html_studies(const Studies& studies, Detail detail,
                         const std::vector<NamedText>& templates) {
  View page;
  page.set("page_title", study_title(studies));
  page.list("studies", studies,
            [&](const Study& study) { return study_view(study, detail, templates); });
  return page.render("study", templates);
}

}  // namespace gpujob::report
