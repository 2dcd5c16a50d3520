#include "sched/slurm/replies.hpp"

#include <array>
#include <set>

#include "util/quantity.hpp"
#include "util/range_lists.hpp"
#include "util/words.hpp"

namespace gpujob::sched {
namespace {

struct StateWord {
  std::string_view word;
  JobPhase phase;
  std::string_view reason;
};

constexpr std::string_view kMoved = "moved to another cluster of the federation";

// Slurm prints a flag, such as COMPLETING, in place of the state that it is set on.
constexpr auto kStateWords = std::to_array<StateWord>({
    {"PENDING", JobPhase::waiting, ""},
    {"CONFIGURING", JobPhase::waiting, "its nodes are starting"},
    {"POWER_UP_NODE", JobPhase::waiting, "its nodes are starting"},
    {"EXPEDITING", JobPhase::waiting, "requeued at the highest priority"},
    {"LAUNCH_FAILED", JobPhase::waiting, "it could not be launched on its node"},
    {"REQUEUED", JobPhase::waiting, "requeued"},
    {"REQUEUE_FED", JobPhase::waiting, "requeued"},
    {"REQUEUE_HOLD", JobPhase::waiting, "requeued and held"},
    {"SPECIAL_EXIT", JobPhase::waiting, "requeued and held"},
    {"RESV_DEL_HOLD", JobPhase::waiting, "held: its reservation was deleted"},
    {"REVOKED", JobPhase::waiting, kMoved},
    {"RUNNING", JobPhase::running, ""},
    {"RESIZING", JobPhase::running, ""},
    {"SIGNALING", JobPhase::running, ""},
    {"UPDATE_DB", JobPhase::running, ""},
    {"SUSPENDED", JobPhase::running, "suspended"},
    {"STOPPED", JobPhase::running, "stopped by a signal"},
    {"COMPLETING", JobPhase::ending, ""},
    {"STAGE_OUT", JobPhase::ending, ""},
    {"COMPLETED", JobPhase::exited, ""},
    {"FAILED", JobPhase::exited, ""},
    {"CANCELLED", JobPhase::cancelled, ""},
    {"TIMEOUT", JobPhase::timeout, ""},
    {"DEADLINE", JobPhase::timeout, "it could not end before its deadline"},
    {"OUT_OF_MEMORY", JobPhase::killed, "it ran out of memory"},
    {"NODE_FAIL", JobPhase::killed, "its node failed"},
    {"BOOT_FAIL", JobPhase::killed, "its node failed to boot"},
    {"RECONFIG_FAIL", JobPhase::killed, "its node could not be configured"},
    {"PREEMPTED", JobPhase::killed, "it was preempted"},
});

// sacct says "CANCELLED by 1000", and ends a column that is too narrow with +: "OUT_OF_ME+".
const StateWord* find_state(std::string_view text) {
  const std::string_view word = text.substr(0, text.find_first_of(" +"));
  std::vector<const StateWord*> cut_short;
  for (const StateWord& state : kStateWords) {
    if (state.word == word) return &state;
    if (text.ends_with('+') && state.word.starts_with(word)) cut_short.push_back(&state);
  }
  return cut_short.size() == 1 ? cut_short.front() : nullptr;
}

bool is_number(std::string_view text) {
  return !text.empty() && text.find_first_not_of(kDigits) == std::string_view::npos;
}

// Nothing unless the line has that many; the last field takes all that is left.
Strings fields_of(std::string_view line, std::size_t count) {
  Strings fields;
  while (fields.size() + 1 < count) {
    const std::size_t bar = line.find('|');
    if (bar == std::string_view::npos) return {};
    fields.emplace_back(trim(line.substr(0, bar)));
    line.remove_prefix(bar + 1);
  }
  fields.emplace_back(trim(line));
  return fields;
}

// 12, 12_3, 12_[4-9%2] and 12+0 all belong to job 12. 12.batch is a step, and no job.
std::optional<std::string> whole_job(const std::string& id) {
  const std::string number = id.substr(0, id.find_first_of("_+"));
  const bool is_step = id.find('.') < id.find('[');
  if (!is_number(number) || is_step) return std::nullopt;
  return number;
}

// 12_3 gives 3, and 12_[4-9%2] gives 4-9%2.
std::string members_of(const std::string& id) {
  std::string members = contains(id, "_") ? id.substr(id.find('_') + 1) : "";
  std::erase_if(members, [](char letter) { return letter == '[' || letter == ']'; });
  return members;
}

// SUBMITTED|PARTITION|LIMIT|NAME
void read_grant(JobStatus& job) {
  const Strings fields = fields_of(job.name, 4);
  if (fields.empty() || !is_number(fields[0])) return;
  job.submitted = parse_integer(fields[0]);
  job.queue = fields[1];
  job.time_limit = parse_clock_time(fields[2]);
  job.name = fields[3];
}

// Only the reasons that no other job's end, and no node's return, can lift. A job that may run in
// several partitions shows the reason of just one.
bool never_starts(const JobStatus& job) {
  const bool is_over_a_limit_per_job =
      (job.reason.starts_with("QOSMax") || job.reason.starts_with("AssocMax")) &&
      mentions(job.reason, {"PerJob", "PerNode"});
  return job.reason == "DependencyNeverSatisfied" ||
         (!contains(job.queue, ",") &&
          (is_over_a_limit_per_job || job.reason.starts_with("QOSMin") ||
           job.reason == "PartitionTimeLimit" || job.reason == "BadConstraints" ||
           job.reason == "MaxMemPerLimit"));
}

void read_wait_reason(JobStatus& job, const std::string& reason) {
  if (job.phase == JobPhase::cancelled && reason.starts_with("Dependency")) {
    job.reason = "a job that it waited for did not complete";
  }
  if (job.phase != JobPhase::waiting || job.reason == kMoved) return;
  if (reason != "None" && !reason.empty()) job.reason = reason;
  job.never_starts = never_starts(job);
}

// STATUS:SIGNAL. It is 0:0 while a job runs, and also for some that failed.
void read_exit_code(JobStatus& job, const std::string& exit_code) {
  const Strings halves = split(exit_code, ':');
  if (job.phase != JobPhase::exited || job.exit_code || halves.size() != 2) return;
  const std::int64_t status = parse_integer(halves[0]).value_or(0);
  const std::int64_t signal = parse_integer(halves[1]).value_or(0);
  if (signal > 0 && signal < 128) job.exit_code = static_cast<int>(128 + signal);
  if (status > 0 && status < 256) job.exit_code = static_cast<int>(status);
}

// False for a word that is not known, which is kept as the reason.
bool read_state_word(JobStatus& job, const std::string& word) {
  const StateWord* state = find_state(word);
  job.reason = state ? state->reason : word;
  if (!state) return false;
  job.phase = state->phase;
  if (state->word == "COMPLETED") job.exit_code = 0;
  return true;
}

// The third field differs between squeue and sacct, so `read_detail` reads it.
template <class ReadDetail>
std::vector<JobStatus> read_jobs(std::string_view text, ReadDetail read_detail) {
  std::vector<JobStatus> jobs;
  for (const std::string& line : split_lines(text)) {
    const Strings fields = fields_of(line, 4);
    const std::optional<std::string> id = fields.empty() ? std::nullopt : whole_job(fields[0]);
    if (!id) continue;
    JobStatus job{.id = *id, .name = fields[3], .members = members_of(fields[0])};
    read_grant(job);
    if (read_state_word(job, fields[1])) read_detail(job, fields[2]);
    jobs.push_back(std::move(job));
  }
  // The cluster that runs a job speaks for it, and not the one that it left.
  std::set<std::string> kept;
  for (const JobStatus& job : jobs) {
    if (job.reason != kMoved) kept.insert(job.id);
  }
  std::erase_if(
      jobs, [&](const JobStatus& job) { return job.reason == kMoved && kept.contains(job.id); });
  return jobs;
}

// "42" or "42;alpha"; from a wrapper that drops --parsable, "Submitted batch job 42 on cluster
// alpha".
std::optional<SubmitOutcome> read_job_id(std::string_view line) {
  Strings words = split(trim(line), ';');
  constexpr std::string_view kSentence = "Submitted batch job ";
  if (const std::size_t start = line.find(kSentence); start != std::string_view::npos) {
    words = split_words(replace_all(line.substr(start + kSentence.size()), "on cluster", ""));
    if (!contains(line, "on cluster")) words.resize(1);
  }
  if (words.empty() || words.size() > 2 || !is_number(words[0])) return std::nullopt;
  return SubmitOutcome{.kind = SubmitOutcome::Kind::accepted,
                       .job_id = words[0],
                       .cluster = words.size() == 2 ? words[1] : ""};
}

SubmitOutcome::Kind sbatch_failure(const Reply& reply) {
  using Kind = SubmitOutcome::Kind;
  // sbatch itself exits with 255 for a bad option.
  const bool was_killed = reply.status > 128 && reply.status < 255;
  const std::string text = lower(reply.err + reply.out);
  // The site's own words come before these, and may say anything.
  const std::size_t last_words = text.rfind("batch job submission failed:");
  const std::string cause = text.substr(last_words == std::string::npos ? 0 : last_words);
  const bool reply_was_lost =
      mentions(cause, {"timed out", "zero bytes", "send failure", "receive failure",
                       "shutdown failure", "unexpected message", "missing socket", "connection",
                       "transport endpoint", "broken pipe", "insane message", "shutting down"});
  if (reply.status == 0 || was_killed || trim(text).empty() || reply_was_lost) return Kind::unknown;
  if (mentions(cause, {"(connect failure)", "in standby mode", "rate limit exceeded"})) {
    return Kind::unreachable;
  }
  return mentions(text, {"maxsubmitjob", "grpsubmitjob", "maxjobcount"}) ? Kind::over_limit
                                                                         : Kind::refused;
}

// "gpu:a100:2(S:0-1),gpu:t4:1,mps:200"
void read_gres(std::string_view gres, NodeStatus& node) {
  constexpr std::int64_t kMostGpus = 1024;
  for (const std::string& item : split(gres, ',')) {
    const Strings fields = split(item.substr(0, item.find('(')), ':');
    if (fields.empty() || fields[0] != "gpu") continue;
    const std::optional<std::int64_t> count = parse_integer(fields.back());
    const bool has_type = fields.size() > (count ? 2 : 1) && fields[1] != "no_consume";
    if (has_type && node.gpus == 0) node.gpu_type = fields[1];
    const auto gpus =
        static_cast<int>(std::clamp<std::int64_t>(count.value_or(1), 0, kMostGpus - node.gpus));
    node.gpus += gpus;
    if (!has_type) continue;
    auto* known =
        first_that(node.gpus_by_type, [&](const auto& type) { return type.first == fields[1]; });
    (known ? *known : node.gpus_by_type.emplace_back(fields[1], 0)).second += gpus;
  }
}

// A node that is powered down or about to reboot still takes jobs; one marked * does not answer.
std::string unavailability(const std::string& state, const std::string& reason) {
  const std::string word = lower(state);
  std::string cause;
  for (const char* stem :
       {"down", "drain", "drng", "fail", "futur", "inval", "maint", "unk", "error", "perfctrs"}) {
    if (word.starts_with(stem)) cause = word.substr(0, word.find_first_of("*~#!%$@^-+"));
  }
  if ((cause.empty() || cause == "maint") && contains(word, "*")) cause = "not responding";
  if (cause.empty() && contains(word, "$")) cause = "maint";
  const bool has_reason = !cause.empty() && !reason.empty() && lower(reason) != "none";
  return has_reason ? cause + ": " + reason : cause;
}

}  // namespace

SubmitOutcome read_sbatch(const Reply& reply) {
  // Site wrappers print their own lines before the id, so read from the end.
  const Strings lines = split_lines(reply.out);
  for (auto line = lines.rbegin(); line != lines.rend(); ++line) {
    const std::optional<SubmitOutcome> accepted = read_job_id(*line);
    if (accepted && reply.status == 0) return *accepted;
    if (accepted) return {.kind = SubmitOutcome::Kind::unknown, .message = complaint(reply)};
  }
  return {.kind = sbatch_failure(reply), .message = complaint(reply)};
}

std::vector<JobStatus> read_squeue(std::string_view text) {
  return read_jobs(text, read_wait_reason);
}

std::vector<JobStatus> read_sacct(std::string_view text) { return read_jobs(text, read_exit_code); }

std::optional<JobStatus> read_slurm_status(const StatusWords& words) {
  const std::optional<std::string> id = whole_job(words.id);
  if (!id) return std::nullopt;
  JobStatus job{.id = *id, .members = members_of(words.id), .queue = words.partition};
  if (read_state_word(job, words.state)) {
    read_wait_reason(job, words.reason);
    read_exit_code(job, words.exit_code);
  }
  return job;
}

std::vector<NodeStatus> read_sinfo_nodes(std::string_view text) {
  std::vector<NodeStatus> nodes;
  std::set<std::string> seen;  // a node is listed once for each of its partitions
  for (const std::string& line : split_lines(text)) {
    const Strings fields = fields_of(line, 5);
    if (fields.empty() || split_words(fields[0]).size() != 1) continue;
    if (!seen.insert(fields[0]).second) continue;
    NodeStatus node{.name = fields[0], .unavailable = unavailability(fields[1], fields[4])};
    const std::string state = lower(fields[1]);
    node.idle = state == "idle" || state == "idle~" || one_of(state, "reserved maint");
    node.is_reserved = state.starts_with("reserved") || node.unavailable.starts_with("maint");
    read_gres(fields[2], node);
    if (fields[3] != "(null)") node.features = split(fields[3], ',');
    nodes.push_back(std::move(node));
  }
  return nodes;
}

void add_reservations(std::string_view text, std::vector<NodeStatus>& nodes) {
  std::map<std::string, NodeStatus*> by_name;
  for (NodeStatus& node : nodes) by_name[node.name] = &node;
  for (const std::string& line : split_lines(text)) {
    if (!line.starts_with("ReservationName=")) continue;
    Settings reservation = read_pairs(line);
    // One of some cores leaves the rest to others, and a magnetic one takes its users' jobs
    // unasked.
    const bool shuts_out = reservation["State"] == "ACTIVE" && !reservation.contains("CoreIDs") &&
                           !contains(reservation["Flags"], "MAGNETIC");
    for (const std::string& name : expand_hostlist(reservation["Nodes"]).value_or(Strings{})) {
      const auto node = by_name.find(name);
      if (node == by_name.end()) continue;
      node->second->reservations.push_back(reservation["ReservationName"]);
      node->second->is_reserved = node->second->is_reserved || shuts_out;
    }
  }
}

Settings read_pairs(std::string_view line) {
  Settings settings;
  for (const std::string& word : split_words(line)) {
    const auto [key, value] = cut(word, '=');
    if (key.size() < word.size()) settings.emplace(key, value);
  }
  return settings;
}

}  // namespace gpujob::sched
