#include "cli/run_outcome.hpp"

#include <fmt/core.h>

#include <span>

#include "app/result_lookup.hpp"
#include "app/runs/diagnosis.hpp"
#include "app/runs/run_group.hpp"
#include "app/runs/run_tracking.hpp"
#include "app/runs/usage_lookup.hpp"
#include "cli/run_progress.hpp"
#include "report/formats.hpp"
#include "report/study_formats.hpp"
#include "report/usage_formats.hpp"

namespace gpujob::cli {
namespace {

using track::Goal;

// The shortest RUN operand that covers the runs; empty means all that are unfinished.
std::string reference_to(const std::vector<RunRecord>& runs) {
  if (runs.size() == 1) return " " + runs.front().summary.id;
  const bool one_group = runs.front().summary.group == runs.back().summary.group;
  return one_group ? " " + runs.front().summary.group : "";
}

ExitCode say_how_to_resume(const std::vector<RunRecord>& runs) {
  const std::string reference = reference_to(runs);
  say(fmt::format("\ninterrupted; {}. To come back: gpujob wait{}{}",
                  runs.size() == 1 ? "the job goes on" : "the jobs go on", reference,
                  reference.empty() ? "" : "   To stop: gpujob cancel" + reference));
  return ExitCode::interrupted;
}

// Shows the end of each log too, unless that has been echoed.
void explain_failures(Workspace& workspace, const std::vector<RunRecord>& runs, Echo echo) {
  constexpr std::size_t kLinesShown = 12;
  for (const app::Failure& failure : app::find_failures(workspace, runs)) {
    if (echo == Echo::none && !trim(failure.log).empty()) {
      const Strings lines = split_lines(trim(failure.log));
      say(fmt::format("\nThe log of {} ends so (`gpujob logs {}` has it all):", failure.subject,
                      failure.run.summary.id));
      for (const std::string& line : std::span(lines).last(std::min(lines.size(), kLinesShown))) {
        say("  " + line.substr(0, 300));
      }
    }
    const Findings findings = app::diagnose_failure(workspace, failure);
    print(format_findings(findings, failure.subject, colour_of(Stream::err)), Stream::err);
  }
}

void tell_usage(Workspace& workspace, const std::vector<RunRecord>& runs) {
  for (const RunRecord& run : runs) {
    if (!run.sampled || run.summary.study || !run.summary.started || !is_finished(run)) continue;
    try {
      const std::string line = report::usage_line(app::stored_usage(workspace, run, {}));
      say(fmt::format("usage: {} (`gpujob usage {}`)", line, run.summary.id));
    } catch (const Error& error) {
      warn(std::string("the job's samples are of no use: ") + error.what());
    }
  }
}

// The table explains each point that was run. Only a job that ran none has a log worth showing.
std::vector<RunRecord> without_studies_that_ran(const std::vector<RunRecord>& runs,
                                                const std::vector<results::Run>& read) {
  std::vector<RunRecord> kept;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    if (i >= read.size() || std::ranges::none_of(read[i].points, &results::StudyPoint::has_begun))
      kept.push_back(runs[i]);
  }
  return kept;
}

// `dataset` is that of `runs`.
std::string outcome_text(const std::vector<results::Run>& runs, const results::Dataset& dataset) {
  const Colour colour = colour_of(Stream::out);
  const report::Studies studies = results::make_studies(runs);
  if (studies.empty())
    return runs.empty() ? "" : report::text_report(dataset, results::Detail::brief, colour);
  std::vector<results::Run> others;
  std::ranges::copy_if(runs, std::back_inserter(others),
                       [](const results::Run& run) { return !run.summary.study; });
  const std::string first =
      others.empty() ? "" : outcome_text(others, results::make_dataset(others)) + "\n";
  return first + report::as_text(report::study_sections(studies, results::Detail::brief), colour);
}

bool has_failed_point(const results::Run& run) {
  return std::ranges::find(run.points, results::PointStatus::failed,
                           &results::StudyPoint::status) != run.points.end();
}

ExitCode detach(Workspace& workspace, std::vector<RunRecord> runs, bool json) {
  const track::TrackResult tracked = app::follow(workspace, std::move(runs), Goal::submit);
  if (tracked.interrupted) return say_how_to_resume(tracked.runs);
  explain_failures(workspace, tracked.runs, Echo::none);
  const auto unsent = std::ranges::count_if(
      tracked.runs, [](const auto& run) { return run.summary.state == RunState::submitting; });
  if (!std::ranges::all_of(tracked.runs, is_finished)) {
    note(fmt::format("`gpujob wait{}` {}", reference_to(tracked.runs),
                     unsent > 0 ? fmt::format("submits the other {} in turn", unsent)
                                : "waits for the outcome"));
  }
  if (json) {
    print_runs_json(workspace, tracked.runs);
  } else {
    print(reference_to(tracked.runs).substr(1) + "\n");
  }
  return exit_code(app::outcome_of(tracked, !tracked.site_errors.empty()));
}

}  // namespace

