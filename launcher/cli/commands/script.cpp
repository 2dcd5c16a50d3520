#include "cli/benchmark_job.hpp"
#include "cli/console.hpp"
#include "cli/files.hpp"
#include "cli/job_script.hpp"
#include "cli/request_options.hpp"

namespace gpujob::cli {
namespace {

ExitCode write_script(const Arguments& arguments) {
  const SiteRequest asked = read_request(arguments);
  const BenchmarkChoice choice = choose_benchmark(arguments);
  const Plan plan = plan_benchmark(asked.site, asked.request, choice);
  const std::string path = arguments.text("output");
  write_output(path, job_script("benchmark", asked.site, plan,
                                benchmark_variables(asked.site, plan, choice, "")));
  if (path.empty() || path == "-") {
    note("the script reads gpujob-bench/; -o FILE writes that folder beside it");
    return ExitCode::ok;
  }
  const std::string folder = path.substr(0, path.rfind('/') + 1);
  for (const NamedText& file : benchmark_sources()) write_file(folder + file.name, file.text);
  return ExitCode::ok;
}

}  // namespace

Command script_command() {
  const Option output{.name = "output",
                      .value = "FILE",
                      .help = "write the script to a file",
                      .letter = 'o',
                      .completion = Completion::file};
  return {.name = "script",
          .group = CommandGroup::write,
          .summary = "print a job script",
          .example = "gpujob script --site terra --gpus 2 --time 2h -o job.sh",
          .options = std::vector{output} + request_options() + benchmark_options(),
          .run = write_script};
}

}  // namespace gpujob::cli
