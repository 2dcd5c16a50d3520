#include "report/history_formats.hpp"
#include "report/study_json.hpp"

namespace gpujob::report {
namespace {

Json place_json(const Visit& visit) {
  Json json{{"site", visit.site}, {"node", visit.device.node}};
  if (!visit.device.gpu) return json;
  json["gpu"] = *visit.device.gpu;
  return with_identity(visit.device, std::move(json));
}

Json visits_json(const History& history, const Visits& visits) {
  const Visit& last = last_word_on(visits);
  Json json = with_health(last.device.health, place_json(last));
  if (last.device.gpu) json["gone"] = has(history.departed, &last);
  Json& list = json["visits"] = Json::array();
  for (const Visit* visit : visits) {
    Json& entry = list.emplace_back();
    entry["run"] = history.rounds[visit->round].id;
    entry["verdict"] = json_of(visit->device.health.verdict);
    if (!visit->device.gpu) {
      entry["skipped"] = visit->coverage == Coverage::skipped;
      continue;
    }
    entry["node"] = visit->device.node;
    Json& figures = entry["figures"] = Json::object();
    for (const char* figure : kTrendFigures) {
      if (const results::Speed* speed = visit->speed(figure))
        figures[figure] = json_of(speed->value);
    }
  }
  return json;
}

// One by one: as one tree, a year would take several times the memory of its text.
std::string visits_list(const History& history, const std::vector<Visits>& all) {
  std::string text = "[";
  for (const Visits& visits : all)
    text += (&visits == all.data() ? "" : ",") + laid_out(visits_json(history, visits), 1);
  return text + ']';
}

}  // namespace

std::string history_json(const HistoryReport& report) {
  const History& history = report.history;
  Json json{{"format", kRunFormat}, {"runs", Json::array()}, {"changes", Json::array()}};
  for (const results::Round& round : history.rounds) {
    json["runs"].push_back(
        {{"id", round.id}, {"created", round.created > 0 ? Json(round.created) : Json()}});
  }
  for (const Change& change : history.changes) {
    Json entry{{"run", history.rounds[change.round].id},
               {"change", to_string(change.kind)},
               {"message", change.message},
               {"gpu", nullptr}};
    entry.update(place_json(*change.visit));
    entry["repeat"] = text_or_null(change.visit->device.health.repeat);
    json["changes"].push_back(std::move(entry));
  }
  add_study_history(report.studies, json);
  std::string text = laid_out(with_check(report.check, std::move(json)));
  if (report.view == HistoryView::changes) return text + '\n';
  text.pop_back();
  return text + R"(, "nodes": )" + visits_list(history, history.nodes) + R"(, "cards": )" +
         visits_list(history, history.cards) + "}\n";
}

}  // namespace gpujob::report
