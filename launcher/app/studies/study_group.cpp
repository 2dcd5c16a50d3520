#include "app/studies/study_group.hpp"

#include <fmt/core.h>

#include <cmath>
#include <filesystem>
#include <utility>

#include "app/files.hpp"
#include "app/runs/run_group.hpp"
#include "app/scripts/template_job.hpp"
#include "app/studies/study_words.hpp"
#include "results/study_point.hpp"
#include "script/grid.hpp"
#include "script/launch.hpp"
#include "script/template_advice.hpp"
#include "track/route.hpp"
#include "util/escape.hpp"
#include "util/words.hpp"

namespace gpujob::app {
namespace {

constexpr std::string_view kRunnerFile = "study.sh";
constexpr int kMostQueuedOfStudy = 20;

std::string choice_at_site(const Request& request) {
  return join(split_words(request.queue + " " + request.gpu), ":");
}

[[noreturn]] void refuse_template(const script::JobTemplate& job_template) {
  throw Error(
      fmt::format("the {} template cannot carry a study, which must start its program many times",
                  job_template.name),
      "use command, python, cuda, mpi or torchrun, or give yours the parts `environment`, "
      "`prepare`, `launch` and `finish`");
}

void check_study(const StudyRequest& request) {
  const script::JobTemplate& job_template = request.job_template;
  if (!job_template.combines || job_template.takes > script::Takes::sources)
    refuse_template(job_template);
  const std::size_t points =
      script::combination_count(request.axes) * request.sites.size() * request.sizes.size();
  if (points > script::kMaxCombinations) {
    throw Error(fmt::format("this study has {} points, and the most is {}", points,
                            script::kMaxCombinations),
                "vary fewer values, or split it into several studies");
  }
  Strings labels;
  for (const SiteRequest& asked : request.sites) {
    const std::string label = StudyPlace{asked.site.name, choice_at_site(asked.request)}.label();
    if (has(labels, lower(label))) {
      throw Error(fmt::format("--site names {} twice", label),
                  "name it once; two site files need different names");
    }
    labels.push_back(lower(label));
  }
}

// What the build, a setting or a module depends on cannot change within a job.
std::vector<std::vector<Axis>> axes_by_job(const StudyRequest& request) {
  Strings fixed_words = build_words_of(request.job_template, request.terms.command);
  append(fixed_words, request.settings);
  append(fixed_words, request.modules);
  std::vector<Axis> outer = request.axes;
  std::erase_if(outer, [&](const Axis& axis) { return !has_mark(fixed_words, axis.name); });
  return mapped(script::combinations(outer), [&](const Values& values) {
    return mapped(request.axes, [&](const Axis& axis) {
      return values.contains(axis.name) ? Axis{axis.name, {values.at(axis.name)}} : axis;
    });
  });
}

Values first_values(const std::vector<Axis>& axes) {
  Values values;
  for (const Axis& axis : axes) values[axis.name] = axis.values.front();
  return values;
}

Values with_counts(Values values, const StudyJob& job) {
  const JobSize& size = job.part.place.size;
  const Resources granted = job.plan ? job.plan->resources : Resources{};
  values["nodes"] = std::to_string(size.nodes);
  values["gpus"] = std::to_string(size.gpus.value_or(granted.gpus));
  values["ntasks"] = std::to_string(size.tasks.value_or(granted.tasks));
  values["cpus"] = std::to_string(size.cpus.value_or(granted.cpus));
  return values;
}

// The job does not start in the user's folder, even where it could see it.
Strings with_whole_paths(Strings settings, const std::string& folder) {
  for (std::string& setting : settings) {
    const auto [name, value] = cut(setting, '=');
    const std::filesystem::path path = std::filesystem::path(folder) / value;
    std::error_code ignored;
    const bool is_here = lower(name) == "env" ? exists(path / "bin", ignored)
                                              : lower(name) == "image" && exists(path, ignored);
    if (is_here && !value.empty()) setting = name + "=" + absolute_path(path);
  }
  return settings;
}

// A program that takes all the GPUs it sees would be measured at another size than it is shown at.
void check_granted_gpus(const StudyRequest& request, const StudyJob& job, const Plan& plan) {
  const int asked = job.part.place.size.gpus.value_or(0);
  const bool is_told = has_mark(request.terms.command, "gpus") && !request.job_template.spans_nodes;
  if (asked == 0 || asked == plan.resources.gpus || is_told) return;
  throw Error(fmt::format("{} gives such a job {} on each node, not {}", job.site->name,
                          counted(plan.resources.gpus, "GPU"), asked),
              "scale it with --nodes, or tell the program how many to use with {gpus}");
}

void plan_job(Workspace& workspace, const StudyRequest& request, const SiteRequest& asked,
              const StudySize& size, StudyJob& job) {
  Request own = asked.request;
  own.nodes = size.nodes;
  own.gpus = size.gpus;
  own.tasks = size.tasks;
  own.cpus = size.cpus;
  if (own.options.name.empty()) own.options.name = "study";
  Plan plan = plan_template(workspace, request.job_template, asked.site, own, job.input);
  check_granted_gpus(request, job, plan);
  StudyPlace& place = job.part.place;
  place.size.nodes = plan.resources.nodes;
  place.size.gpus = size.gpus.value_or(plan.resources.gpus);
  const auto& gpu = plan.node_types.front().gpu;
  const auto has_that_gpu = [&](const NodeType& type) {
    return gpu && type.gpu && type.gpu->name == gpu->name;
  };
  if (gpu && place.size.gpus > 0 && std::ranges::all_of(plan.node_types, has_that_gpu))
    place.gpu = gpu->name;
  job.plan = std::move(plan);
}

StudyJob make_job(Workspace& workspace, const StudyRequest& request, const SiteRequest& asked,
                  const StudySize& size, const std::vector<Axis>& axes) {
  const JobSize counts{size.nodes.value_or(1), size.gpus, size.tasks, size.cpus};
  StudyJob job{&asked.site, {{asked.site.name, choice_at_site(asked.request), "", counts}, axes}};
  const auto fill_in_input = [&] {
    Values values = with_counts(first_values(axes), job);
    job.input.around = script::Code{"study_end"};  // study_script() has the rest
    job.input.words = filled_in(request.terms.command, values);
    job.input.settings = filled_in(words_for_site(request.settings, asked), values);
    if (track::is_at(asked.site, workspace.host_name))
      job.input.settings = with_whole_paths(job.input.settings, request.folder);
    return values;
  };
  fill_in_input();
  // A bad setting is the user's to mend, and no refusal of the site's.
  script::launch_of(request.job_template, job.input);
  try {
    plan_job(workspace, request, asked, size, job);
  } catch (const Error& error) {
    job.part.refusal = error.problems().front().message;
    job.part.fix = error.problems().front().fix;
  }
  const Values values = fill_in_input();
  for (const std::string& name : filled_in(words_for_site(request.modules, asked), values)) {
    if (!is_plain_name(name)) {
      throw Error(fmt::format("--module cannot be \"{}\"", shortened(name)),
                  "give one module's name, such as GROMACS/2023, or SITE:NAME for one site");
    }
    if (job.plan) add_once(job.plan->build.toolchain.modules, name);
  }
  return job;
}

// "psmn:l4 gpus=4"
std::string name_of_job(const StudyJob& job) {
  Strings words{job.part.place.label()};
  append(words, results::describe_size(job.part.place.size));
  return join(words, " ");
}

// Each reason once.
std::vector<Problem> jobs_left_out(const PlannedStudy& study) {
  constexpr std::size_t kMostJobsNamed = 6;
  std::vector<Problem> reasons;
  std::map<std::string, Strings> names;
  for (const StudyJob& job : study.jobs) {
    if (job.plan) continue;
    if (!names.contains(job.part.refusal)) reasons.push_back({job.part.refusal, job.part.fix});
    add_once(names[job.part.refusal], name_of_job(job));
  }
  for (Problem& reason : reasons) {
    const Strings& own = names[reason.message];
    reason.message = fmt::format("{} {} left out: {}", first_few(own, kMostJobsNamed),
                                 own.size() == 1 ? "is" : "are", reason.message);
  }
  return reasons;
}

void tell_plans(Notices& notices, const PlannedStudy& study) {
  const script::JobTemplate& job_template = study.request.job_template;
  Strings notes;
  Strings warnings;
  std::int64_t jobs = 0;
  std::int64_t points = 0;
  double gpu_seconds = 0;
  for (const StudyJob& job : study.jobs) {
    if (!job.plan) continue;
    for (const std::string& text : template_notes(job_template, *job.plan)) add_once(notes, text);
    for (const std::string& text :
         script::template_warnings(job_template, *job.site, {}, *job.plan, job.input))
      add_once(warnings, text);
    const Resources& granted = job.plan->resources;
    ++jobs;
    points += static_cast<std::int64_t>(script::combination_count(job.part.axes));
    gpu_seconds += static_cast<double>(granted.seconds) * granted.nodes * granted.gpus;
  }
  append(warnings, results::describe_mixed_cards(
                       mapped(study.jobs, [](const StudyJob& job) { return job.part.place; })));
  for (const Problem& reason : jobs_left_out(study))
    warnings.push_back(reason.message + (reason.fix.empty() ? "" : "\n  fix: " + reason.fix));
  for (const std::string& text : notes) notices.note(text);
  for (const std::string& text : warnings) notices.warn(text);
  const double hours = std::ceil(gpu_seconds / 36) / 100;
  notices.note(fmt::format("{}, {} each, in {}: {}", counted(points, "point"),
                           counted(study.terms.repeats, "repeat"), counted(jobs, "job"),
                           hours > 0
                               ? fmt::format("at most {} GPU-hour{}", hours, hours == 1 ? "" : "s")
                               : "no GPU-hours"));
}

}  // namespace

PlannedStudy plan_study(Workspace& workspace, const StudyRequest& request) {
  check_study(request);
  check_study_words(workspace.notices, request);
  PlannedStudy study{request, request.terms};
  const std::vector<std::vector<Axis>> jobs_axes = axes_by_job(request);
  for (const SiteRequest& asked : request.sites) {
    for (const StudySize& size : request.sizes) {
      for (const std::vector<Axis>& axes : jobs_axes)
        study.jobs.push_back(make_job(workspace, request, asked, size, axes));
    }
  }
  const StudyJob* first =
      first_that(study.jobs, [](const StudyJob& job) { return job.plan.has_value(); });
  if (first == nullptr) throw Error(jobs_left_out(study));
  if (study.terms.scaled.empty()) {
    const auto has_none = [](const StudyJob& job) { return job.part.place.size.gpus == 0; };
    study.terms.scaled = std::ranges::any_of(study.jobs, has_none) ? "nodes" : "gpus";
  }
  study.files = {{.name = "inputs", .is_folder = true},
                 {std::string(kRunnerFile), embedded("templates/study/runner.sh").text}};
  for (JobFile& file : gather_study_files(workspace.notices, study)) {
    file.name.insert(0, "inputs/");
    study.files.push_back(std::move(file));
  }
  // A template's complaint about the words must come before any talk of what they will cost.
  study_script(workspace, study, *first, "RUN");
  tell_plans(workspace.notices, study);
  return study;
}

std::string study_script(Workspace& workspace, const PlannedStudy& study, const StudyJob& job,
                         const std::string& run_id) {
  const script::JobTemplate& job_template = study.request.job_template;
  const Strings words = launch_words_of(job_template, study.terms.command);
  std::string code = fmt::format("study_begin {}\n", study.terms.repeats);
  for (const Values& values : script::combinations(job.part.axes)) {
    Strings line{"study_point"};
    append(line, filled_in(words, with_counts(values, job)));
    code += shell_join(line) + '\n';
  }
  script::TemplateInput input = job.input;
  input.around = script::Code{code + "study_end"};
  Site site = *job.site;
  const std::string entry = fmt::format("source ./{} && study_enter {} {}/work || exit",
                                        kRunnerFile, run_id, store::run_folder("../..", run_id));
  site.setup.insert(site.setup.begin(), entry);
  std::string text = template_script(workspace, job_template, site, job.plan.value(), input, false);
  if (contains(text, entry) && contains(text, "launch()") && contains(text, code)) return text;
  refuse_template(job_template);
}

std::vector<RunRecord> create_runs(Workspace& workspace, const PlannedStudy& study) {
  NewGroup group(workspace, study.files);
  const Site* last_site = nullptr;
  std::size_t recorded = 0;
  for (std::size_t index = 0; index < study.jobs.size(); ++index) {
    const StudyJob& job = study.jobs[index];
    if (!job.plan) continue;
    if (std::exchange(last_site, job.site) != job.site) warn_of_login_node(workspace, *job.site);
    RunRecord run = group.draft(RunKind::study, *job.site, *job.plan, job.plan->options.name);
    StudyTerms& terms = run.summary.study.emplace(study.terms);
    while (recorded <= index || (recorded < study.jobs.size() && !study.jobs[recorded].plan))
      terms.parts.push_back(study.jobs[recorded++].part);
    run.sampled = study.request.sampled;
    // Without a scheduler, jobs that ran side by side would slow each other.
    run.max_queued = job.site->has_scheduler() ? kMostQueuedOfStudy : 1;
    group.save(run, study_script(workspace, study, job, run.summary.id));
  }
  return group.take_runs();
}

}  // namespace gpujob::app
