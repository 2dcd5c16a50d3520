#pragma once

#include "model/plan.hpp"
#include "sched/backend.hpp"
#include "sched/directive_reader.hpp"
#include "sched/directive_writer.hpp"
#include "sched/own_script.hpp"
#include "util/words.hpp"

// All that the rest of the launcher knows of a scheduler. Each folder here fills in its row.
namespace gpujob::sched {

// How directives are written and read.
struct Dialect {
  std::string_view prefix;  // of a directive
  // As qsub reads them: indented, continued after a backslash, and split as a shell would.
  bool is_shell_like = false;
  bool has_long_options = false;
  std::string_view queue_option;  // as `Option` names it
  std::string_view account_option;
  std::string_view array_option;  // with what stands before its value
  bool expands_tilde = true;
  Strings expanded_in_paths;            // the only variables that an output's path may have
  std::string_view output_advice;       // what to use in their place
  std::string_view makes_folders_from;  // the release that makes an output file's folder itself

  void (*write)(DirectiveList&, const Site&, const Plan&) = nullptr;
  // A faulty option is reported, and read as it was meant where that is plain.
  Options (*read_line)(const DirectiveLine&, Scheduler, const Strings& site_options,
                       Findings&) = nullptr;
  // Reports the values of resources that the scheduler rejects or misreads.
  Asked (*read_request)(const Directives&, const Site&, Findings&) = nullptr;
  // Reports the other faults that only this scheduler's directives can have.
  void (*check)(const Directives&, const Asked&, const Strings& lines, const Site&,
                Findings&) = nullptr;
  // The lines to add to a script's own directives, so that it starts once these jobs have
  // completed.
  std::string (*start_after)(const Strings& job_ids, const Options& own, Scheduler) = nullptr;
  // For a script with none of these directives: whose are read instead, and with which prefix.
  Scheduler (*translates)(const Strings& lines) = nullptr;
  std::string_view translated_prefix;
};

constexpr std::string_view kLeaveOut = "leave it out";
constexpr std::string_view kNameWantedNodes = "name the nodes you want with --nodelist";

// What a request may ask for, and what the job then gets.
struct Allocation {
  // Options of gpujob that have no counterpart, each with what to do instead.
  std::vector<std::pair<std::string_view, std::string_view>> missing_options;
  std::string_view constraint_signs;  // if fewer than usual
  bool constraints_are_resources = false;
  bool has_array_lists = true;
  bool has_array_steps = true;
  bool takes_hostlists = false;  // g[1-2], which may name fewer nodes than the job has
  bool has_tasks = false;        // with equal cores each; they are MPI's slots
  bool lists_each_core = false;  // in the job's list of nodes
  bool has_exact_gpu_types = false;
  bool whole_nodes_bring_gpus = false;
  std::string_view whole_node_request;  // set where part of such a node is not rounded up
  std::string_view queue_noun = "queue";
  std::string_view reservation_letters;   // with a number, the queue of a reservation
  std::string_view chunk_resources;       // they belong in a chunk of select=, with spaces between
  bool steps_inherit_task_share = false;  // a process on another node gets only one task's GPUs
};

enum JobVariable {
  // These have values of the same form under every scheduler.
  kArrayIndex,
  kSubmitFolder,
  kJobId,
  kJobName,
  // These do not.
  kNodeList,
  kTaskCount,
  kCoreCount,
  kGpuList,
  kJobVariables
};

// What a job finds when it starts.
struct JobEnvironment {
  std::string_view variable_prefix;
  std::array<std::string_view, kJobVariables> variables;
  std::string_view array_variables;  // all of them, with spaces between
  std::string_view job_number;       // shell code, like the next
  std::string_view rank_count;
  std::string_view launcher;  // its own, beside mpirun
  std::string_view default_shell = "/bin/bash";
  bool starts_in_home = false;
  std::string_view output_files;  // a shell pattern of their default names
};

class JobInquiry;     // job_inquiry.hpp
class Occupancy;      // occupancy.hpp
struct NodeSampling;  // node_sampling.hpp
struct Porting;       // portable.hpp

struct Traits {
  std::string_view family;  // its folder here, and a variable of templates and known errors
  std::string_view submit_command;
  std::string_view interactive_command;  // with {options}
  std::string_view interactive_option;   // the one that makes it so
  Strings server_variables;              // they choose the server that the commands ask
  bool needs_shebang = false;
  std::size_t ascii_bytes = 0;  // at a script's start
  bool takes_any_job_name = false;
  // The job's output stays on its node, and reaches its files only after the script has ended.
  bool spools_output = false;
  Dialect dialect;
  Allocation allocation;
  JobEnvironment job;

  const Backend* backend = nullptr;
  // `environment` is the submit command's, as far as it is known.
  void (*describe_script)(OwnScript&, const Options&, const Values& environment) = nullptr;
  Strings survey_queries;
  Cluster (*read_survey)(Scheduler, const std::vector<Reply>&) = nullptr;
  // These are null where there is no scheduler.
  const JobInquiry* inquiry = nullptr;
  const Occupancy* occupancy = nullptr;
  const NodeSampling* sampling = nullptr;
  const Porting* porting = nullptr;
};

const Traits& traits(Scheduler scheduler);
inline const Backend& backend_for(Scheduler scheduler) { return *traits(scheduler).backend; }

// All but kNoScheduler.
const std::vector<Scheduler>& batch_schedulers();
template <class Test>
bool any_scheduler(Test test) {
  return std::ranges::any_of(batch_schedulers(), test, traits);
}
// Whether the text starts with any scheduler's prefix.
bool starts_directive(std::string_view text);
// Those and other schedulers' prefixes, and the endings that people give a job script's name.
extern const Strings kDirectivePrefixes;
extern const Phrases kScriptEndings;
// Extensions that only a job script has.
extern const std::string_view kJobScriptExtensions;
// Schedulers' commands that start a process on another node of the job.
extern const Phrases kRemoteShells;

// Asks a machine which scheduler it has.
extern const std::string_view kSchedulerQuery;
std::optional<Scheduler> read_scheduler(const Reply& reply);
// What the query looks for, after "neither".
extern const std::string_view kSchedulerSigns;

}  // namespace gpujob::sched
