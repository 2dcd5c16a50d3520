#include "sched/pbs/pbs.hpp"

namespace gpujob::sched {
namespace {

Traits pbs_family(Scheduler scheduler, const Backend& backend) {
  return {.family = "pbs",
          .submit_command = "qsub",
          .interactive_command = "qsub -I {options}",
          .interactive_option = "-I",
          .server_variables = {"PBS_DEFAULT", "PBS_SERVER", "PBS_CONF_FILE"},
          .spools_output = true,
          .dialect = {.prefix = "#PBS",
                      .is_shell_like = true,
                      .queue_option = "-q",
                      .account_option = "-A",
                      .write = write_qsub_directives,
                      .read_line = read_qsub_line,
                      .read_request = asked_of_pbs,
                      .check = check_qsub_options,
                      .start_after = qsub_start_after},
          .job = {.variable_prefix = "PBS_",
                  .job_number = "${PBS_JOBID%%.*}",
                  .rank_count = "$(wc -l < \"$PBS_NODEFILE\")",
                  .default_shell = "\"${SHELL:-/bin/sh}\"",
                  .starts_in_home = true,
                  .output_files = "*.o[0-9]*"},
          .backend = &backend,
          .describe_script = describe_qsub_script,
          .survey_queries = pbs_survey_queries(),
          .read_survey = read_pbs_survey,
          .inquiry = pbs_inquiry(scheduler),
          .occupancy = pbs_occupancy(),
          .sampling = pbs_sampling(scheduler),
          .porting = pbs_porting(scheduler)};
}

}  // namespace

const Traits& torque_traits() {
  static const Traits row = [] {
    Traits torque = pbs_family(Scheduler::torque, torque_backend());
    torque.ascii_bytes = 50;
    torque.dialect.array_option = "-t ";
    // The server expands these when it delivers the output.
    torque.dialect.expanded_in_paths = {"PBS_", "HOME"};
    torque.allocation = {
        .missing_options = {{"exclude", kNameWantedNodes},
                            {"qos", "with Moab, use --directive='-l qos=NAME'"},
                            {"reservation", "with Moab, use --directive='-l advres=NAME'"}},
        .constraint_signs = "_-.&",
        .has_array_steps = false,
        .lists_each_core = true,
        .whole_node_request = "nodes={nodes}:ppn={cores}:gpus={gpus}"};
    torque.job.variables = {"PBS_ARRAYID",  "PBS_O_WORKDIR", "PBS_JOBID",   "PBS_JOBNAME",
                            "PBS_NODEFILE", "PBS_NP",        "PBS_NUM_PPN", "PBS_GPUFILE"};
    return torque;
  }();
  return row;
}

const Traits& pbspro_traits() {
  static const Traits row = [] {
    Traits pro = pbs_family(Scheduler::pbspro, pbspro_backend());
    pro.dialect.array_option = "-J ";
    pro.allocation = {.missing_options = {{"exclude", kNameWantedNodes}, {"qos", kLeaveOut}},
                      .constraints_are_resources = true,
                      .has_array_lists = false,
                      .reservation_letters = "RSM",
                      .chunk_resources = "ncpus ngpus mem mpiprocs ompthreads gpu_type cpu_type"};
    pro.job.variables = {"PBS_ARRAY_INDEX", "PBS_O_WORKDIR",       "PBS_JOBID",
                         "PBS_JOBNAME",     "PBS_NODEFILE",        "",
                         "NCPUS",           "CUDA_VISIBLE_DEVICES"};
    return pro;
  }();
  return row;
}

}  // namespace gpujob::sched
