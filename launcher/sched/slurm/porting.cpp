#include "sched/slurm/porting.hpp"

#include <fmt/core.h>

#include "sched/slurm/slurm.hpp"
#include "util/quantity.hpp"

namespace gpujob::sched {
namespace {

std::string sbatch_mail_types(const std::string& events) {
  Strings types;
  for (const std::string& pair : split_words("b:BEGIN e:END a:FAIL j:ARRAY_TASKS")) {
    if (contains(events, cut(pair, ':').first)) types.push_back(cut(pair, ':').second);
  }
  return types.empty() ? "NONE" : join(types, ",");
}

std::string sbatch_time(const std::string& digits) {
  std::string clock = digits.substr(digits.size() - 4, 2) + ":" + digits.substr(digits.size() - 2);
  if (digits.size() == 4) return clock;
  return fmt::format("{}-{}-{}T{}", digits.substr(0, 4), digits.substr(4, 2), digits.substr(6, 2),
                     clock);
}

Translation sbatch_wish(Wish which, const Option& wish) {
  const auto option = [&](std::string name, std::string value, std::string note = "") {
    return Translation{wish, spell_sbatch_option({std::move(name), std::move(value)}),
                       std::move(note)};
  };
  switch (which) {
    case Wish::name:
      return option("job-name", wish.value);
    case Wish::output:
      return option("output", wish.value);
    case Wish::error:
      return option("error", wish.value);
    case Wish::mail_address:
      return option("mail-user", wish.value);
    case Wish::mail_events:
      return option("mail-type", sbatch_mail_types(wish.value));
    case Wish::inherits:
      // With --export=NONE, the job's own srun and mpirun would pass on no variable either.
      return {wish, "",
              wish.value == "y"
                  ? ""
                  : "the job now inherits the variables and modules of the shell that submits it"};
    case Wish::variables:
      return option("export", "ALL," + wish.value);
    case Wish::dependency:
      return option("dependency", replace_all(wish.value, "[]", ""));
    case Wish::begin:
      return option("begin", sbatch_time(wish.value));
    case Wish::rerun:
      return option(wish.value == "y" ? "requeue" : "no-requeue", "");
    case Wish::hold:
      return option("hold", "");
    case Wish::exclusive:
      return option("exclusive", "");
    case Wish::disk:
      return option("tmp", format_size(parse_integer(wish.value).value_or(0)),
                    "a site that does not declare its nodes' disks rejects --tmp");
    case Wish::shell:
      return {wish, "", "the script's first line alone names its shell now"};
    case Wish::folder:
    case Wish::submit_folder:
      break;
  }
  return {wish};
}

std::vector<Translation> write_sbatch_wishes(const Portable& job, Scheduler /*scheduler*/) {
  return mapped(job.wishes, [](const auto& each) { return sbatch_wish(each.first, each.second); });
}

Strings sbatch_host_lists() {
  Strings commands{"scontrol show hostnames"};
  for (const std::string verb : {"scontrol show hostnames", "scontrol show hostname"}) {
    for (const std::string name : {"SLURM_JOB_NODELIST", "SLURM_NODELIST"}) {
      for (const std::string_view form : {" $*", " ${*}", R"( "$*")", R"( "${*}")"})
        commands.push_back(verb + replace_all(form, "*", name));
    }
  }
  commands.emplace_back("scontrol show hostname");
  return commands;
}

}  // namespace

std::string spell_sbatch_option(const Option& option) {
  // sbatch reads a backslash even within quotes.
  const std::string value = directive_value(replace_all(option.value, "\\", "\\\\"));
  return "--" + option.name + (value.empty() ? "" : "=" + value);
}

const Porting* slurm_porting() {
  static const Porting porting{
      .read = read_sbatch_portable,
      .write = write_sbatch_wishes,
      .spell = spell_sbatch_option,
      .facts = {{"SUBMIT_DIR", "SLURM_SUBMIT_DIR", "$SLURM_SUBMIT_DIR"},
                {"SUBMIT_HOST", "SLURM_SUBMIT_HOST", "$SLURM_SUBMIT_HOST"},
                {"NUMBER", "SLURM_JOB_ID SLURM_JOBID", "$SLURM_JOB_ID"},
                {"ID", "", "$SLURM_JOB_ID"},
                {"ARRAY_NUMBER", "SLURM_ARRAY_JOB_ID", "$SLURM_ARRAY_JOB_ID"},
                {"ARRAY_ID", "", "$SLURM_ARRAY_JOB_ID"},
                {"INDEX", "SLURM_ARRAY_TASK_ID", "$SLURM_ARRAY_TASK_ID"},
                {"MEMBERS", "SLURM_ARRAY_TASK_COUNT", "$SLURM_ARRAY_TASK_COUNT"},
                {"FIRST_INDEX", "SLURM_ARRAY_TASK_MIN", "$SLURM_ARRAY_TASK_MIN"},
                {"LAST_INDEX", "SLURM_ARRAY_TASK_MAX", "$SLURM_ARRAY_TASK_MAX"},
                {"NAME", "SLURM_JOB_NAME", "$SLURM_JOB_NAME"},
                {"MEMBER_NAME", "", "$SLURM_JOB_NAME-$SLURM_ARRAY_TASK_ID"},
                {"QUEUE", "SLURM_JOB_PARTITION", "$SLURM_JOB_PARTITION"},
                {"USER", "SLURM_JOB_USER", "$USER"},
                {"MODE", "", "PBS_BATCH"},
                {"NODE", "SLURMD_NODENAME", "$SLURMD_NODENAME"},
                {"NODELIST", "SLURM_JOB_NODELIST SLURM_NODELIST", "$SLURM_JOB_NODELIST"},
                {"NODES", "SLURM_JOB_NUM_NODES SLURM_NNODES", "$SLURM_JOB_NUM_NODES"},
                {"TASKS", "SLURM_NTASKS SLURM_NPROCS", "$SLURM_NTASKS"},
                {"TASKS_PER_NODE", "SLURM_NTASKS_PER_NODE", "$SLURM_NTASKS_PER_NODE"},
                {"CORES_PER_TASK", "SLURM_CPUS_PER_TASK", "$SLURM_CPUS_PER_TASK"},
                {"CORES_PER_NODE", "SLURM_CPUS_ON_NODE SLURM_JOB_CPUS_PER_NODE",
                 "$SLURM_CPUS_ON_NODE"},
                {"CORES_PER_GPU", "SLURM_CPUS_PER_GPU", ""},
                {"GPUS", "SLURM_GPUS", ""},
                {"GPUS_PER_NODE", "SLURM_GPUS_PER_NODE SLURM_GPUS_ON_NODE", ""},
                {"GPUS_PER_TASK", "SLURM_GPUS_PER_TASK", ""},
                {"MEMORY_PER_NODE", "SLURM_MEM_PER_NODE", ""},
                {"MEMORY_PER_CORE", "SLURM_MEM_PER_CPU", ""}},
      .commands = "srun sbatch salloc scancel scontrol squeue sacct sstat sinfo sbcast seff",
      .list_hosts = sbatch_host_lists(),
      .disregard = "--ignore-pbs"};
  return &porting;
}

}  // namespace gpujob::sched
