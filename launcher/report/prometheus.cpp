#include <fmt/core.h>

#include <array>

#include "report/formats.hpp"
#include "results/record.hpp"
#include "results/study.hpp"
#include "util/escape.hpp"

namespace gpujob::report {
namespace {

using Labels = std::vector<std::pair<std::string_view, std::string>>;

constexpr auto kMetrics = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"node_verdict", "0 healthy, 1 not judged, 2 degraded, 3 faulty."},
    {"node_skipped", "1 if the sweep left the node out."},
    {"node_info", "Why a node is not healthy."},
    {"node_tested_timestamp_seconds", "When the node's job ended."},
    {"node_speed", "A rate of the node or its network, in the unit that its label names."},
    {"node_peak_ratio", "A rate over the limit of the links."},
    {"gpu_verdict", "0 healthy, 1 not judged, 2 degraded, 3 faulty."},
    {"gpu_info", "What identifies a card, and the evidence against it."},
    {"gpu_speed", "A measured rate or time, in the unit that its label names."},
    {"gpu_peak_ratio", "A rate over the hardware's limit."},
    {"gpu_reading",
     "What the driver knows of a card. A reading that it does not offer is left out."},
    {"study_status", "0 ok, 1 failed, 2 left out, 3 pending."},
    {"study_figure", "A figure's median, in the unit that its label names."},
    {"study_efficiency_ratio", "A figure's speed-up over the ideal one."},
});

// Prometheus refuses a whole file for one series that is there twice.
class Exposition {
 public:
  void add(std::string_view metric, Labels labels, const Labels& more, double value) {
    append(labels, more);
    const Strings pairs = mapped(labels, [](const auto& label) {
      const std::string text = replace_all(results::as_utf8(one_line(label.second)), "\\", "\\\\");
      return fmt::format("{}=\"{}\"", label.first, replace_all(text, "\"", "\\\""));
    });
    const std::string series = fmt::format("gpujob_{}{{{}}}", metric, join(pairs, ","));
    if (seen_.insert(series).second) samples_[metric] += fmt::format("{} {}\n", series, value);
  }

  std::string text() {
    std::string all;
    for (const auto& [metric, help] : kMetrics) {
      if (samples_.contains(metric))
        all += fmt::format("# HELP gpujob_{0} {1}\n# TYPE gpujob_{0} gauge\n{2}", metric, help,
                           samples_[metric]);
    }
    return all;
  }

 private:
  std::set<std::string> seen_;
  std::map<std::string_view, std::string> samples_;
};

void add_speeds(Exposition& metrics, const Labels& place, const Device& device) {
  for (const Result& result : device.results) {
    if (result.status != Status::ok || !result.series.empty() || !is_speed(result.better) ||
        result.params.find("peer") || result.params.find("partner") || result.test == "device")
      continue;
    const Labels figure{{"test", result.test}, {"metric", result.metric}, {"unit", result.unit}};
    metrics.add(device.gpu ? "gpu_speed" : "node_speed", place, figure, result.value);
    if (result.peak_share)
      metrics.add(device.gpu ? "gpu_peak_ratio" : "node_peak_ratio", place, figure,
                  *result.peak_share);
  }
}

void add_gpu_series(Exposition& metrics, Labels card, const Device& gpu) {
  const Fields& facts = gpu.facts;
  const Health& health = gpu.health;
  append(card, Labels{{"gpu", std::to_string(*gpu.gpu)}, {"uuid", facts.text("uuid")}});
  metrics.add("gpu_verdict", card, {}, static_cast<int>(health.verdict));
  metrics.add("gpu_info", card,
              {{"name", facts.text("name")},
               {"serial", facts.text("serial")},
               {"pci_bus_id", facts.text("pci_bus_id")},
               {"vbios", facts.text("vbios")},
               {"verdict", std::string(to_string(health.verdict))},
               {"evidence", join(health.complaints(), "; ")},
               {"repeat", health.repeat}},
              1);
  add_speeds(metrics, card, gpu);
  for (const char* key : {"ecc_corrected", "ecc_uncorrected", "rows_remapped_correctable",
                          "rows_remapped_uncorrectable", "retired_pages", "pcie_replays",
                          "pcie_gen", "pcie_width", "nvlinks_active", "nvlink_errors",
                          "power_limit_w", "temperature_max_c", "memory_temperature_max_c"}) {
    if (const auto value = facts.number(key))
      metrics.add("gpu_reading", card, {{"reading", key}}, *value);
  }
}

void add_study_series(Exposition& metrics, const results::Study& study) {
  for (const results::StudyPoint& point : study.points) {
    const Labels place{
        {"study", study.terms().name}, {"site", point.place.label()}, {"point", point.name()}};
    metrics.add("study_status", place, {}, static_cast<int>(point.status));
    for (std::size_t i = 0; i < point.readings.size(); ++i) {
      const results::Measurement& reading = point.readings[i];
      const Labels figure{{"figure", study.terms().figures[i].name}, {"unit", reading.unit}};
      metrics.add("study_figure", place, figure, reading.value());
      if (reading.efficiency)
        metrics.add("study_efficiency_ratio", place, figure, *reading.efficiency);
    }
  }
}

}  // namespace

std::string prometheus_report(const Dataset& dataset) {
  Exposition metrics;
  for (NodeOutcome& node : results::node_outcomes(dataset.runs)) {
    const Labels place{{"site", node.site}, {"node", node.name()}};
    const Health& health = node.health;
    metrics.add("node_verdict", place, {}, static_cast<int>(health.verdict));
    metrics.add("node_skipped", place, {}, node.coverage == Coverage::skipped ? 1 : 0);
    if (health.verdict != Verdict::healthy) {
      metrics.add("node_info", place,
                  {{"verdict", std::string(to_string(health.verdict))},
                   {"reason", health.reason()},
                   {"repeat", health.repeat}},
                  1);
    }
    if (const auto ended = node.run->summary.ended; ended && node.coverage < Coverage::no_results) {
      metrics.add("node_tested_timestamp_seconds", place, {}, static_cast<double>(*ended));
    }
    if (node.host) add_speeds(metrics, place, *node.host);
    // Of a card that is in several runs, the worst counts.
    std::ranges::stable_sort(node.gpus, std::greater(),
                             [](const Device* gpu) { return gpu->health.verdict; });
    for (const Device* gpu : node.gpus) add_gpu_series(metrics, place, *gpu);
  }
  // The newest first, since a series keeps its first value.
  std::vector<results::Study> studies = results::make_studies(dataset.runs);
  std::ranges::stable_sort(studies, std::greater(), &results::Study::id);
  for (const results::Study& study : studies) add_study_series(metrics, study);
  return metrics.text();
}

}  // namespace gpujob::report
