#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/site.hpp"

namespace gpujob {

constexpr int kRunFormat = 1;

enum class RunState {
  submitting,
  queued,
  running,
  completed,
  failed,
  timeout,
  cancelled,
  uncertain,
  lost,
};
std::string_view to_string(RunState state);

enum class RunKind { bench, sweep, program, script };

// What a reader of a run needs to know of it. Times are seconds since the epoch.
struct RunSummary {
  std::string id;
  std::string group;
  std::string site;
  std::string queue;
  RunKind kind = RunKind::bench;
  std::string job_id;  // empty until the scheduler has given one
  RunState state = RunState::submitting;
  std::string reason;  // why it waits, or why it ended so
  std::optional<int> exit_code;
  std::int64_t created = 0;
  std::optional<std::int64_t> started;
  std::optional<std::int64_t> ended;
  std::string swept_node;
  std::map<std::string, std::string> plan;  // nodes, gpus, time, cuda, modules, nvcc_flags, ...
  std::vector<Baseline> baselines;
};

struct RunWithResults {
  RunSummary summary;
  std::string script;
  std::vector<NamedText> result_files;  // the benchmark's JSON lines, a file per node
};

}  // namespace gpujob
