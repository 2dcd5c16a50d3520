#include <fmt/core.h>

#include "report/pair_matrix.hpp"
#include "report/remarks.hpp"

namespace gpujob::report {
namespace {

constexpr std::size_t kMostNodesApart = 4;
constexpr std::size_t kMostNodesInTextMatrix = 8;

// Nodes share a row if they measured the same thing in the same way.
std::map<std::string, std::vector<results::Sample>> network_rows(const Dataset& dataset,
                                                                 const Figure& figure,
                                                                 Detail detail) {
  const bool apart = figure.metric != results::kAcrossNodes &&
                     (detail == Detail::full || figure.samples.size() <= kMostNodesApart);
  std::map<std::string, std::vector<results::Sample>> rows;
  for (const results::Sample& sample : figure.samples) {
    const Place& place = dataset.places[sample.place];
    std::string key = apart ? fmt::format("{:09}", sample.place) : place.run->summary.site;
    key += results::network_design(*place.device);
    for (const Field& param : sample.result->params.all()) key += format_param(param);
    rows[key].push_back(sample);
  }
  return rows;
}

std::vector<Cell> network_row(const Dataset& dataset, const Figure& figure, const Pooled& row) {
  const Fields& params = row.first->params;
  const Place& place = dataset.places[row.first_place];
  const auto expected = row.first->extras.number("expected_gbs");
  const auto param = [&](const char* key) {
    return params.find(key) ? format_value({key, *params.find(key)}) : "";
  };
  const std::string site = has_several_sites(dataset) ? " on " + place.run->summary.site : "";
  const std::string where = row.count > 1 ? fmt::format("{} nodes{}", row.count, site) : place.name;
  return {
      {figure.test + " " + figure.metric},
      {needs_place_names(dataset) ? where : ""},
      {format_number(row.value), Tone::strong},
      {expected ? format_number(*expected) : "unknown"},
      {row.lowest < row.highest ? format_number(row.lowest) + " to " + format_number(row.highest)
                                : ""},
      {param("ranks")},
      {param("bytes"), Tone::faint},
      {params.find("path") ? param("path") : "unknown"},
      {param("links")}};
}

Cell pair_cell(const results::NodePair& pair) {
  if (pair.is_good()) return {pair_text(pair)};
  return {pair_text(pair), pair.has_failed() ? Tone::bad : Tone::warning};
}

Table matrix_table(const PairMatrix& matrix) {
  Table table{{{"GB/s"}}, {}};
  for (std::size_t row = 0; row < matrix.nodes.size(); ++row) {
    table.columns.push_back({matrix.nodes[row], Align::right});
    table.rows.push_back({{matrix.nodes[row]}});
    for (const auto& pair : matrix.cells[row])
      table.rows.back().push_back(pair ? pair_cell(matrix.pairs[*pair]) : Cell{});
  }
  return table;
}

Table list_of_pairs(const PairMatrix& matrix, std::size_t count) {
  Table table{{{"node"}, {"with"}, {"round", Align::right}, {"GB/s", Align::right}}, {}};
  for (std::size_t i = 0; i < count; ++i) {
    const results::NodePair& pair = matrix.pairs[i];
    const auto round = pair.result->params.number("round");
    table.rows.push_back(
        {{pair.first}, {pair.second}, {round ? format_number(*round) : ""}, pair_cell(pair)});
  }
  return table;
}

}  // namespace

Section network_section(const Dataset& dataset, Detail detail) {
  Table table{{{"test"},
               {"where"},
               {"GB/s", Align::right},
               {"expected", Align::right},
               {"range"},
               {"ranks", Align::right},
               {"size"},
               {"path"},
               {"links"}},
              {}};
  for (const Figure& figure : dataset.figures) {
    if (figure.on_curve() || !results::is_network_test(figure.test)) continue;
    for (const auto& row : network_rows(dataset, figure, detail))
      table.rows.push_back(network_row(dataset, figure, pool(row.second)));
  }
  return {"Network: bus bandwidth", {}, without_empty_columns(table), {}};
}

std::vector<Section> pair_sections(const Dataset& dataset, Detail detail, Medium medium) {
  std::vector<Section> sections;
  for (const PairMatrix& matrix : pair_matrices(dataset)) {
    const auto bad = static_cast<std::size_t>(std::ranges::count_if(
        matrix.pairs, [](const results::NodePair& pair) { return !pair.is_good(); }));
    Section& section = sections.emplace_back();
    section.title = "Pairs of nodes" + (matrix.name.empty() ? "" : " in " + matrix.name);
    section.notes = {fmt::format("{} of {} nodes; {} slow or failed.",
                                 counted(std::ssize(matrix.pairs), "pair"), matrix.node_count,
                                 bad == 0 ? "none" : std::to_string(bad))};
    if (medium == Medium::terminal && matrix.node_count <= kMostNodesInTextMatrix) {
      section.table = matrix_table(matrix);
      continue;
    }
    const std::size_t listed =
        detail == Detail::full ? matrix.pairs.size() : std::min(bad, kMostListed);
    section.table = list_of_pairs(matrix, listed);
    if (listed < matrix.pairs.size())
      section.notes.back() += " gpujob report --all lists them all.";
  }
  return sections;
}

}  // namespace gpujob::report
