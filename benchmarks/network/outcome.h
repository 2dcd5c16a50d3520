// What came of one all-reduce on this node, from the reports and the logs of its ranks.
#pragma once

#include <algorithm>
#include <map>
#include <set>
#include <sstream>
#include <string>

#include "harness/statistics.h"

namespace bench {

struct Outcome {
  std::map<size_t, Summary> seconds;  // of the slowest rank, by bytes
  std::set<std::string> paths;
  std::string failure;  // as in a record, or "stopped" for another node's sake
  std::string reason;

  // Keeps the failure that is likeliest to be the cause: when one rank hangs and is ended, the
  // others see errors.
  void fail(const std::string& kind, const std::string& why) {
    const std::string order = " stopped error timeout wrong_answer";
    if (order.find(kind) <= order.find(failure)) return;
    failure = kind;
    reason = why;
  }

  void read_report(const std::string& report) {
    std::istringstream lines(report);
    for (std::string kind, rest; lines >> kind && std::getline(lines >> std::ws, rest);) {
      if (kind == "error" || kind == "wrong_answer") fail(kind, rest);
      size_t bytes = 0;
      Summary times = {};
      std::istringstream numbers(rest);
      if (kind != "point" || !(numbers >> bytes >> times.median >> times.noise >> times.samples))
        continue;
      if (times.median >= seconds[bytes].median) seconds[bytes] = times;
    }
  }

  // "Channel 00/0 : 0[0] -> 1[0] [send] via NET/IB/2/GDRDMA" gives "NET/IB/GDRDMA".
  void read_log(const std::string& log) {
    std::istringstream lines(log);
    for (std::string line; std::getline(lines, line);) {
      const size_t via = line.find(" via ");
      if (via == std::string::npos) continue;
      const std::string way = line.substr(via + 5);
      const auto starts = [&](const char* text) { return way.rfind(text, 0) == 0; };
      if (starts("P2P/")) paths.insert("P2P");
      if (starts("SHM/") || starts("direct shared memory")) paths.insert("SHM");
      if (!starts("NET/") && !starts("COLLNET/")) continue;
      paths.insert(way.substr(0, way.find('/', way.find('/') + 1)) +
                   (way.find("/GDRDMA") == std::string::npos ? "" : "/GDRDMA"));
    }
  }

  std::string path() const {
    std::string text;
    for (const std::string& each : paths) text += (text.empty() ? "" : " + ") + each;
    return text;
  }
};

// As nccl-tests defines it: each of n ranks sends and receives 2(n - 1)/n of the bytes.
inline double bus_gigabytes(size_t bytes, int ranks) {
  return static_cast<double>(bytes) / 1e9 * 2 * (ranks - 1) / ranks;
}

}  // namespace bench
