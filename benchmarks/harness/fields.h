// An ordered JSON object of flat values. C++03, for the oldest sites' compilers.
#pragma once

#include <cfloat>
#include <cstdio>
#include <sstream>
#include <string>
#include <vector>

namespace bench {

template <typename T>
std::string to_text(const T& value) {
  std::ostringstream text;
  text << value;
  return text.str();
}

inline bool is_finite(double value) { return value >= -DBL_MAX && value <= DBL_MAX; }

inline std::string json_string(const std::string& text) {
  std::string quoted = "\"";
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"' || text[i] == '\\') quoted += '\\';
    quoted += static_cast<unsigned char>(text[i]) < ' ' ? ' ' : text[i];
  }
  return quoted + '"';
}

// Whole numbers keep every digit, since they are sizes and counts; the rest keep six.
inline std::string json_number(double value) {
  if (!is_finite(value)) return "null";
  const bool whole =
      value > -1e15 && value < 1e15 && value == static_cast<double>(static_cast<long long>(value));
  char text[32];
  snprintf(text, sizeof text, whole ? "%.0f" : "%.6g", value);
  return text;
}

class Fields {
 public:
  Fields& text(const std::string& key, const std::string& value) {
    return raw(key, json_string(value));
  }
  template <typename Number>
  Fields& number(const std::string& key, Number value) {
    return raw(key, json_number(static_cast<double>(value)));
  }
  // For facts whose zero or negative value means "not known".
  template <typename Number>
  Fields& positive(const std::string& key, Number value) {
    return value > 0 ? number(key, value) : *this;
  }
  Fields& flag(const std::string& key, bool value) { return raw(key, value ? "true" : "false"); }
  Fields& raw(const std::string& key, const std::string& json) {
    keys_.push_back(key);
    values_.push_back(json);
    return *this;
  }
  Fields& append(const Fields& other) {
    for (size_t i = 0; i < other.keys_.size(); ++i) raw(other.keys_[i], other.values_[i]);
    return *this;
  }

  bool empty() const { return keys_.empty(); }

  std::string json() const {
    std::string object = "{";
    for (size_t i = 0; i < keys_.size(); ++i) {
      object += (i == 0 ? "" : ",") + json_string(keys_[i]) + ":" + values_[i];
    }
    return object + "}";
  }

  std::string readable() const {
    std::string line;
    for (size_t i = 0; i < keys_.size(); ++i) {
      line += (i == 0 ? "" : " ") + keys_[i] + "=" + values_[i];
    }
    return line;
  }

 private:
  std::vector<std::string> keys_;
  std::vector<std::string> values_;
};

}  // namespace bench
