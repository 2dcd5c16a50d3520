#pragma once

#include "model/run.hpp"

// The keys of a run's summary, listed once for its stored record and for JSON reports, and for both
// reading and writing. A report has them in this order.
namespace gpujob {

// A record stores each field as it is. To a report, an empty text or a time of 0 may mean unknown.
enum class Reported { always, null_if_unknown, only_if_known, never };

struct FieldKey {
  FieldKey(const char* name, Reported when = Reported::always, const char* in_report = nullptr)
      : stored(name), reported(in_report ? in_report : name), rule(when) {}

  const char* stored;
  const char* reported;
  Reported rule;
};

template <class Value, class Type>
concept Is = std::is_same_v<std::remove_const_t<Value>, Type>;

void each_field(Is<Baseline> auto& baseline, auto&& field) {
  field({"gpu", Reported::null_if_unknown}, baseline.gpu);
  field("test", baseline.test);
  field("metric", baseline.metric);
  field("value", baseline.value);
}

void each_field(Is<Attempt> auto& attempt, auto&& field) {
  field("member", attempt.member);
  field({"number", Reported::always, "attempt"}, attempt.number);
  field({"started", Reported::null_if_unknown}, attempt.started);
  field({"ended", Reported::null_if_unknown}, attempt.ended);
  field("exit_code", attempt.exit_code);
}

void each_field(Is<FailedMember> auto& member, auto&& field) {
  field({"index", Reported::always, "member"}, member.index);
  field("attempts", member.attempts);
  field("state", member.state);
  field({"reason", Reported::null_if_unknown}, member.reason);
  field("exit_code", member.exit_code);
}

void each_field(Is<Members> auto& members, auto&& field) {
  field("total", members.total);
  field("completed", members.completed);
  field("failed", members.failed);
}

void each_field(Is<Axis> auto& axis, auto&& field) {
  field("name", axis.name);
  field("values", axis.values);
}

void each_field(Is<StudyFigure> auto& figure, auto&& field) {
  field("name", figure.name);
  field({"pattern", Reported::null_if_unknown}, figure.pattern);
  field({"unit", Reported::null_if_unknown}, figure.unit);
  field("lower_is_better", figure.lower_is_better);
}

void each_field(Is<StudyPlace> auto& place, auto&& field) {
  field("site", place.site);
  field({"choice", Reported::null_if_unknown}, place.choice);
  field({"gpu_name", Reported::null_if_unknown}, place.gpu);
  field("gpus", place.size.gpus);
  field("nodes", place.size.nodes);
  field("ntasks", place.size.tasks);
  field("cpus", place.size.cpus);
}

void each_field(Is<StudyPart> auto& part, auto&& field) {
  each_field(part.place, field);
  field("axes", part.axes);
  field("refusal", part.refusal);
  field("fix", part.fix);
}

void each_field(Is<StudyTerms> auto& study, auto&& field) {
  field("name", study.name);
  field("command", study.command);
  field("figures", study.figures);
  field("repeats", study.repeats);
  field("weak", study.weak);
  field("scaled", study.scaled);
  field({"parts", Reported::never}, study.parts);
}

void each_field(Is<RunSummary> auto& run, auto&& field) {
  field("id", run.id);
  field("group", run.group);
  field("site", run.site);
  field({"kind", Reported::never}, run.kind);
  field({"job_id", Reported::null_if_unknown}, run.job_id);
  field("state", run.state);
  field({"reason", Reported::null_if_unknown}, run.reason);
  field("exit_code", run.exit_code);
  field({"queue", Reported::null_if_unknown}, run.queue);
  field({"swept_node", Reported::only_if_known}, run.swept_node);
  field({"created", Reported::null_if_unknown}, run.created);
  field({"started", Reported::null_if_unknown}, run.started);
  field({"ended", Reported::null_if_unknown}, run.ended);
  field("run_seconds", run.run_seconds);
  field({"running_since", Reported::never}, run.running_since);
  field("attempts", run.attempts);
  field("members", run.members);
  field({"outputs_folder", Reported::null_if_unknown}, run.outputs_folder);
  field("plan", run.plan);
  field("baselines", run.baselines);
  field({"study", Reported::only_if_known}, run.study);
}

template <class Value>
concept HasRunFields = Is<Value, Baseline> || Is<Value, Attempt> || Is<Value, FailedMember> ||
    Is<Value, Members> || Is<Value, Axis> || Is<Value, StudyFigure> || Is<Value, StudyPlace> ||
    Is<Value, StudyPart> || Is<Value, StudyTerms> || Is<Value, RunSummary>;
template <class Value>
concept IsOptional = Is<Value, std::optional<typename Value::value_type>>;
template <class Value>
concept IsList = Is<Value, std::vector<typename Value::value_type>>;

}  // namespace gpujob
