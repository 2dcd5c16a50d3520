#include "sched/slurm/slurm.hpp"

namespace gpujob::sched {
namespace {

Scheduler pbs_dialect_of(const Strings& lines) {
  const bool has_select = std::ranges::any_of(lines, [](const std::string& line) {
    return line.starts_with("#PBS") && mentions(line, {"select=", "ncpus="});
  });
  return has_select ? Scheduler::pbspro : Scheduler::torque;
}

}  // namespace

const Traits& slurm_traits() {
  static const Traits row{
      .family = "slurm",
      .submit_command = "sbatch",
      .interactive_command = "srun {options} --pty bash -l",
      .interactive_option = "--pty",
      .server_variables = {"SLURM_CONF"},
      .needs_shebang = true,
      .takes_any_job_name = true,
      .dialect = {.prefix = "#SBATCH",
                  .has_long_options = true,
                  .queue_option = "partition",
                  .account_option = "--account",
                  .array_option = "--array=",
                  .expands_tilde = false,
                  .output_advice =
                      "use Slurm's own patterns: %j (job), %x (name), %u (user), %A and %a (array)",
                  .makes_folders_from = "23.02",
                  .write = write_sbatch_directives,
                  .read_line = read_sbatch_line,
                  .read_request = asked_of_slurm,
                  .check = check_sbatch_options,
                  .start_after = sbatch_start_after,
                  .translates = pbs_dialect_of,
                  .translated_prefix = "#PBS"},
      .allocation = {.takes_hostlists = true,
                     .has_tasks = true,
                     .has_exact_gpu_types = true,
                     .whole_nodes_bring_gpus = true,
                     .queue_noun = "partition",
                     .steps_inherit_task_share = true},
      .job = {.variable_prefix = "SLURM_",
              .variables = {"SLURM_ARRAY_TASK_ID", "SLURM_SUBMIT_DIR", "SLURM_JOB_ID",
                            "SLURM_JOB_NAME", "SLURM_JOB_NODELIST", "SLURM_NTASKS",
                            "SLURM_CPUS_PER_TASK", "CUDA_VISIBLE_DEVICES"},
              .array_variables = "SLURM_ARRAY_TASK_ID SLURM_ARRAY_JOB_ID SLURM_ARRAY_TASK_COUNT "
                                 "SLURM_ARRAY_TASK_MIN SLURM_ARRAY_TASK_MAX SLURM_ARRAY_TASK_STEP",
              .job_number = "$SLURM_JOB_ID",
              .rank_count = "$SLURM_NTASKS",
              .launcher = "srun",
              .output_files = "slurm-*.out"},
      .backend = &slurm_backend(),
      .describe_script = describe_sbatch_script,
      .survey_queries = slurm_survey_queries(),
      .read_survey = read_slurm_survey,
      .inquiry = slurm_inquiry(),
      .occupancy = slurm_occupancy(),
      .sampling = slurm_sampling(),
      .porting = slurm_porting()};
  return row;
}

}  // namespace gpujob::sched
