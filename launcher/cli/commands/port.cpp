#include "port/port.hpp"

#include <fmt/core.h>

#include "app/files.hpp"
#include "check/check.hpp"
#include "cli/findings_output.hpp"
#include "cli/request_options.hpp"

namespace gpujob::cli {
namespace {

ExitCode port_job(Workspace& workspace, const Arguments& arguments) {
  const std::string& path = arguments.operands.front();
  NamedText script = app::read_file(path == "-" ? "/dev/stdin" : path, check::kMaxScriptBytes);
  if (path == "-") script.name = "stdin";
  std::optional<Site> from;
  if (arguments.has("from")) from = app::load_site(workspace, arguments.text("from"));
  const app::SiteRequest to = app::request_for(workspace, cluster_name(workspace, arguments), {});
  const port::Ported ported = port::port_script(script, from ? &*from : nullptr, to.site,
                                                to.request, workspace.catalogue());

  const std::string output = arguments.text("output");
  if (!output.empty()) {
    write_output(output, ported.text);
  } else if (!arguments.has("json")) {
    print(is_terminal(Stream::out) ? printable(ported.text) : ported.text);
  }
  if (arguments.has("json")) {
    print_mended_json({script.name, ported.left}, ported.changed, ported.text);
    return exit_code(ported.left);
  }
  for (const Findings& findings : {ported.changed, ported.left})
    print(format_findings(findings, script.name, colour_of(Stream::err)), Stream::err);
  say(fmt::format("{} for {}: {}", script.name, to.site.name,
                  ported.left.empty()
                      ? "all is ported; `gpujob check` is the next step"
                      : fmt::format("{} not ported; look for \"{}\"",
                                    counted(std::ssize(ported.left), "part"), trim(port::kMark))));
  return exit_code(ported.left);
}

}  // namespace

Command port_command() {
  return {
      .name = "port",
      .group = CommandGroup::write,
      .summary = "rewrite a job script for another site or scheduler",
      .example = "gpujob port job.sh --from thorny --site thorny-slurm -o new.sh",
      .details =
          "Translates the directives, the scheduler's variables, the start folder, the CUDA "
          "module and nvcc's architecture. All else stays as it is. What it cannot translate "
          "is marked in place and listed, and it then exits with 1. JOB.sh may be - for "
          "standard input.",
      .operands = {"JOB.sh", 1, 1, Completion::file},
      .options = {{"from", "SITE",
                   "the site that it was written for; without it, only the scheduler is inferred",
                   Completion::site},
                  {"site", "SITE",
                   "the new site, or SITE:QUEUE or SITE:GPU (default: $GPUJOB_SITE, else here)",
                   Completion::site},
                  output_option("write the new script there; it may be JOB.sh itself"),
                  {"json", "", "print the script and the findings as JSON"}},
      .run = port_job};
}

}  // namespace gpujob::cli
