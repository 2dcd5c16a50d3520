#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "model/run_fields.hpp"
#include "results/reader.hpp"
#include "results/record.hpp"
#include "results/wording.hpp"
#include "util/error.hpp"

namespace gpujob::results {
namespace {

using Json = nlohmann::ordered_json;

// An ordered object copies its members as it grows and finds them by searching, so both depth and
// width need a cap. The parser's own callback would take quadratic time on a long list.
void check_limits(const NamedText& file) {
  const auto refuse = [&](std::size_t limit, std::string_view what) {
    throw Error(fmt::format("{} is past the limit of {} {}", file.name, limit, what),
                "check that this is the right file");
  };
  const std::string& text = file.text;
  std::vector<std::size_t> keys;  // of each open object or list
  std::size_t runs = 0;           // and outliers
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\\') ++i;
    if (c == '"') quoted = !quoted;
    if (quoted) continue;
    if (c == '{' || c == '[') keys.push_back(0);
    if (keys.empty()) continue;
    if (keys.size() > kMaxNesting) refuse(kMaxNesting, "levels of nesting");
    if (c == ':' && ++keys.back() > kMaxKeys) refuse(kMaxKeys, "keys in an object");
    if (c == ',' && keys.size() == 2 && ++runs == kMaxSavedRuns)
      refuse(kMaxSavedRuns, "runs and outliers");
    if (c == '}' || c == ']') keys.pop_back();
  }
}

const Json& member(const Json& object, const char* key) {
  static const Json absent;
  const auto found = object.find(key);
  return found == object.end() ? absent : *found;
}

std::string text_of(const Json& value) { return value.is_string() ? value.get<std::string>() : ""; }
std::string text_at(const Json& object, const char* key) { return text_of(member(object, key)); }

Strings texts_at(const Json& object, const char* key) {
  Strings texts;
  for (const Json& item : member(object, key)) {
    if (item.is_string()) texts.push_back(item.get<std::string>());
  }
  return texts;
}

Fields scalars_of(const Json& object) {
  Fields fields;
  if (!object.is_object()) return fields;
  for (auto item = object.begin(); item != object.end(); ++item) {
    if (item->is_boolean()) fields.set(item.key(), item->get<bool>());
    if (item->is_number()) fields.set(item.key(), item->get<double>());
    if (item->is_string()) fields.set(item.key(), item->get<std::string>());
  }
  return fields;
}

// What is absent, or of another type, is left as it is.
template <class Value>
void read_saved(const Json& saved, Value& value) {
  if constexpr (HasRunFields<Value>) {
    each_field(value, [&](const FieldKey& key, auto& field) {
      if (key.rule != Reported::never) read_saved(member(saved, key.reported), field);
    });
  } else if constexpr (IsOptional<Value>) {
    const bool is_object = HasRunFields<typename Value::value_type>;
    if (is_object ? saved.is_object() : saved.is_number_integer())
      read_saved(saved, value.emplace());
  } else if constexpr (IsList<Value>) {
    for (const Json& item : saved) read_saved(item, value.emplace_back());
  } else if constexpr (Is<Value, RunState>) {
    value = named(text_of(saved), RunState::lost).value_or(RunState::uncertain);
  } else if constexpr (Is<Value, std::int64_t>) {
    // Narrowed, so that no sum of times can overflow.
    if (saved.is_number_integer()) value = saved.get<std::uint32_t>();
  } else if constexpr (Is<Value, decltype(RunSummary::plan)>) {
    const Fields plan = scalars_of(saved);
    for (const Field& field : plan.all()) value[field.key] = format_value(field);
  } else if constexpr (Is<Value, std::string>) {
    value = text_of(saved);
  } else if constexpr (Is<Value, bool>) {
    value = saved == true;
  } else if constexpr (std::is_arithmetic_v<Value>) {
    if (Is<Value, int> ? saved.is_number_integer() : saved.is_number()) saved.get_to(value);
  }
}

Run read_saved_run(const Json& saved, const std::string& file_name) {
  Run run{.script = text_at(saved, "script"),
          .source = text_at(saved, "source"),
          .warnings = texts_at(saved, "warnings")};
  read_saved(saved, run.summary);
  if (!run.summary.swept_node.empty()) run.summary.kind = RunKind::sweep;
  if (run.summary.study && run.summary.study->figures.empty()) run.summary.study.reset();
  if (run.summary.study) run.summary.kind = RunKind::study;
  DeviceCollector devices;
  std::int64_t damaged = 0;
  for (const std::string type : {"node", "gpu", "result"}) {
    for (const Json& record : member(saved, (type + "s").c_str())) {
      damaged += member(record, "gpu").is_structured() ||
                 !devices.add(type, {scalars_of(record), scalars_of(member(record, "params")),
                                     texts_at(record, "differences")});
    }
  }
  if (damaged > 0) {
    run.warnings.push_back(
        fmt::format("{}: left out {}", file_name, counted(damaged, "damaged record")));
  }
  run.devices = devices.take_devices();
  return run;
}

StudyPoint read_saved_point(const Json& row) {
  const Fields fields = scalars_of(row);
  StudyPoint point{
      .run = fields.text("run"),
      .status = named(fields.text("status"), PointStatus::pending).value_or(PointStatus::failed),
      .reason = fields.text("reason"),
      .excerpt = fields.text("excerpt"),
      .fix = fields.text("fix"),
      .queue_seconds = fields.number("queue_seconds"),
      .gpu_hours = fields.number("gpu_hours"),
      .energy_j = fields.number("energy_j")};
  read_saved(row, point.place);
  const Fields params = scalars_of(member(row, "params"));
  for (const Field& param : params.all()) point.params.push_back({param.key, format_value(param)});
  return point;
}

Measurement read_saved_reading(const Json& row) {
  Measurement reading{text_at(row, "unit")};
  for (const Json& value : member(row, "values")) {
    if (value.is_number()) reading.values.push_back(value.get<double>());
  }
  return reading;
}

// A point has a row for each of its study's figures, in their order.
void add_saved_points(const Json& rows, const std::string& file_name, std::vector<Run>& runs) {
  std::map<std::string, Run*> studies;
  for (Run& run : runs) {
    if (run.summary.study) studies[run.summary.id] = &run;
  }
  for (const Json& row : rows) {
    const auto found = studies.find(text_at(row, "run"));
    if (found == studies.end()) continue;
    const std::vector<StudyFigure>& figures = found->second->summary.study->figures;
    std::vector<StudyPoint>& points = found->second->points;
    const std::string figure = text_at(row, "figure");
    if (figure == figures.front().name) points.push_back(read_saved_point(row));
    if (points.empty()) continue;
    std::vector<Measurement>& readings = points.back().readings;
    if (readings.size() == figures.size() || figure != figures[readings.size()].name) continue;
    if (Measurement reading = read_saved_reading(row); !reading.values.empty())
      readings.push_back(std::move(reading));
  }
  for (const auto& [id, run] : studies) {
    for (StudyPoint& point : run->points) {
      if (point.counts() && point.readings.size() < run->summary.study->figures.size()) {
        point.status = PointStatus::failed;
        point.reason = file_name + " lacks some of its figures";
      }
      if (!point.counts()) point.readings.clear();
    }
  }
}

}  // namespace

bool is_saved_report(std::string_view text) {
  return std::min(text.find("\"format\""), text.find("\"runs\"")) < text.find("\"type\"");
}

std::vector<Run> read_saved_report(const NamedText& file) {
  check_limits(file);
  const Json report = Json::parse(file.text, nullptr, false);
  if (const auto format = scalars_of(report).number("format"); format > kRunFormat) {
    throw Error(fmt::format("{} is of format {}, and this gpujob reads format {}", file.name,
                            *format, kRunFormat),
                "use a newer gpujob");
  }
  if (!member(report, "runs").is_array()) {
    throw Error(file.name + " is not a whole JSON report",
                "write it again with gpujob report RUN --format json -o FILE");
  }
  std::vector<Run> runs = mapped(
      member(report, "runs"), [&](const Json& saved) { return read_saved_run(saved, file.name); });
  add_saved_points(member(report, "points"), file.name, runs);
  return runs;
}

}  // namespace gpujob::results
