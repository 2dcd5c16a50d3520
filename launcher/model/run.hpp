#pragma once

#include "model/site.hpp"
#include "model/study.hpp"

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
// No evidence can change this state any more, short of a requeue after the job's end.
bool is_settled(RunState state);
// Settled or lost.
bool is_over(RunState state);

enum class RunKind { bench, sweep, program, script, study };
bool is_benchmark(RunKind kind);

// One start of a job, or of a member of an array. Each requeue leads to another.
struct Attempt {
  std::optional<std::int64_t> member;
  int number = 1;
  std::int64_t started = 0;
  std::optional<std::int64_t> ended;  // none while it runs, or if it was killed without a word
  std::optional<int> exit_code;

  bool operator==(const Attempt&) const = default;
};

struct FailedMember {
  std::int64_t index = 0;
  int attempts = 0;
  RunState state = RunState::failed;
  std::string reason;
  std::optional<int> exit_code;

  bool operator==(const FailedMember&) const = default;
};

// An array's members, as of the scheduler's last answer.
struct Members {
  std::optional<std::int64_t> total;
  std::int64_t completed = 0;
  std::vector<FailedMember> failed;  // by index

  bool operator==(const Members&) const = default;
};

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
  std::vector<Attempt> attempts;  // of an array, only those of members that had several
  std::optional<Members> members;
  // For how long the job, or any member, ran before `running_since`; none if that is not known.
  std::optional<std::int64_t> run_seconds;
  std::optional<std::int64_t> running_since;
  std::string outputs_folder;  // where all of --output has been delivered; empty until then
  std::optional<StudyTerms> study;
};

// The reason of a sweep's run that was cancelled for its --deadline.
constexpr std::string_view kMissedDeadline = "it did not start before the deadline";
inline bool was_skipped(const RunSummary& run) {
  return run.state == RunState::cancelled && run.reason == kMissedDeadline;
}

// Without the waits between attempts. Nothing if it has not started, or that is not known.
std::optional<std::int64_t> seconds_run(const RunSummary& run, std::int64_t now);
// "members 2, 5-7: exit status 1; member 4: it ran out of memory"
std::string describe_failed_members(const Members& members);

struct RunWithResults {
  RunSummary summary;
  std::string script;
  std::vector<NamedText> result_files;  // the benchmark's JSON lines, a file per node
};

}  // namespace gpujob
