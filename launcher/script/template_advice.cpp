#include "script/template_advice.hpp"

#include <fmt/core.h>

#include "sched/traits.hpp"
#include "script/launch.hpp"
#include "script/settings.hpp"
#include "script/user_words.hpp"
#include "util/escape.hpp"
#include "util/words.hpp"

namespace gpujob::script {
namespace {

bool is_launcher(std::string_view word, const Site& site) {
  const std::string name(base_name(word));
  return !name.empty() &&
         (one_of(name, "mpirun mpiexec") || name == sched::traits(site.scheduler).job.launcher ||
          has(site.own_launchers, name));
}

void warn_of_idle_nodes(Strings& warnings, const JobTemplate& job_template, const Site& site,
                        const Plan& plan, const TemplateInput& input) {
  const std::string first = input.words.empty() ? "" : input.words.front();
  const Resources& resources = plan.resources;
  if ((resources.nodes == 1 && resources.tasks == 1) || job_template.spans_nodes ||
      !job_template.built_in || is_launcher(first, site)) {
    return;
  }
  const bool is_python = launch_of(job_template, input).is_python || first == "torchrun";
  warnings.push_back(fmt::format(
      "the {} template starts one process{}; {}--template mpi starts one for each task",
      job_template.name, resources.nodes > 1 ? ", and leaves all nodes but the first idle" : "",
      is_python ? "--template torchrun starts a PyTorch script on each GPU, and " : ""));
}

void warn_of_unused_resume(Strings& warnings, const JobTemplate& job_template, const Site& site,
                           const Request& request, const Plan& plan, const TemplateInput& input) {
  if (plan.options.resume > 0) return;
  if (request.options.resume > 0) {
    warnings.push_back(site.has_scheduler()
                           ? fmt::format("the {} template does not use --resume; --template "
                                         "command, python, torchrun and mpi do",
                                         job_template.name)
                           : "--resume has no effect: with no scheduler there is no time limit");
    return;
  }
  for (const std::string& setting : input.settings) {
    const std::string name = setting_name(setting);
    if (one_of(name, "signal warning saved_status") &&
        !has(mapped(job_template.settings, &Setting::name), name)) {
      warnings.push_back(fmt::format("--set {} has no effect without --resume", name));
    }
  }
}

}  // namespace

Strings template_warnings(const JobTemplate& job_template, const Site& site, const Request& request,
                          const Plan& plan, const TemplateInput& input) {
  Strings warnings;
  warn_of_idle_nodes(warnings, job_template, site, plan, input);
  warn_of_unused_resume(warnings, job_template, site, request, plan, input);
  if (contains(join(input.words, " "), "{index}") &&
      !word_marks(job_template, plan, input).contains("index")) {
    warnings.push_back(
        plan.options.array.empty()
            ? "{index} is passed as it is, since the job is no array; add --array 0-9"
            : fmt::format("the {} template passes {{index}} as it is; --template "
                          "array puts the index in its place",
                          job_template.name));
  }
  return warnings;
}

Strings word_notes(const JobTemplate& job_template, const Plan& plan, const TemplateInput& input) {
  Strings notes;
  if (const auto note = shell_syntax_note(input.words, !plan.options.array.empty())) {
    notes.push_back(*note);
  }
  for (const Axis& axis : input.axes) {
    if (contains(join(input.words, " "), "{" + axis.name + "}")) continue;
    notes.push_back(fmt::format(
        "the command has no {{{0}}}, so it gets that value only as the variable {0}", axis.name));
  }
  const std::string first = input.words.empty() ? "" : input.words.front();
  if (job_template.combines && job_template.takes == Takes::command && first.ends_with(".py") &&
      !contains(first, "/") && !launch_of(job_template, input).adds_python) {
    notes.push_back(fmt::format(
        "{0} is looked for on the PATH; for a script here, write python3 {0}", shell_quote(first)));
  }
  return notes;
}

}  // namespace gpujob::script
