#include "app/files.hpp"
#include "check/check.hpp"
#include "cli/after_option.hpp"
#include "cli/request_options.hpp"
#include "cli/run_outcome.hpp"

namespace gpujob::cli {
namespace {

ExitCode submit(Workspace& workspace, const Arguments& given) {
  const NamedText file = app::read_file(given.operands.front(), check::kMaxScriptBytes);
  Arguments arguments = given;
  if (means_here(workspace, given, file) || is_after_job(given))
    arguments.options["site"] = {cluster_name(workspace, given)};
  const app::JobInput input = read_job_input(workspace, arguments);
  const Site& site = input.asked.site;
  const Findings findings = app::check_submission(workspace, input.asked, file);
  print(format_findings(findings, file.name, colour_of(Stream::err)), Stream::err);
  if (any_at_least(findings, Severity::error) && !arguments.has("force")) {
    throw Error(file.name + " has errors, so nothing was submitted",
                "mend them (`gpujob check --fix` does those that are certain), or add --force");
  }
  const std::optional<app::Parents> parents = await_parents(workspace, site, arguments);
  if (!parents) return ExitCode::interrupted;
  const app::ReadyJob job = app::prepare_script(workspace, input, file);
  if (job.starts_here) {
    arguments.warn_of_no_effect("input", "the job starts in this folder, so nothing is sent");
    arguments.warn_of_no_effect(
        "output",
        "it names files to bring back through ssh, and this job starts in "
        "this folder. To name the job's log, use a directive in the script");
  }
  if (!site.has_scheduler()) {
    arguments.warn_of_no_effect("name", "with no scheduler, a job has no name");
  }
  if (is_dry_run(arguments)) return show_dry_run(workspace, site, job.script);
  const RunRecord run = app::create_run_after(workspace, job, *parents);
  note("`gpujob logs " + run.summary.id + " -f` shows the job's output");
  return launch(workspace, {run}, arguments);
}

}  // namespace

Command submit_command() {
  const std::vector<Option> own{
      site_option(),
      {"name", "NAME", "the job's name, instead of the script's"},
      after_option(),
      {"directive", "TEXT", "one more directive, which outranks the script's; repeatable",
       Completion::none, kRepeatable},
      {"force", "", "submit even if the check finds an error"},
      no_usage_option()};
  return {
      .name = "submit",
      .group = CommandGroup::write,
      .summary = "check a job script, submit it and track it",
      .example = "gpujob submit job.sh --site terra --detach",
      .details =
          "With no site named, a script with the directives of this machine's scheduler goes "
          "to that. On the cluster itself, the job starts in the current folder. Through ssh it "
          "gets a new one, with the files of --input, and --output brings files back.",
      .operands = {"JOB.sh [-- ARGS]", 1, 1, Completion::file, true},
      .options = own + file_options() + launch_options(),
      .run = submit};
}

}  // namespace gpujob::cli
