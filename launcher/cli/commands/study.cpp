#include "cli/run_outcome.hpp"
#include "cli/study_options.hpp"
#include "script/user_words.hpp"

namespace gpujob::cli {
namespace {

// None for a dry run.
std::vector<RunRecord> prepare_study(Workspace& workspace, const StudyArguments& given) {
  const app::StudyRequest request = read_study(workspace, given);
  if (const auto remark = script::shell_syntax_note(request.terms.command, false)) note(*remark);
  const app::PlannedStudy planned = app::plan_study(workspace, request);
  if (!is_dry_run(given.arguments)) return app::create_runs(workspace, planned);
  for (const app::StudyJob& job : planned.jobs) {
    if (job.plan)
      show_dry_run(workspace, *job.site, app::study_script(workspace, planned, job, "RUN"));
  }
  return {};
}

ExitCode run_study(Workspace& workspace, const Arguments& arguments) {
  const StudyArguments given = with_study_file(arguments);
  std::vector<RunRecord> runs;
  try {
    runs = prepare_study(workspace, given);
  } catch (const Error& error) {
    throw placed_in_file(error, given);
  }
  return runs.empty() ? ExitCode::ok : launch(workspace, std::move(runs), arguments);
}

}  // namespace

Command study_command() {
  return {.name = "study",
          .group = CommandGroup::benchmark,
          .summary = "benchmark your own program over sites, sizes and parameters",
          .example =
              "gpujob study --site psmn:l4,delta --gpus 1,2,4 --input md.tpr --repeat 3 "
              "--figure 'speed=Performance: {value}' -- gmx mdrun -s md.tpr -ntmpi '{gpus}'\n"
              "gpujob study --vary n=1000,1000000 -- saxpy.cu -- '{n}'",
          .details =
              "Each combination of site, size and varied values is a point, and those with the "
              "same request share a job. In the command, {gpus}, {nodes}, {ntasks} and {cpus} are "
              "the point's counts. Wall time is always a figure, named seconds; the first figure "
              "gives the speed-up. A FILE.yaml has the same options as keys, and `command`.",
          .operands = {"[FILE.yaml] [-- COMMAND...]", 0, 1, Completion::file, true},
          .options = study_options() + std::vector{no_usage_option()} + launch_options(),
          .run = run_study};
}

}  // namespace gpujob::cli
