#include "report/json_writer.hpp"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

namespace gpujob::report {

std::string json_text(std::string_view text) {
  const auto plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (std::all_of(text.begin(), text.end(), plain)) return '"' + std::string(text) + '"';
  return nlohmann::json(text).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
}

std::string json_number(double value) {
  return std::isfinite(value) ? fmt::format("{}", value) : "null";
}

std::string json_lines(const Strings& items, std::size_t depth) {
  if (items.empty()) return "[]";
  const std::string new_line = '\n' + std::string(2 * depth, ' ');
  return '[' + new_line + join(items, ',' + new_line) + ']';
}

JsonObject& JsonObject::json(std::string_view key, std::string_view value) {
  members_.append(members_.empty() ? "" : ", ").append(json_text(key)).append(": ").append(value);
  return *this;
}

JsonObject& JsonObject::text(std::string_view key, std::string_view value) {
  return json(key, json_text(value));
}

JsonObject& JsonObject::number(std::string_view key, std::optional<double> value) {
  return json(key, value ? json_number(*value) : "null");
}

JsonObject& JsonObject::text_or_null(std::string_view key, std::string_view value) {
  return value.empty() ? json(key, "null") : text(key, value);
}

JsonObject& JsonObject::texts(std::string_view key, const Strings& values) {
  Strings items;
  for (const std::string& value : values) items.push_back(json_text(value));
  return json(key, '[' + join(items, ", ") + ']');
}

JsonObject& JsonObject::fields(const Fields& fields) {
  for (const Field& field : fields.all()) {
    if (const auto* value = std::get_if<bool>(&field.value)) {
      json(field.key, *value ? "true" : "false");
    }
    if (const auto* value = std::get_if<double>(&field.value)) number(field.key, *value);
    if (const auto* value = std::get_if<std::string>(&field.value)) text(field.key, *value);
  }
  return *this;
}

}  // namespace gpujob::report
