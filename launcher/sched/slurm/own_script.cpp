#include <fmt/core.h>

#include <set>

#include "sched/pbs/pbs.hpp"
#include "sched/slurm/slurm.hpp"
#include "util/error.hpp"
#include "util/quantity.hpp"

namespace gpujob::sched {
namespace {

// With these, sbatch holds back the job's id. No option on its command line undoes them.
bool withholds_id(const Option& option) { return one_of(option.name, "wait quiet"); }

std::string sbatch_word(const Option& option) {
  const std::string escaped = replace_all(replace_all(option.value, "\\", "\\\\"), "\"", "\\\"");
  return " --" + option.name + (escaped.empty() ? "" : "=\"" + escaped + "\"");
}

void remove_waiting(OwnScript& script, const Options& options) {
  Strings lines = split_lines(script.text);
  std::set<int> rewritten;
  for (const Option& option : options) {
    if (!withholds_id(option)) continue;
    script.notes.push_back(
        fmt::format("--{} has no effect: gpujob needs the job's id at once, and itself waits for "
                    "the job unless --detach is given",
                    option.name));
    rewritten.insert(option.line);
    lines[option.line - 1] = "#SBATCH";
  }
  for (const Option& option : options) {
    if (rewritten.contains(option.line) && !withholds_id(option))
      lines[option.line - 1] += sbatch_word(option);
  }
  if (!rewritten.empty()) script.directives = directive_header(join(lines, "\n"), script.scheduler);
}

}  // namespace

void describe_sbatch_script(OwnScript& script, const Options& options, const Values& environment) {
  describe_qsub_script(script, options, environment);  // for #PBS lines, which sbatch translates
  // Variables rank above directives.
  const auto asked = [&](std::string_view variable, std::string_view option) {
    const auto set = environment.find(variable);
    return set != environment.end() && !set->second.empty() ? set->second
                                                            : value_of(options, option);
  };
  if (const std::string queue = asked("SBATCH_PARTITION", "partition"); !queue.empty())
    script.queue = queue;
  if (!find_option(options, "walltime"))
    script.seconds = parse_clock_time(asked("SBATCH_TIMELIMIT", "time"));
  for (const char* name : {"output", "error"})
    script.output_paths.push_back(value_of(options, name));
  script.may_requeue |=
      environment.contains("SBATCH_REQUEUE") || find_option(options, "requeue") ||
      (contains(script.text, "scontrol requeue") && !find_option(options, "no-requeue"));
  remove_waiting(script, options);
}

std::string sbatch_start_after(const Strings& job_ids, const Options& own, Scheduler /*unused*/) {
  std::string conditions = value_of(own, "dependency");
  if (contains(conditions, "?") || contains(value_of(own, "-W"), "depend=") ||
      find_option(own, "clusters")) {
    throw Error(
        "--after cannot be joined with the job's own dependency, or its --clusters",
        "leave out --after, and add afterok:" + join(job_ids, ":") + " to its --dependency");
  }
  if (!conditions.empty()) conditions += ",";
  // Otherwise a job behind one that can never start would wait for ever, with no sign of why.
  return fmt::format(
      "#SBATCH --dependency={}afterok:{}\n{}", conditions, join(job_ids, ":"),
      find_option(own, "kill-on-invalid-dep") ? "" : "#SBATCH --kill-on-invalid-dep=yes\n");
}

}  // namespace gpujob::sched
