#include "app/scripts/template_job.hpp"

#include <fmt/core.h>

#include "app/files.hpp"
#include "app/scripts/template_lookup.hpp"
#include "config/document.hpp"
#include "plan/resolve.hpp"
#include "sched/directive_writer.hpp"
#include "script/explain.hpp"
#include "script/job_variables.hpp"
#include "script/launch.hpp"
#include "track/route.hpp"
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

void refuse_what_it_cannot_do(const script::JobTemplate& job_template, const Request& request,
                              const script::TemplateInput& input) {
  const std::string& name = job_template.name;
  if (!input.axes.empty() && !job_template.combines) {
    throw Error(fmt::format("the {} template does not use --vary", name),
                "use --template command, or give yours the parts `prepare`, `launch` and `finish`");
  }
  if (!job_template.one_task) return;
  if (request.tasks.value_or(1) > 1) {
    throw Error(fmt::format("the {} template asks for one task on each node, and starts a process "
                            "for each GPU itself",
                            name),
                "leave out --ntasks; --set processes=N gives another number of processes");
  }
  const std::string first = input.words.empty() ? "" : input.words.front();
  if (first == name || (first.starts_with('-') && first != "-m")) {
    throw Error(fmt::format("the {0} template writes {0} and its options itself", name),
                "after --, give only the script and its arguments, or -m and a module");
  }
}

// As far as this machine's files show. The script finds out the rest when it runs.
script::EnvironmentKind kind_of_environment(const Workspace& workspace, const std::string& env) {
  constexpr std::size_t kMaxListBytes = std::size_t{1} << 20;
  const std::string home = workspace.variable("HOME");
  const std::string folder = env.starts_with("~/") ? home + env.substr(1) : env;
  if (is_file(folder + "/pyvenv.cfg")) return script::EnvironmentKind::venv;
  const std::string list = home + "/.conda/environments.txt";
  const bool is_conda =
      is_file(folder + "/conda-meta/history") ||
      (is_file(list) && contains(read_file(list, kMaxListBytes).text, "/envs/" + env + "\n"));
  return is_conda ? script::EnvironmentKind::conda : script::EnvironmentKind::unknown;
}

// For a job that nobody reads, which may be submitted where `module` is not defined, as by cron.
Site with_module_guard(Site site) {
  site.modules.kind = ModuleSystem::unknown;
  return site;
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
                   Request request, const script::TemplateInput& input) {
  const script::Launch launch = script::launch_of(job_template, input);
  JobOptions& options = request.options;
  JobDefaults& defaults = request.defaults = job_template.defaults;
  for (const std::string& software : script::software_for(job_template, launch)) {
    append(defaults.modules, script::software_modules(site, software));
  }
  defaults.node_share = defaults.node_share || launch.is_python || launch.in_container;
  defaults.loops_over_array = !job_template.array.empty() || job_template.combines;
  defaults.can_resume = job_template.combines && job_template.takes == script::Takes::command &&
                        site.has_scheduler() && !input.around;
  if (!defaults.can_resume) options.resume = 0;
  refuse_what_it_cannot_do(job_template, request, input);
  request.debug = request.debug || job_template.debug;
  if (options.name.empty()) options.name = job_name(job_template.name);
  if (!input.around) options.array = script::array_for(input.axes, options.array);
  if (options.array.empty() && input.axes.empty() && !input.around) {
    options.array = job_template.array;
  }
  Plan plan = resolve_for(workspace, job_template, site, std::move(request));
  // A directive that mounts the site's own software image would clash with the user's.
  if (launch.in_container) {
    std::erase_if(plan.site_directives, [&](const std::string& directive) {
      return has(plan.build.toolchain.directives, directive);
    });
  }
  return plan;
}

Strings template_notes(const script::JobTemplate& job_template, const Plan& plan) {
  const Resources& resources = plan.resources;
  Strings notes = plan.notes;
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
  script::TemplateInput seen = input;
  const script::Launch launch = script::launch_of(job_template, input);
  if (!launch.env.empty() && !launch.in_container && track::is_at(site, workspace.host_name)) {
    seen.environment = kind_of_environment(workspace, launch.env);
  }
  script::Variables variables = script::template_variables(job_template, site, plan, seen);
  variables.emplace("interactive", script::Code{interactive_line(workspace, site, plan)});
  const bool keeps_guard = input.around || contains(job_template.source.text, "check_module");
  return render_job(job_template, keeps_guard ? with_module_guard(site) : site, plan,
                    std::move(variables), explain);
}

std::string job_script(const std::string& name, const Site& site, const Plan& plan,
                       script::Variables extra) {
  return render_job(read_template(name, embedded("templates/" + name + ".sh.mustache")),
                    with_module_guard(site), plan, std::move(extra), false);
}

std::string render_job(const script::JobTemplate& job_template, const Site& site, const Plan& plan,
                       script::Variables extra, bool explain) {
  if (explain) extra.merge(script::explained_variables(site, plan, glossary()));
  extra.merge(script::job_variables(site, plan));
  const auto parts = [&](const std::string& name) { return find_part(job_template, name); };
  return script::finish_script(script::render_lines(job_template.source, extra, parts), explain);
}

}  // namespace gpujob::app
