#include "plan/limits.hpp"

#include <fmt/core.h>

#include "check/rules/access.hpp"
#include "check/rules/rules.hpp"
#include "util/quantity.hpp"

namespace gpujob::check {
namespace {

using plan::Breach, plan::Limit;

class Limits {
 public:
  Limits(const Job& job, Findings& findings)
      : job_(job), asked_(job.asked), terms_(terms_of(job)), findings_(findings) {
    owner_ = job.queue && job.queue->selected_by != QueueSelector::none
                 ? fmt::format("{}'s {} queue", job.site.name, job.queue->name)
                 : job.site.name;
  }

  void run() {
    std::vector<NodeType> fitting = job_.nodes;
    bool fits_a_node = true;
    for (const Breach& breach : plan::keep_fitting(
             fitting, {value_or(asked_.gpus_per_node, 0), value_or(asked_.cores_per_node, 0),
                       value_or(asked_.memory_mib_per_node, 0)})) {
      report(breach);
      fits_a_node &= breach.limit == Limit::memory;
    }
    if (!job_.queue) return;
    const Queue queue = plan::as_lifted(*job_.queue, terms_);
    const std::int64_t nodes = job_.least_nodes();
    const std::int64_t gpus = value_or(asked_.gpus, 0);
    if (fits_a_node) {
      report(plan::nodes_breach(queue, fitting, nodes,
                                std::max(nodes, value_or(asked_.most_nodes, 0))));
      report(plan::gpus_breach(queue, gpus));
    }
    if (fits_a_node && job_.directives_are_sound) {
      queue.whole_nodes ? check_whole_nodes()
                        : report(plan::cores_breach(queue, gpus, value_or(asked_.cores, 1)));
    }
    // With a least time, the scheduler lowers the limit to what it can grant.
    if (asked_.seconds && !job_.option("time-min"))
      report(plan::time_breach(queue, nodes, asked_.seconds->value));
  }

 private:
  // Why the limit may not hold for this job; empty if it must.
  std::string_view doubt_about(std::string_view key) const {
    const std::string_view doubt = plan::doubt_about(job_.site, job_.queue, terms_, key);
    if (job_.resting_on(key) != Severity::error) return doubt;
    if (job_.directives.has_ignored) return "once the ignored directives are read";
    if (!job_.is_surely_placed) return "if the job goes to the nodes that the site file describes";
    return doubt;
  }

  void exceeds(int line, std::string rule, std::string_view key, std::string message,
               std::string fix) {
    const std::string_view doubt = doubt_about(key);
    if (!doubt.empty()) message += fmt::format(" ({})", doubt);
    findings_.push_back({line, doubt.empty() ? Severity::error : Severity::warning, std::move(rule),
                         std::move(message), std::move(fix)});
  }

