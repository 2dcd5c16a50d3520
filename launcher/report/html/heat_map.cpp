#include <fmt/core.h>

#include <array>

#include "report/html/charts.hpp"
#include "report/pair_matrix.hpp"
#include "results/node_speeds.hpp"
#include "util/range_lists.hpp"

namespace gpujob::report {
namespace {

constexpr std::size_t kMostNamedTiles = 64;
constexpr std::size_t kTilesPerRow = 50;

struct Tile {
  std::string node;
  std::string note;
  results::NodeSpeed speed;
};

// The steps of the legend in nodes.html.mustache.
std::string shade_of(double ratio) {
  constexpr std::array kSteps{0.75, 0.90, 0.95, 0.98, 1.02};
  if (ratio <= 0) return "none";
  return std::to_string(std::ranges::upper_bound(kSteps, ratio) - kSteps.begin());
}

View heat_map_view(const std::string& before, const std::string& after, std::vector<Tile> tiles) {
  std::ranges::sort(tiles, natural_less, &Tile::node);
  const bool named = tiles.size() <= kMostNamedTiles;
  const std::size_t per_row = named ? kMostNamedTiles : kTilesPerRow;
  std::vector<View> rows;
  for (std::size_t first = 0; first < tiles.size(); first += per_row) {
    std::vector<View> cells;
    for (std::size_t i = first; i < std::min(first + per_row, tiles.size()); ++i) {
      const auto& [node, note, speed] = tiles[i];
      View& cell = cells.emplace_back();
      cell.set("node", node)
          .set("note", speed.reason.empty() ? note : note + "; " + speed.reason)
          .set("shade", shade_of(speed.ratio));
      cell.flag("outlier", speed.outlier);
      cell.set("mark", speed.verdict == Verdict::healthy ||
                               (speed.ratio <= 0 && speed.verdict == Verdict::not_judged)
                           ? ""
                           : verdict_class(speed.verdict));
      cell.set("share", speed.ratio > 0 ? format_percent(speed.ratio, 0) : note);
    }
    rows.emplace_back().set("first", tiles[first].node).list("tiles", std::move(cells));
  }
  View view;
  view.set("title", before + counted(std::ssize(tiles), "node") + after);
  return view.flag("named", named).list("tile_rows", std::move(rows));
}

View pair_view(const results::NodePair& pair, bool with_figure) {
  const Result& result = *pair.result;
  const std::string outcome = pair.has_failed()
                                  ? fmt::format("{} ({})", pair.trouble(), result.reason)
                                  : format_quantity(result.value, result.unit);
  View cell;
  cell.set("note", fmt::format("{} and {}: {}", pair.first, pair.second, outcome));
  cell.set("shade",
           pair.has_failed() ? "failed" : shade_of(pair.usual > 0 ? result.value / pair.usual : 0));
  return cell.set("figure", with_figure ? pair_text(pair) : "");
}

View matrix_view(const PairMatrix& matrix, const std::set<std::string>& blamed) {
  constexpr std::size_t kMostWithFigures = 16;
  const bool named = matrix.nodes.size() <= kMostWithFigures;
  const std::vector<View> heads = mapped(matrix.nodes, [&](const std::string& node) {
    return text_view(node).set("tone", blamed.contains(node) ? "bad" : "");
  });
  std::vector<View> rows = heads;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    rows[row].list("cells", matrix.cells[row], [&](const std::optional<std::size_t>& pair) {
      return pair ? pair_view(matrix.pairs[*pair], named)
                  : View().set("shade", "").set("figure", "");
    });
  }
  const std::string shown =
      matrix.nodes.size() < matrix.node_count ? "; those of the worst pairs are shown" : "";
  View view;
  view.set("title",
           fmt::format("{}{} of {} nodes{}", matrix.name.empty() ? "" : matrix.name + ": ",
                       counted(std::ssize(matrix.pairs), "pair"), matrix.node_count, shown));
  return view.flag("named", named).list("heads", heads).list("rows", std::move(rows));
}

}  // namespace

std::vector<View> pair_maps(const Dataset& dataset) {
  std::set<std::string> blamed;
  for (const Place& place : dataset.places) {
    const Evidence* found = place.device->health.find("pairs");
    if (found && found->verdict >= Verdict::degraded) blamed.insert(place.device->node);
  }
  return mapped(pair_matrices(dataset),
                [&](const PairMatrix& matrix) { return matrix_view(matrix, blamed); });
}

std::vector<View> heat_maps(const Dataset& dataset) {
  const auto is_of_network = [](const Figure& figure) {
    return results::is_network_test(figure.test);
  };
  if (!dataset.figures.empty() && std::ranges::all_of(dataset.figures, is_of_network)) return {};
  const results::NodeSpeeds speeds = node_speeds(dataset);
  std::vector<View> maps;
  for (const results::NodeSpeeds::Kind& kind : speeds.kinds) {
    std::vector<Tile> tiles;
    for (const auto& [node, speed] : kind.nodes) {
      const Result* triad = speed.triad;
      const std::string note = triad ? format_quantity(triad->value, triad->unit) : "no figure";
      tiles.push_back(
          {node, speed.gpu ? fmt::format("{} on GPU {}", note, *speed.gpu) : note, speed});
    }
    maps.push_back(heat_map_view(
        kind.site + (kind.site.empty() ? "" : ", ") + kind.model + ": ",
        kind.median ? ", median triad " + format_quantity(*kind.median, "GB/s") : "", tiles));
  }
  const auto silent = mapped(speeds.without_figures, [](const NodeOutcome& node) {
    const std::string_view state = node.coverage == Coverage::skipped ? "skipped"
                                   : node.coverage == Coverage::no_results
                                       ? "no results"
                                       : to_string(node.health.verdict);
    return Tile{node.node,
                std::string(state),
                {.verdict = node.health.verdict, .reason = node.health.reason()}};
  });
  if (!silent.empty()) maps.push_back(heat_map_view("", " without figures", silent));
  return maps;
}

}  // namespace gpujob::report
