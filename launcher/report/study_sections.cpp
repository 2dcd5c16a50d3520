#include <fmt/core.h>

#include "report/remarks.hpp"
#include "report/study_formats.hpp"
#include "report/usage_formats.hpp"
#include "util/escape.hpp"

namespace gpujob::report {
namespace {

using results::PointStatus;

Cell status_cell(PointStatus status) {
  if (status == PointStatus::ok) return {};
  if (status == PointStatus::skipped) return {"left out", Tone::warning};
  return {std::string(to_string(status)), status == PointStatus::failed ? Tone::bad : Tone::faint};
}

std::string count_text(std::optional<int> count) { return count ? std::to_string(*count) : ""; }

// 45 s, 12 min, 3.5 h
std::string waiting_text(double seconds) {
  return seconds < 120    ? fmt::format("{:.0f} s", seconds)
         : seconds < 7200 ? fmt::format("{:.0f} min", seconds / 60)
                          : fmt::format("{:.1f} h", seconds / 3600);
}

std::string hours_text(double hours) {
  return fmt::format("{:.{}f}", hours, hours < 0.01 ? 5 : hours < 10 ? 3 : 1);
}

Cell known(std::optional<double> value, const auto& spell) { return {value ? spell(*value) : ""}; }

// A unit that all points share stands in the column's title.
void add_figure_cells(const StudyPoint& point, std::size_t figure, bool has_one_unit,
                      std::vector<Cell>& row) {
  const Measurement none;
  const Measurement& reading = point.counts() ? point.readings[figure] : none;
  const auto noise = point.counts() ? reading.noise() : std::nullopt;
  row.push_back(
      {point.counts() ? format_quantity(reading.value(), has_one_unit ? "" : reading.unit) : "-",
       figure == 0 ? std::optional(Tone::strong) : std::nullopt});
  row.push_back({noise ? "±" + format_percent(*noise) : "", Tone::faint});
  if (figure > 0) return;
  row.push_back(
      known(reading.speedup, [](double speedup) { return fmt::format("{:.2f}", speedup); }));
  row.push_back(known(reading.efficiency, [](double share) { return format_percent(share); }));
  if (reading.efficiency < results::kEfficientEnough) row.back().tone = Tone::warning;
}

// "4 GPUs", or "8 GPUs on 2 nodes"
std::string describe_study_size(const Study& study, const StudyPoint& point) {
  const int nodes = point.place.size.nodes;
  const std::string all = results::format_count(study.size_of(point), study.size_noun());
  return nodes > 1 && study.size_noun() != "node" ? fmt::format("{} on {} nodes", all, nodes) : all;
}

Item efficient_item(const Study& study, const StudyPoint& point) {
  Strings series{point.place.label()};
  append(series, mapped(point.params, results::describe_param));
  const Measurement& reading = point.readings.front();
  const bool is_base = reading.speedup == 1 && reading.efficiency == 1;
  return {{"scales", is_base ? Tone::warning : Tone::good},
          is_base ? fmt::format("{}: no size above {} is {} efficient", join(series, " "),
                                describe_study_size(study, point),
                                format_percent(results::kEfficientEnough, 0))
                  : fmt::format("{}: the largest size that is still {} efficient is {}, at {}",
                                join(series, " "), format_percent(results::kEfficientEnough, 0),
                                describe_study_size(study, point),
                                format_percent(reading.efficiency.value_or(0), 0))};
}

std::string method_of(const Study& study) {
  const StudyTerms& terms = study.terms();
  std::string text =
      terms.repeats > 1
          ? fmt::format("Each figure is the median of {} repeats, and ± their standard deviation.",
                        terms.repeats)
          : "Each point ran once, so its noise is not known.";
  const auto any_has = [&](const auto& test) { return std::ranges::any_of(study.points, test); };
  if (any_has([](const auto& point) { return point.counts() && point.readings[0].speedup; })) {
    text += fmt::format(
        " Speed-up goes by \"{}\", against the smallest size that ran on the site{}.",
        terms.figures.front().name,
        terms.weak ? ", for work that grows with the size (weak scaling)" : " (strong scaling)");
  }
  if (any_has([](const auto& point) { return point.gpu_hours.has_value(); }))
    text += " A point's cost is for one run of the program.";
  return text;
}

}  // namespace

std::string study_title(const Studies& studies) {
  return studies.size() == 1 ? "Study of " + studies.front().terms().name
                             : fmt::format("{} studies", studies.size());
}

std::string study_dateline(const Study& study) {
  return study.id() + (study.created() > 0 ? ", " + format_moment(study.created()) : "");
}

Section study_findings(const Study& study, Detail detail) {
  Section section{"Findings"};
  const StudyFigure& figure = study.terms().figures.front();
  if (const StudyPoint* fastest = results::fastest_point(study)) {
    const Measurement& reading = fastest->readings.front();
    section.items.push_back({{"fastest", Tone::good},
                             fmt::format("{}: {} is {}", fastest->full_name(),
                                         figure.pattern.empty() ? "the wall time" : figure.name,
                                         format_quantity(reading.value(), reading.unit))});
  } else if (const Strings units = results::units_of(study, 0); units.size() > 1) {
    section.notes.push_back(fmt::format("No point is named the fastest: {} came in {} units.",
                                        figure.name, units.size()));
  }
  for (const std::string& text :
       results::describe_mixed_cards(mapped(study.points, &StudyPoint::place)))
    section.items.push_back({{"note", Tone::warning}, text});
  for (const StudyPoint* point : results::largest_efficient(study))
    section.items.push_back(efficient_item(study, *point));
  if (detail != Detail::full) keep_first_items(section, kMostListed, "--all lists them");
  for (const PointStatus status :
       {PointStatus::failed, PointStatus::skipped, PointStatus::pending}) {
    const auto count = std::ranges::count(study.points, status, &StudyPoint::status);
    if (count == 0) continue;
    section.items.push_back(
        {status_cell(status),
         fmt::format("{} of {}", count, counted(std::ssize(study.points), "point"))});
  }
  return section;
}

Section study_table(const Study& study) {
  const StudyTerms& terms = study.terms();
  const auto any_size = [&](const auto& test) {
    return std::ranges::any_of(study.points,
                               [&](const auto& point) { return test(point.place.size); });
  };
  const bool has_nodes = any_size([](const JobSize& size) { return size.nodes > 1; });
  const bool has_gpus = any_size([](const JobSize& size) { return size.gpus > 0; });
  const std::string each = has_nodes ? "/node" : "";
  Table table{{{"site"},
               {"nodes", Align::right},
               {"GPUs" + each, Align::right},
               {"tasks" + each, Align::right},
               {"cores" + each, Align::right}}};
  const Strings params =
      study.points.empty() ? Strings{} : mapped(study.points.front().params, &NamedText::name);
  for (const std::string& name : params) table.columns.push_back({name, Align::right});
  std::vector<bool> has_one_unit;
  for (const StudyFigure& figure : terms.figures) {
    const Strings units = results::units_of(study, has_one_unit.size());
    const bool is_shown = units.size() == 1 && !units[0].empty() && !figure.pattern.empty();
    append(table.columns, {{figure.name + (is_shown ? " (" + units[0] + ")" : ""), Align::right},
                           {"noise", Align::right}});
    if (has_one_unit.empty())
      append(table.columns, {{"speed-up", Align::right}, {"efficiency", Align::right}});
    has_one_unit.push_back(units.size() == 1);
  }
  append(table.columns,
         {{"queued", Align::right}, {"GPU-hours", Align::right}, {"energy", Align::right}, {""}});

  for (const StudyPoint& point : study.points) {
    const JobSize& size = point.place.size;
    std::vector<Cell> row{{point.place.label()},
                          {has_nodes ? count_text(size.nodes) : ""},
                          {has_gpus ? count_text(size.gpus) : ""},
                          {count_text(size.tasks)},
                          {count_text(size.cpus)}};
    for (std::size_t i = 0; i < params.size(); ++i)
      row.push_back({i < point.params.size() ? shortened(point.params[i].text, 60) : ""});
    for (std::size_t i = 0; i < terms.figures.size(); ++i)
      add_figure_cells(point, i, has_one_unit[i], row);
    append(row, {known(point.queue_seconds, waiting_text), known(point.gpu_hours, hours_text),
                 known(point.energy_j, energy_text), status_cell(point.status)});
    table.rows.push_back(std::move(row));
  }
  return {"Points", {}, without_empty_columns(table), {method_of(study)}};
}

Section study_remarks(const Study& study, Detail detail) {
  constexpr std::size_t kMostPointsNamed = 4;
  std::vector<std::vector<const StudyPoint*>> groups;
  std::map<std::pair<PointStatus, std::string>, std::size_t> numbers;
  for (const StudyPoint& point : study.points) {
    if (point.counts()) continue;
    const auto [number, is_new] = numbers.try_emplace({point.status, point.reason}, groups.size());
    (is_new ? groups.emplace_back() : groups[number->second]).push_back(&point);
  }
  std::ranges::stable_sort(groups, {}, [](const auto& alike) { return alike.front()->status; });
  Section section{"Points that do not count"};
  for (const std::vector<const StudyPoint*>& alike : groups) {
    const StudyPoint& first = *alike.front();
    const std::size_t most = detail == Detail::full ? alike.size() : kMostPointsNamed;
    Item& item = section.items.emplace_back(
        Item{status_cell(first.status),
             first_few(mapped(alike, &StudyPoint::full_name), most) + ": " + first.reason});
    if (!first.excerpt.empty()) item.details.push_back({.text = first.excerpt, .is_command = true});
    if (!first.fix.empty()) item.details.push_back({"fix: " + first.fix});
  }
  if (detail != Detail::full) keep_first_items(section, kMostListed, "--all lists them");
  return section;
}

Section study_setup(const Study& study) {
  Section section{"How it was run"};
  section.items.push_back({{"command", Tone::strong}, shell_join(study.terms().command)});
  std::map<std::string, const RunSummary*> runs;
  for (const RunSummary& run : study.runs) runs[run.id] = &run;
  std::set<std::string> told;
  for (const StudyPoint& point : study.points) {
    const auto run = runs.find(point.run);
    if (point.status == PointStatus::skipped || run == runs.end()) continue;
    const RunSummary& job = *run->second;
    Strings facts{point.place.gpu, point.queue_seconds ? "queue " + job.queue : ""};
    for (const auto& [key, label] : {std::pair("cuda", "CUDA "), {"modules", "modules "}}) {
      if (job.plan.contains(key)) facts.push_back(label + job.plan.at(key));
    }
    std::erase(facts, "");
    const std::string label = point.place.label();
    if (!facts.empty() && told.insert(label + '\n' + join(facts, "\n")).second)
      section.items.push_back({{label, Tone::strong}, join(facts, ", ")});
  }
  keep_first_items(section, kMostListed, "--json has each job's plan");
  return section;
}

std::vector<Section> study_sections(const Studies& studies, Detail detail) {
  std::vector<Section> sections;
  for (const Study& study : studies) {
    Section setup = study_setup(study);
    setup.title = fmt::format("Study of {} ({})", study.terms().name, study_dateline(study));
    append(sections, {setup, study_table(study), study_remarks(study, detail),
                      study_findings(study, detail)});
  }
  return sections;
}

}  // namespace gpujob::report
