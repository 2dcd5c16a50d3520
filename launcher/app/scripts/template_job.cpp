#include "app/scripts/template_job.hpp"

#include <fmt/core.h>

#include "app/files.hpp"
#include "app/scripts/template_lookup.hpp"
#include "config/document.hpp"
#include "plan/resolve.hpp"
#include "sched/directive_writer.hpp"
#include "script/explain.hpp"
#include "script/job_variables.hpp"
#include "util/words.hpp"

namespace gpujob::app {
namespace {

std::string job_name(const std::string& template_name) {
  const bool plain = made_of(template_name, "abcdefghijklmnopqrstuvwxyz0123456789-.");
  return plain && !template_name.starts_with('-') ? template_name : "job";
}

Plan resolve_for(Workspace& workspace, const script::JobTemplate& job_template, const Site& site,
                 Request request) {
  const int least = job_template.least_gpus;
  if (request.gpus.value_or(least) < least) {
    throw Error(fmt::format("the {} template needs at least {} on a node", job_template.name,
                            counted(least, "GPU")),
                fmt::format("use --gpus {}, or another template", least));
  }
  Plan plan = plan::resolve(site, request, workspace.catalogue());
  if (plan.resources.gpus >= least) return plan;
  try {
    request.gpus = least;
    return plan::resolve(site, request, workspace.catalogue());
  } catch (const Error&) {
    throw Error(
        fmt::format("the {} template needs at least {} on a node, and {} gives such a job {}",
                    job_template.name, counted(least, "GPU"), site.name, plan.resources.gpus),
        least == 1
            ? "use a queue with GPUs, or --template command"
            : "use another queue, or --template mpi with --nodes for the GPUs of several nodes");
  }
}

// The line that starts an interactive job with these GPUs; empty if the site grants none.
std::string interactive_line(Workspace& workspace, const Site& site, const Plan& batch) {
  if (!site.has_scheduler()) return "";
  const auto& gpu = batch.node_types.front().gpu;
  try {
    const Request request{.mode = JobMode::interactive,
                          .gpu = gpu ? gpu->name : "",
                          .gpus = batch.resources.gpus,
                          .options = {.account = batch.options.account},
                          .defaults = {.needs_cuda = false}};
    return sched::interactive_command(site, plan::resolve(site, request, workspace.catalogue()));
  } catch (const Error&) {
    return "";
  }
}

script::Glossary glossary() {
  const config::YamlNode document = config::parse_document(embedded("data/explanations.yaml"));
  script::Glossary entries;
  for (const config::YamlNode& entry : document.children) {
    for (const std::string& start : entry["starts"].texts()) {
      entries.push_back({start, entry["says"].text});
    }
  }
  return entries;
}

}  // namespace

Plan plan_template(Workspace& workspace, const script::JobTemplate& job_template, const Site& site,
                   Request request, const script::TemplateInput& /*input*/) {
  request.defaults = job_template.defaults;
  request.defaults.modules = script::software_modules(site, job_template.software);
  request.defaults.loops_over_array = !job_template.array.empty();
  request.debug = request.debug || job_template.debug;
  if (request.options.name.empty()) request.options.name = job_name(job_template.name);
  if (request.options.array.empty()) request.options.array = job_template.array;
  return resolve_for(workspace, job_template, site, std::move(request));
}

Strings template_notes(const script::JobTemplate& job_template, const Plan& plan) {
  const Resources& resources = plan.resources;
  Strings notes = plan.notes;
  if ((resources.nodes > 1 || resources.tasks > 1) && !job_template.spans_nodes &&
      job_template.built_in) {
    notes.push_back(fmt::format(
        "the {} template starts one process, on the first node; mpi starts one for each task",
        job_template.name));
  }
  if (job_template.defaults.ranks && resources.gpus > 0 && resources.tasks > resources.gpus &&
      plan.node_types.front().compute_mode.starts_with("exclusive")) {
    notes.push_back(
        fmt::format("a card here takes one process, so only {} of a node's {} ranks may use a GPU",
                    resources.gpus, resources.tasks));
  }
  return notes;
}

std::string template_script(Workspace& workspace, const script::JobTemplate& job_template,
                            const Site& site, const Plan& plan, const script::TemplateInput& input,
                            bool explain) {
  script::Variables variables = script::template_variables(job_template, site, plan, input);
  variables.emplace("interactive", script::Code{interactive_line(workspace, site, plan)});
  if (plan.resources.nodes > 1 && !job_template.spans_nodes) {
    Strings rules = script::rules_to_ignore(site, plan);
    rules.emplace_back("idle-nodes");
    variables.emplace("on_purpose", std::move(rules));
  }
  return render_job(job_template, site, plan, std::move(variables), explain);
}

std::string job_script(const std::string& name, const Site& site, const Plan& plan,
                       script::Variables extra) {
  return render_job(read_template(name, embedded("templates/" + name + ".sh.mustache")), site, plan,
                    std::move(extra), false);
}

std::string render_job(const script::JobTemplate& job_template, const Site& site, const Plan& plan,
                       script::Variables extra, bool explain) {
  if (explain) extra.merge(script::explained_variables(site, plan, glossary()));
  extra.merge(script::job_variables(site, plan));
  const auto parts = [&](const std::string& name) { return find_part(job_template, name); };
  return script::finish_script(script::render_lines(job_template.source, extra, parts), explain);
}

}  // namespace gpujob::app
