// Keeps up a checked load for --burn-seconds, on all the job's GPUs at once, and records its
// course.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "harness/session.h"

namespace bench {

// Reads the card's sensors, records them as curves, and keeps their highest values.
class Sensors {
 public:
  explicit Sensors(Session& session) : session_(session) {}

  void read() {
    const Nvml& nvml = session_.monitor.nvml;
    clock_mhz_ = nvml.sm_clock_mhz();
    temperature_c_ = nvml.temperature_c();
    power_w_ = nvml.power_w();
    throttles_ |= session_.monitor.note_throttling();
    highest_temperature_c_ = std::max(highest_temperature_c_, temperature_c_);
    highest_power_w_ = std::max(highest_power_w_, power_w_);
  }

  void record(double second) {
    const auto point = [&](const char* metric, double value, const char* unit) {
      if (value >= 0)
        session_.recorder.ok(Result(metric).point("second", second).value(value, unit));
    };
    point("sm_clock_over_time", clock_mhz_, "MHz");
    point("temperature_over_time", temperature_c_, "C");
    point("power_over_time", power_w_, "W");
    if (session_.monitor.nvml.available())
      point("throttle_over_time", static_cast<double>(throttles_), "mask");
    throttles_ = 0;
    session_.recorder.facts(Fields()
                                .positive("temperature_max_c", highest_temperature_c_)
                                .positive("power_max_w", highest_power_w_));
  }

 private:
  Session& session_;
  double clock_mhz_ = -1;
  double temperature_c_ = -1;
  double power_w_ = -1;
  double highest_temperature_c_ = -1;
  double highest_power_w_ = -1;
  unsigned long long throttles_ = 0;
};

template <typename Load>
void sustain(Session& session, const Load& load, const std::string& kernel) {
  const double duration = session.brief() ? 0.1 : session.arguments.number("--burn-seconds", 10);
  const int points = session.brief() ? 1 : static_cast<int>(std::min(60.0, duration));
  const int products_per_batch = 4;
  const double gigaflop = products_per_batch * load.gigaflop();
  const Stopwatch stopwatch;
  Sensors sensors(session);
  std::vector<double> all_seconds;

  const int gpus = session.team.meet();
  const double start = now_seconds();
  for (int point = 1; point <= points; ++point) {
    const double until = duration * point / points;
    std::vector<double> seconds;
    do {
      stopwatch.start();
      for (int i = 0; i < products_per_batch; ++i) load.queue_checked_product();
      stopwatch.stop();
      sensors.read();
      seconds.push_back(stopwatch.wait_for_seconds());
    } while (now_seconds() - start < until);
    all_seconds.insert(all_seconds.end(), seconds.begin(), seconds.end());
    session.recorder.checked(Result("rate_over_time")
                                 .point("second", until)
                                 .rate(gigaflop, summarize(seconds), "GFLOP/s"),
                             load.fault());
    sensors.record(until);
  }

  // The whole run's mean by the host's clock, so that every slow spell and every check counts.
  Summary whole = summarize(all_seconds);
  whole.median = (now_seconds() - start) / static_cast<double>(whole.samples);
  session.recorder.checked(Result("rate")
                               .param("seconds", duration)
                               .label("kernel", kernel)
                               .extra("gpus_together", gpus)
                               .rate(gigaflop, whole, "GFLOP/s"),
                           load.fault());
}

}  // namespace bench
