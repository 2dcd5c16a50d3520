#include "report/study_json.hpp"

namespace gpujob::report {
namespace {

// What tells a point from the others of its study.
Json point_json(const StudyPoint& point) {
  Json json = json_of(point.place);
  json["params"] = point_params_json(point);
  return json;
}

Json point_row_json(const Study& study, const StudyPoint& point, std::size_t index) {
  const StudyFigure& figure = study.terms().figures[index];
  const Measurement none;
  const Measurement& reading = point.counts() ? point.readings[index] : none;
  Json json = point_json(point);
  json["figure"] = figure.name;
  json["status"] = to_string(point.status);
  json["value"] = point.counts() ? json_of(reading.value()) : Json();
  json["unit"] = text_or_null(reading.unit);
  json["noise"] = point.counts() ? json_of(reading.noise()) : Json();
  json["speedup"] = json_of(reading.speedup);
  json["efficiency"] = json_of(reading.efficiency);
  json["better"] = to_string(results::better_of(figure));
  json["values"] = json_of(reading.values);
  json["queue_seconds"] = json_of(point.queue_seconds);
  json["gpu_hours"] = json_of(point.gpu_hours);
  json["energy_j"] = json_of(point.energy_j);
  json["reason"] = text_or_null(point.reason);
  json["excerpt"] = text_or_null(point.excerpt);
  json["fix"] = text_or_null(point.fix);
  json["run"] = point.run;
  return json;
}

Json findings_json(const Study& study) {
  const StudyPoint* fastest = results::fastest_point(study);
  Json json;
  json["id"] = study.id();
  json["name"] = study.terms().name;
  json["fastest"] = fastest != nullptr ? point_json(*fastest) : Json();
  Json& largest = json["largest_efficient"] = Json::array();
  for (const StudyPoint* point : results::largest_efficient(study))
    largest.push_back(point_json(*point));
  return json;
}

Json point_visits_json(const results::PointVisits& visits) {
  Json json = point_json(*visits.back().point);
  json["study"] = visits.back().study->terms().name;
  Json& list = json["visits"] = Json::array();
  for (const auto& [study, point] : visits) {
    Json figures = Json::object();
    for (std::size_t i = 0; i < point->readings.size(); ++i)
      figures[study->terms().figures[i].name] = json_of(point->readings[i].value());
    list.push_back(
        {{"run", study->id()}, {"status", to_string(point->status)}, {"figures", figures}});
  }
  return json;
}

}  // namespace

Json point_params_json(const StudyPoint& point) {
  Json json = Json::object();
  for (const NamedText& param : point.params) json[param.name] = param.text;
  return json;
}

// Row by row: as one tree, a large study would take several times the memory of its text.
std::string studies_json(const Studies& studies) {
  if (studies.empty()) return "";
  std::string rows;
  Json findings = Json::array();
  for (const Study& study : studies) {
    for (const StudyPoint& point : study.points) {
      for (std::size_t figure = 0; figure < study.terms().figures.size(); ++figure) {
        rows += rows.empty() ? "\n  " : ",\n  ";
        rows += laid_out(point_row_json(study, point, figure));
      }
    }
    findings.push_back(findings_json(study));
  }
  return R"(, "points": [)" + rows + R"(], "studies": )" + laid_out(findings);
}

void add_study_history(const StudyHistory& history, Json& json) {
  if (history.studies.empty()) return;
  for (const Study* study : history.studies) {
    json["runs"].push_back({{"id", study->id()},
                            {"created", study->created() > 0 ? Json(study->created()) : Json()},
                            {"study", study->terms().name}});
  }
  for (const results::PointChange& change : history.changes) {
    Json entry{{"run", change.visit.study->id()},
               {"change", change.kind},
               {"message", change.message},
               {"study", change.visit.study->terms().name},
               {"node", nullptr},
               {"gpu", nullptr},
               {"repeat", nullptr}};
    entry.update(point_json(*change.visit.point));
    json["changes"].push_back(std::move(entry));
  }
  json["points"] = mapped(history.points, point_visits_json);
}

}  // namespace gpujob::report
