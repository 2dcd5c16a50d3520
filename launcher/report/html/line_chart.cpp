#include "report/html/line_chart.hpp"

#include <fmt/core.h>

#include <cmath>
#include <span>

namespace gpujob::report {
namespace {

// The plot's edges within the viewBox of chart.html.mustache.
constexpr double kLeft = 56;
constexpr double kRight = 396;
constexpr double kTop = 22;
constexpr double kBottom = 222;

constexpr int kMostSteps = 5;
constexpr double kTiniest = 1e-12;
constexpr double kLargest = 1e18;

struct Axis {
  double low = 0;
  double high = 1;
  bool logarithmic = false;
  std::vector<double> ticks;

  double position(double value, double from, double to) const {
    const auto scaled = [this](double v) { return logarithmic ? std::log(std::max(v, low)) : v; };
    const double share = (scaled(value) - scaled(low)) / (scaled(high) - scaled(low));
    return from + std::clamp(share, 0.0, 1.0) * (to - from);
  }
};

Axis linear_axis(double lowest, double highest) {
  const double rough = (highest - lowest > kTiniest ? highest - lowest : 1) / kMostSteps;
  const double decade = std::pow(10, std::floor(std::log10(rough)));
  double step = 10 * decade;
  for (const double multiple : {5.0, 2.5, 2.0, 1.0}) {
    if (multiple * decade >= rough) step = multiple * decade;
  }
  Axis axis{.low = std::floor(lowest / step) * step};
  const int steps = std::max(1, static_cast<int>(std::ceil((highest - axis.low) / step)));
  for (int i = 0; i <= steps; ++i) axis.ticks.push_back(axis.low + i * step);
  axis.high = axis.ticks.back();
  return axis;
}

Axis date_axis(double first, double last) {
  constexpr double kDay = 86'400;
  if (last - first < kDay) return {first, std::max(last, first + 1), false, {first}};
  return {first, last, false, {first, (first + last) / 2, last}};
}

Axis logarithmic_axis(double lowest, double highest, double base) {
  constexpr double kRounding = 1e-9;
  const int first = static_cast<int>(std::floor(std::log(lowest) / std::log(base) + kRounding));
  const int last = std::max(
      first + 1, static_cast<int>(std::ceil(std::log(highest) / std::log(base) - kRounding)));
  const int step = (last - first + kMostSteps - 1) / kMostSteps;
  Axis axis{std::pow(base, first), std::pow(base, last), true, {}};
  for (int power = first; power <= last; power += step) axis.ticks.push_back(std::pow(base, power));
  return axis;
}

struct Range {
  double lowest = kLargest;
  double highest = 0;

