#include "report/comparison_formats.hpp"
#include "report/history_formats.hpp"
#include "report/html/charts.hpp"
#include "report/html/study_charts.hpp"
#include "report/sections.hpp"

namespace gpujob::report {
namespace {

constexpr std::size_t kMostChangesOnPage = 200;
constexpr std::size_t kMostStrips = 200;
constexpr std::size_t kRoundsInStrip = 60;
constexpr std::size_t kMostNamedLines = 5;

// The median and the slowest of the cards of one model, and each card that became slower.
LineChart trend_chart(const History& history, const std::vector<const Visits*>& alike,
                      const std::set<const Visit*>& slowed, const char* figure) {
  const bool is_dated = std::ranges::all_of(
      history.rounds, [](const results::Round& round) { return round.created > 0; });
  const auto x_of = [&](std::size_t round) {
    return is_dated ? static_cast<double>(history.rounds[round].created)
                    : static_cast<double>(round + 1);
  };
  const Visit& sample = *alike.front()->back();
  LineChart chart{figure,
                  counted(std::ssize(alike), "card") + ", " + sample.device.model() +
                      (sample.site.empty() ? "" : " on " + sample.site),
                  is_dated ? std::string(kDateAxis) : "run"};
  chart.is_trend = true;
  std::map<std::size_t, std::vector<double>> by_round;
  std::vector<LineChart::Line> own_lines;
  for (const Visits* visits : alike) {
    LineChart::Line line{visits->back()->place(), {}, LineChart::Marks::line};
    bool is_notable = alike.size() <= kMostNamedLines;
    for (const Visit* visit : *visits) {
      const results::Speed* speed = visit->speed(figure);
      if (!speed) continue;
      chart.unit = speed->unit;
      by_round[visit->round].push_back(speed->value);
      line.points.push_back({x_of(visit->round), speed->value});
      is_notable = is_notable || slowed.contains(visit);
    }
    if (is_notable && !line.points.empty()) own_lines.push_back(std::move(line));
  }
  if (alike.size() > kMostNamedLines && !by_round.empty()) {
    chart.lines = {{"median", {}, LineChart::Marks::line}, {"slowest", {}, LineChart::Marks::line}};
    for (const auto& [round, values] : by_round) {
      chart.lines[0].points.push_back({x_of(round), results::median(values)});
      chart.lines[1].points.push_back({x_of(round), std::ranges::min(values)});
    }
  }
  append(chart.lines, own_lines);
  return chart;
}

std::vector<LineChart> trend_charts(const History& history) {
  std::set<const Visit*> slowed;
  for (const Change& change : history.changes) {
    if (change.kind == ChangeKind::slower) slowed.insert(change.visit);
  }
  std::map<std::pair<std::string, std::string>, std::vector<const Visits*>> kinds;
  for (const Visits& visits : history.cards)
    kinds[{visits.back()->site, visits.back()->device.model()}].push_back(&visits);
  std::vector<LineChart> charts;
  for (const auto& kind : kinds) {
    for (const char* figure : kTrendFigures) {
      LineChart chart = trend_chart(history, kind.second, slowed, figure);
      if (!chart.lines.empty()) charts.push_back(std::move(chart));
    }
  }
  return charts;
}

View strip_view(const History& history, const Visits& visits) {
  const std::size_t first = history.rounds.size() - std::min(history.rounds.size(), kRoundsInStrip);
  std::vector<View> cells(history.rounds.size() - first,
                          View().set("state", "untested").set("note", ""));
  for (const Visit* visit : visits) {
    if (visit->round < first) continue;
    const Health& health = visit->device.health;
    View& cell = cells[visit->round - first];
    if (visit->coverage != Coverage::skipped) cell.set("state", verdict_class(health.verdict));
    if (health.verdict != Verdict::healthy)
      cell.set("note", history.rounds[visit->round].id + ": " + health.reason());
  }
  return View().set("node", visits.back()->device.node).list("cells", std::move(cells));
}

// Those that have had trouble come first.
std::vector<View> strips(const History& history, Detail detail) {
  std::vector<const Visits*> nodes =
      mapped(history.nodes, [](const Visits& visits) { return &visits; });
  std::stable_partition(nodes.begin(), nodes.end(), [](const Visits* visits) {
    return std::ranges::any_of(*visits, [](const Visit* visit) {
      return visit->coverage != Coverage::skipped &&
             visit->device.health.verdict != Verdict::healthy;
    });
  });
  if (detail != Detail::full) nodes.resize(std::min(nodes.size(), kMostStrips));
  return mapped(nodes, [&](const Visits* visits) { return strip_view(history, *visits); });
}

}  // namespace

std::string html_history(const HistoryReport& report, const std::vector<NamedText>& templates) {
  const History& history = report.history;
  const bool is_whole = report.view == HistoryView::whole;
  const Section state =
      is_whole ? present_state_section(report) : regressions_section(report.check);
  const std::vector<View> nodes = is_whole ? strips(history, report.detail) : std::vector<View>();
  View page;
  page.set("page_title", report.title()).set("dateline", describe_extent(report));
  page.set("tone", tone_class(state.items.empty() ? Tone::good : state.items.front().label.tone));
  page.list("state", section_views({state}));
  page.list("changes", section_views({changes_section(report, kMostChangesOnPage)}));
  page.list("charts", is_whole ? trend_charts(history) : std::vector<LineChart>(), chart_view);
  page.list("trends", section_views({is_whole ? trends_section(report) : Section()}));
  page.set("strips_left_out", is_whole && nodes.size() < history.nodes.size()
                                  ? std::to_string(history.nodes.size() - nodes.size())
                                  : "");
  page.list("strips", nodes).list("study_charts", study_trend_charts(report.studies), chart_view);
  page.list("study_sections", section_views({study_changes_section(report.studies, report.detail),
                                             study_trends_section(report.studies, report.detail)}));
  return page.render("history", templates);
}

}  // namespace gpujob::report
