#include "script/job_variables.hpp"

#include <fmt/core.h>

#include "sched/traits.hpp"
#include "script/user_words.hpp"
#include "util/escape.hpp"
#include "util/quantity.hpp"

namespace gpujob::script {
namespace {

Code directive_lines(const Site& site, const Plan& plan) {
  Strings lines;
  for (const sched::Directive& directive : sched::directives(site, plan)) {
    lines.push_back(sched::directive_line(site.scheduler, directive));
  }
  return {join(lines, "\n")};
}

// An optional host compiler is chosen in the job, which keeps its flag in $ccbin.
std::string optional_compiler(const Plan& plan) {
  const auto& compiler = plan.build.toolchain.host_compiler;
  return compiler && compiler->preferred ? compiler->command : "";
}

Code nvcc_flags(const Plan& plan) {
  const Strings words = mapped(plan.build.nvcc_flags, [&](const std::string& flag) {
    return flag == "-ccbin=" + optional_compiler(plan) ? "\"$ccbin\"" : shell_quote(flag);
  });
  return {join(words, " ")};
}

std::int64_t total_ranks(const Resources& resources) {
  return std::int64_t{resources.nodes} * resources.tasks;
}

Code mpi_launcher(const Site& site, const Resources& resources) {
  std::string line = site.mpi.launcher.empty() ? "mpirun -np {ranks}" : site.mpi.launcher;
  // Torque lists a node once for each core, and mpirun would fill the first node before the next.
  if (sched::traits(site.scheduler).allocation.lists_each_core && resources.nodes > 1 &&
      resources.tasks < resources.cpus && line.ends_with(" {ranks}")) {
    line += " -npernode {ranks_per_node}";
  }
  // Some releases of Slurm do not hand a task's cores on to its launcher.
  const int cores = resources.cpus / resources.tasks;
  if (line == sched::traits(site.scheduler).job.launcher && cores > 1) {
    line += fmt::format(" --cpus-per-task={}", cores);
  }
  Values counts;
  counts["ranks"] = std::to_string(total_ranks(resources));
  counts["ranks_per_node"] = std::to_string(resources.tasks);
  return {fill_in(line, counts)};
}

Code ssh_route(const Site& site) {
  if (!site.login || site.login->host.empty()) return {};
  return {command_line(ssh_words(*site.login, "{user}"), {{"user", "\"$USER\""}})};
}

bool exports_nothing(const Plan& plan) {
  return has(plan.site_directives, "--export=NONE") ||
         has(plan.options.directives, "--export=NONE");
}

bool needs_module_guard(const Site& site, const Plan& plan) {
  return site.modules.kind == ModuleSystem::unknown || (exports_nothing(plan) && !site.login_shell);
}

Variables scheduler_variables(Scheduler scheduler) {
  const sched::Traits& own = sched::traits(scheduler);
  const std::string index(own.job.variables[sched::kArrayIndex]);
  Variables variables{{"submit", Code{std::string(own.submit_command)}},
                      {"job_id", Code{std::string(own.job.job_number)}},
                      {"array_index", Code{index.empty() ? "" : "$" + index}}};
  for (const SchedulerName& name : kSchedulers) {
    const std::string_view family = sched::traits(name.scheduler).family;
    variables.emplace(name.in_files, name.scheduler == scheduler);
    variables.emplace(family, family == own.family);
  }
  return variables;
}

}  // namespace

std::string reason_for(const Plan& plan, Topic topic) {
  const auto found = plan.reasons.find(topic);
  return found == plan.reasons.end() ? "" : join(split_words(printable(found->second)), " ");
}

Strings software_modules(const Site& site, const std::string& software) {
  if (software == "mpi") return site.mpi.modules;
  const auto found = site.software.find(software);
  return found == site.software.end() ? Strings{} : found->second;
}

Strings module_lines(const Site& site, const Plan& plan) {
  const Strings& modules = plan.build.toolchain.modules;
  if (modules.empty()) return {};
  Strings lines = module_preamble(site.modules);
  const std::string load = "module " + site.modules.verb + " ";
  const bool is_guarded = needs_module_guard(site, plan);
  // A line for each is easier to read, until the script grows long by it.
  constexpr std::size_t kMostLines = 4;
  if (!is_guarded && lines.size() + modules.size() > kMostLines) {
    lines.push_back(load + shell_join(modules) + " || exit");
    return lines;
  }
  for (const std::string& name : mapped(modules, shell_quote)) {
    lines.push_back(load + name + (is_guarded ? "; check_module " + name : " || exit"));
  }
  return lines;
}

Strings rules_to_ignore(const Site& site, const Plan& plan) {
  const Resources& resources = plan.resources;
  Strings rules;
  if (!site.has_scheduler()) return rules;
  if (resources.gpus == 0) rules.emplace_back("no-gpu");
  if (resources.tasks > resources.gpus && resources.gpus > 0 &&
      contains(plan.node_types.front().compute_mode, "exclusive"))
    rules.emplace_back("exclusive-gpu");
  return rules;
}

Variables job_variables(const Site& site, const Plan& plan) {
  const Resources& resources = plan.resources;
  const Toolchain& toolchain = plan.build.toolchain;
  Variables variables{
      {"site", site.name},
      {"queue", plan.queue.name},
      {"name", plan.options.name},
      {"account", plan.options.account},
      {"login_shell", site.login_shell},
      {"directives", directive_lines(site, plan)},
      {"nodes", std::to_string(resources.nodes)},
      {"on_purpose", rules_to_ignore(site, plan)},
      {"multi_node", resources.nodes > 1},
      {"gpus", std::to_string(resources.gpus)},
      {"tasks", std::to_string(resources.tasks)},
      {"cpus", std::to_string(resources.cpus)},
      {"time", format_walltime(resources.seconds)},
      {"cuda", toolchain.cuda ? toolchain.cuda->text : ""},
      {"setup", Code{join(site.setup, "\n")}},
      {"modules", toolchain.modules},
      {"module_lines", Code{join(module_lines(site, plan), "\n")}},
      {"module_verb", site.modules.verb},
      {"optional_compiler", optional_compiler(plan)},
      {"nvcc_flags", nvcc_flags(plan)},
      {"debugger_modules", software_modules(site, "debugger")},
      {"ranks", std::to_string(total_ranks(resources))},
      {"mpi_launcher", mpi_launcher(site, resources)},
      {"exports_nothing", exports_nothing(plan)},
      {"module_guard", needs_module_guard(site, plan)},
      {"seconds", std::to_string(resources.seconds)},
      {"cpus_per_gpu", std::to_string(std::max(1, resources.cpus / std::max(1, resources.gpus)))},
      {"has_gpus", resources.gpus > 0},
      {"whole_nodes", plan.queue.whole_nodes},
      {"ssh_route", ssh_route(site)},
      {"live_output", false},
      {"why_cuda", Code{reason_for(plan, Topic::toolchain)}},
      {"why_architecture", Code{reason_for(plan, Topic::architecture)}},
      {"why_compiler", Code{reason_for(plan, Topic::host_compiler)}},
      {"why_tasks", Code{reason_for(plan, Topic::tasks)}},
  };
  variables.merge(scheduler_variables(site.scheduler));
  return variables;
}

}  // namespace gpujob::script