  void cover(double value) {
    lowest = std::min(lowest, value);
    highest = std::clamp(value, highest, kLargest);
  }
  bool spans(double factor) const { return lowest > kTiniest && highest >= factor * lowest; }
};

// 1, 2, 5, 10, where whole decades would leave too few ticks.
Axis fine_logarithmic_axis(double lowest, double highest) {
  Axis axis = logarithmic_axis(lowest, highest, 10);
  if (highest > 200 * lowest) return axis;
  std::vector<double> ticks;
  for (const double decade : axis.ticks) append(ticks, {decade, 2 * decade, 5 * decade});
  while (ticks.size() > 2 && ticks[1] <= lowest) ticks.erase(ticks.begin());
  while (ticks.size() > 2 && ticks[ticks.size() - 2] >= highest) ticks.pop_back();
  return {ticks.front(), ticks.back(), true, ticks};
}

std::pair<Axis, Axis> fit_own_axes(const LineChart& chart) {
  Range ys;
  for (std::size_t i = 0; i < std::min(chart.lines.size(), kMaxLines); ++i) {
    for (const LineChart::Point& point : chart.lines[i].ideal) ys.cover(point.y);
    for (const LineChart::Point& point : chart.lines[i].points) {
      ys.cover(point.least.value_or(point.y));
      ys.cover(point.least ? point.most : point.y);
    }
  }
  const double first = chart.x_ticks.front().at;
  const double last = chart.x_ticks.back().at;
  const double margin = chart.has_categories || first == last ? 0.5 : 0;
  const Axis x{first - margin, last + margin, chart.log_x && margin == 0, {}};
  if (!ys.spans(chart.y_base ? 1 : 200))
    return {x, linear_axis(std::clamp(ys.lowest, -kLargest, 0.0), ys.highest)};
  return {x, chart.y_base == 2 ? logarithmic_axis(ys.lowest, ys.highest, 2)
                               : fine_logarithmic_axis(ys.lowest, ys.highest)};
}

std::pair<Axis, Axis> fit_axes(const LineChart& chart) {
  if (!chart.x_ticks.empty()) return fit_own_axes(chart);
  Range xs;
  Range ys;
  for (const LineChart::Line& line : chart.lines) {
    for (const LineChart::Point& point : line.points) {
      xs.cover(point.x);
      ys.cover(point.y);
    }
  }
  if (chart.ceiling) ys.cover(*chart.ceiling);
  if (chart.is_timeline) return {linear_axis(0, xs.highest), linear_axis(0, 100)};
  if (chart.is_trend) {
    // At least a tenth of the height, so that mere scatter looks small.
    const double lowest = std::clamp(ys.lowest, 0.0, 0.9 * ys.highest);
    return {
        chart.x_name == kDateAxis ? date_axis(xs.lowest, xs.highest) : linear_axis(0, xs.highest),
        linear_axis(lowest, ys.highest)};
  }
  // Sizes double from point to point; a rate is read against its ceiling.
  const bool log_x = chart.x_name != results::kTimeSeries && xs.spans(16);
  const bool log_y =
      ys.spans(chart.log_y ? 1 : 100) && (chart.log_y || !chart.unit.ends_with("/s"));
  return {log_x ? logarithmic_axis(xs.lowest, xs.highest, chart.log_y ? 10 : 2)
                : linear_axis(0, xs.highest),
          log_y ? logarithmic_axis(ys.lowest, ys.highest, 10) : linear_axis(0, ys.highest)};
}

std::string describe_x(const std::string& name, double x) {
  return name == kDateAxis ? format_day(static_cast<std::int64_t>(x)) : format_param({name, x});
}

std::vector<View> tick_views(const Axis& axis, const std::string& key, double from, double to) {
  std::vector<View> ticks;
  for (const double tick : axis.ticks) {
    const bool large = axis.ticks.back() >= 1e4 && tick >= 1e3 && !key.ends_with("bytes");
    const std::string label = key == kDateAxis ? describe_x(key, tick)
                              : !large         ? format_value({key, tick})
                              : tick < 1e6     ? fmt::format("{:.3g}k", tick / 1e3)
                                               : fmt::format("{:.4g}M", tick / 1e6);
    ticks.emplace_back().number("at", axis.position(tick, from, to)).set("text", label);
  }
  return ticks;
}

// Without those whose label would touch the one before it.
std::vector<View> own_tick_views(const LineChart& chart, const Axis& axis) {
  constexpr double kLetterWidth = 7;
  std::vector<View> ticks;
  double taken_up_to = -kRight;
  for (const LineChart::Tick& tick : chart.x_ticks) {
    const double at = axis.position(tick.at, kLeft, kRight);
    const double half = kLetterWidth * static_cast<double>(display_width(tick.text) + 1) / 2;
    if (at - half < taken_up_to) continue;
    taken_up_to = at + half;
    ticks.emplace_back().number("at", at).set("text", tick.text);
  }
  return ticks;
}

std::string describe_place(const LineChart& chart, double x) {
  const auto tick = std::ranges::lower_bound(chart.x_ticks, x, {}, &LineChart::Tick::at);
  return tick == chart.x_ticks.end() ? describe_x(chart.x_name, x)
                                     : chart.x_name + "=" + tick->text;
}

// One that all the lines share is drawn once, and in none's colour.
std::vector<View> ideal_views(const LineChart& chart, const Axis& x_axis, const Axis& y_axis) {
  std::vector<View> views;
  for (std::size_t i = 0; i < std::min(chart.lines.size(), kMaxLines); ++i) {
    const std::vector<LineChart::Point>& ideal = chart.lines[i].ideal;
    const auto starts_alike = [&](const LineChart::Line& line) {
      return !line.ideal.empty() && line.ideal[0].x == ideal[0].x && line.ideal[0].y == ideal[0].y;
    };
    if (ideal.empty()) continue;
    const bool is_shared = std::ranges::all_of(chart.lines, starts_alike);
    const auto reaches_further = [&](const LineChart::Line& line) {
      return line.ideal.back().x > ideal.back().x;
    };
    const auto drawn = std::span(chart.lines).first(std::min(chart.lines.size(), kMaxLines));
    if (is_shared && (!views.empty() || std::ranges::any_of(drawn, reaches_further))) continue;
    std::string path;
    for (const LineChart::Point& point : ideal) {
      path += fmt::format("{:.1f},{:.1f} ", x_axis.position(point.x, kLeft, kRight),
                          y_axis.position(point.y, kBottom, kTop));
    }
    views.emplace_back()
        .set("path", path)
        .set("series", is_shared ? "shared" : fmt::format("series{}", i));
  }
  return views;
}

// In figure.svg.mustache, the legend has a row for each line.
double legend_row(std::size_t index) { return 278 + 15 * static_cast<double>(index); }

View line_view(const LineChart& chart, std::size_t index, const Axis& x_axis, const Axis& y_axis) {
  LineChart::Line line = chart.lines[index];
  std::ranges::stable_sort(line.points, [](const auto& a, const auto& b) { return a.x < b.x; });
  const bool dotted = line.marks != LineChart::Marks::line || line.points.size() == 1;
  std::string path;
  std::string bars;
  std::vector<View> dots;
  for (const LineChart::Point& point : line.points) {
    const double x = x_axis.position(point.x, kLeft, kRight);
    const double y = y_axis.position(point.y, kBottom, kTop);
    path += fmt::format("{:.1f},{:.1f} ", x, y);
    if (point.least) {
      bars += fmt::format("M{0:.1f},{2:.1f}h6M{1:.1f},{2:.1f}V{3:.1f}m-3,0h6", x - 3, x,
                          y_axis.position(*point.least, kBottom, kTop),
                          y_axis.position(point.most, kBottom, kTop));
    }
    if (!dotted) continue;
    dots.emplace_back().number("x", x).number("y", y).set(
        "text", fmt::format("{}: {} at {}", line.name, format_quantity(point.y, chart.unit),
                            describe_place(chart, point.x)));
  }
  View view;
  view.set("name", line.name).set("colour", std::to_string(index)).list("dots", std::move(dots));
  view.set("bars", bars).number("legend_y", legend_row(index));
  // Where a line ends is what a legend can usefully say of a roof or a lone dot.
  const bool has_level = chart.log_y && !line.points.empty();
  view.set("level", has_level ? format_number(line.points.back().y) : "");
  view.set("path", line.marks == LineChart::Marks::dots ? "" : path);
  return view;
}

}  // namespace

View chart_view(const LineChart& chart) {
  const auto [x_axis, y_axis] = fit_axes(chart);
  std::vector<View> lines;
  for (std::size_t i = 0; i < std::min(chart.lines.size(), kMaxLines); ++i) {
    lines.push_back(line_view(chart, i, x_axis, y_axis));
  }
  View view;
  view.set("title", chart.title).set("subtitle", chart.subtitle).set("unit", chart.unit);
  view.set("x_name", chart.x_name == results::kTimeSeries ? "seconds" : chart.x_name);
  view.set("left_out",
           chart.lines.size() > kMaxLines ? std::to_string(chart.lines.size() - kMaxLines) : "");
  view.list("x_ticks", chart.x_ticks.empty() ? tick_views(x_axis, chart.x_name, kLeft, kRight)
                                             : own_tick_views(chart, x_axis));
  const double last_row = legend_row(lines.size());
  view.list("ideals", ideal_views(chart, x_axis, y_axis)).number("last_legend_y", last_row);
  view.number("file_height", last_row + 48).number("file_pixels", 1.5 * (last_row + 48));
  view.flag("file", false);
  view.list("y_ticks", tick_views(y_axis, "", kBottom, kTop)).list("lines", std::move(lines));
  if (!chart.ceiling) return view.flag("ceiling", false);
  view.number("ceiling", y_axis.position(*chart.ceiling, kBottom, kTop));
  return view.set("ceiling_text",
                  trim(chart.ceiling_name + " " + format_quantity(*chart.ceiling, chart.unit)));
}

LineChart::Line& LineChart::line(const std::string& name) {
  const auto known = std::ranges::find(lines, name, &Line::name);
  return known != lines.end() ? *known : lines.emplace_back(Line{.name = name});
}

}  // namespace gpujob::report
