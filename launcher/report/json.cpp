#include "report/comparison_formats.hpp"
#include "report/formats.hpp"
#include "report/study_json.hpp"

namespace gpujob::report {
namespace {

Json result_json(const Device& device, const Result& result) {
  // Key by key: a list in braces would make each pair an array first.
  Json json;
  json["node"] = device.node;
  json["gpu"] = json_of(device.gpu);
  json["test"] = result.test;
  json["metric"] = result.metric;
  json["params"] = with_fields(result.params);
  if (result.status == Status::ok) {
    json["value"] = json_of(result.value);
    json["unit"] = result.unit;
    json["noise"] = json_of(result.noise);
    json["peak_share"] = json_of(result.peak_share);
    json["better"] = text_or_null(to_string(result.better));
  }
  json["status"] = json_of(result.status);
  if (result.status != Status::ok) json["reason"] = result.reason;
  if (!result.failure.empty()) json["failure"] = result.failure;
  if (!result.series.empty()) json["series"] = result.series;
  return with_fields(result.extras, std::move(json));
}

Json device_json(const Device& device) {
  Json json;
  json["node"] = device.node;
  if (device.gpu) {
    json["gpu"] = *device.gpu;
    json = with_identity(device, std::move(json));
  }
  json = with_fields(device.facts, std::move(json));
  if (!device.gpu) json["differences"] = device.differences;
  return with_health(device.health, std::move(json));
}

Json absences_json(const Dataset& dataset) {
  Json list = Json::array();
  for (const Run* run : dataset.runs) {
    for (const results::Absence& absence : run->absent) {
      list.push_back({{"node", text_or_null(absence.node)},
                      {"run", run->summary.id},
                      {"site", run->summary.site},
                      {"skipped", absence.skipped},
                      {"reason", absence.reason}});
    }
  }
  return list;
}

Json run_json(const Run& run) {
  Json json = json_of(run.summary);
  if (!run.source.empty()) json["source"] = run.source;
  json["warnings"] = run.warnings;
  for (const char* list : {"nodes", "gpus", "results"}) json[list] = Json::array();
  json["script"] = text_or_null(run.script);
  for (const Device& device : run.devices) {
    json[device.gpu ? "gpus" : "nodes"].push_back(device_json(device));
    for (const Result& result : device.results) {
      json["results"].push_back(result_json(device, result));
    }
  }
  for (const results::Absence& absence : run.absent) {
    if (absence.node.empty() || absence.node != run.summary.swept_node) continue;
    json["nodes"].push_back(device_json({.node = absence.node, .health = health_of(absence, run)}));
  }
  return json;
}

Json outlier_json(const Place& place, const Outlier& outlier) {
  return {{"node", place.device->node},
          {"gpu", json_of(place.device->gpu)},
          {"run", place.run->summary.id},
          {"site", place.run->summary.site},
          {"test", outlier.figure->test},
          {"metric", outlier.figure->metric},
          {"value", json_of(outlier.value)},
          {"unit", outlier.figure->unit},
          {"median", json_of(outlier.median)},
          {"ratio", json_of(outlier.ratio)},
          {"alike", outlier.alike}};
}

Json row_json(const Comparison& comparison, const Comparison::Row& row) {
  Json values = Json::array();
  for (std::size_t i = 0; i < row.entries.size(); ++i) {
    const Comparison::Entry& entry = row.entries[i];
    if (!entry.measured) continue;
    values.push_back({{"column", comparison.columns[i].name},
                      {"params", with_fields(entry.measured->first->params)},
                      {"value", json_of(entry.measured->value)},
                      {"noise", json_of(entry.measured->noise)},
                      {"ratio", json_of(entry.ratio)},
                      {"difference", text_or_null(to_string(entry.difference))}});
  }
  return {{"test", row.figure->test},
          {"metric", row.figure->metric},
          {"unit", row.figure->unit},
          {"series", text_or_null(row.figure->series)},
          {"values", std::move(values)}};
}

}  // namespace

std::string params_json(const Fields& params) { return laid_out(with_fields(params)); }

// Run by run: as one tree, a large sweep would take several times the memory of its text.
std::string json_report(const Dataset& dataset) {
  std::string text = R"({"format": )" + std::to_string(kRunFormat) + R"(, "runs": [)";
  for (const Run* run : dataset.runs) {
    text += (run == dataset.runs.front() ? "" : ",") + laid_out(run_json(*run), 1);
  }
  Json outliers = Json::array();
  for (const Outlier& outlier : find_outliers(dataset)) {
    outliers.push_back(outlier_json(dataset.places[outlier.place], outlier));
  }
  text += R"(], "outliers": )" + laid_out(outliers) + R"(, "absent": )" +
          laid_out(absences_json(dataset)) + studies_json(results::make_studies(dataset.runs)) +
          "}\n";
  return text;
}

std::string comparison_json(const Comparison& comparison,
                            const std::optional<RegressionCheck>& check) {
  Json json{{"format", kRunFormat},
            {"columns", Json::array()},
            {"figures", Json::array()},
            {"caveats", comparison.caveats}};
  json = with_check(check, std::move(json));
  for (const Comparison::Column& column : comparison.columns) {
    json["columns"].push_back({{"name", column.name},
                               {"description", describe(comparison, column)},
                               {"base", text_or_null(comparison.base_name(column))}});
  }
  for (const auto& row : comparison.rows) json["figures"].push_back(row_json(comparison, row));
  return laid_out(json) + '\n';
}

}  // namespace gpujob::report
