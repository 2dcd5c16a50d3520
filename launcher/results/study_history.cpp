#include "results/study_history.hpp"

#include <fmt/core.h>

#include <utility>

#include "results/dataset.hpp"
#include "results/history.hpp"
#include "results/wording.hpp"
#include "util/escape.hpp"

namespace gpujob::results {
namespace {

struct FigurePast {
  std::vector<double> usual;  // without the slow ones, so that slowness never becomes usual
  bool is_slow = false;
};

struct PointPast {
  std::size_t number = 0;
  std::map<std::pair<std::string, std::string>, FigurePast> figures;  // by name and unit
};

// Empty unless the figure has just become slow.
std::string note_reading(const StudyFigure& figure, const Measurement& reading, FigurePast& past) {
  const double usual = past.usual.empty() ? reading.value() : median(past.usual);
  const double share = speed_ratio(reading.value(), usual, better_of(figure)).value_or(1);
  const bool was_slow = std::exchange(
      past.is_slow, share * Result{.noise = reading.noise()}.noise_allowance() < kUsualSlowerBelow);
  if (!past.is_slow) past.usual.push_back(reading.value());
  if (!past.is_slow || was_slow) return "";
  return fmt::format("{} is {} and was {}, so it has {} of its earlier speed", figure.name,
                     format_quantity(reading.value(), reading.unit),
                     format_quantity(usual, reading.unit), format_percent(share));
}

void note_visit(const PointVisit& visit, PointPast& past, StudyHistory& history) {
  const StudyPoint& point = *visit.point;
  PointVisits& visits = history.points[past.number];
  if (!visits.empty() && visits.back().point->counts() != point.counts()) {
    history.changes.push_back(point.counts() ? PointChange{visit, "mended", "it no longer fails"}
                                             : PointChange{visit, "failed", point.reason});
  }
  visits.push_back(visit);
  Strings slower;
  for (std::size_t i = 0; i < point.readings.size(); ++i) {
    const StudyFigure& figure = visit.study->terms().figures[i];
    const Measurement& reading = point.readings[i];
    slower.push_back(note_reading(figure, reading, past.figures[{figure.name, reading.unit}]));
  }
  std::erase(slower, "");
  if (!slower.empty()) history.changes.push_back({visit, "slower", join(slower, "; ")});
}

}  // namespace

std::string identity_of_study(const Study& study) {
  const StudyTerms& terms = study.terms();
  return shell_join({terms.name, shell_join(terms.command),
                     shell_join(mapped(terms.figures, &StudyFigure::name))});
}

StudyHistory make_study_history(const std::vector<Study>& studies) {
  StudyHistory history;
  std::map<std::string, std::map<std::string, PointPast>> pasts;
  for (const Study& study : studies) {
    history.studies.push_back(&study);
    std::map<std::string, PointPast>& own = pasts[identity_of_study(study)];
    for (const StudyPoint& point : study.points) {
      if (point.status > PointStatus::failed) continue;
      const auto [past, is_new] =
          own.try_emplace(point.full_name(), PointPast{history.points.size()});
      if (is_new) history.points.emplace_back();
      note_visit({&study, &point}, past->second, history);
    }
  }
  return history;
}

}  // namespace gpujob::results
