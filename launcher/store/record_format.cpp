#include "store/record_format.hpp"

#include <array>
#include <nlohmann/json.hpp>

#include "model/run_fields.hpp"
#include "util/error.hpp"
#include "util/words.hpp"

namespace gpujob::store {
namespace {

using Json = nlohmann::json;

// A record's own keys, beside those of its summary.
void each_field(Is<Login> auto& login, auto&& field) {
  field("host", login.host);
  field("user", login.user);
  field("port", login.port);
  field("jump", login.jump);
}

void each_field(Is<Route> auto& route, auto&& field) {
  field("scheduler", route.scheduler);
  field("login", route.login);
  field("machine", route.machine);
  field("workdir", route.workdir);
  field("min_poll_seconds", route.min_poll_seconds);
  field("environment", route.environment);
}

void each_field(Is<RunRecord> auto& run, auto&& field) {
  gpujob::each_field(run.summary, field);
  field("site_source", run.site_source);
  field("route", run.route);
  field("job_name", run.job_name);
  field("script_name", run.script_name);
  field("given_name", run.given_name);
  field("directives", run.directives);
  field("arguments", run.arguments);
  field("submit_folder", run.submit_folder);
  field("own_output", run.own_output);
  field("discarded", run.discarded);
  field("may_requeue", run.may_requeue);
  field("sampled", run.sampled);
  field("time_limit", run.time_limit);
  field("array_size", run.array_size);
  field("max_queued", run.max_queued);
  field("start_by", run.start_by);
  field("outputs", run.outputs);
  field("origin", run.origin);
  field("created_ms", run.created_ms);
  field("attempt", run.attempt);
  field("sent", run.sent);
  field("claimed", run.claimed);
  field("cluster", run.cluster);
  field("site_root", run.site_root);
  field("cancel_requested", run.cancel_requested);
  field("missed_deadline", run.missed_deadline);
  field("starts", run.starts);
  field("requeued", run.requeued);
  field("never_starts", run.never_starts);
  field("in_doubt_since", run.in_doubt_since);
  field("copied", run.copied);
}

template <class Value>
concept HasFields =
    HasRunFields<Value> || Is<Value, Login> || Is<Value, Route> || Is<Value, RunRecord>;

using TextMap = std::map<std::string, std::string>;

std::string_view to_string(RunKind kind) {
  constexpr std::array kNames{"bench", "sweep", "program", "script", "study"};
  return kNames.at(static_cast<std::size_t>(kind));
}

constexpr RunKind last_of(RunKind /*any*/) { return RunKind::study; }
constexpr RunState last_of(RunState /*any*/) { return RunState::lost; }
constexpr Scheduler last_of(Scheduler /*any*/) { return kSchedulers.back().scheduler; }

[[noreturn]] void damaged(const std::string& fault) {
  throw Error("its record is damaged: " + fault);
}

// JSON's strings are UTF-8, and a path or an argument may be any bytes.
Json encode_text(const std::string& text) {
  Json json = text;
  const auto is_ascii = [](char byte) { return static_cast<unsigned char>(byte) < 0x80; };
  if (std::ranges::all_of(text, is_ascii) ||
      json.dump(-1, ' ', false, Json::error_handler_t::ignore) ==
          json.dump(-1, ' ', false, Json::error_handler_t::replace)) {
    return json;
  }
  return {{"bytes", std::vector<std::uint8_t>(text.begin(), text.end())}};
}

std::string decode_text(const Json& json) {
  if (!json.is_object()) return json.get<std::string>();
  const auto bytes = json.at("bytes").get<std::vector<std::uint8_t>>();
  return {bytes.begin(), bytes.end()};
}

template <class Value>
Json encode(const Value& value) {
  if constexpr (HasFields<Value>) {
    Json object;
    each_field(value,
               [&](const FieldKey& key, const auto& field) { object[key.stored] = encode(field); });
    return object;
  } else if constexpr (IsOptional<Value>) {
    return value ? encode(*value) : Json();
  } else if constexpr (IsList<Value>) {
    Json list = Json::array();
    for (const auto& item : value) list.push_back(encode(item));
    return list;
  } else if constexpr (std::is_enum_v<Value>) {
    return std::string(to_string(value));
  } else if constexpr (Is<Value, std::string>) {
    return encode_text(value);
  } else if constexpr (Is<Value, TextMap>) {
    Json object = Json::object();
    for (const auto& [key, text] : value) object[key] = encode_text(text);
    return object;
  } else {
    return value;
  }
}

template <class Enum>
Enum enum_named(const std::string& name) {
  for (int index = 0; index <= static_cast<int>(last_of(Enum{})); ++index) {
    if (to_string(static_cast<Enum>(index)) == name) return static_cast<Enum>(index);
  }
  damaged("'" + name + "' means nothing here");
}

template <class Value>
void decode(const Json& json, Value& value) {
  constexpr double kLargestCount = 1e14;
  if constexpr (HasFields<Value>) {
    if (!json.is_object()) damaged("an object is missing");
    each_field(value, [&](const FieldKey& key, auto& field) {
      if (const auto found = json.find(key.stored); found != json.end()) decode(*found, field);
    });
  } else if constexpr (IsOptional<Value>) {
    if (!json.is_null()) decode(json, value.emplace());
  } else if constexpr (IsList<Value>) {
    for (const Json& item : json) decode(item, value.emplace_back());
  } else if constexpr (std::is_enum_v<Value>) {
    value = enum_named<Value>(json.get<std::string>());
  } else if constexpr (Is<Value, std::string>) {
    value = decode_text(json);
  } else if constexpr (Is<Value, TextMap>) {
    for (const auto& [key, text] : json.get_ref<const Json::object_t&>()) {
      value[key] = decode_text(text);
    }
  } else {
    if constexpr (Is<Value, int> || Is<Value, std::int64_t>) {
      if (!json.is_number_integer() || std::abs(json.get<double>()) > kLargestCount) {
        damaged("a count or a time is no whole number in range");
      }
    }
    json.get_to(value);
  }
}

void check_format(const Json& json) {
  const auto format = json.find("format");
  if (format == json.end() || !format->is_number_integer() || *format < 1) {
    damaged("it names no format");
  }
  if (*format > kRunFormat) {
    throw Error("its record has format " + format->dump() + ", and this gpujob reads only up to " +
                    std::to_string(kRunFormat),
                std::string(kUseNewerVersion));
  }
}

}  // namespace

bool is_plain_file_name(std::string_view name) {
  return is_plain_name(name) && !name.starts_with('.') && !contains(name, "/");
}

std::string write_record(const RunRecord& run) {
  Json json = encode(run);
  json["format"] = kRunFormat;
  // Most runs need few of these, and `status` reads every record.
  static const Json blank = encode(RunRecord{});
  for (const char* key : {"attempts", "members", "running_since", "outputs_folder", "script_name",
                          "given_name", "directives", "discarded", "array_size", "requeued",
                          "never_starts", "start_by", "missed_deadline", "study"}) {
    if (json.at(key) == blank.at(key)) json.erase(key);
  }
  return json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

RunRecord read_record(std::string_view text) {
  const Json json = Json::parse(text, nullptr, false);
  if (!json.is_object()) damaged(text.empty() ? "it is empty" : "it is no JSON object");
  check_format(json);
  for (const char* key : {"group", "site", "state", "route", "job_name"}) {
    if (!json.contains(key)) damaged(std::string("it has no ") + key);
  }
  RunRecord run;
  try {
    decode(json, run);
  } catch (const Json::exception& error) {
    damaged(error.what());
  }
  if (!is_plain_file_name(run.summary.group) || !is_plain_file_name(run.job_name)) {
    damaged("its group or job name is not a plain name");
  }
  if (contains(run.script_name, "/")) damaged("its script's name is a path");
  if (run.summary.study && run.summary.study->figures.empty()) damaged("its study has no figure");
  if (run.sent && !run.site_root.starts_with('/')) damaged("it has no site_root");
  return run;
}

}  // namespace gpujob::store
