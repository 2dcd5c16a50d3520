#include <fmt/core.h>

#include <set>

#include "report/sections.hpp"
#include "report/wording.hpp"

namespace gpujob::report {
namespace {

std::string percent_or_nothing(std::optional<double> share, int decimals) {
  return share ? format_percent(*share, decimals) : "";
}

// The parameters that the figure's name does not show.
std::string size_of(const Figure& figure, const Result& result) {
  Strings parts;
  for (const Field& param : result.params.all()) {
    const std::string text = format_param(param);
    if (!contains(figure.variant, text)) parts.push_back(text);
  }
  return join(parts, ", ");
}

// With one node and at most one GPU, the test says where a figure is from.
bool needs_place_names(const Survey& survey) {
  const std::size_t gpus = gpus_by_verdict(survey).size();
  return gpus > 1 || survey.places.size() - gpus > 1 || survey.runs.size() > 1;
}

// One test's curves on one group of devices.
struct Grid {
  Strings curves;
  std::map<double, std::map<std::size_t, double>> values;  // by x, then curve
};

Table grid_table(const std::string& series, const Grid& grid) {
  Table table{{{series, Align::right}}, {}};
  for (const std::string& curve : grid.curves) table.columns.push_back({curve, Align::right});
  for (const auto& [x, values] : grid.values) {
    std::vector<Cell>& row = table.rows.emplace_back(table.columns.size());
    row[0].text = format_value({series, x});
    for (const auto& [curve, value] : values) row[curve + 1].text = format_number(value);
  }
  return table;
}

Section facts_section(std::string title, const Fields& facts) {
  Section section{std::move(title), {}, {{{"fact"}, {"value"}}, {}}, {}};
  for (const Field& fact : facts.all()) {
    const std::string value = format_value(fact);
    if (!value.empty()) section.table.rows.push_back({{fact.key}, {value}});
  }
  return section;
}

}  // namespace

Section figures_section(const Survey& survey, const Grouping& grouping) {
  const bool named = needs_place_names(survey);
  Table table{{{"test"},
               {"metric"},
               {"where"},
               {"value", Align::right},
               {"unit"},
               {"noise", Align::right},
               {"of peak", Align::right},
               {"range"},
               {"size"}},
              {}};
  bool pooled = false;
  for (const Figure& figure : survey.figures) {
    if (figure.on_curve()) continue;
    for (const auto& [group, samples] : samples_by_group(figure, grouping.group_of)) {
      const Pooled row = pool(samples);
      pooled = pooled || row.count > 1;
      table.rows.push_back(
          {{figure.test},
           {figure.name()},
           {named ? grouping.groups[group].name : ""},
           {format_number(row.value), Tone::strong},
           {figure.unit},
           {percent_or_nothing(row.noise, 2)},
           {percent_or_nothing(row.peak_share, 1)},
           {row.count > 1 ? format_number(row.lowest) + " to " + format_number(row.highest) : ""},
           {row.count > 1 ? "" : size_of(figure, *row.first), Tone::faint}});
    }
  }
  Section section{"Figures", {}, without_empty_columns(table), {}};
  if (pooled) section.notes.emplace_back("A row with a range is the median of its devices.");
  return section;
}

std::vector<Section> curve_sections(const Survey& survey, const Grouping& grouping, Detail detail) {
  constexpr std::size_t kMostCurves = 32;
  std::set<std::string> seen_tests;
  for (const Figure& figure : survey.figures) {
    if (!figure.on_curve() && detail == Detail::brief) seen_tests.insert(figure.test);
  }
  std::map<std::tuple<std::string, std::string, std::string, std::size_t>, Grid> grids;
  for (const Figure& figure : survey.figures) {
    if (!figure.on_curve() || seen_tests.contains(figure.test)) continue;
    for (const auto& [group, samples] : samples_by_group(figure, grouping.group_of)) {
      // Devices are not sampled at the same moments, so their times cannot be pooled.
      if (figure.over_time() && grouping.groups[group].places.size() > 1) continue;
      const std::string shared_unit = figure.over_time() ? "" : figure.unit;
      Grid& grid = grids[{figure.test, figure.series, shared_unit, group}];
      const std::string name = figure.name() + (figure.over_time() ? " (" + figure.unit + ")" : "");
      const auto curve = static_cast<std::size_t>(
          std::find(grid.curves.begin(), grid.curves.end(), name) - grid.curves.begin());
      if (curve == kMostCurves) continue;
      if (curve == grid.curves.size()) grid.curves.push_back(name);
      grid.values[figure.x][curve] = pool(samples).value;
    }
  }
  const bool named = needs_place_names(survey);
  std::vector<Section> sections;
  for (const auto& [key, grid] : grids) {
    const auto& [test, series, unit, group] = key;
    sections.push_back(
        {fmt::format("{} by {}{}{}", test, series, unit.empty() ? "" : ", in " + unit,
                     named ? ": " + grouping.groups[group].name : ""),
         {},
         grid_table(series, grid),
         {}});
  }
  return sections;
}

std::vector<Section> setup_sections(const Survey& survey, const Grouping& grouping) {
  std::vector<Section> sections;
  for (const Grouping::Group& group : grouping.groups) {
    const Place& place = survey.places[group.places.front()];
    const std::string among = group.places.size() > 1 ? ", the first of " + group.name : "";
    sections.push_back(facts_section((place.device->gpu ? "" : "Node ") + place.name + among,
                                     place.device->facts));
  }
  std::set<std::pair<std::string, std::string>> queues;
  for (const Run* run : survey.runs) {
    if (!queues.insert({run->summary.site, run->summary.queue}).second) continue;
    Fields plan;
    plan.set("queue", run->summary.queue);
    for (const auto& [key, value] : run->summary.plan) plan.set(key, value);
    sections.push_back(facts_section("Plan of " + run->summary.id, plan));
  }
  return sections;
}

}  // namespace gpujob::report
