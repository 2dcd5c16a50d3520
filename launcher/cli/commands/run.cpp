#include "app/runs/run_selection.hpp"
#include "cli/after_option.hpp"
#include "cli/request_options.hpp"
#include "cli/run_outcome.hpp"
#include "plan/resolve.hpp"

namespace gpujob::cli {
namespace {

ExitCode run_program(Workspace& workspace, const Arguments& given) {
  Arguments arguments = given;
  if (is_after_job(given)) arguments.options["site"] = {cluster_name(workspace, given)};
  const app::JobInput input = read_job_input(workspace, arguments);
  // A request that cannot be granted is refused before a long wait, and not after it.
  if (arguments.has("after"))
    plan::resolve(input.asked.site, input.asked.request, workspace.catalogue());
  const std::optional<app::Parents> parents = await_parents(workspace, input.asked.site, arguments);
  if (!parents) return ExitCode::interrupted;
  const app::ReadyJob job =
      app::prepare_program(workspace, input, arguments.operands, arguments.all("nvcc-flags"));
  if (is_dry_run(arguments)) return show_dry_run(workspace, job.input.asked.site, job.script);
  const RunRecord run = app::create_run_after(workspace, job, *parents);
  const ExitCode code = launch(workspace, {run}, arguments, Echo::program);
  if (code != ExitCode::failed) return code;
  const int status =
      app::select_runs(workspace, {run.summary.id}).front().summary.exit_code.value_or(0);
  return status > 0 && status < 256 ? static_cast<ExitCode>(status) : code;
}

}  // namespace

Command run_command() {
  const Option flags{"nvcc-flags", "FLAGS",
                     "more flags for nvcc, such as --nvcc-flags='-lcublas -DN=4'", Completion::none,
                     kRepeatable};
  return {.name = "run",
          .group = CommandGroup::write,
          .summary = "build and run your own CUDA program as a job",
          .example = "gpujob run --site terra saxpy.cu --output result.txt -- 1000000",
          .details =
              "Sends the files, with the headers beside them that they include, builds them "
              "with the site's flags, shows the output as it comes, and exits with the "
              "program's status.",
          .operands = {"FILE... [-- ARGS]", 1, kAnyNumber, Completion::file, true},
          .options = std::vector{flags, after_option(), no_usage_option()} + file_options() +
                     launch_options() + request_options(),
          .run = run_program};
}

}  // namespace gpujob::cli
