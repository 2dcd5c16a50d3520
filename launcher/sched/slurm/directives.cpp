#include <fmt/core.h>

#include "sched/slurm/slurm.hpp"
#include "util/quantity.hpp"

namespace gpujob::sched {
namespace {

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
    // The total alone would be spread as 3 + 1.
    if (resources.nodes > 1) list.add_long(Topic::gpus, "gpus-per-node", typed(resources.gpus));
  } else if (style == GpuRequest::gpus_per_task && resources.gpus % resources.tasks == 0) {
    list.add_long(Topic::gpus, "gpus-per-task", typed(resources.gpus / resources.tasks));
  } else {
    list.add_long(Topic::gpus, "gpus-per-node", typed(resources.gpus));
  }
}

std::string output_pattern(const JobOptions& options) {
  const bool is_array = !options.array.empty();
  if (options.log.ends_with('/'))
    return options.log + (is_array ? "slurm-%A_%a.out" : "slurm-%j.out");
  return fill_in(options.log, {{"job", is_array ? "%A" : "%j"}, {"name", "%x"}, {"index", "%a"}});
}

}  // namespace

void write_sbatch_directives(DirectiveList& list, const Site& site, const Plan& plan) {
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
  if (plan.mode == JobMode::interactive) return;
  list.add_long(Topic::output, "output", output_pattern(options));
  if (!options.mail.empty()) {
    list.add_long(Topic::output, "mail-user", options.mail);
    list.add_long(Topic::output, "mail-type", "END,FAIL");
  }
  if (options.resume > 0) {
    list.items.push_back({Topic::output, {"--requeue"}});
    list.add_long(Topic::output, "open-mode", "append");
  }
}

}  // namespace gpujob::sched
