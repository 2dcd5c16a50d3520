#include "app/runs/user_jobs.hpp"

#include <fmt/core.h>

#include "app/files.hpp"
#include "app/programs.hpp"
#include "app/runs/job_files.hpp"
#include "app/runs/run_group.hpp"
#include "app/scripts/template_job.hpp"
#include "check/check.hpp"
#include "plan/resolve.hpp"
#include "sched/traits.hpp"
#include "track/route.hpp"
#include "track/wrapper.hpp"
#include "util/encoding.hpp"
#include "util/escape.hpp"
#include "util/quantity.hpp"
#include "util/words.hpp"

namespace gpujob::app {
namespace {

bool is_for_nvcc(const std::string& path) { return has_extension(path, "cu c cc cpp cxx o a so"); }

// The user's own flags come last, where libraries must be and where they override ours.
Strings build_words(const Upload& upload, const Strings& nvcc_flags, bool debug) {
  const Strings own = split_words(join(nvcc_flags, " "));
  const bool sets_optimisation = std::ranges::any_of(
      own, [](const std::string& word) { return word.starts_with("-O") || word == "-G"; });
  Strings words;
  if (!debug && !sets_optimisation) words.emplace_back("-O3");
  for (const std::string& name : upload.sources) {
    const std::size_t slash = name.rfind('/');
    const std::string folder = "-I" + (slash == std::string::npos ? "." : name.substr(0, slash));
    if (has_extension(name, "h hh hpp hxx cuh inl")) add_once(words, folder);
    if (is_for_nvcc(name)) words.push_back(name.starts_with('-') ? "./" + name : name);
  }
  append(words, own);
  return words;
}

std::string program_name(const Strings& sources) {
  const auto first = std::ranges::find_if(sources, is_for_nvcc);
  if (first == sources.end()) {
    throw Error("none of the files is a source that nvcc builds (.cu, .cpp, .c, .o)",
                "a job script goes to `gpujob submit`, and a command to `gpujob script --`");
  }
  const std::string file = first->substr(first->rfind('/') + 1);
  return file.starts_with('.') ? "program" : file.substr(0, file.rfind('.'));
}

// What SITE:NAME picks for other commands, a script says itself.
void check_choice(Workspace& workspace, const SiteRequest& asked, const sched::OwnScript& script) {
  const std::string choice = asked.request.queue + asked.request.gpu;
  if (choice.empty()) return;
  plan::check_offered(asked.site, asked.request, workspace.catalogue());
  if (equal_ignoring_case(choice, script.queue)) return;
  workspace.notices.warn(fmt::format(
      ":{} has no effect: the script's directives choose its queue and its GPUs", choice));
}

sched::ExtendedScript extended(const NamedText& file, const SiteRequest& asked) {
  if (!asked.site.has_scheduler()) {
    throw Error(fmt::format("{} has no scheduler, so there is no --directive", asked.site.name),
                "leave it out, or name a cluster with --site");
  }
  const Strings directives = mapped(asked.request.options.directives, [](const std::string& text) {
    if (const auto plain = sched::plain_directive(text)) return *plain;
    throw Error(fmt::format("--directive cannot be \"{}\"", one_line(text, Breaks::shown)),
                "give one option on one line, such as --directive=--mail-type=END");
  });
  return sched::with_directives(Decoder().decode(file.text), directives, asked.site.scheduler);
}

// The script keeps its own text, so that the lines which a log names are those of the user's file.
void add_directives(sched::OwnScript& script, const NamedText& file, const SiteRequest& asked,
                    const Values& environment) {
  sched::OwnScript longer =
      sched::read_own_script({"--directive", extended(file, asked).text}, asked.site, environment);
  if (!longer.directives)
    longer.directives = sched::directive_header(longer.text, longer.scheduler);
  longer.file_name = script.file_name;
  longer.text = script.text;
  script = std::move(longer);
}

// Queue and time stand until the scheduler says what it granted.
void record_script(Workspace& workspace, const sched::OwnScript& script, RunRecord& run) {
  run.summary.queue = script.queue;
  if (script.seconds > 0) {
    run.time_limit = script.seconds;
    run.summary.plan["time"] = format_walltime(*script.seconds);
  }
  if (script.scheduler == kNoScheduler) return;
  run.script_name = script.file_name;
  run.own_output = true;
  run.discarded = script.discarded;
  run.directives = script.directives;
  run.may_requeue = script.may_requeue;
  run.array_size = script.array_size;
  for (const std::string& note : script.notes) workspace.notices.note(note);
}

}  // namespace

ReadyJob prepare_program(Workspace& workspace, JobInput input, const Strings& sources,
                         const Strings& nvcc_flags) {
  Upload upload = gather_files(workspace.notices, sources, input.inputs);
  input.outputs = output_patterns(input.outputs);
  const std::string program = program_name(upload.sources);
  input.asked.request.defaults.memory_mib = 4096;  // nvcc needs more than a site's default may give
  const Plan plan = make_plan(workspace, input.asked);
  if (plan.resources.nodes > 1 || plan.resources.tasks > 1) {
    workspace.notices.note(
        "the program is started once; for ranks, see `gpujob script --template mpi`");
  }
  std::string script =
      job_script("tracking/run", input.asked.site, plan,
                 {{"build_words", build_words(upload, nvcc_flags, input.asked.request.debug)},
                  {"program", program},
                  {"program_arguments", input.arguments}});
  return {std::move(input), std::move(script), std::move(upload.files), plan};
}

Findings check_submission(Workspace& workspace, const SiteRequest& asked, const NamedText& file) {
  const auto findings_of = [&](const std::string& text) {
    return check::check_script({file.name, text}, asked.site, workspace.catalogue(), programs());
  };
  const auto added = static_cast<int>(asked.request.options.directives.size());
  if (added == 0) return findings_of(file.text);
  const sched::ExtendedScript script = extended(file, asked);
  Findings findings = findings_of(script.text);
  // To outrank the script's own directive is what the option is for.
  std::erase_if(findings, [&](const Finding& finding) {
    return finding.rule == "repeated-option" && finding.line >= script.first_added;
  });
  for (Finding& finding : findings) {
    if (finding.line >= script.first_added + added) {
      finding.line -= added;
    } else if (finding.line >= script.first_added) {
      finding.message = fmt::format("from --directive, `{}`: {}", finding.excerpt, finding.message);
      finding.excerpt.clear();
      finding.line = 0;
    }
  }
  return findings;
}

ReadyJob prepare_script(Workspace& workspace, JobInput input, const NamedText& file) {
  const bool starts_here = track::is_at(input.asked.site, workspace.host_name);
  // Here, unlike behind ssh, the environment is known.
  const Values environment = starts_here ? workspace.environment() : Values{};
  sched::OwnScript script = sched::read_own_script(file, input.asked.site, environment);
  std::string shown = script.text;
  if (!input.asked.request.options.directives.empty()) {
    add_directives(script, file, input.asked, environment);
    shown = extended(file, input.asked).text;
  }
  check_choice(workspace, input.asked, script);
  input.outputs = output_patterns(input.outputs);
  std::vector<JobFile> files = gather_files(workspace.notices, {}, input.inputs).files;
  // A scheduler drops a job's output, or the job itself, if the folder for it is missing.
  for (const std::string& path : script.output_paths) {
    const std::size_t slash = path.rfind('/');
    if (slash == std::string::npos || path.starts_with('/') || contains(path, "..")) continue;
    files.push_back({.name = path.substr(0, slash), .is_folder = true});
  }
  // Where the user's own folder is at hand, the job starts there, as it would with sbatch.
  if (starts_here) files.clear();
  return {std::move(input), std::move(shown), std::move(files), std::nullopt, script, starts_here};
}

RunRecord create_run(Workspace& workspace, const ReadyJob& job) {
  const Site& site = job.input.asked.site;
  const std::string& name = job.input.asked.request.options.name;
  warn_of_login_node(workspace, site);
  NewGroup group(workspace, job.files);
  RunRecord run = job.plan ? group.draft(RunKind::program, site, *job.plan, name)
                           : group.draft(RunKind::script, site, "");
  run.sampled = job.input.sampled;
  if (job.user_script) {
    record_script(workspace, *job.user_script, run);
    run.given_name =
        sched::traits(site.scheduler).takes_any_job_name ? name : track::plain_job_name(name);
    run.arguments = job.input.arguments;
  }
  if (job.starts_here) {
    run.submit_folder = absolute_path(".");
  } else if (!job.input.outputs.empty()) {
    run.outputs = job.input.outputs;
    run.origin = absolute_path(".");
  }
  if (!job.after.empty()) {
    run.directives = sched::header_after(
        run.directives.value_or(sched::directive_header(job.script, site.scheduler)), job.after,
        site);
  }
  group.save(run, job.user_script ? job.user_script->text : job.script);
  return group.take_runs().front();
}

}  // namespace gpujob::app
