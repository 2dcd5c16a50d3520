#pragma once

#include <variant>

#include "model/run.hpp"
#include "results/study_point.hpp"

// A run's results as plain values; docs/results-format.md says what each field means.
namespace gpujob::results {

using Scalar = std::variant<bool, double, std::string>;

struct Field {
  std::string key;
  Scalar value;
};

// Named values, in the order they were first set.
class Fields {
 public:
  static constexpr std::size_t kMaxFields = 256;

  // Past kMaxFields, a new key is dropped.
  void set(std::string_view key, Scalar value);
  void reserve(std::size_t count) { fields_.reserve(count); }
  const Scalar* find(std::string_view key) const;
  std::optional<double> number(std::string_view key) const;
  // Empty or false where the key is absent or of another type.
  std::string text(std::string_view key) const;
  bool flag(std::string_view key) const;
  const std::vector<Field>& all() const { return fields_; }

 private:
  std::vector<Field> fields_;
};

enum class Status { ok, skipped, failed };
std::string_view to_string(Status status);

// `neither` is for a count or a temperature.
enum class Better { unknown, neither, higher, lower };
Better better_in(std::string_view unit);
// "higher", "lower" or nothing.
std::string_view to_string(Better better);
inline bool is_speed(Better better) { return better >= Better::higher; }
// How many times better `value` is than `base`; nothing for what is no speed.
std::optional<double> speed_ratio(double value, double base, Better better);

struct Result {
  std::string test;
  std::string metric;
  Fields params;
  Status status = Status::ok;
  double value = 0;
  std::string unit;
  Better better = Better::unknown;
  std::optional<double> noise;
  std::optional<double> peak_share;
  std::string series;  // on a point of a curve, the parameter that is its x
  std::string reason;
  std::string failure;
  Fields extras;

  // "stream triad", or the test alone for an outcome of all of it.
  std::string name() const { return metric == "all" ? test : test + " " + metric; }
  std::optional<double> peak() const;
  // What noise could have taken from its speed, as a factor.
  double noise_allowance() const { return 1 + 2 * noise.value_or(0); }
};

// From best to worst.
enum class Verdict { healthy, not_judged, degraded, faulty };
std::string_view to_string(Verdict verdict);

// What evidence speaks for, where it speaks for no verdict.
constexpr std::optional<Verdict> kRemark;

struct Evidence {
  std::string rule;
  std::optional<Verdict> verdict;
  std::string message;
  bool is_warning_sign = false;  // a remark that a fleet's report must not leave out

  bool is_against() const { return verdict > Verdict::healthy; }
};

struct Health {
  Verdict verdict = Verdict::not_judged;  // that of the worst evidence
  std::vector<Evidence> evidence;         // the worst first
  std::string repeat;                     // unless it is healthy, the command that tests it again

  void add(std::string rule, std::optional<Verdict> speaks_for, std::string message);
  void warn(std::string rule, std::string message);
  void add(Evidence item);
  const Evidence* find(std::string_view rule) const;
  // The worst evidence's message.
  std::string reason() const { return evidence.empty() ? "" : evidence.front().message; }
  // The messages of all evidence against it.
  Strings complaints() const;
  // Of a node: its worst evidence against it that is not just a GPU's verdict.
  const Evidence* own_complaint() const;
};

// A GPU or, without a `gpu`, the node itself.
struct Device {
  std::string node;
  std::optional<int> gpu;
  Fields facts;
  Strings differences;  // between the node and the site file
  std::vector<Result> results;
  Health health;

  // Its first measured figure of that name that is no point of a curve.
  const Result* figure(std::string_view test, std::string_view metric) const;
  // "NVIDIA A40"; "host" for a node.
  std::string model() const;
};

// A node that should have left results, and did not.
struct Absence {
  std::string node;  // empty if its name is not known
  std::string reason;
  bool skipped = false;  // a sweep left it out
};

struct Run {
  RunSummary summary;
  std::string script;
  std::string source;           // where a reference result comes from
  std::vector<Device> devices;  // by node, each node before its GPUs
  std::vector<Absence> absent;
  Strings warnings;  // damaged lines, and the like
  std::vector<StudyPoint> points;
};

// It failed, timed out, was cancelled or is lost; a node that was skipped did not.
bool ended_badly(const RunSummary& run);
// That, or a result failed, or a device is faulty, or it completed with results missing.
bool went_wrong(const Run& run);

}  // namespace gpujob::results