  void report(const std::optional<Breach>& breach) {
    if (!breach) return;
    const auto [limit, allowed, asked] = *breach;
    const std::string queues = "gpujob sites show " + job_.site.name;
    switch (limit) {
      case Limit::gpus_per_node:
      case Limit::cores_per_node: {
        const bool is_gpu = limit == Limit::gpus_per_node;
        return exceeds(
            (is_gpu ? asked_.gpus_per_node : asked_.cores_per_node)->line,
            is_gpu ? "too-many-gpus" : "too-many-cores",
            is_gpu ? "gpus_per_node" : "cores_per_node",
            fmt::format("a node of {} has at most {}, and the job asks for {} on one node, so no "
                        "node fits it",
                        owner_, counted(allowed, is_gpu ? "GPU" : "core"), asked),
            allowed == 0 ? "use a queue with GPUs: " + queues
                         : fmt::format("ask for at most {} per node, or use more nodes", allowed));
      }
      case Limit::memory:
        return exceeds(
            asked_.memory_mib_per_node->line, "too-much-memory", "memory_per_node",
            fmt::format("a node of {} has at most {} of memory for jobs, and this asks for {} on "
                        "one node, so no node fits it",
                        owner_, format_size(allowed), format_size(asked)),
            fmt::format("ask for at most {} per node", format_size(allowed)));
      case Limit::max_nodes:
        return exceeds(
            line_of_size(), "too-many-nodes",
            allowed == job_.queue->max_nodes ? "max_nodes" : "node_count",
            fmt::format("{} can give a job at most {} of this kind, and this one needs {}", owner_,
                        counted(allowed, "node"), asked),
            fmt::format("ask for at most {}", counted(allowed, "node")));
      case Limit::min_nodes:
        return exceeds(line_of_size(), "too-few-nodes", "min_nodes",
                       fmt::format("{} takes jobs of at least {} nodes, and this one has {}",
                                   owner_, allowed, asked),
                       "use another queue for small jobs: " + queues);
      case Limit::max_gpus:
        return exceeds(asked_.gpus->line, "too-many-gpus", "max_gpus",
                       fmt::format("{} allows a job at most {}, and this one asks for {}", owner_,
                                   counted(allowed, "GPU"), asked),
                       "ask for fewer, or use another queue: " + queues);
      case Limit::cores_per_gpu:
        return exceeds(
            (asked_.cores ? asked_.cores : asked_.gpus)->line, "cores-per-gpu", "cores_per_gpu",
            fmt::format("{} demands exactly {} cores per GPU, and this asks for {} with {}", owner_,
                        *job_.queue->cores_per_gpu, counted(asked, "core"),
                        counted(asked_.gpus->value, "GPU")),
            fmt::format("ask for {} cores (CPUs) in all", allowed));
      case Limit::max_time:
        return exceeds(
            asked_.seconds->line, "too-much-time", "max_time",
            fmt::format("the time limit of {} is {}{}, and the job asks for {}, so it never starts",
                        owner_, describe_time(allowed),
                        job_.queue->time_by_nodes.empty()
                            ? ""
                            : " for a job of " + counted(job_.least_nodes(), "node"),
                        asked == kUnlimited ? "no limit" : describe_time(asked)),
            fmt::format("ask for at most {}, and let a longer run save its state and continue in "
                        "another job, as `gpujob script --resume` does",
                        format_walltime(allowed)));
      case Limit::min_time:
        return exceeds(asked_.seconds->line, "too-little-time", "min_time",
                       fmt::format("the minimum walltime of {} is {}, so the job is rejected",
                                   owner_, describe_time(allowed)),
                       "ask for at least " + format_walltime(allowed));
    }
  }

  int line_of_size() const {
    const std::int64_t nodes = job_.least_nodes();
    if (value_or(asked_.nodes, 0) >= nodes) return asked_.nodes->line;
    const auto gpus = job_.most(&NodeType::gpus_per_node);
    if (asked_.gpus && gpus > 0 && divided_up(asked_.gpus->value, *gpus) >= nodes) {
      return asked_.gpus->line;
    }
    return asked_.tasks ? asked_.tasks->line : 0;
  }

  // Slurm and PBS Pro round up by themselves; a Torque site turns the job away.
  void check_whole_nodes() {
    const std::string_view request = job_.traits().allocation.whole_node_request;
    const auto cores = job_.most(&NodeType::cores_per_node);
    const auto gpus = job_.most(&NodeType::gpus_per_node);
    if (request.empty() || !cores || !gpus || !asked_.nodes ||
        (value_or(asked_.cores_per_node, 1) == *cores &&
         value_or(asked_.gpus_per_node, *gpus) == *gpus)) {
      return;
    }
    findings_.push_back(
        {asked_.nodes->line, Severity::error, "whole-nodes",
         fmt::format("{} schedules only whole nodes, and this asks for part of one", owner_),
         "write " + fill_in(request, {{"nodes", std::to_string(asked_.nodes->value)},
                                      {"cores", std::to_string(*cores)},
                                      {"gpus", std::to_string(*gpus)}})});
  }

  const Job& job_;
  const Asked& asked_;
  plan::Terms terms_;
  Findings& findings_;
  std::string owner_;
};

}  // namespace

void check_limits(const Job& job, Findings& findings) {
  if (job.site.has_scheduler()) Limits(job, findings).run();
}

}  // namespace gpujob::check
