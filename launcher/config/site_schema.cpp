#include "config/site_schema.hpp"

#include "model/scheduler.hpp"

namespace gpujob::config {
namespace {

using enum ValueKind;
using Fields = std::vector<Field>;

using enum Shape;

Fields operator+(Fields first, const Fields& second) {
  append(first, second);
  return first;
}

const std::string kSchedulerChoices = join(
    mapped(kSchedulers, [](const SchedulerName& name) { return std::string(name.in_files); }), " ");

const Fields kToolchainFields{
    {"cuda", version, "The toolkit's version; leave it out if it is not known"},
    {"modules", word, "The modules that provide it, in the order of loading", list},
    {"host_compiler", compiler,
     "`gcc 8.3.1` is checked against the toolkit; any other command goes to `-ccbin`"},
    {"host_compiler_optional", boolean, "A job that does not find it uses gcc, and says so"},
    {"directives", directive, "Directives that provide it, where modules do not", list},
    {"nvcc_flags", text, "Further flags for nvcc", list},
    {"unconfirmed", boolean, "No source confirms this toolchain; users are told"},
};

const Fields kNodeFields{
    {"gpu", text, "A name or family from the GPU catalogue, or from `gpus`"},
    {"gpus_per_node", count, "GPUs as CUDA counts them; 0 for a queue without"},
    {"cores_per_node", positive, "CPUs as the scheduler counts them"},
    {"memory_per_node", size, "What a job can get, such as `192G`"},
    {"node_count", positive, "How many such nodes there are"},
    {"driver", version, "The NVIDIA driver's version"},
    {"gpu_type", word, "Selects these nodes: Slurm's gres type, or PBS Pro's `gpu_type`"},
    {"constraint", text, "Selects these nodes by Slurm feature or Torque property"},
    {"compute_mode", choice, "The cards' compute mode", one,
     "default exclusive-process exclusive-thread"},
    {"mig_profile", word, "Each GPU is a slice of a card with this profile, such as `1g.5gb`"},
};

const Fields kAmountFields{
    {"nodes", count, "Nodes"},
    {"gpus", count, "GPUs of any type"},
    {"gpu_types", word, "GPUs of one `gpu_type`, each as `a100:2`", list},
    {"cores", count, "CPUs as the scheduler counts them"},
    {"memory", size, "Host memory"},
    {"jobs", count, "Jobs in the queue, where each member of an array is one"},
};
const Fields kLimitFields{
    {"max_time", duration, "The longest job"},
    {"per_job", map, "The most for one job", one, "", &kAmountFields},
    {"per_node", map, "The most for one job on each of its nodes", one, "", &kAmountFields},
    {"per_user", map, "The most for a user's jobs together", one, "", &kAmountFields},
    {"per_account", map, "The most for an account's jobs together", one, "", &kAmountFields},
    {"in_all", map, "The most for all jobs together", one, "", &kAmountFields},
    {"at_least", map, "The least for one job", one, "", &kAmountFields},
    {"minutes_per_job", map, "The most for one job's amount times its minutes", one, "",
     &kAmountFields},
};

const Fields kQosFields =
    Fields{{"name", word, "As `--qos` takes it", required}} + kLimitFields +
    Fields{{"overrides_queue", boolean, "Its limits come before the queue's `limits`"},
           {"lifts", choice, "The queue's keys that do not hold for its jobs", list,
            "max_time max_nodes min_nodes"},
           {"needs_reservation", boolean, "Only a job in a reservation may use it"}};

const Fields kMembershipFields =
    Fields{{"name", word, "The account", required},
           {"queue", word, "The one queue that this entry is for"},
           {"qos", word, "The QOS that the user may name there", list},
           {"default_qos", word, "The QOS of the user's jobs that name none"}} +
    kLimitFields;

const Fields kUserFields{
    {"name", word, "Whose facts these are", required},
    {"groups", word, "The user's groups, the primary one first", list},
    {"default_account", word, "The account of a job that names none"},
    {"accounts", map, "The user's accounts, and the limits in each", list, "", &kMembershipFields},
    {"accounts_complete", boolean, "A job in any other account is rejected"},
};

const Fields kStepFields{
    {"up_to_nodes", positive, "The step covers jobs of at most this many nodes", required},
    {"max_time", duration, "Their time limit", required},
};
const Fields kQueueFields =
    Fields{{"name", word, "The partition, queue or QOS; `queue@server` is allowed", required}} +
    kNodeFields +
    Fields{
        {"node_types", map, "For unlike nodes; the keys above are then their defaults", list, "",
         &kNodeFields},
        {"selected_by", choice,
         "How a job names it: as a partition or queue, as a QOS, or not at all", one,
         "name qos none"},
        {"use", choice, "The kind of job it takes", one, "both batch interactive"},
        {"whole_nodes", boolean, "Smaller requests are rounded up"},
        {"min_time", duration, "Shorter requests are rounded up"},
        {"max_time", duration, "As `--time` takes it, or `unlimited`"},
        {"time_by_nodes", map, "Time limits that depend on the job's size", list, "", &kStepFields},
        {"min_nodes", positive, "Per job"},
        {"max_nodes", positive, "Per job"},
        {"max_gpus", positive, "Per job"},
        {"cores_per_gpu", positive, "What a job gets unless it asks otherwise"},
        {"cores_per_gpu_fixed", boolean, "No other number is accepted"},
        {"memory_per_gpu", size, "What a job gets unless it asks otherwise"},
        {"max_memory_per_core", size, "A job with more memory gets more cores"},
        {"limits", map, "Further limits, such as those of a partition's own QOS", one, "",
         &kLimitFields},
        {"allow_qos", word, "Only jobs with one of these QOS may use it", list},
        {"deny_qos", word, "Jobs with one of these QOS may not", list},
        {"allow_accounts", word, "Only jobs in one of these accounts may use it", list},
        {"deny_accounts", word, "Jobs in one of these accounts may not", list},
        {"allow_groups", word, "Only members of these groups may use it", list},
        {"allow_users", word, "Only these users may use it", list},
        {"deny_users", word, "These users may not", list},
        {"hidden", boolean, "A job goes there only if it names it, and the guide leaves it out"},
        {"any_gpu", boolean, "A job without `--gpu` takes any of its cards, not the first kind"},
        {"toolchains", map, "Instead of the site's", list, "", &kToolchainFields},
        {"directives", directive, "Added to each job in this queue", list},
        {"select", text, "Further keys of a PBS Pro chunk, such as `system=polaris`", list},
        {"unconfirmed", word, "Keys whose values no source confirms; users are told", list},
    };

const Fields kLoginFields{
    {"host", word, "The login host, or an alias from `~/.ssh/config`"},
    {"user", word, "The user's name there"},
    {"port", positive, "Its ssh port"},
    {"jump", word, "Jump hosts, the first one first, each `[user@]host[:port]`", list},
    {"inside", text, "Patterns of the cluster's own host names, where no ssh is used", list},
};

const Fields kAccountRuleFields{
    {"required", boolean, "A job without an account is refused"},
    {"flag", directive, "The option that names it, if not the scheduler's usual one"},
    {"suffix", text, "What GPU accounts end in; users are told if theirs does not"},
};

const Fields kStorageFields{
    {"path", text, "Its folder, which may end in `{project}`", required},
    {"option", directive, "The option that asks for it, such as `-l storage`", required},
    {"name", text, "Its name there, such as `gdata/{project}`", required},
    {"own_project_is_free", boolean, "A job gets its own account's folder without asking"},
};

const Fields kModuleFields{
    {"kind", choice,
     "Lmod, or Environment Modules from version 4, if every job has `module`; scripts are then "
     "short",
     one, "unknown lmod modules"},
    {"purge", boolean, "Start with `module purge`"},
    {"use", text, "Folders for `module use`", list},
    {"verb", choice, "The word that the site's own pages use", one, "load add"},
    {"others", word, "Modules that exist besides those named elsewhere in the file", list},
    {"preloaded", word, "Modules that every job has without loading them", list},
};

const Fields kMpiFields{
    {"modules", word, "The modules that provide MPI", list},
    {"launcher", code, "The start of the command line; may use `{ranks}` and `{ranks_per_node}`"},
    {"ranks", choice, "The site's custom", one, "per-gpu per-core"},
    {"gpu_binder", word,
     "The site's own command that gives a rank its GPU, such as `set_gpu_rank`"},
    {"gpus_reversed", boolean,
     "The first rank of a node takes the last GPU, which is nearest to it"},
};

const Fields kSoftwareFields{
    {"python", word, "Modules for Python and its environments", list},
    {"container", word, "Modules of the container runtime", list},
    {"debugger", word, "Modules of a debugger such as DDT", list},
    {"profiler", word, "Modules for the `profile` template", list},
    {"nccl", word, "Modules of NCCL, for the tests of the network", list},
};

const Fields kGpuFields{
    {"name", text, "As nvidia-smi prints it", required},
    {"compute_capability", capability, "Such as `8.9`", required},
    {"family", text, "The short name that people use"},
    {"aliases", text, "Other names for it", list},
    {"sms", positive, "Multiprocessors"},
    {"memory_gb", number, "Nominal memory"},
    {"bandwidth_gb_s", number, "Peak memory bandwidth"},
    {"fp32_tflops", number, "Peak, without tensor cores"},
    {"fp64_tflops", number, "Peak, without tensor cores"},
    {"pcie_generation", positive, "Of its host link"},
};

const Fields kBaselineFields{
    {"gpu", text, "The card it holds for; any, if left out"},
    {"test", word, "Such as `stream`", required},
    {"metric", text, "Such as `triad`", required},
    {"value", number, "What a healthy card reaches, in the result's unit", required},
};

const Fields kNoteFields{
    {"hardware", prose, "Nodes and cards", list},
    {"access", prose, "Accounts and logging in", list},
    {"modules", prose, "Software", list},
    {"compiling", prose, "Compilers and flags", list},
    {"interactive", prose, "Interactive jobs", list},
    {"batch", prose, "Batch jobs", list},
    {"monitoring", prose, "Watching a GPU", list},
    {"debugging", prose, "Debuggers", list},
    {"limits", prose, "Limits and charges", list},
};

}  // namespace

const Fields& site_fields() {
  static const Fields fields{
      {"format", positive, "The format's version: 1"},
      {"name", word, "The site's short name", required},
      {"scheduler", choice, "The batch system", required, kSchedulerChoices},
      {"scheduler_version", version, "Its release, such as `23.02`"},
      {"extends", text, "A site, or a file's path, that this file changes"},
      {"title", text, "The cluster and its institution"},
      {"as_of", text, "The date of the facts"},
      {"retired", text, "When or how the site, as described, went out of service"},
      {"from_documents", boolean, "The facts come from public documents, and were not tried there"},
      {"sources", text, "Where the facts come from", list},
      {"unconfirmed", word, "Keys whose values no source confirms; users are told", list},
      {"login", map, "How to reach the site by ssh", one, "", &kLoginFields},
      {"workdir", text, "Where run folders go at the site; compute nodes must see it"},
      {"min_poll_time", duration,
       "The least time between two questions to the scheduler, such as `30s`"},
      {"account", word, "The user's account or project"},
      {"account_rule", map, "What the site asks of accounts", one, "", &kAccountRuleFields},
      {"accounting", boolean, "`false` where no job has a QOS or a default account"},
      {"qos", map, "Slurm's qualities of service", list, "", &kQosFields},
      {"qos_complete", boolean, "The cluster has no other QOS, and rejects a job that names one"},
      {"default_qos", word, "The QOS of most users' jobs that name none"},
      {"max_array_index", count, "The highest index of a job array"},
      {"user", map, "What one user may do there", one, "", &kUserFields},
      {"shared", boolean, "The file is for all users, so `sites discover` writes no `user`"},
      {"gpu_request", choice,
       "How jobs ask for GPUs. `standard` is `--gres`, `:gpus=` or `ngpus=` in a chunk; "
       "`job-wide` is PBS Pro without `select`",
       one, "standard gpus gpus-per-node gpus-per-task job-wide none"},
      {"directives", directive, "Added to each job; `{account}` is filled in", list},
      {"required_directives", text, "Options or `-l` resources that a script must have", list},
      {"forbidden_directives", text, "Options that the site rejects", list},
      {"storage", map, "File systems that a job must ask for", list, "", &kStorageFields},
      {"own_options", text, "Options that the site's plug-ins add, such as `--ear`", list},
      {"own_launchers", word,
       "The site's own commands that start a program on the job's nodes, such as `mpibind`", list},
      {"start_folder", choice, "Where a job starts, if the site has changed the scheduler's custom",
       one, "unknown submit home"},
      {"login_shell", boolean, "Scripts start with `#!/bin/bash -l`"},
      {"interactive_command", code,
       "`salloc`, or a whole line with `{queue}`, `{nodes}`, `{tasks}`, `{time}` and `{account}`"},
      {"driver", version, "The NVIDIA driver's version"},
      {"max_cuda", version, "The newest toolkit that the site allows"},
      {"toolchains", map, "The CUDA toolkits; with none, jobs use the nvcc on their PATH", list, "",
       &kToolchainFields},
      {"module_system", map, "How modules are loaded", one, "", &kModuleFields},
      {"setup", code, "Lines that each job runs before it loads modules", list},
      {"mpi", map, "For the `mpi` template", one, "", &kMpiFields},
      {"software", map, "Modules for other templates", one, "", &kSoftwareFields},
      {"container_command", code,
       "What runs a command in `{image}` with the GPUs, where that is not Apptainer"},
      {"nccl", text, "The path of NCCL's library, or of a Python environment that holds it"},
      {"host_cpu", word, "Such as `aarch64`, where the nodes are not x86-64"},
      {"build_on_gpu_node", boolean, "The site asks users to compile on a GPU node"},
      {"gpus", map, "Cards that the catalogue lacks", list, "", &kGpuFields},
      {"queues", map, "In order of preference", list, "", &kQueueFields},
      {"queues_complete", boolean,
       "The cluster has no other queues, so a script that names another must be rejected"},
      {"default_queue", word, "Where a job goes that names no queue"},
      {"whole_nodes", boolean,
       "Every queue, listed or not, schedules whole nodes, unless it says otherwise"},
      {"baselines", map, "Figures that the verdict holds cards to", list, "", &kBaselineFields},
      {"notes", map, "Paragraphs for `gpujob guide`", one, "", &kNoteFields},
  };
  return fields;
}

}  // namespace gpujob::config
