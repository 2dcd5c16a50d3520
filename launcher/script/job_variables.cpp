#include "script/job_variables.hpp"

#include <fmt/core.h>

#include "sched/directives.hpp"
#include "util/quantity.hpp"
#include "util/shell.hpp"

namespace gpujob::script {
namespace {

Code directive_lines(const Site& site, const Plan& plan) {
  Strings lines;
  for (const sched::Directive& directive : sched::directives(site, plan)) {
    lines.push_back(sched::directive_line(site.scheduler, directive));
  }
  return {join(lines, "\n")};
}

Code module_lines(const Site& site, const Strings& modules) {
  Strings lines;
  if (modules.empty()) return {};
  if (site.modules.purge) lines.emplace_back("module purge");
  for (const std::string& folder : site.modules.use)
    lines.push_back("module use " + shell_quote(folder));
  for (const std::string& name : modules) {
    lines.push_back(
        fmt::format("module {0} {1}; check_module {1}", site.modules.verb, shell_quote(name)));
  }
  return {join(lines, "\n")};
}

// An optional host compiler is chosen in the job, which keeps its flag in $ccbin.
std::string optional_compiler(const Plan& plan) {
  const auto& compiler = plan.build.toolchain.host_compiler;
  return compiler && compiler->preferred ? compiler->command : "";
}

Code nvcc_flags(const Plan& plan) {
  Strings words;
  for (const std::string& flag : plan.build.nvcc_flags) {
    words.push_back(flag == "-ccbin=" + optional_compiler(plan) ? "\"$ccbin\"" : shell_quote(flag));
  }
  return {join(words, " ")};
}

}  // namespace

Variables job_variables(const Site& site, const Plan& plan) {
  const Resources& resources = plan.resources;
  const Toolchain& toolchain = plan.build.toolchain;
  return {
      {"site", site.name},
      {"queue", plan.queue.name},
      {"name", plan.options.name},
      {"account", plan.options.account},
      {"slurm", site.scheduler == Scheduler::slurm},
      {"torque", site.scheduler == Scheduler::torque},
      {"pbspro", site.scheduler == Scheduler::pbspro},
      {"pbs", site.scheduler == Scheduler::torque || site.scheduler == Scheduler::pbspro},
      {"local", site.scheduler == Scheduler::local},
      {"login_shell", site.login_shell},
      {"directives", directive_lines(site, plan)},
      {"nodes", std::to_string(resources.nodes)},
      {"multi_node", resources.nodes > 1},
      {"gpus", std::to_string(resources.gpus)},
      {"tasks", std::to_string(resources.tasks)},
      {"cpus", std::to_string(resources.cpus)},
      {"time", format_walltime(resources.seconds)},
      {"cuda", toolchain.cuda ? toolchain.cuda->text : ""},
      {"setup", Code{join(site.setup, "\n")}},
      {"modules", toolchain.modules},
      {"module_lines", module_lines(site, toolchain.modules)},
      {"optional_compiler", optional_compiler(plan)},
      {"nvcc_flags", nvcc_flags(plan)},
  };
}

}  // namespace gpujob::script
