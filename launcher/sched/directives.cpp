#include "sched/directives.hpp"

#include <fmt/core.h>

#include "util/quantity.hpp"

namespace gpujob::sched {
namespace {

class DirectiveList {
 public:
  // Each of these leaves out a directive with no value.
  void add_long(Topic topic, std::string_view option, const std::string& value) {
    if (!value.empty()) items_.push_back({topic, {fmt::format("--{}={}", option, value)}});
  }
  void add_short(Topic topic, std::string option, const std::string& value) {
    if (!value.empty()) items_.push_back({topic, {std::move(option), value}});
  }

  void add_written(Topic topic, const Strings& lines) {
    for (const std::string& line : lines) items_.push_back({topic, unquoted_words(line), line});
  }

  std::vector<Directive> take() { return std::move(items_); }

 private:
  // As sbatch and qsub split a directive: at spaces outside quotes.
  static Strings unquoted_words(std::string_view line) {
    Strings words{""};
    char quote = 0;
    for (const char c : line) {
      if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
        quote = quote == 0 ? c : '\0';
      } else if (quote != 0 || (c != ' ' && c != '\t')) {
        words.back() += c;
      } else if (!words.back().empty()) {
        words.emplace_back();
      }
    }
    return words;
  }

  std::vector<Directive> items_;
};

std::string queue_selected_by(const Plan& plan, QueueSelector selector) {
  return plan.queue.selected_by == selector ? plan.queue.name : "";
}

void add_slurm_gpus(DirectiveList& list, GpuRequest style, const Plan& plan) {
  const Resources& resources = plan.resources;
  const auto typed = [&](int count) {
    return fmt::format("{}{}{}", plan.gpu_type, plan.gpu_type.empty() ? "" : ":", count);
  };
  if (resources.gpus == 0 || style == GpuRequest::none) return;
  if (style == GpuRequest::standard) {
    list.add_long(Topic::gpus, "gres", "gpu:" + typed(resources.gpus));
  } else if (style == GpuRequest::gpus) {
    list.add_long(Topic::gpus, "gpus", typed(resources.gpus * resources.nodes));
  } else if (style == GpuRequest::gpus_per_task && resources.gpus % resources.tasks == 0) {
    list.add_long(Topic::gpus, "gpus-per-task", typed(resources.gpus / resources.tasks));
  } else {
    list.add_long(Topic::gpus, "gpus-per-node", typed(resources.gpus));
  }
}

void add_slurm(DirectiveList& list, const Site& site, const Plan& plan) {
  const Resources& resources = plan.resources;
  const JobOptions& options = plan.options;
  list.add_long(Topic::name, "job-name", options.name);
  list.add_long(Topic::account, "account", options.account);
  list.add_long(Topic::queue, "partition", queue_selected_by(plan, QueueSelector::name));
  list.add_long(Topic::queue, "qos", queue_selected_by(plan, QueueSelector::qos));
  list.add_long(Topic::placement, "qos", options.qos);
  list.add_long(Topic::nodes, "nodes", std::to_string(resources.nodes));
  list.add_long(Topic::tasks, "ntasks-per-node", std::to_string(resources.tasks));
  list.add_long(Topic::cpus, "cpus-per-task", std::to_string(resources.cpus / resources.tasks));
  add_slurm_gpus(list, site.gpu_request, plan);
  if (resources.memory_mib) list.add_long(Topic::memory, "mem", format_size(*resources.memory_mib));
  list.add_long(Topic::time, "time", format_walltime(resources.seconds));
  list.add_long(Topic::placement, "constraint", options.constraint);
  list.add_long(Topic::placement, "reservation", options.reservation);
  list.add_long(Topic::placement, "nodelist", options.nodelist);
  list.add_long(Topic::placement, "exclude", options.exclude);
  list.add_long(Topic::array, "array", options.array);
}

std::string pbs_size(std::int64_t mib) { return lower(format_size(mib)) + "b"; }

// "2:ppn=8" for any two nodes, or "a:ppn=8+b:ppn=8" for named ones.
std::string per_node(const Plan& plan, std::string_view host_prefix, const std::string& keys) {
  if (plan.options.nodelist.empty()) return std::to_string(plan.resources.nodes) + keys;
  Strings parts;
  for (const std::string& host : split(plan.options.nodelist, ',')) {
    parts.push_back(fmt::format("{}{}{}", host_prefix, host, keys));
  }
  return join(parts, "+");
}

std::string constraint_keys(const Plan& plan) {
  const std::string& constraint = plan.options.constraint;
  return constraint.empty() ? "" : ":" + replace_all(constraint, "&", ":");
}

bool asks_for_gpus(const Site& site, const Plan& plan) {
  return plan.resources.gpus > 0 && site.gpu_request != GpuRequest::none;
}

void add_torque_resources(DirectiveList& list, const Site& site, const Plan& plan) {
  const Resources& resources = plan.resources;
  std::string keys = fmt::format(":ppn={}", resources.cpus);
  if (asks_for_gpus(site, plan)) keys += fmt::format(":gpus={}", resources.gpus);
  list.add_short(Topic::gpus, "-l", "nodes=" + per_node(plan, "", keys + constraint_keys(plan)));
  if (resources.memory_mib) {
    // Torque's mem is the whole job's.
    list.add_short(Topic::memory, "-l", "mem=" + pbs_size(*resources.memory_mib * resources.nodes));
  }
}

void add_job_wide_resources(DirectiveList& list, const Plan& plan) {
  const Resources& resources = plan.resources;
  if (resources.gpus > 0) {
    list.add_short(Topic::gpus, "-l", fmt::format("ngpus={}", resources.gpus * resources.nodes));
  }
  list.add_short(Topic::cpus, "-l", fmt::format("ncpus={}", resources.cpus * resources.nodes));
  if (resources.memory_mib) {
    list.add_short(Topic::memory, "-l", "mem=" + pbs_size(*resources.memory_mib * resources.nodes));
  }
  if (!plan.options.nodelist.empty()) {
    list.add_short(Topic::placement, "-l", "host=" + plan.options.nodelist);
  }
  list.add_short(Topic::placement, "-l", replace_all(plan.options.constraint, "&", ","));
}

void add_select(DirectiveList& list, const Site& site, const Plan& plan) {
  const Resources& resources = plan.resources;
  std::string keys;
  // Where the node implies the cards, it implies the cores too.
  if (site.gpu_request != GpuRequest::none || !plan.queue.whole_nodes) {
    keys = fmt::format(":ncpus={}:mpiprocs={}", resources.cpus, resources.tasks);
  }
  if (asks_for_gpus(site, plan)) {
    keys += fmt::format(":ngpus={}", resources.gpus);
    if (!plan.gpu_type.empty()) keys += ":gpu_type=" + plan.gpu_type;
  }
  if (resources.memory_mib) keys += ":mem=" + pbs_size(*resources.memory_mib);
  for (const std::string& key : plan.queue.select_keys) keys += ":" + key;
  list.add_short(Topic::gpus, "-l",
                 "select=" + per_node(plan, "1:host=", keys + constraint_keys(plan)));
  // Chunks may otherwise share a host.
  if (resources.nodes > 1 && !contains(join(plan.site_directives, " "), "place=")) {
    list.add_short(Topic::nodes, "-l", "place=scatter");
  }
}

void add_pbs(DirectiveList& list, const Site& site, const Plan& plan) {
  const JobOptions& options = plan.options;
  const bool torque = site.scheduler == Scheduler::torque;
  list.add_short(Topic::name, "-N", options.name);
  list.add_short(Topic::account, site.account_rule.flag.empty() ? "-A" : site.account_rule.flag,
                 options.account);
  // A PBS Pro reservation is a queue.
  list.add_short(Topic::queue, "-q",
                 options.reservation.empty() ? queue_selected_by(plan, QueueSelector::name)
                                             : options.reservation);
  if (torque) {
    add_torque_resources(list, site, plan);
  } else if (site.gpu_request == GpuRequest::job_wide) {
    add_job_wide_resources(list, plan);
  } else {
    add_select(list, site, plan);
  }
  list.add_short(Topic::time, "-l", "walltime=" + format_walltime(plan.resources.seconds));
  list.add_short(Topic::array, torque ? "-t" : "-J", options.array);
  if (plan.mode != JobMode::interactive) list.add_short(Topic::output, "-j", "oe");
}

}  // namespace

std::string_view directive_prefix(Scheduler scheduler) {
  if (scheduler == Scheduler::local) return "";
  return scheduler == Scheduler::slurm ? "#SBATCH" : "#PBS";
}

std::vector<Directive> directives(const Site& site, const Plan& plan) {
  if (site.scheduler == Scheduler::local) return {};
  DirectiveList list;
  if (site.scheduler == Scheduler::slurm) {
    add_slurm(list, site, plan);
  } else {
    add_pbs(list, site, plan);
  }
  list.add_written(Topic::site_directive, plan.site_directives);
  list.add_written(Topic::user_directive, plan.options.directives);
  return list.take();
}

std::string directive_line(Scheduler scheduler, const Directive& directive) {
  // No shell reads this line, and the resolver lets no space or quote into a value.
  return fmt::format(
      "{} {}", directive_prefix(scheduler),
      directive.as_written.empty() ? join(directive.words, " ") : directive.as_written);
}

}  // namespace gpujob::sched
