#include "report/html/charts.hpp"

#include <fmt/core.h>

#include "results/network.hpp"
#include "results/roofline.hpp"

namespace gpujob::report {
namespace {

// Charts in the order of their first use.
class ChartSet {
 public:
  LineChart& of(const std::string& title, const std::string& subtitle, const Figure& figure) {
    const std::string key = join({title, subtitle, figure.series, figure.unit}, "\n");
    const auto [position, is_new] = positions_.try_emplace(key, charts_.size());
    if (is_new) charts_.push_back({title, subtitle, figure.series, figure.unit});
    return charts_[position->second];
  }
  const std::vector<LineChart>& all() const { return charts_; }

 private:
  std::vector<LineChart> charts_;
  std::map<std::string, std::size_t> positions_;
};

LineChart roofline_chart(const Place& place) {
  constexpr double kLeastIntensity = 0.1;
  constexpr double kMostIntensity = 1e4;
  LineChart chart{place.device->model(), place.name, "FLOP per byte", "GFLOP/s"};
  chart.log_y = true;
  const results::Roofline found = roofline(*place.device);
  for (const auto& [precision, ridge, roof] : found.ridges) {
    const double start = ridge > kLeastIntensity ? roof * kLeastIntensity / ridge : roof;
    chart.lines.push_back({precision + " roof",
                           {{kLeastIntensity, start}, {ridge, roof}, {kMostIntensity, roof}},
                           LineChart::Marks::line});
  }
  for (const results::Roofline::Point& product : found.products) {
    LineChart::Line& line = chart.line(product.name);
    line.marks = LineChart::Marks::dots;
    line.points.push_back({product.flop_per_byte, product.gflops});
  }
  return chart;
}

}  // namespace

std::vector<LineChart> size_charts(const Dataset& dataset, const Grouping& grouping) {
  const bool named = dataset.gpus.size() != 1;
  ChartSet charts;
  for (const Figure& figure : dataset.figures) {
    if (!figure.on_curve() || figure.over_time()) continue;
    for (const auto& [group, point] : pool_groups(figure, grouping)) {
      // Each all-reduce has links, and so a ceiling, of its own.
      const std::string title =
          figure.test + (results::is_network_test(figure.test) ? " " + figure.curve_name() : "");
      LineChart& chart = charts.of(title, named ? grouping.groups[group].caption() : "", figure);
      chart.line(figure.curve_name()).points.push_back({figure.x, point.value});
      // The curve leads up to the figure of the same name, which knows the peak.
      const Device& device = *dataset.places[point.first_place].device;
      const Result* end = device.figure(figure.test, figure.curve_name());
      if (end && end->peak()) chart.ceiling = end->peak();
    }
  }
  return charts.all();
}

std::vector<LineChart> time_charts(const Dataset& dataset) {
  const auto& gpus = dataset.gpus;
  const std::size_t shown = std::min(gpus.size(), kMaxLines);
  const std::string subtitle =
      shown < gpus.size() ? fmt::format("{} of {} GPUs, worst verdict first", shown, gpus.size())
                          : "";
  ChartSet charts;
  for (std::size_t i = 0; i < shown; ++i) {
    for (const Result& result : gpus[i]->device->results) {
      const Figure figure{result.test, result.metric, "", result.unit, result.series};
      if (result.status != Status::ok || !figure.over_time() || result.unit == "mask") continue;
      const std::string title = (result.test == "tensor-burn" ? "tensor burn: " : "") +
                                replace_all(figure.curve_name(), "_", " ");
      LineChart::Line& line = charts.of(title, subtitle, figure).line(gpus[i]->name);
      line.marks = LineChart::Marks::line;
      line.points.push_back({result.params.number(result.series).value_or(0), result.value});
    }
  }
  return charts.all();
}

std::vector<LineChart> rooflines(const Dataset& dataset, const Grouping& grouping) {
  std::vector<LineChart> charts;
  for (const Grouping::Group& group : grouping.groups) {
    LineChart chart = roofline_chart(typical_place(dataset, group));
    if (!chart.lines.empty()) charts.push_back(std::move(chart));
  }
  return charts;
}

std::vector<LineChart> comparison_charts(const Comparison& comparison) {
  ChartSet charts;
  for (const Comparison::Row& row : comparison.rows) {
    const Figure& figure = *row.figure;
    if (!figure.on_curve()) continue;
    LineChart& chart = charts.of(figure.test, figure.curve_name(), figure);
    for (std::size_t i = 0; i < row.entries.size(); ++i) {
      // Added even if it stays empty, so that a column has one colour in every chart.
      LineChart::Line& line = chart.line(comparison.columns[i].name);
      if (const auto& point = row.entries[i].measured)
        line.points.push_back({figure.x, point->value});
    }
  }
  return charts.all();
}

}  // namespace gpujob::report