Option json_option() { return {"json", "", "print the runs as JSON"}; }

std::vector<Option> launch_options() {
  return {{"detach", "", "submit and return; `gpujob wait` comes back to it"},
          {"dry-run", "", "print the job script, and neither connect nor submit"},
          json_option()};
}

Option no_usage_option() { return {"no-usage", "", "take no samples of what the job uses"}; }

bool is_dry_run(const Arguments& arguments) {
  if (!arguments.has("dry-run")) return false;
  for (const char* option : {"detach", "json", "fail-on"})
    arguments.warn_of_no_effect(option, "a dry run makes no run");
  return true;
}

ExitCode show_dry_run(Workspace& workspace, const Site& site, const std::string& script) {
  std::string how;
  try {
    how = app::describe_route(app::route_from_here(workspace, site));
  } catch (const Error& error) {
    how = std::string("only once it can be reached: ") + error.what();
  }
  note(fmt::format("dry run for {}: this script would {} {}", site.name,
                   !site.has_scheduler() ? "be run by bash"
                                         : fmt::format("go to {}", display_name(site.scheduler)),
                   how));
  print(is_terminal(Stream::out) ? printable(script) : script);
  return ExitCode::ok;
}

ExitCode show_dry_run(Workspace& workspace, const app::BenchmarkGroup& group) {
  const std::vector<Plan> plans = app::plan_points(workspace, group);
  for (std::size_t index = 0; index < plans.size(); ++index) {
    const Site& site = group.points[index].asked.site;
    show_dry_run(workspace, site,
                 app::benchmark_script(workspace, site, plans[index], group.choice));
  }
  return ExitCode::ok;
}

ExitCode launch(Workspace& workspace, std::vector<RunRecord> runs, const Arguments& arguments,
                Echo echo) {
  const bool json = arguments.has("json");
  if (!arguments.has("detach"))
    return wait_for(workspace, std::move(runs), json, read_fail_on(arguments),
                    json ? Echo::none : echo);
  arguments.warn_of_no_effect("fail-on",
                              "--detach does not wait for the results; give it to `gpujob wait`");
  return detach(workspace, std::move(runs), json);
}

ExitCode wait_for(Workspace& workspace, std::vector<RunRecord> runs, bool json,
                  const FailOn& fail_on, Echo echo) {
  const Goal goal = echo == Echo::none ? Goal::finish : Goal::finish_with_logs;
  RunProgress progress(workspace, runs, goal, echo);
  track::TrackResult tracked = app::follow(workspace, std::move(runs), goal, progress);
  if (tracked.interrupted) return say_how_to_resume(tracked.runs);
  const app::Outcome delivery = app::deliver_outputs(workspace, tracked.runs);
  if (delivery == app::Outcome::interrupted) return say_how_to_resume(tracked.runs);
  const std::vector<results::Run> read =
      echo == Echo::none ? app::results_of(workspace, tracked.runs) : std::vector<results::Run>();
  explain_failures(workspace, without_studies_that_ran(tracked.runs, read), echo);

  app::Outcome outcome = std::max(app::outcome_of(tracked, true), delivery);
  if (echo == Echo::none) {
    const results::Dataset dataset = results::make_dataset(read);
    print(json ? report::json_report(dataset) : outcome_text(read, dataset));
    // What has not ended yet has not failed.
    const bool has_ended = std::ranges::all_of(tracked.runs, is_finished);
    if ((has_ended && tell_failures(dataset, fail_on)) ||
        std::ranges::any_of(read, results::went_wrong) ||
        std::ranges::any_of(read, has_failed_point))
      outcome = app::Outcome::failed;
  }
  tell_usage(workspace, tracked.runs);
  if (std::ranges::any_of(tracked.runs, needs_waiting_for)) {
    note(fmt::format("`gpujob wait{}` takes it up again", reference_to(tracked.runs)));
  }
  return exit_code(outcome);
}

void print_runs_json(Workspace& workspace, const std::vector<RunRecord>& runs) {
  const std::vector<results::Run> read = app::results_of(workspace, runs);
  print(report::json_report(results::make_dataset(read)));
}

}  // namespace gpujob::cli
