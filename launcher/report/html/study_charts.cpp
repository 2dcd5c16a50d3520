#include "report/html/study_charts.hpp"

#include <fmt/core.h>

#include <cmath>

namespace gpujob::report {
namespace {

using Points = std::vector<const StudyPoint*>;

struct Curve {
  std::string name;
  Points points;
};

// One chart has one unit: that of the first point.
Points drawable_points(const Study& study, std::size_t figure) {
  Points points;
  for (const StudyPoint& point : study.points) {
    if (!point.counts()) continue;
    if (points.empty() || point.readings[figure].unit == points[0]->readings[figure].unit)
      points.push_back(&point);
  }
  return points;
}

// `words_of` tells a point's curve. A name has the site, and the words that not all curves share.
std::vector<Curve> curves_of(const Points& points, const auto& words_of) {
  std::vector<Curve> curves;
  std::vector<Strings> names;
  std::map<std::string, std::size_t> numbers;
  std::map<std::string, std::size_t> uses;
  for (const StudyPoint* point : points) {
    const Strings words = words_of(*point);
    const auto [number, is_new] =
        numbers.try_emplace(point->place.label() + '\n' + join(words, "\n"), curves.size());
    if (is_new) {
      curves.emplace_back();
      names.push_back(words);
      for (const std::string& word : words) ++uses[word];
    }
    curves[number->second].points.push_back(point);
  }
  for (std::size_t i = 0; i < curves.size(); ++i) {
    const StudyPlace& place = curves[i].points.front()->place;
    std::erase_if(names[i], [&](const std::string& word) { return uses[word] == curves.size(); });
    if (names[i].empty() || points.front()->place.label() != points.back()->place.label()) {
      const bool with_gpu = names[i].empty() && !place.gpu.empty();
      names[i].insert(names[i].begin(), place.label() + (with_gpu ? ", " + place.gpu : ""));
    }
    curves[i].name = shortened(join(names[i], " "), 60);
  }
  return curves;
}

// Sizes that double are evenly spaced only on a logarithmic axis.
void set_ticks(LineChart& chart, const std::map<double, std::string>& ticks, double least_span) {
  for (const auto& [at, text] : ticks) chart.x_ticks.push_back({at, shortened(text, 16)});
  const double first = ticks.begin()->first;
  const double last = ticks.rbegin()->first;
  const double middle = results::median(mapped(chart.x_ticks, &LineChart::Tick::at));
  chart.log_x = first > 0 && last >= least_span * first &&
                middle - std::sqrt(first * last) < (first + last) / 2 - middle;
}

LineChart figure_chart(const StudyFigure& figure, const Measurement& sample, std::string x_name) {
  return {figure.pattern.empty() ? "Wall time" : figure.name,
          figure.lower_is_better ? "lower is better" : "higher is better", std::move(x_name),
          sample.unit.empty() || figure.pattern.empty() ? figure.name : sample.unit};
}

LineChart::Point measured_at(double x, const Measurement& reading) {
  const auto [least, most] = std::ranges::minmax(reading.values);
  return {x, reading.value(), reading.values.size() > 1 ? std::optional(least) : std::nullopt,
          most};
}

// Of several shapes with the same size, such as 1 x 4 and 2 x 2, the fastest.
std::vector<Curve> scaling_curves(const Study& study, std::size_t figure) {
  Points points = drawable_points(study, figure);
  std::erase_if(points, [&](const StudyPoint* point) { return !point->readings[figure].speedup; });
  std::vector<Curve> curves = curves_of(points, [](const StudyPoint& point) {
    return mapped(point.params, results::describe_param);
  });
  for (Curve& curve : curves) {
    std::map<double, const StudyPoint*> by_size;
    for (const StudyPoint* point : curve.points) {
      const StudyPoint*& best = by_size[study.size_of(*point)];
      if (best == nullptr || point->readings[0].speedup > best->readings[0].speedup) best = point;
    }
    curve.points = mapped(by_size, [](const auto& entry) { return entry.second; });
  }
  return curves;
}

// `ideal_of` gives the ideal at a size that is so many times that of a curve's first point.
void draw_scaling(LineChart& chart, const Study& study, const std::vector<Curve>& curves,
                  const auto& point_of, const auto& ideal_of) {
  constexpr int kSteps = 24;
  constexpr double kLeastLogarithmicSpan = 16;
  std::map<double, std::string> ticks;
  for (const Curve& curve : curves) {
    LineChart::Line& line = chart.lines.emplace_back(LineChart::Line{curve.name});
    for (const StudyPoint* point : curve.points) {
      line.points.push_back(point_of(study.size_of(*point), *point));
      ticks[line.points.back().x] = format_number(line.points.back().x);
    }
    const double first = line.points.front().x;
    for (int step = 0; step <= kSteps; ++step) {
      const double growth = std::pow(line.points.back().x / first, 1.0 * step / kSteps);
      line.ideal.push_back({first * growth, ideal_of(line.points.front().y, growth)});
    }
  }
  set_ticks(chart, ticks, kLeastLogarithmicSpan);
}

std::vector<LineChart> speedup_charts(const Study& study, const std::vector<Curve>& curves) {
  const std::string sizes = study.size_noun() + "s";
  const std::string kind = study.terms().weak ? "weak scaling" : "strong scaling";
  LineChart speedup{"Speed-up", kind, sizes, "times the smallest size's speed"};
  draw_scaling(
      speedup, study, curves,
      [](double x, const StudyPoint& point) {
        return LineChart::Point{x, point.readings[0].speedup.value_or(0)};
      },
      [](double /*first*/, double growth) { return growth; });
  if (speedup.log_x) speedup.y_base = 2;
  LineChart efficiency{"Parallel efficiency", kind, sizes, "%"};
  draw_scaling(
      efficiency, study, curves,
      [](double x, const StudyPoint& point) {
        return LineChart::Point{x, 100 * point.readings[0].efficiency.value_or(0)};
      },
      [](double /*first*/, double /*growth*/) { return 100.0; });
  efficiency.ceiling = 100 * results::kEfficientEnough;
  efficiency.ceiling_name = "";
  return {speedup, efficiency};
}

// Values that are not all numbers stand side by side, in the order that they were given.
void draw_over_values(LineChart& chart, const std::vector<Curve>& curves, std::size_t figure,
                      const auto& text_of) {
  constexpr double kLeastLogarithmicSpan = 4;
  std::map<std::string, double> places;
  for (const Curve& curve : curves) {
    for (const StudyPoint* point : curve.points)
      places.try_emplace(text_of(*point), static_cast<double>(places.size()));
  }
  if (places.size() < 2) return;
  const bool are_numbers = std::ranges::all_of(
      places, [](const auto& place) { return parse_number(place.first).has_value(); });
  std::map<double, std::string> ticks;
  for (auto& [text, x] : places) {
    if (are_numbers) x = parse_number(text).value_or(0);
    ticks[x] = text;
  }
  for (const Curve& curve : curves) {
    const auto measured = [&](const StudyPoint* point) {
      return measured_at(places.at(text_of(*point)), point->readings[figure]);
    };
    chart.lines.push_back({curve.name, mapped(curve.points, measured),
                           are_numbers ? LineChart::Marks::line_and_dots : LineChart::Marks::dots});
  }
  set_ticks(chart, ticks, kLeastLogarithmicSpan);
  chart.has_categories = !are_numbers;
}

std::string param_text(const StudyPoint& point, std::size_t index) {
  return index < point.params.size() ? point.params[index].text : "";
}

LineChart chart_over_param(const Study& study, const Points& points, std::size_t figure,
                           std::size_t param) {
  LineChart chart = figure_chart(study.terms().figures[figure], points[0]->readings[figure],
                                 points[0]->params[param].name);
  const auto other_words = [&](const StudyPoint& point) {
    Strings words = results::describe_size(point.place.size);
    for (std::size_t i = 0; i < point.params.size(); ++i) {
      if (i != param) words.push_back(results::describe_param(point.params[i]));
    }
    return words;
  };
  draw_over_values(chart, curves_of(points, other_words), figure,
                   [&](const StudyPoint& point) { return param_text(point, param); });
  return chart;
}

}  // namespace

std::vector<LineChart> scaling_charts(const Study& study) {
  std::vector<LineChart> charts;
  const StudyTerms& terms = study.terms();
  for (std::size_t index = 0; index < terms.figures.size(); ++index) {
    const std::vector<Curve> curves = scaling_curves(study, index);
    if (curves.empty()) continue;
    const StudyFigure& figure = terms.figures[index];
    LineChart chart =
        figure_chart(figure, curves[0].points[0]->readings[index], study.size_noun() + "s");
    draw_scaling(
        chart, study, curves,
        [&](double x, const StudyPoint& point) { return measured_at(x, point.readings[index]); },
        [&](double first, double growth) {
          return terms.weak ? first : figure.lower_is_better ? first / growth : first * growth;
        });
    if (chart.log_x && !terms.weak) chart.y_base = 10;
    charts.push_back(std::move(chart));
    if (index == 0) append(charts, speedup_charts(study, curves));
  }
  return charts;
}

std::vector<LineChart> parameter_charts(const Study& study) {
  const bool is_scaled = !scaling_curves(study, 0).empty();
  std::vector<LineChart> charts;
  for (std::size_t figure = 0; figure < study.terms().figures.size(); ++figure) {
    const Points points = drawable_points(study, figure);
    if (points.empty()) continue;
    for (std::size_t param = 0; param < points[0]->params.size(); ++param)
      charts.push_back(chart_over_param(study, points, figure, param));
    if (is_scaled || !points[0]->params.empty()) continue;
    const StudyFigure& named = study.terms().figures[figure];
    charts.push_back(figure_chart(named, points[0]->readings[figure], "site"));
    const auto size_words = [](const StudyPoint& point) { return Strings{point.name()}; };
    draw_over_values(charts.back(), curves_of(points, size_words), figure,
                     [](const StudyPoint& point) { return point.place.label(); });
  }
  std::erase_if(charts, [](const LineChart& chart) { return chart.lines.empty(); });
  return charts;
}

std::vector<LineChart> study_trend_charts(const StudyHistory& history) {
  std::map<const Study*, std::pair<std::size_t, double>> places;  // its chart, and its x there
  std::map<std::string, std::size_t> numbers;
  std::vector<LineChart> charts;
  for (const Study* study : history.studies) {
    const auto [number, is_new] = numbers.try_emplace(identity_of_study(*study), charts.size());
    if (is_new) charts.push_back({study->terms().name, study->terms().figures[0].name, "run"});
    std::vector<LineChart::Tick>& ticks = charts[number->second].x_ticks;
    ticks.push_back({static_cast<double>(ticks.size() + 1), format_day(study->created())});
    places[study] = {number->second, ticks.back().at};
  }
  for (const results::PointVisits& visits : history.points) {
    LineChart& chart = charts[places.at(visits.front().study).first];
    LineChart::Line line{visits.front().point->full_name()};
    for (const auto& [study, point] : visits) {
      if (!point->counts()) continue;
      if (chart.lines.empty() && line.points.empty()) chart.unit = point->readings[0].unit;
      if (point->readings[0].unit == chart.unit)
        line.points.push_back(measured_at(places.at(study).second, point->readings[0]));
    }
    if (line.points.size() > 1) chart.lines.push_back(std::move(line));
  }
  std::erase_if(charts, [](const LineChart& chart) { return chart.lines.empty(); });
  return charts;
}

}  // namespace gpujob::report
