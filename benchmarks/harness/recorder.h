// Writes results as JSON lines to the results file and as readable lines to stdout. C++03.
#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <stdexcept>
#include <string>

#include "harness/arguments.h"
#include "harness/fields.h"
#include "harness/statistics.h"

namespace bench {

class Result {
 public:
  explicit Result(const std::string& metric) : metric_(metric), value_(0), peak_(0), timing_() {}

  template <typename Number>
  Result& param(const std::string& name, Number value) {
    params_.number(name, value);
    return *this;
  }
  Result& label(const std::string& name, const std::string& value) {
    params_.text(name, value);
    return *this;
  }
  // Makes this a point of a curve whose x axis is the parameter `name`.
  template <typename Number>
  Result& point(const std::string& name, Number x) {
    extras_.text("series", name);
    return param(name, x);
  }
  template <typename Number>
  Result& extra(const std::string& name, Number value) {
    extras_.number(name, value);
    return *this;
  }
  Result& flag(const std::string& name) {
    extras_.flag(name, true);
    return *this;
  }

  template <typename Number>
  Result& value(Number value, const std::string& unit) {
    value_ = static_cast<double>(value);
    unit_ = unit;
    return *this;
  }
  Result& median(const Summary& samples, double scale, const std::string& unit) {
    timing_ = samples;
    return value(samples.median * scale, unit);
  }
  Result& rate(double work, const Summary& seconds, const std::string& unit) {
    timing_ = seconds;
    return value(work / seconds.median, unit);
  }
  Result& bandwidth(size_t bytes_moved, const Summary& seconds) {
    return extra("bytes_moved", bytes_moved)
        .rate(static_cast<double>(bytes_moved) / 1e9, seconds, "GB/s");
  }
  // A peak of zero is an unknown one.
  Result& peak(double peak) {
    peak_ = peak;
    return *this;
  }

 private:
  friend class Recorder;
  std::string metric_;
  std::string unit_;
  Fields params_;
  Fields extras_;
  double value_;
  double peak_;
  Summary timing_;
};

class Recorder {
 public:
  static const int kNoGpu = -1;

  explicit Recorder(const Arguments& arguments)
      : path_(arguments.text("--output", "")),
        node_(arguments.text("--node", "local")),
        test_(arguments.text("--test", "test")),
        gpu_(arguments.number("--gpu", kNoGpu)),
        first_gpu_(arguments.number("--first-gpu", 0)),
        failures_(0) {}

  void set_gpu(int gpu) { gpu_ = gpu; }
  void set_test(const std::string& test) { test_ = test; }
  int exit_status() const { return failures_ == 0 ? 0 : 1; }

  void facts(const Fields& facts) const { write(identity("gpu").append(facts)); }

  void ok(const Result& result) {
    if (!is_finite(result.value_)) return failed(result, "error", "the timer gave no usable time");
    Fields record = heading(result);
    record.number("value", result.value_).text("unit", result.unit_);
    std::string line = json_number(result.value_) + " " + result.unit_;
    if (result.timing_.samples > 0) {
      record.number("noise", result.timing_.noise).number("samples", result.timing_.samples);
      record.flag("quiet", result.timing_.noise <= kQuietNoise);
      line += ", noise " + percent(result.timing_.noise);
    }
    if (result.peak_ > 0) {
      record.number("peak_share", result.value_ / result.peak_);
      line += ", " + percent(result.value_ / result.peak_) + " of peak";
    }
    write(record.append(result.extras_).text("status", "ok"));
    print(result, line);
  }

  // `fault` is what the answer check found: empty for a right answer.
  void checked(const Result& result, const std::string& fault) {
    if (fault.empty()) return ok(result);
    failed(result, "wrong_answer", fault);
  }

  void skipped(const Result& result, const std::string& reason) const {
    write(heading(result).text("status", "skipped").text("reason", reason));
    print(result, "skipped: " + reason);
  }

  void failed(const Result& result, const std::string& failure, const std::string& reason) {
    ++failures_;
    write(heading(result).text("status", "failed").text("failure", failure).text("reason", reason));
    print(result, "FAILED: " + reason);
  }

 private:
  static std::string percent(double share) {
    char text[32];
    snprintf(text, sizeof text, "%.1f%%", 100 * share);
    return text;
  }

  Fields identity(const char* type) const {
    Fields fields;
    fields.text("type", type).text("node", node_);
    return fields.raw("gpu", gpu_ == kNoGpu ? "null" : to_text(first_gpu_ + gpu_));
  }

  Fields heading(const Result& result) const {
    Fields fields = identity("result");
    fields.text("test", test_).text("metric", result.metric_);
    return fields.raw("params", result.params_.json());
  }

  // One write to a file opened for appending, so that the lines of several processes stay whole.
  void write(const Fields& record) const {
    if (path_.empty()) return;
    const std::string line = record.json() + "\n";
    const int file = open(path_.c_str(), O_WRONLY | O_APPEND | O_CREAT, 0666);
    if (file < 0) throw std::runtime_error("cannot open " + path_);
    const bool whole = ::write(file, line.data(), line.size()) == static_cast<ssize_t>(line.size());
    if (close(file) != 0 || !whole) throw std::runtime_error("cannot write to " + path_);
  }

  void print(const Result& result, const std::string& outcome) const {
    const std::string place = gpu_ == kNoGpu ? node_ : node_ + " gpu" + to_text(first_gpu_ + gpu_);
    const std::string params = result.params_.empty() ? "" : " (" + result.params_.readable() + ")";
    std::printf("%s  %-12s %-26s %s%s\n", place.c_str(), test_.c_str(), result.metric_.c_str(),
                outcome.c_str(), params.c_str());
    std::fflush(stdout);
  }

  std::string path_;
  std::string node_;
  std::string test_;
  int gpu_;
  int first_gpu_;  // what the job calls the first GPU that this process sees
  int failures_;
};

}  // namespace bench
