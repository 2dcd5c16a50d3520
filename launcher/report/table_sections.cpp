#include "report/sections.hpp"
#include "results/network.hpp"

namespace gpujob::report {
namespace {

// The parameters that the figure's name does not show.
std::string size_of(const Figure& figure, const Result& result) {
  Strings parts;
  for (const Field& param : result.params.all()) {
    const std::string text = format_param(param);
    if (param.key != "peer" && !contains(figure.variant, text)) parts.push_back(text);
  }
  return join(parts, ", ");
}

Section facts_section(std::string title, const Fields& facts) {
  Section section{std::move(title), {}, {{{"fact"}, {"value"}}, {}}, {}};
  for (const Field& fact : facts.all()) {
    const std::string value = format_value(fact);
    if (!value.empty()) section.table.rows.push_back({{fact.key}, {value}});
  }
  return section;
}

Section figure_table(std::string title, const Dataset& dataset, const Grouping& grouping,
                     bool (*wanted)(const Figure&)) {
  const bool named = needs_place_names(dataset);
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
  for (const Figure& figure : dataset.figures) {
    if (!wanted(figure)) continue;
    for (const auto& [group, row] : pool_groups(figure, grouping)) {
      pooled = pooled || row.count > 1;
      const Strings amount = split(format_quantity(row.value, figure.unit), ' ');
      table.rows.push_back({{figure.test},
                            {figure.name()},
                            {named ? grouping.groups[group].name : ""},
                            {amount.front(), Tone::strong},
                            {figure.unit == "bytes" ? amount.back() : figure.unit},
                            {row.noise ? format_percent(*row.noise, 2) : ""},
                            {row.peak_share ? format_percent(*row.peak_share, 1) : ""},
                            {row.lowest < row.highest
                                 ? format_number(row.lowest) + " to " + format_number(row.highest)
                                 : ""},
                            {row.count > 1 ? "" : size_of(figure, *row.first), Tone::faint}});
    }
  }
  Section section{std::move(title), {}, without_empty_columns(table), {}};
  if (pooled)
    section.notes.emplace_back("A row for several devices has their median, and their range.");
  return section;
}

}  // namespace

Section figures_section(const Dataset& dataset, const Grouping& grouping,
                        const Strings& hidden_curves) {
  Section section = figure_table("Figures", dataset, grouping, [](const Figure& figure) {
    return !figure.on_curve() && !figure.is_property() && !figure.to_peer &&
           !results::is_network_test(figure.test);
  });
  if (hidden_curves.empty()) return section;
  if (section.empty()) section.title = "Curves";
  section.notes.push_back("gpujob report --all adds the curves of " +
                          list_of(hidden_curves, "and") + ".");
  return section;
}

Section properties_section(const Dataset& dataset, const Grouping& grouping) {
  return figure_table("Properties", dataset, grouping,
                      [](const Figure& figure) { return figure.is_property(); });
}

std::vector<Section> setup_sections(const Dataset& dataset, const Grouping& grouping) {
  std::vector<Section> sections;
  for (const Grouping::Group& group : grouping.groups) {
    const Place& place = typical_place(dataset, group);
    const std::string among = group.places.size() > 1 ? ", one of " + group.name : "";
    sections.push_back(facts_section((place.device->gpu ? "" : "Node ") + place.name + among,
                                     place.device->facts));
  }
  std::set<std::pair<std::string, std::string>> queues;
  for (const Run* run : dataset.runs) {
    if (!queues.insert({run->summary.site, run->summary.queue}).second) continue;
    Fields plan;
    plan.set("queue", run->summary.queue);
    for (const auto& [key, value] : run->summary.plan) plan.set(key, value);
    sections.push_back(facts_section("Plan of " + run->summary.id, plan));
  }
  return sections;
}

}  // namespace gpujob::report
