#include <fmt/core.h>

#include "report/formats.hpp"
#include "report/html/charts.hpp"
#include "report/sections.hpp"

namespace gpujob::report {
namespace {

constexpr std::size_t kMostScripts = 8;

View banner(const Dataset& dataset) {
  const Overview overview = overview_of(dataset);
  const bool unfinished = std::ranges::any_of(
      dataset.runs, [](const Run* run) { return run->summary.state != RunState::completed; });
  View view;
  view.flag("unfinished", unfinished).flag("single", overview.is_of_one_gpu);
  if (!overview.worst) {
    return view.set("tone", unfinished ? "bad" : "strong").set("headline", "no GPU was measured");
  }
  view.set("tone", tone_class(tone_of(*overview.worst)));
  view.set("headline", overview.is_of_one_gpu ? to_string(*overview.worst) : overview.counts);
  return view;
}

// The figures that people quote, where all the GPUs are of one model.
std::vector<View> key_figures(const Dataset& dataset) {
  static const std::vector<Strings> keys{{"stream", "triad", "GPU memory"},
                                         {"fma", "fp32", "fp32 arithmetic"},
                                         {"fma", "fp64", "fp64 arithmetic"},
                                         {"transfer", "h2d_pinned", "host to GPU"},
                                         {"host", "triad", "host memory"}};
  constexpr std::size_t kMostTiles = 4;
  std::vector<View> tiles;
  if (gpu_models(dataset).size() > 1 || has_several_sites(dataset)) return tiles;
  for (const Strings& key : keys) {
    const auto figure = std::ranges::find_if(dataset.figures, [&](const Figure& candidate) {
      return !candidate.on_curve() && candidate.test == key[0] && candidate.metric == key[1];
    });
    if (figure == dataset.figures.end() || tiles.size() == kMostTiles) continue;
    const Pooled pooled = pool(figure->samples);
    View& tile = tiles.emplace_back();
    tile.set("name", key[2]).set("value", format_number(pooled.value)).set("unit", figure->unit);
    tile.set("share", pooled.peak_share ? format_percent(*pooled.peak_share) : "");
    tile.set("median_of", pooled.count > 1 ? std::to_string(pooled.count) : "");
  }
  return tiles;
}

std::vector<View> peak_bars(const Dataset& dataset, const Grouping& grouping) {
  std::map<std::size_t, std::vector<View>> bars;
  for (const Figure& figure : dataset.figures) {
    if (figure.on_curve()) continue;
    for (const auto& [group, pooled] : pool_groups(figure, grouping)) {
      if (!pooled.peak_share) continue;
      View& bar = bars[group].emplace_back();
      bar.set("test", figure.test).set("name", figure.name());
      bar.set("value", format_quantity(pooled.value, figure.unit));
      bar.set("share", format_percent(*pooled.peak_share));
      bar.number("width", std::clamp(100 * *pooled.peak_share, 0.0, 100.0));
    }
  }
  std::vector<View> cards;
  for (auto& [number, own] : bars) {
    const Grouping::Group& group = grouping.groups[number];
    View& card = cards.emplace_back();
    card.set("title", dataset.places[group.places.front()].device->model());
    card.set("subtitle", group.caption()).list("bars", std::move(own));
  }
  return cards;
}

// Each cell is shaded by its share of the table's largest number.
View shaded_matrix(const Section& section) {
  double largest = 1;
  for (const std::vector<Cell>& row : section.table.rows) {
    for (const Cell& cell : row) largest = std::max(largest, cell.value);
  }
  std::vector<View> rows;
  for (const std::vector<Cell>& row : section.table.rows) {
    std::vector<View> cells;
    for (std::size_t i = 1; i < row.size(); ++i) {
      View& cell = cells.emplace_back();
      cell.set("text", row[i].text).number("strength", 100 * row[i].value / largest);
    }
    rows.emplace_back().set("from", row.front().text).list("cells", std::move(cells));
  }
  View view;
  view.list("heads", section.table.head(), [](const Cell& cell) { return text_view(cell.text); });
  return view.set("title", section.title).list("rows", std::move(rows));
}

std::vector<View> scripts(const Dataset& dataset) {
  std::vector<View> views;
  std::set<std::pair<std::string, std::string>> queues;
  for (const Run* run : dataset.runs) {
    if (run->script.empty() || views.size() == kMostScripts) continue;
    if (!queues.insert({run->summary.site, run->summary.queue}).second) continue;
    views.emplace_back().set("run", run->summary.id).set("text", run->script);
  }
  return views;
}

std::string dateline(const Dataset& dataset) {
  if (dataset.runs.empty()) return "";
  const RunSummary& first = dataset.runs.front()->summary;
  const std::string runs =
      dataset.runs.size() == 1 ? first.id : fmt::format("{} runs", dataset.runs.size());
  return first.created > 0 ? runs + " · " + format_moment(first.created) : runs;
}

}  // namespace

std::string html_report(const Dataset& dataset, Detail detail,
                        const std::vector<NamedText>& templates) {
  const Grouping grouping = group_places(dataset, detail);
  View page;
  page.set("page_title", report_title(dataset)).set("dateline", dateline(dataset));
  page.list("banner", {banner(dataset)}).list("key_figures", key_figures(dataset));
  for (const Part& part : report_parts(dataset, detail, Medium::page)) {
    page.list(part.name,
              section_views(part.sections, part.name == "peers" ? shaded_matrix : section_view));
  }
  page.list("heat_maps", heat_maps(dataset)).list("pair_matrices", pair_maps(dataset));
  page.list("peaks", peak_bars(dataset, grouping));
  page.list("size_charts", size_charts(dataset, grouping), chart_view);
  page.list("rooflines", rooflines(dataset, grouping), chart_view);
  page.list("time_charts", time_charts(dataset), chart_view);
  page.list("scripts", scripts(dataset));
  return page.render("report", templates);
}

}  // namespace gpujob::report
