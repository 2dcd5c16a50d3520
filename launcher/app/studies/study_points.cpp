#include "app/studies/study_points.hpp"

#include <fmt/core.h>

#include <csignal>

#include "app/runs/diagnosis.hpp"
#include "app/runs/usage_lookup.hpp"
#include "app/studies/study_log.hpp"
#include "diagnose/diagnose.hpp"
#include "results/study_energy.hpp"
#include "script/grid.hpp"
#include "track/attempts.hpp"

namespace gpujob::app {
namespace {

using results::PointStatus, results::StudyPoint;
using Repeats = std::vector<Repeat>;

std::vector<StudyPoint> blank_points(const RunSummary& run, const StudyPart& part) {
  return mapped(script::combinations(part.axes), [&](const Values& values) {
    const auto param = [&](const Axis& axis) { return NamedText{axis.name, values.at(axis.name)}; };
    return StudyPoint{run.id,
                      part.place,
                      mapped(part.axes, param),
                      part.refusal.empty() ? PointStatus::pending : PointStatus::skipped,
                      part.refusal,
                      "",
                      part.fix};
  });
}

void fail_point(StudyPoint& point, std::string reason, const Findings& findings = {}) {
  point.status = PointStatus::failed;
  point.reason = std::move(reason);
  point.readings.clear();
  if (findings.empty() || findings.front().severity == Severity::note) return;
  point.reason += ": " + findings.front().message;
  point.excerpt = findings.front().excerpt;
  point.fix = findings.front().fix;
}

// Fills in the points that one job ran, or was to run.
class PointJudge {
 public:
  PointJudge(Workspace& workspace, const RunRecord& run)
      : workspace_(workspace),
        run_(run),
        terms_(*run.summary.study),
        logs_(last_logs(workspace, run.summary.id)),
        log_(first_that(logs_, [](const store::Log& log) { return !is_schedulers(log); })),
        usage_(stored_usage(workspace, run, {}).front()) {}

  void judge(std::vector<StudyPoint>& points) {
    StudyLogReader reader(run_.summary.id, terms_.figures, points.size());
    for (std::int64_t offset = 0; log_ != nullptr;) {
      const std::string block = read_log(*log_, offset);
      if (block.empty()) break;
      reader.feed(block);
      offset += std::ssize(block);
    }
    const std::vector<Repeats> repeats = reader.finish();
    has_begun_ = !std::ranges::all_of(repeats, &Repeats::empty);
    for (std::size_t i = 0; i < points.size(); ++i) {
      describe_job(points[i]);
      points[i].has_begun = !repeats[i].empty();
      judge_point(points[i], repeats[i]);
      if (points[i].counts()) add_costs(points[i], repeats[i]);
    }
  }

 private:
  void describe_job(StudyPoint& point) const {
    const RunSummary& summary = run_.summary;
    if (!usage_.gpus.empty() && point.place.size.gpus > 0)
      point.place.gpu = usage_.gpus.front().card.name;
    if (usage_.has_scheduler && summary.started && run_.sent)
      point.queue_seconds = std::max<std::int64_t>(*summary.started - *run_.sent, 0);
  }

  void judge_point(StudyPoint& point, const Repeats& repeats) {
    point.readings.resize(terms_.figures.size());
    int ended = 0;
    for (const Repeat& repeat : repeats) {
      if (!repeat.exit_status || ended_with_its_job(repeat)) continue;
      if (!take_repeat(point, repeat)) return;
      ++ended;
    }
    if (ended >= terms_.repeats) {
      point.status = PointStatus::ok;
    } else if (!is_finished(run_)) {
      point.readings.clear();
      point.reason = is_over(run_.summary.state)
                         ? "its job has ended, and `gpujob wait` brings its output"
                         : fmt::format("its job is {}", to_string(run_.summary.state));
    } else {
      fail_point(point, repeats.empty() ? "it was not run" : "it was cut short", fate_of_job());
    }
  }

  // The scheduler's signal may reach the program a moment before it ends the job's script.
  bool ended_with_its_job(const Repeat& repeat) const {
    constexpr int kTerminated = 128 + SIGTERM;
    const RunState state = run_.summary.state;
    return repeat.exit_status == kTerminated &&
           (state == RunState::timeout || state == RunState::cancelled);
  }

