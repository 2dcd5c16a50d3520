#include <fmt/core.h>

#include "sched/pbs/pbs.hpp"
#include "util/error.hpp"
#include "util/quantity.hpp"

namespace gpujob::sched {
namespace {

std::string pbs_size(std::int64_t mib) { return lower(format_size(mib)) + "b"; }

// "2:ppn=8" for any two nodes, or "a:ppn=8+b:ppn=8" for named ones.
std::string per_node(const Plan& plan, std::string_view host_prefix, const std::string& keys) {
  if (plan.options.nodelist.empty()) return std::to_string(plan.resources.nodes) + keys;
  const Strings parts = mapped(split(plan.options.nodelist, ','), [&](const std::string& host) {
    return fmt::format("{}{}{}", host_prefix, host, keys);
  });
  return join(parts, "+");
}

std::string constraint_keys(const Plan& plan) {
  const std::string& constraint = plan.options.constraint;
  return constraint.empty() ? "" : ":" + replace_all(constraint, "&", ":");
}

bool names_gpus(const Site& site, const Plan& plan) {
  return plan.resources.gpus > 0 && site.gpu_request != GpuRequest::none;
}

void add_torque_resources(DirectiveList& list, const Site& site, const Plan& plan) {
  const Resources& resources = plan.resources;
  std::string keys = fmt::format(":ppn={}", resources.cpus);
  if (names_gpus(site, plan)) keys += fmt::format(":gpus={}", resources.gpus);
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
  if (names_gpus(site, plan)) {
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

std::string output_path(const JobOptions& options, bool torque) {
  const std::string& log = options.log;
  const char* folder_fix =
      "name a folder, as in --log logs/, where each job gets a file of its own";
  if (!torque && contains(log, "{job}")) {
    throw Error("PBS Pro cannot put the job's number into a log's name", folder_fix);
  }
  if (options.resume > 0 && !log.empty() && !log.ends_with('/') && !contains(log, "{job}")) {
    throw Error("each job of --resume would write over the log of the one before", folder_fix);
  }
  // Torque ends the name of each member's file in its index by itself.
  return fill_in(torque ? replace_all(log, "-{index}", "") : log,
                 {{"job", "${PBS_JOBID}"},
                  {"name", options.name},
                  {"index", torque ? "${PBS_ARRAYID}" : "^array_index^"}});
}

}  // namespace

void write_qsub_directives(DirectiveList& list, const Site& site, const Plan& plan) {
  const JobOptions& options = plan.options;
  const bool torque = site.scheduler == Scheduler::torque;
  list.add_short(Topic::name, "-N", options.name);
  list.add_short(Topic::account, site.account_rule.flag.empty() ? "-A" : site.account_rule.flag,
                 options.account);
  // A PBS Pro reservation is a queue.
  list.add_short(Topic::queue, "-q",
                 options.reservation.empty() ? queue_selected_by(plan, QueueSelector::name)
                                             : options.reservation);
  if (!plan.group.empty()) list.add_short(Topic::placement, "-W", "group_list=" + plan.group);
  if (torque) {
    add_torque_resources(list, site, plan);
  } else if (site.gpu_request == GpuRequest::job_wide) {
    add_job_wide_resources(list, plan);
  } else {
    add_select(list, site, plan);
  }
  list.add_short(Topic::time, "-l", "walltime=" + format_walltime(plan.resources.seconds));
  list.add_short(Topic::array, torque ? "-t" : "-J", options.array);
  if (plan.mode == JobMode::interactive) return;
  list.add_short(Topic::output, "-j", "oe");
  list.add_short(Topic::output, "-o", output_path(options, torque));
  if (!options.mail.empty()) {
    list.add_short(Topic::output, "-M", options.mail);
    list.add_short(Topic::output, "-m", "ae");
  }
}

}  // namespace gpujob::sched
