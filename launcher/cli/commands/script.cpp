#include <fmt/core.h>

#include "app/files.hpp"
#include "app/scripts/template_job.hpp"
#include "app/scripts/template_lookup.hpp"
#include "cli/request_options.hpp"
#include "script/grid.hpp"
#include "script/template_advice.hpp"
#include "script/user_words.hpp"

namespace gpujob::cli {
namespace {

std::string template_for(const Arguments& arguments) {
  const auto is_set = [&](std::string_view start) {
    return std::ranges::any_of(arguments.all("set"), [&](const std::string& text) {
      return lower(text).starts_with(start);
    });
  };
  if (arguments.rest.empty()) {
    return is_set("env=") ? "python" : is_set("image=") ? "container" : "benchmark";
  }
  const std::string& first = arguments.rest.front();
  if (script::is_source_file(first)) return "cuda";
  // One that is not here may be a command on the site's PATH.
  if (first.ends_with(".py") &&
      (is_set("env=") || (!contains(first, "/") && app::is_file(first)))) {
    return "python";
  }
  return arguments.has("array") || arguments.has("vary") ? "array" : "command";
}

app::SiteRequest read_script_request(Workspace& workspace, const Arguments& arguments) {
  app::SiteRequest asked = read_request(workspace, arguments);
  asked.request.options.log = arguments.text("log");
  asked.request.options.resume = arguments.count("resume", 1).value_or(0);
  return asked;
}

void write_benchmark(Workspace& workspace, const script::JobTemplate& job_template,
                     const Arguments& arguments) {
  if (!arguments.rest.empty()) {
    throw Error(fmt::format("the {} template runs no command", job_template.name),
                "choose tests with --suite, or use --template command");
  }
  for (const char* option : {"vary", "resume"}) {
    if (!arguments.has(option)) continue;
    throw Error(fmt::format("the {} template does not use --{}", job_template.name, option),
                "name a command after --, for the template `command`");
  }
  const app::SiteRequest asked = read_script_request(workspace, arguments);
  const app::BenchmarkChoice choice = read_benchmark(arguments);
  const Plan plan = app::plan_benchmark(workspace, asked.site, asked.request, choice);
  for (const std::string& remark : plan.notes) note(remark);
  script::Variables variables = app::benchmark_variables(workspace, asked.site, plan, choice, "");
  variables.merge(
      script::template_variables(job_template, asked.site, plan, {{}, arguments.all("set")}));
  const std::string path = arguments.text("output");
  write_output(path, app::render_job(job_template, asked.site, plan, std::move(variables),
                                     arguments.has("explain")));
  if (path.empty() || path == "-") {
    return note("the script reads gpujob-bench/; -o FILE writes that folder beside it");
  }
  const std::string folder = path.substr(0, path.rfind('/') + 1);
  for (const JobFile& file : app::benchmark_sources())
    app::write_file(folder + file.name, file.bytes);
}

void tell_what_to_edit(const script::JobTemplate& job_template, const std::string& text) {
  if (!text.starts_with("#!")) {
    warn(
        fmt::format("the script has no #! line, which sbatch needs; start {} with {{{{> header}}}}",
                    job_template.source.name));
  }
  int number = 0;
  for (const std::string& line : split_lines(text)) {
    ++number;
    if (line.starts_with("# FILL IN")) note(fmt::format("line {}: {}", number, line.substr(2)));
  }
}

// A slip of the shell's completion must not cost the user a source file.
void refuse_overwriting_input(const Arguments& arguments) {
  const std::string path = arguments.text("output");
  if (app::is_file(path) && (has(arguments.rest, path) || has(arguments.rest, "./" + path) ||
                             path == arguments.text("template"))) {
    throw Error(fmt::format("-o would overwrite {}, which the job needs", path),
                "choose another name, such as -o job.sh");
  }
}

void write_job(Workspace& workspace, const script::JobTemplate& job_template,
               const Arguments& arguments) {
  for (const Option& option : benchmark_options()) {
    if (!arguments.has(option.name)) continue;
    throw Error(fmt::format("--{} is for the benchmark, not the {} template", option.name,
                            job_template.name),
                "leave it out");
  }
  const app::SiteRequest asked = read_script_request(workspace, arguments);
  const script::TemplateInput input{arguments.rest, arguments.all("set"),
                                    script::read_axes(arguments.all("vary"))};
  const Plan plan = app::plan_template(workspace, job_template, asked.site, asked.request, input);
  const std::string text = app::template_script(workspace, job_template, asked.site, plan, input,
                                                arguments.has("explain"));
  write_output(arguments.text("output"), text);
  for (const std::string& remark :
       script::template_warnings(job_template, asked.site, asked.request, plan, input)) {
    warn(remark);
  }
  for (const std::string& remark : app::template_notes(job_template, plan)) note(remark);
  for (const std::string& remark : script::word_notes(job_template, plan, input)) note(remark);
  tell_what_to_edit(job_template, text);
}

ExitCode write_script(Workspace& workspace, const Arguments& arguments) {
  refuse_overwriting_input(arguments);
  const script::JobTemplate job_template =
      app::load_template(workspace, arguments.text("template", template_for(arguments)));
  (job_template.takes == script::Takes::suite ? write_benchmark : write_job)(
      workspace, job_template, arguments);
  return ExitCode::ok;
}

}  // namespace

Command script_command() {
  const std::vector<Option> own{
      {.name = "template",
       .value = "NAME",
       .help = "a template's name or file; `gpujob templates` lists them",
       .completion = Completion::job_template,
       .letter = 't'},
      {"explain", "", "put a comment above each line: what it does, and why this value"},
      {"set", "NAME=VALUE", "one of the template's settings, such as env or image; repeatable",
       Completion::none, kRepeatable},
      {"vary", "NAME=A,B",
       "an array over all combinations; {NAME} in the command is the value; repeatable",
       Completion::none, kRepeatable},
      {"resume", "N", "warn the program before the time limit, and continue at most N times"},
      {"log", "FILE",
       "the job's output file, with {job}, {name} and {index}; or a folder, as logs/",
       Completion::file},
      output_option("write the script to a file")};
  return {.name = "script",
          .group = CommandGroup::write,
          .summary = "print a job script",
          .example =
              "gpujob script --site terra --gpus 2 --time 2h -o job.sh -- ./prog input.dat\n"
              "gpujob script --site grace --set env=ml --vary lr=0.1,0.01 -- train.py --lr '{lr}'\n"
              "gpujob script --site grace --template torchrun --nodes 2 --resume 3 -- train.py\n"
              "gpujob script --site psmn --template cuda --explain -- heat.cu -lcublas -- 1000",
          .details =
              "What follows -- is the sources for the templates cuda, debug and opencl (then "
              "compiler flags, and after a second -- the program's arguments), and the command "
              "for the others. With nothing there, a template gives a working example to "
              "edit. With neither a template nor a command, the script runs the benchmark.",
          .operands = {"[-- COMMAND...]", 0, 0, Completion::file, true},
          .options = own + request_options() + benchmark_options(),
          .run = write_script};
}

}  // namespace gpujob::cli