  // False if it makes the point fail.
  bool take_repeat(StudyPoint& point, const Repeat& repeat) {
    if (repeat.exit_status != 0) {
      fail_point(point, track::describe_exit(repeat.exit_status.value_or(0)), explain(repeat));
      return false;
    }
    for (std::size_t i = 0; i < terms_.figures.size(); ++i) {
      const StudyFigure& figure = terms_.figures[i];
      const std::optional<Amount>& amount = repeat.amounts[i];
      results::Measurement& reading = point.readings[i];
      if (!amount && figure.pattern.empty()) {
        fail_point(point, "the node's clock went back while it ran");
      } else if (!amount) {
        fail_point(point, fmt::format("its output has no number for \"{}\"", figure.pattern),
                   explain(repeat));
        if (point.fix.empty()) point.fix = "read its output: gpujob logs " + point.run;
      } else if (!reading.values.empty() && reading.unit != amount->unit) {
        fail_point(point, fmt::format(R"(its repeats give {} in "{}" and in "{}")", figure.name,
                                      reading.unit, amount->unit));
      } else {
        reading.unit = amount->unit;
        reading.values.push_back(amount->value);
        continue;
      }
      return false;
    }
    return true;
  }

  void add_costs(StudyPoint& point, const Repeats& repeats) const {
    const RunSummary& summary = run_.summary;
    const auto planned = summary.plan.find("gpus");
    const std::int64_t granted =
        planned == summary.plan.end() ? 0 : parse_integer(planned->second).value_or(0);
    const int gpus = static_cast<int>(granted) * point.place.size.nodes;
    // Without a scheduler, nobody gave the job a GPU, and there may be none.
    if (gpus > 0 && (usage_.has_scheduler || !usage_.gpus.empty()))
      point.gpu_hours = gpus * point.readings.back().value() / 3600;
    if (summary.attempts.empty()) return;
    const auto start = static_cast<double>(summary.attempts.back().started);
    const auto energy = results::energy_between(usage_, gpus, repeats.front().start - start,
                                                repeats.back().end - start);
    if (energy) point.energy_j = *energy / static_cast<double>(repeats.size());
  }

  const Site& site() {
    if (!site_) site_ = site_of(workspace_, run_);
    return *site_;
  }

  // What `why` would say of this repeat's output alone.
  Findings explain(const Repeat& repeat) {
    store::Log output = *log_;
    output.start = log_->start + repeat.first_byte;
    output.end = log_->start + repeat.end_byte;
    RunSummary alone{.queue = run_.summary.queue,
                     .kind = RunKind::study,
                     .state = repeat.exit_status == 0 ? RunState::completed : RunState::failed,
                     .plan = run_.summary.plan};
    try {
      Findings findings = diagnose_file(workspace_, output, site(), diagnose::job_of(alone, ""));
      std::erase_if(findings, [](const Finding& finding) { return finding.rule == "empty-log"; });
      return findings;
    } catch (const Error&) {
      return {};  // the output is no text
    }
  }

  // Once the points have begun, what the log tells of is theirs, and did not end the job.
  const Findings& fate_of_job() {
    if (fate_) return *fate_;
    fate_.emplace();
    const InspectedRun job{run_.summary, site(), has_begun_ ? std::vector<store::Log>() : logs_};
    try {
      for (const FileFindings& file : diagnose_run(workspace_, job, site()))
        append(*fate_, file.findings);
    } catch (const Error& error) {
      workspace_.notices.note(std::string("the log was not searched for a cause: ") + error.what());
    }
    std::erase_if(*fate_,
                  [](const Finding& finding) { return finding.severity == Severity::note; });
    if (run_.summary.state == RunState::timeout) {
      *fate_ = {{.message = "its job reached the time limit",
                 .fix = "raise --time, which covers all of a job's points and repeats"}};
    }
    return *fate_;
  }

  Workspace& workspace_;
  const RunRecord& run_;
  const StudyTerms& terms_;
  std::vector<store::Log> logs_;
  const store::Log* log_;
  results::JobUsage usage_;
  bool has_begun_ = false;
  std::optional<Site> site_;
  std::optional<Findings> fate_;
};

}  // namespace

std::vector<StudyPoint> study_points(Workspace& workspace, const RunRecord& run) {
  std::vector<StudyPoint> all;
  if (!run.summary.study) return all;
  for (const StudyPart& part : run.summary.study->parts) {
    std::vector<StudyPoint> points = blank_points(run.summary, part);
    if (part.refusal.empty()) PointJudge(workspace, run).judge(points);
    std::ranges::move(points, std::back_inserter(all));
  }
  return all;
}

}  // namespace gpujob::app
