#include "report/comparison_formats.hpp"

#include <fmt/core.h>

namespace gpujob::report {
namespace {

using Column = Comparison::Column;

constexpr std::size_t kMostCaveatsListed = 30;

Table comparison_table(const Comparison& comparison, Detail detail) {
  const std::vector<Column>& columns = comparison.columns;
  const bool of_studies = columns.front().owner->run->summary.kind == RunKind::study;
  Table table{{{of_studies ? "point" : "test"}, {of_studies ? "figure" : "metric"}, {"unit"}}, {}};
  for (const Column& column : columns) {
    append(table.columns, {{column.name, Align::right}, {""}, {"vs " + columns[column.base].name}});
  }
  for (const Comparison::Row* row : shown_rows(comparison, detail)) {
    std::vector<Cell> cells{{row->figure->test}, {row->figure->point_name()}, {row->figure->unit}};
    for (const Comparison::Entry& entry : row->entries) {
      const auto noise = entry.measured ? entry.measured->noise : std::nullopt;
      append(cells, {{entry.measured ? format_number(entry.measured->value) : "-"},
                     {noise ? "±" + format_percent(*noise, 2) : "", Tone::faint},
                     ratio_cell(entry)});
    }
    table.rows.push_back(std::move(cells));
  }
  return without_empty_columns(table);
}

Section listing(std::string title, const Cell& label, const Strings& lines) {
  Section section{std::move(title)};
  for (const std::string& line : lines) section.items.push_back({label, line, {}});
  keep_first_items(section, kMostCaveatsListed, "--format json has them all");
  return section;
}

}  // namespace

std::string describe(const Comparison& comparison, const Column& column) {
  const auto& [run, device, name] = *column.owner;
  const RunSummary& summary = run->summary;
  if (!run->source.empty())
    return (column.name == summary.id ? "" : summary.id + ": ") + run->source;
  std::set<std::string> nodes;
  std::set<const Run*> runs;
  for (const std::size_t place : column.places) {
    nodes.insert(comparison.dataset->places[place].device->node);
    runs.insert(comparison.dataset->places[place].run);
  }
  std::string text = runs.size() == 1 ? summary.id : fmt::format("{} runs", runs.size());
  if (!summary.site.empty()) text += " on " + summary.site;
  if (summary.created > 0) text += ", " + format_moment(summary.created);
  text += ": " + (nodes.size() == 1 ? *nodes.begin() : fmt::format("{} nodes", nodes.size()));
  if (column.gpus == 1) text += fmt::format(" GPU {}, {}", *device->gpu, device->model());
  if (column.gpus > 1) text += fmt::format(", the median of {} x {}", column.gpus, device->model());
  return text;
}

Cell ratio_cell(const Comparison::Entry& entry) {
  if (!entry.ratio) return {};
  const std::string ratio = fmt::format("{:.{}f}x", *entry.ratio, *entry.ratio < 0.1 ? 3 : 2);
  if (entry.difference == Difference::faster) return {ratio + " (faster)", Tone::good};
  if (entry.difference == Difference::slower) return {ratio + " (slower)", Tone::bad};
  if (entry.difference == Difference::within_noise) return {ratio + " (noise)", Tone::faint};
  return {ratio};
}

Strings tally(const Comparison& comparison, Detail detail) {
  Strings lines;
  for (std::size_t i = 0; i < comparison.columns.size(); ++i) {
    const Column& column = comparison.columns[i];
    if (column.base == i) continue;
    Strings parts;
    for (const auto& [difference, count] : count_differences(comparison, i, detail)) {
      const bool unsure = difference == Difference::noise_unknown;
      parts.push_back(fmt::format(
          "{} {}", count, unsure ? "apart, with no noise to judge by" : to_string(difference)));
    }
    lines.push_back(fmt::format("{} against {}: {}", column.name,
                                comparison.columns[column.base].name,
                                parts.empty() ? "no figure in common" : join(parts, ", ")));
  }
  return lines;
}

Section columns_section(const Comparison& comparison) {
  Section section{"Compared"};
  for (const Column& column : comparison.columns) {
    section.items.push_back({{column.name, Tone::strong}, describe(comparison, column), {}});
  }
  return section;
}

Section caveats_section(const Comparison& comparison) {
  return listing("Bear in mind", {"note", Tone::warning}, comparison.caveats);
}

Section regressions_section(const std::optional<RegressionCheck>& check) {
  if (!check) return {};
  Section section = listing(fmt::format("Check for figures below {}%", check->percent),
                            {"failed", Tone::bad}, check->regressions);
  if (section.items.empty()) section.items.push_back({{"passed", Tone::good}, "there is none", {}});
  return section;
}

std::vector<Section> comparison_sections(const Comparison& comparison, Detail detail,
                                         const std::optional<RegressionCheck>& check) {
  Section figures{"Figures", {}, comparison_table(comparison, detail), {}};
  if (!comparison.rows.empty()) {
    figures.notes.emplace_back("Ratios are of speed, so above 1 is better for times too.");
  }
  return {columns_section(comparison), figures, caveats_section(comparison),
          Section{"Summary", {}, {}, tally(comparison, detail)}, regressions_section(check)};
}

}  // namespace gpujob::report
