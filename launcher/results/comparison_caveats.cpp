#include <fmt/core.h>

#include <set>

#include "results/comparison_findings.hpp"
#include "results/wording.hpp"

namespace gpujob::results {
namespace {

using Column = Comparison::Column;

// "12.2 in A; 11.4 in B and C", or nothing if all that have a value agree.
std::string disagreement(const std::vector<Column>& columns, const Strings& values) {
  Strings distinct;
  for (const std::string& value : values) add_once(distinct, value);
  std::erase(distinct, "");
  if (distinct.size() < 2) return "";
  for (std::string& value : distinct) {
    Strings names;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (values[i] == value) names.push_back(columns[i].name);
    }
    value += " in " + list_of(names, "and");
  }
  return join(distinct, "; ");
}

// Of all its devices: "700", or "350 and 700".
std::string fact_of(const Dataset& dataset, const Column& column, const std::string& key) {
  constexpr std::size_t kMostValues = 4;
  std::set<std::string> values;
  for (const std::size_t place : column.places) {
    if (const Scalar* value = dataset.places[place].device->facts.find(key))
      values.insert(format_value({key, *value}));
  }
  return first_few({values.begin(), values.end()}, kMostValues);
}

void add_setup_caveats(const Comparison& comparison, Strings& caveats) {
  static const std::vector<std::pair<std::string, std::string>> facts{
      {"name", "GPUs"},
      {"study_command", "commands"},
      {"study_modules", "modules"},
      {"nvcc", "CUDA toolkits"},
      {"flags", "nvcc flags"},
      {"driver", "drivers"},
      {"host_compiler", "host compilers"},
      {"cpu", "processors"},
      {"ecc", "ECC settings"},
      {"power_limit_w", "power limits (W)"}};
  for (const auto& fact : facts) {
    const Strings values = mapped(comparison.columns, [&](const Column& column) {
      return fact_of(*comparison.dataset, column, fact.first);
    });
    const std::string differing = disagreement(comparison.columns, values);
    if (!differing.empty()) caveats.push_back("the " + fact.second + " differ: " + differing);
  }
}

// For each column, the parameters that all state and not all agree on. A published figure leaves
// some out.
Strings sizes_in(const Comparison::Row& row) {
  const auto disputed = [&](const Field& param) {
    bool differs = false;
    for (const Comparison::Entry& entry : row.entries) {
      if (!entry.measured) continue;
      const Scalar* value = entry.measured->first->params.find(param.key);
      if (!value) return false;
      differs = differs || *value != param.value;
    }
    return differs;
  };
  Strings sizes;
  for (const Comparison::Entry& entry : row.entries) {
    Strings parts;
    if (entry.measured) {
      for (const Field& param : entry.measured->first->params.all()) {
        if (param.key != "peer" && disputed(param)) parts.push_back(format_param(param));
      }
    }
    std::ranges::sort(parts);
    sizes.push_back(join(parts, ", "));
  }
  return sizes;
}

void add_size_caveats(const Comparison& comparison, Strings& caveats) {
  std::set<std::string> told;
  for (const Comparison::Row& row : comparison.rows) {
    const std::string differing = disagreement(comparison.columns, sizes_in(row));
    if (!differing.empty() && told.insert(row.figure->test).second) {
      caveats.push_back(fmt::format("the sizes of {} differ: {}", row.figure->test, differing));
    }
  }
}

void add_health_caveats(const Comparison& comparison, Strings& caveats) {
  for (const Column& column : comparison.columns) {
    for (const std::size_t place : column.places) {
      const Device& device = *comparison.dataset->places[place].device;
      if (const Evidence* complaint = telling_complaint(device))
        caveats.push_back("in " + column.name + ", " + describe_complaint(device, *complaint));
    }
  }
  for (const Run* run : comparison.dataset->runs) {
    for (const Absence& absence : run->absent) {
      caveats.push_back(fmt::format("in {}, {}: {}", run->summary.id,
                                    absence.node.empty() ? "nodes are missing" : absence.node,
                                    health_of(absence, *run).reason()));
    }
  }
}

void add_card_caveats(const Comparison& comparison, Strings& caveats) {
  const History history = history_of_sides(comparison, kUsualSlowerBelow);
  for (const Change& change : history.changes) {
    const bool is_told =
        change.kind == ChangeKind::verdict || change.visit->coverage >= Coverage::no_results;
    if (!is_told) caveats.push_back(describe_change(history, change));
  }
}

void add_unit_caveats(const Comparison& comparison, Strings& caveats) {
  for (const Comparison::Row& row : comparison.rows) {
    if (row.figure->has_unknown_unit()) add_once(caveats, describe_unknown_unit(*row.figure));
  }
}

void add_coverage_caveat(const Comparison& comparison, Strings& caveats) {
  std::set<std::string> told;
  for (const Comparison::Row& row : comparison.rows) told.insert(row.figure->test);
  Strings lonely;
  for (const Figure& figure : comparison.dataset->figures) {
    if (told.insert(figure.test).second) lonely.push_back(figure.test);
  }
  if (!lonely.empty()) {
    constexpr std::size_t kMostNamed = 30;
    caveats.push_back("left out, with no figure in common: " + first_few(lonely, kMostNamed));
  }
}

}  // namespace

Strings find_caveats(const Comparison& comparison) {
  Strings caveats;
  add_health_caveats(comparison, caveats);
  add_setup_caveats(comparison, caveats);
  add_size_caveats(comparison, caveats);
  add_coverage_caveat(comparison, caveats);
  add_unit_caveats(comparison, caveats);
  add_card_caveats(comparison, caveats);
  for (const Run* run : comparison.dataset->runs) {
    if (run->summary.state != RunState::completed)
      caveats.push_back(describe_unfinished(run->summary));
    append(caveats, run->warnings);
  }
  return caveats;
}

}  // namespace gpujob::results
