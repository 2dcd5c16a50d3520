#include "cli/console.hpp"
#include "cli/files.hpp"
#include "cli/findings/diagnosis.hpp"
#include "cli/runs/job_files.hpp"
#include "cli/runs/run_launch.hpp"
#include "cli/runs/run_tracking.hpp"
#include "cli/sites/request_options.hpp"
#include "lint/check.hpp"
#include "lint/directives/reader.hpp"
#include "lint/encoding.hpp"
#include "sched/pbs_records.hpp"
#include "util/quantity.hpp"

namespace gpujob::cli {
namespace {

// The script's directives, by sbatch's name for an option or qsub's.
class ScriptOptions {
 public:
  ScriptOptions(const std::string& script, const Site& site) {
    lint::Findings told_already;
    options_ = lint::read_directives(split_lines(script), {}, site, told_already).options;
  }

  bool has(std::string_view name) const { return lint::find_option(options_, name) != nullptr; }

  std::string value(std::string_view slurm_name, std::string_view pbs_name) const {
    const lint::Option* option =
        lint::find_option(options_, has(slurm_name) ? slurm_name : pbs_name);
    return option != nullptr ? option->value : "";
  }

 private:
  lint::Options options_;
};

// A scheduler drops a job's output, or the job itself, if the folder for it is missing.
void add_output_folders(const ScriptOptions& options, std::vector<NamedText>& files) {
  for (const std::string& path : {options.value("output", "-o"), options.value("error", "-e")}) {
    const std::size_t slash = path.rfind('/');
    if (slash == std::string::npos || path.starts_with('/') || contains(path, "..")) continue;
    files.push_back({path.substr(0, slash) + "/.keep", ""});
  }
}

ExitCode submit(const Arguments& arguments) {
  const Site site = read_request(arguments).site;
  const NamedText file = read_file(arguments.operands.front(), lint::kMaxScriptBytes);
  if (!check_before_submit(file, site) && !arguments.has("force")) {
    throw Error(file.name + " has errors, so nothing was submitted",
                "mend them (`gpujob check --fix` does those that are certain), or add --force");
  }
  const std::string script = replace_all(lint::Decoder().decode(file.text), "\r\n", "\n");
  if (trim(script).empty()) throw Error(file.name + " is empty", "`gpujob script` writes one");
  const ScriptOptions options(script, site);
  const Strings outputs = output_patterns(arguments);
  Upload upload = gather_files({}, arguments);
  if (arguments.has("dry-run")) {
    show_dry_run(site, script);
    return ExitCode::ok;
  }

  // Where the user's own folder is at hand, the job starts there, as it would with sbatch.
  const bool starts_here = !route_from_here(site).login;
  if (starts_here) {
    upload.files.clear();
  } else {
    add_output_folders(options, upload.files);
  }
  warn_of_login_node(site);
  NewGroup group(upload.files);
  RunRecord run =
      group.draft(RunKind::script, site, arguments.text("name", options.value("job-name", "-N")));
  run.summary.queue = options.value("partition", "-q");
  run.arguments = arguments.rest;
  run.own_output = site.scheduler != Scheduler::local;
  run.may_requeue = options.has("requeue") || options.value("", "-r") == "y";
  const auto limit = site.scheduler == Scheduler::slurm
                         ? parse_slurm_time(options.value("time", ""))
                         : sched::parse_pbs_time(options.value("", "walltime"));
  if (limit > 0) run.time_limit = limit;
  if (starts_here) {
    run.submit_folder = absolute_path(".");
  } else if (!outputs.empty()) {
    run.outputs = outputs;
    run.origin = absolute_path(".");
  }
  group.save(run, script);
  note("`gpujob logs " + run.summary.id + " -f` shows the job's output");
  return launch(group.take_runs(), arguments);
}

}  // namespace

Command submit_command() {
  const std::vector<Option> own{site_option(),
                                {"name", "NAME", "the job's name, instead of the script's"},
                                {"force", "", "submit even if the check finds an error"}};
  return {.name = "submit",
          .group = CommandGroup::write,
          .summary = "check a job script, submit it and track it",
          .example = "gpujob submit job.sh --site terra --detach",
          .details =
              "On the cluster itself, the job starts in the current folder. Through ssh it "
              "gets a new one, with the files of --input, and --output brings files back.",
          .operands = {"JOB.sh [-- ARGS]", 1, 1, Completion::file, true},
          .options = own + file_options() + launch_options(),
          .run = submit};
}

}  // namespace gpujob::cli
