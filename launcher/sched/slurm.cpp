#include "sched/slurm.hpp"

#include <fmt/core.h>

#include <map>

#include "sched/slurm_replies.hpp"
#include "util/shell.hpp"

namespace gpujob::sched {
namespace {

// Variables such as SQUEUE_PARTITION would hide jobs, and SCANCEL_INTERACTIVE would ask questions.
constexpr std::string_view kForgetDefaults =
    "unset \"${!SQUEUE_@}\" \"${!SACCT_@}\" \"${!SCANCEL_@}\" \"${!SINFO_@}\"\n";

// Keyed by the option that selects the cluster, which is empty for the default one.
std::map<std::string, std::vector<JobRef>> by_cluster(const std::vector<JobRef>& jobs) {
  std::map<std::string, std::vector<JobRef>> clusters;
  for (const JobRef& job : jobs) {
    clusters[job.cluster.empty() ? "" : " " + shell_quote("--clusters=" + job.cluster)].push_back(
        job);
  }
  return clusters;
}

class SlurmBackend : public Backend {
 public:
  Strings submit_command(const Submission& submission) const override {
    Strings words{"sbatch", "--parsable", "--job-name=" + submission.name};
    if (!submission.may_requeue) words.emplace_back("--no-requeue");
    if (!submission.output.empty()) {
      words.insert(words.end(), {"--output=" + submission.output, "--error=" + submission.output,
                                 "--open-mode=append"});
    }
    return words;
  }

  SubmitOutcome read_submission(const Reply& reply) const override { return read_sbatch(reply); }

  // With every state asked for, a finished job is listed for MinJobAge, even without accounting.
  // Asking by id instead would fail for a job that has been forgotten.
  std::string queue_query(const std::vector<JobRef>& jobs) const override {
    std::string code(kForgetDefaults);
    for (const auto& cluster : by_cluster(jobs)) {
      code += fmt::format(
          "squeue{} --noheader --all --states=all --user=\"$UID\" --format='{}' || exit\n",
          cluster.first, kSqueueFormat);
    }
    return code;
  }

  std::optional<std::vector<JobStatus>> read_queue(const Reply& reply) const override {
    if (reply.status != 0) return std::nullopt;
    return read_squeue(reply.out);
  }

  std::string history_query(const std::vector<JobRef>& jobs) const override {
    constexpr std::int64_t kSlackSeconds = 3600;
    std::string code = std::string(kForgetDefaults) + "IFS=,\n";
    for (const auto& cluster : by_cluster(jobs)) {
      const std::string sacct = fmt::format(
          "sacct{} --noheader --parsable2 --allocations --format={}", cluster.first, kSacctFormat);
      code += fmt::format("(($# == 0)) || {} --jobs=\"$*\"\n", sacct);
      Strings names;
      std::int64_t age = 0;
      for (const JobRef& job : cluster.second) {
        if (!job.id.empty()) continue;
        names.push_back(job.name);
        age = std::max(age, job.age_seconds);
      }
      if (names.empty()) continue;
      // Without ids, sacct looks back only to midnight.
      code += fmt::format("{} {} --starttime=\"$(date -d \"@$(($(date +%s) - {}))\" +%FT%T)\"\n",
                          sacct, shell_quote("--name=" + join(names, ",")), age + kSlackSeconds);
    }
    return code;
  }

  std::vector<JobStatus> read_history(const Reply& reply) const override {
    return read_sacct(reply.out);
  }

  std::string cancel_query(const std::vector<JobRef>& jobs) const override {
    std::string code(kForgetDefaults);
    for (const auto& cluster : by_cluster(jobs)) {
      Strings ids;
      for (const JobRef& job : cluster.second) ids.push_back(job.id);
      code += fmt::format("scancel{} -- {}\n", cluster.first, shell_join(ids));
    }
    return code;
  }

  std::string nodes_query(const Queue& queue) const override {
    const bool is_partition = queue.selected_by == QueueSelector::name;
    return fmt::format("{}sinfo --noheader --Node --exact {} --format='{}'\n", kForgetDefaults,
                       is_partition ? shell_quote("--partition=" + queue.name) : "", kSinfoFormat);
  }

  std::optional<std::vector<NodeStatus>> read_nodes(const Reply& reply,
                                                    const Queue& /*queue*/) const override {
    if (reply.status != 0) return std::nullopt;
    return read_sinfo_nodes(reply.out);
  }
};

}  // namespace

const Backend& slurm_backend() {
  static const SlurmBackend backend;
  return backend;
}

}  // namespace gpujob::sched
