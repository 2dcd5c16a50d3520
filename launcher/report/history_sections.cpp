#include <fmt/core.h>

#include <tuple>

#include "report/comparison_formats.hpp"
#include "report/history_formats.hpp"
#include "report/remarks.hpp"
#include "report/sections.hpp"
#include "results/card.hpp"

namespace gpujob::report {
namespace {

constexpr std::size_t kMostChangesListed = 40;
constexpr std::size_t kMostTrends = 10;

// "2026-03-01 (run abcdefgh)"
std::string name_round(const HistoryReport& report, std::size_t number) {
  const results::Round& round = report.history.rounds[number];
  return round.created > 0 && report.view == HistoryView::whole
             ? fmt::format("{} ({})", format_day(round.created), round.id)
             : round.id;
}

bool spans_sites(const History& history) {
  return !history.nodes.empty() &&
         history.nodes.front().back()->site != history.nodes.back().back()->site;
}

std::string name_place(const History& history, const Visit& visit) {
  return (spans_sites(history) && !visit.site.empty() ? visit.site + " " : "") + visit.place();
}

Tone tone_of_change(const Change& change) {
  if (change.kind == ChangeKind::verdict)
    return change.message.starts_with("no longer") ? Tone::good
                                                   : tone_of(change.visit->device.health.verdict);
  if (change.kind == ChangeKind::gone) return Tone::bad;
  return change.kind == ChangeKind::slower || change.kind == ChangeKind::errors ? Tone::warning
                                                                                : Tone::strong;
}

// Those that a round has in the same words, as after an update of every driver, make one item.
Item change_item(const HistoryReport& report, const std::vector<const Change*>& alike) {
  constexpr std::size_t kMostPlaces = 6;
  const Change& first = *alike.front();
  const Strings places = mapped(
      alike, [&](const Change* change) { return name_place(report.history, *change->visit); });
  Item item{
      {std::string(to_string(first.kind)), tone_of_change(first)},
      fmt::format("{}, {}: {}", name_round(report, first.round),
                  first_few(places, report.detail == Detail::full ? places.size() : kMostPlaces),
                  first.message)};
  const Device& device = first.visit->device;
  if (alike.size() > 1 || !device.gpu || first.kind == ChangeKind::setting) return item;
  item.details.push_back({results::describe_identity(device)});
  if (first.kind == ChangeKind::verdict && report.view == HistoryView::changes &&
      !device.health.repeat.empty()) {
    item.details.push_back({.text = "to repeat: " + device.health.repeat, .is_command = true});
  }
  return item;
}

struct Trend {
  const Visit* card = nullptr;
  const results::Speed* first = nullptr;
  const results::Speed* last = nullptr;
  std::size_t readings = 0;

