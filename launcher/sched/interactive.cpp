#include "sched/interactive.hpp"

#include "sched/directives.hpp"
#include "util/quantity.hpp"
#include "util/shell.hpp"

namespace gpujob::sched {
namespace {

std::string fill_in(std::string line, const Plan& plan) {
  const Resources& resources = plan.resources;
  const std::map<std::string, std::string> values{
      {"{queue}", plan.queue.name},
      {"{nodes}", std::to_string(resources.nodes)},
      {"{tasks}", std::to_string(resources.tasks * resources.nodes)},
      {"{time}", format_walltime(resources.seconds)},
      {"{account}", plan.options.account}};
  for (const auto& [name, value] : values) line = replace_all(line, name, shell_quote(value));
  return line;
}

}  // namespace

std::string interactive_command(const Site& site, const Plan& plan) {
  if (site.scheduler == Scheduler::local) return "bash";
  if (contains(site.interactive_command, "{")) return fill_in(site.interactive_command, plan);
  Strings options;
  for (const Directive& directive : directives(site, plan)) {
    options.insert(options.end(), directive.words.begin(), directive.words.end());
  }
  std::string program = site.interactive_command;
  if (program.empty()) program = site.scheduler == Scheduler::slurm ? "srun" : "qsub -I";
  if (program == "srun") options.insert(options.end(), {"--pty", "bash", "-l"});
  return program + " " + shell_join(options);
}

}  // namespace gpujob::sched
