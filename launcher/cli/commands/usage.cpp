#include "app/jobs/job_lookup.hpp"
#include "app/runs/run_selection.hpp"
#include "app/runs/usage_lookup.hpp"
#include "cli/report_options.hpp"
#include "cli/request_options.hpp"
#include "report/usage_formats.hpp"
#include "util/quantity.hpp"
#include "util/words.hpp"

namespace gpujob::cli {
namespace {

std::int64_t read_min_time(const Arguments& arguments) {
  if (!arguments.has("min-time")) return results::UsageStandard().min_seconds;
  if (const auto seconds = parse_time(arguments.text("min-time"))) return *seconds;
  throw Error("--min-time cannot be \"" + arguments.text("min-time") + "\"",
              "write it as 20s, 5m or 1:30:00");
}

ExitCode show_usage(Workspace& workspace, const Arguments& arguments) {
  const std::int64_t min_seconds = read_min_time(arguments);
  const std::string format = chosen_format(arguments);
  if (!one_of(format, "text json html"))
    throw Error("usage has no " + format + " format", "name a .html, .json or .txt file");
  Strings runs;
  Strings ids;
  report::JobUsages jobs;
  for (const std::string& word : arguments.operands) {
    if (auto recorded = app::recorded_usage(word)) {
      jobs.push_back(std::move(*recorded));
    } else {
      add_once(app::is_job_id(word) ? ids : runs, word);
    }
  }
  if (!runs.empty())
    append(jobs, app::usage_of_runs(workspace, app::select_runs(workspace, runs), min_seconds));
  if (ids.empty()) {
    arguments.warn_of_no_effect("site", "a run knows its own site");
  } else {
    const Site site = app::load_site(workspace, cluster_name(workspace, arguments));
    for (const std::string& id : ids)
      append(jobs, app::usage_of_job(workspace, site, id, min_seconds));
  }
  write_output(arguments.text("output"), format == "json" ? report::usage_json(jobs)
                                         : format == "html"
                                             ? report::usage_html(jobs, html_templates())
                                             : report::usage_text(jobs, chosen_colour(arguments)));
  return ExitCode::ok;
}

}  // namespace

Command usage_command() {
  return {.name = "usage",
          .group = CommandGroup::follow,
          .summary = "show what a job used, and what to ask for next time",
          .example = "gpujob usage last -o usage.html",
          .details =
              "Shows how busy the job's GPUs and cores were, and how much of its memory and time "
              "it needed. A job of `submit` or `run` is sampled from start to end. Any other JOB "
              "is looked up in the scheduler's accounting, and sampled for a few seconds if it "
              "is running.",
          .operands = {"RUN|JOB...", 1, kAnyNumber, Completion::run},
          .options = {site_option(),
                      {"min-time", "TIME", "judge only jobs that ran this long (default 1m)"},
                      {"json", "", "print the figures and findings as JSON"},
                      output_option("write to this file; FILE.html has a timeline for each GPU")},
          .run = show_usage};
}

}  // namespace gpujob::cli