  double ratio() const { return last->value / first->value; }
};

std::vector<Trend> triad_trends(const History& history) {
  std::vector<Trend> trends;
  for (const Visits& visits : history.cards) {
    Trend trend{visits.back()};
    for (const Visit* visit : visits) {
      const results::Speed* speed = visit->speed(kTrendFigures.front());
      if (!speed || speed->value <= 0) continue;
      if (trend.readings++ == 0) trend.first = speed;
      trend.last = speed;
    }
    if (trend.readings > 0) trends.push_back(trend);
  }
  std::ranges::stable_sort(trends, {}, &Trend::ratio);
  return trends;
}

std::string describe_benchmarks(const History& history) {
  std::string text = fmt::format("{}, {} and {}", counted(std::ssize(history.rounds), "run"),
                                 counted(std::ssize(history.nodes), "node"),
                                 counted(std::ssize(history.cards), "card"));
  if (history.rounds.empty() || history.rounds.front().created <= 0 ||
      history.rounds.back().created <= 0)
    return text;
  return fmt::format("{}, from {} to {}", text, format_day(history.rounds.front().created),
                     format_day(history.rounds.back().created));
}

}  // namespace

std::string describe_extent(const HistoryReport& report) {
  std::string benchmarks = describe_benchmarks(report.history);
  if (report.studies.studies.empty()) return benchmarks;
  return fmt::format("{}{} of studies, with {}", report.has_only_studies() ? "" : benchmarks + "; ",
                     counted(std::ssize(report.studies.studies), "run"),
                     counted(std::ssize(report.studies.points), "point"));
}

const Visit& last_word_on(const Visits& visits) {
  const auto tested = std::find_if(visits.rbegin(), visits.rend(), [](const Visit* visit) {
    return visit->coverage != Coverage::skipped;
  });
  return tested == visits.rend() ? *visits.back() : **tested;
}

Section present_state_section(const HistoryReport& report) {
  const History& history = report.history;
  std::vector<const Visit*> unwell;
  for (const Visits& visits : history.nodes) {
    if (last_word_on(visits).device.health.own_complaint()) unwell.push_back(&last_word_on(visits));
  }
  for (const Visits& visits : history.cards) {
    if (visits.back()->device.health.verdict != Verdict::healthy &&
        !has(history.departed, visits.back()))
      unwell.push_back(visits.back());
  }
  std::ranges::stable_sort(unwell, std::greater(),
                           [](const Visit* visit) { return visit->device.health.verdict; });
  Section section{"When last tested"};
  for (const Visit* visit : unwell) {
    const std::string model = visit->device.gpu ? ", " + visit->device.model() : "";
    section.items.push_back(health_item(visit->device,
                                        fmt::format("{}{}, in {}", name_place(history, *visit),
                                                    model, name_round(report, visit->round)),
                                        false));
  }
  if (report.detail != Detail::full) keep_first_items(section, kMostListed, "--all lists them");
  if (unwell.empty() && !history.nodes.empty())
    section.notes.emplace_back("Every node and card was healthy.");
  return section;
}

Section changes_section(const HistoryReport& report, std::size_t most) {
  const History& history = report.history;
  std::vector<std::vector<const Change*>> groups;
  std::map<std::tuple<std::size_t, ChangeKind, std::string>, std::size_t> numbers;
  for (const Change& change : history.changes) {
    const auto [number, is_new] =
        numbers.try_emplace({change.round, change.kind, change.message}, groups.size());
    if (is_new) groups.emplace_back();
    groups[number->second].push_back(&change);
  }
  std::ranges::stable_sort(groups, std::greater(),
                           [](const auto& alike) { return alike.front()->round; });
  Section section{"Changes",
                  mapped(groups, [&](const auto& alike) { return change_item(report, alike); })};
  if (report.detail != Detail::full) keep_first_items(section, most, "--all lists them");
  if (!groups.empty() || report.has_only_studies()) return section;
  const auto was_seen_again = [](const Visits& visits) { return visits.size() > 1; };
  const bool can_tell =
      std::ranges::any_of(history.cards.empty() ? history.nodes : history.cards, was_seen_again);
  section.notes.emplace_back(can_tell ? "None." : "Nothing has been tested twice.");
  return section;
}

Section trends_section(const HistoryReport& report) {
  std::vector<Trend> trends = triad_trends(report.history);
  Section section{"Memory bandwidth (stream triad), the largest fall first"};
  if (report.detail != Detail::full && trends.size() > kMostTrends) {
    section.notes.push_back(
        fmt::format("And {} more; --all lists them.", trends.size() - kMostTrends));
    trends.resize(kMostTrends);
  }
  section.table.columns = {{"card"},
                           {"model"},
                           {"runs", Align::right},
                           {"first", Align::right},
                           {"last", Align::right},
                           {"unit"},
                           {"change", Align::right}};
  for (const Trend& trend : trends) {
    section.table.rows.push_back(
        {{name_place(report.history, *trend.card)},
         {trend.card->device.model()},
         {std::to_string(trend.readings)},
         {format_number(trend.first->value)},
         {format_number(trend.last->value)},
         {trend.last->unit},
         {trend.readings > 1 ? fmt::format("{:+.1f}%", 100 * (trend.ratio() - 1)) : "",
          trend.ratio() < results::kUsualSlowerBelow ? std::optional(Tone::warning)
                                                     : std::nullopt}});
  }
  return section;
}

std::vector<Section> history_sections(const HistoryReport& report) {
  const Section extent{report.title(), {}, {}, {describe_extent(report) + "."}};
  const Section changes = changes_section(report, kMostChangesListed);
  if (report.view == HistoryView::changes)
    return {extent, changes, regressions_section(report.check)};
  return {extent,
          study_trends_section(report.studies, report.detail),
          study_changes_section(report.studies, report.detail),
          trends_section(report),
          changes,
          present_state_section(report)};
}

}  // namespace gpujob::report
