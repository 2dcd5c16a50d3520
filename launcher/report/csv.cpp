#include <fmt/core.h>

#include "report/comparison_formats.hpp"
#include "report/formats.hpp"
#include "report/history_formats.hpp"
#include "report/study_json.hpp"
#include "util/escape.hpp"

namespace gpujob::report {
namespace {

std::string csv_cell(std::string_view text) { return csv_text(text); }
std::string csv_cell(std::optional<double> value) { return value ? fmt::format("{}", *value) : ""; }

std::string csv_cells(const auto&... cells) { return join({csv_cell(cells)...}, ","); }
std::string csv_row(const auto&... cells) { return csv_cells(cells...) + '\n'; }

std::string device_rows(const RunSummary& run, const Device& device,
                        std::string_view node_verdict) {
  const Fields& facts = device.facts;
  const std::string start = csv_cells(run.id, run.site, device.node, device.gpu) + ',';
  const std::string end =
      ',' + csv_row(facts.text("name"), facts.text("uuid"),
                    device.gpu ? to_string(device.health.verdict) : "", facts.text("serial"),
                    facts.text("pci_bus_id"), facts.text("vbios"), node_verdict,
                    join(device.health.complaints(), "; "), device.health.repeat);
  std::string rows;
  for (const Result& result : device.results) {
    const auto value = result.status == Status::ok ? std::optional(result.value) : std::nullopt;
    rows += start +
            csv_cells(result.test, result.metric, params_json(result.params), value, result.unit,
                      result.noise, result.peak_share, to_string(result.status), result.reason,
                      result.series, result.params.number(result.series)) +
            end;
  }
  const Evidence* complaint = device.health.own_complaint();
  if (!rows.empty() || !complaint) return rows;
  return start + csv_cells("", "", "{}", "", "", "", "", "absent", complaint->message, "", "") +
         end;
}

}  // namespace

std::string csv_text(std::string_view text) {
  std::string cell = one_line(text);
  if (trim(cell).find_first_of("=+-@") == 0) cell.insert(cell.begin(), '\'');
  // Some locales' spreadsheets split at semicolons.
  if (cell.find_first_of(",;\"") == std::string::npos) return cell;
  return '"' + replace_all(cell, "\"", "\"\"") + '"';
}

std::string csv_report(const Dataset& dataset) {
  std::string text =
      "run,site,node,gpu,test,metric,params,value,unit,noise,peak_share,status,reason,"
      "series,x,gpu_name,uuid,verdict,serial,pci_bus_id,vbios,node_verdict,evidence,repeat\n";
  for (const Run* run : dataset.runs) {
    const Device* host = nullptr;
    for (const Device& device : run->devices) {
      if (!device.gpu) host = &device;
      text += device_rows(run->summary, device,
                          host && host->node == device.node ? to_string(host->health.verdict) : "");
    }
    for (const results::Absence& absence : run->absent) {
      text += device_rows(run->summary, {.node = absence.node, .health = health_of(absence, *run)},
                          to_string(Verdict::not_judged));
    }
  }
  return text;
}

std::string history_csv(const HistoryReport& report) {
  const History& history = report.history;
  std::string text =
      "run,change,site,node,gpu,message,gpu_name,uuid,serial,pci_bus_id,vbios,repeat\n";
  for (const Change& change : history.changes) {
    const Device& device = change.visit->device;
    const Fields& facts = device.facts;
    text += csv_row(history.rounds[change.round].id, to_string(change.kind), change.visit->site,
                    device.node, device.gpu, change.message, facts.text("name"), facts.text("uuid"),
                    facts.text("serial"), facts.text("pci_bus_id"), facts.text("vbios"),
                    device.health.repeat);
  }
  for (const results::PointChange& change : report.studies.changes) {
    const auto [study, point] = change.visit;
    text += csv_row(study->id(), change.kind, point->place.label(), "", "",
                    fmt::format("{} {}: {}", study->terms().name, point->name(), change.message),
                    point->place.gpu, "", "", "", "", "");
  }
  return text;
}

std::string study_csv(const Studies& studies) {
  std::string text =
      "run,study,site,choice,gpu_name,nodes,gpus,ntasks,cpus,params,figure,value,unit,noise,"
      "speedup,efficiency,queue_seconds,gpu_hours,energy_j,status,reason\n";
  for (const Study& study : studies) {
    for (const StudyPoint& point : study.points) {
      const auto& [site, choice, gpu, size] = point.place;
      const std::string start =
          csv_cells(point.run, study.terms().name, site, choice, gpu, size.nodes, size.gpus,
                    size.tasks, size.cpus, laid_out(point_params_json(point)));
      const std::string end = csv_row(point.queue_seconds, point.gpu_hours, point.energy_j,
                                      to_string(point.status), point.reason);
      for (std::size_t i = 0; i < study.terms().figures.size(); ++i) {
        const Measurement* reading = point.counts() ? &point.readings[i] : nullptr;
        const std::string figures =
            reading == nullptr ? ",,,,"
                               : csv_cells(reading->value(), reading->unit, reading->noise(),
                                           reading->speedup, reading->efficiency);
        text += join({start, csv_text(study.terms().figures[i].name), figures, end}, ",");
      }
    }
  }
  return text;
}

std::string comparison_csv(const Comparison& comparison) {
  std::string text = "column,test,metric,params,value,unit,noise,base,ratio,difference\n";
  for (const Comparison::Row& row : comparison.rows) {
    for (std::size_t i = 0; i < row.entries.size(); ++i) {
      const Comparison::Entry& entry = row.entries[i];
      const Comparison::Column& column = comparison.columns[i];
      if (!entry.measured) continue;
      text += csv_row(column.name, row.figure->test, row.figure->metric,
                      params_json(entry.measured->first->params), entry.measured->value,
                      row.figure->unit, entry.measured->noise, comparison.base_name(column),
                      entry.ratio, to_string(entry.difference));
    }
  }
  return text;
}

}  // namespace gpujob::report
