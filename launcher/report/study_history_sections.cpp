#include <fmt/core.h>

#include "report/remarks.hpp"
#include "report/study_formats.hpp"

namespace gpujob::report {
namespace {

struct PointTrend {
  results::PointVisit last;
  const Measurement* first = nullptr;
  std::size_t runs = 0;
  std::optional<double> ratio;  // of speed
};

// Of the first figure, over the runs in which the point counted.
std::optional<PointTrend> trend_of_point(const results::PointVisits& visits) {
  PointTrend trend;
  for (const results::PointVisit& visit : visits) {
    if (!visit.point->counts()) continue;
    if (trend.runs++ == 0) trend.first = &visit.point->readings.front();
    trend.last = visit;
  }
  if (trend.first == nullptr) return std::nullopt;
  const Measurement& last = trend.last.point->readings.front();
  if (trend.runs > 1 && last.unit == trend.first->unit) {
    trend.ratio =
        results::speed_ratio(last.value(), trend.first->value(),
                             results::better_of(trend.last.study->terms().figures.front()));
  }
  return trend;
}

}  // namespace

Section study_changes_section(const StudyHistory& history, Detail detail) {
  Section section{"Changes in studies"};
  for (const results::PointChange& change : history.changes) {
    const auto [study, point] = change.visit;
    const Tone tone = change.kind == "slower"   ? Tone::warning
                      : change.kind == "failed" ? Tone::bad
                                                : Tone::good;
    section.items.push_back(
        {{change.kind, tone},
         fmt::format("{} ({}), {} on {}: {}", format_day(study->created()), study->id(),
                     study->terms().name, point->full_name(), change.message)});
  }
  std::ranges::reverse(section.items);
  if (detail != Detail::full) keep_first_items(section, kMostListed, "--all lists them");
  if (!history.changes.empty() || history.studies.empty()) return section;
  const bool can_tell =
      std::ranges::any_of(history.points, [](const auto& visits) { return visits.size() > 1; });
  section.notes.emplace_back(can_tell ? "None." : "No point has been run twice.");
  return section;
}

Section study_trends_section(const StudyHistory& history, Detail detail) {
  std::vector<PointTrend> trends;
  for (const results::PointVisits& visits : history.points) {
    if (const auto trend = trend_of_point(visits)) trends.push_back(*trend);
  }
  std::ranges::stable_sort(
      trends, {}, [](const PointTrend& trend) { return std::pair(!trend.ratio, trend.ratio); });
  Section section{"Points of studies, the largest fall first"};
  if (detail != Detail::full && trends.size() > kMostListed) {
    section.notes.push_back(
        fmt::format("And {} more; --all lists them.", trends.size() - kMostListed));
    trends.resize(kMostListed);
  }
  section.table.columns = {{"study"},
                           {"point"},
                           {"figure"},
                           {"runs", Align::right},
                           {"first", Align::right},
                           {"last", Align::right},
                           {"change in speed", Align::right}};
  for (const PointTrend& trend : trends) {
    const StudyTerms& terms = trend.last.study->terms();
    const Measurement& last = trend.last.point->readings.front();
    section.table.rows.push_back(
        {{terms.name},
         {trend.last.point->full_name()},
         {terms.figures.front().name},
         {std::to_string(trend.runs)},
         {format_quantity(trend.first->value(), trend.first->unit)},
         {format_quantity(last.value(), last.unit)},
         {trend.ratio ? fmt::format("{:+.1f}%", 100 * (*trend.ratio - 1)) : "",
          trend.ratio < results::kUsualSlowerBelow ? std::optional(Tone::warning) : std::nullopt}});
  }
  return section;
}

}  // namespace gpujob::report
