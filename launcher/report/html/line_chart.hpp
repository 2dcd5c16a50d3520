#pragma once

#include "report/html/view.hpp"
#include "report/result_names.hpp"

namespace gpujob::report {

// An x that is in seconds since the epoch.
constexpr std::string_view kDateAxis = "date";

struct LineChart {
  struct Point {
    double x = 0;
    double y = 0;
    std::optional<double> least;  // with `most`, the ends of its bar
    double most = 0;
  };
  struct Tick {
    double at = 0;
    std::string text;
  };
  enum class Marks { line_and_dots, line, dots };
  struct Line {
    std::string name;
    std::vector<Point> points;
    Marks marks = Marks::line_and_dots;
    std::vector<Point> ideal;  // drawn dashed
  };

  std::string title;
  std::string subtitle;
  std::string x_name;  // a parameter's key; sizes get binary units
  std::string unit;
  std::vector<Line> lines;
  std::optional<double> ceiling;  // drawn dashed, as the peak
  bool log_y = false;             // else only if the values span several decades
  bool is_trend = false;          // small changes matter, so neither axis starts at zero
  bool is_timeline = false;       // of percentages, so both axes are linear, and reach 100
  std::string ceiling_name = "peak";

  // With ticks of its own, in ascending order, a chart chooses its axes by these alone.
  std::vector<Tick> x_ticks;
  bool has_categories = false;  // so each tick is in the middle of its share of the axis
  bool log_x = false;
  std::optional<double> y_base;  // of a logarithmic axis

  // The line of that name, added if it is new.
  Line& line(const std::string& name);
};

// As many as the style sheet has colours for; further lines are left out, and the chart says so.
constexpr std::size_t kMaxLines = 10;

// For the partial `chart`, and for the file `figure`.
View chart_view(const LineChart& chart);

}  // namespace gpujob::report
