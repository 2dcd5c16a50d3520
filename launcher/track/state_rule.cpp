#include "track/state_rule.hpp"

#include <fmt/core.h>

#include "util/quantity.hpp"

namespace gpujob::track {
namespace {

using sched::JobPhase;
using sched::JobStatus;
using Receipt = sched::SubmitOutcome::Kind;

constexpr std::int64_t kDay = 24 * std::int64_t{3600};
// After this long, a site that purges old files may have removed the claim that guards a run.
constexpr std::int64_t kClaimLifetime = kDay;
constexpr std::int64_t kHopeForTheLost = 7 * kDay;
constexpr std::int64_t kWaitForMarkerOfSuccess = 60;
constexpr std::int64_t kWaitForMarkerOfFailure = 2;
constexpr std::int64_t kTimeLimitSlack = 5;
constexpr int kSignalStatus = 128;

const JobStatus* find_phase(const Observation& seen, std::initializer_list<JobPhase> worst_first) {
  if (!seen.jobs) return nullptr;
  for (const JobPhase phase : worst_first) {
    for (const JobStatus& job : *seen.jobs) {
      if (job.phase == phase) return &job;
    }
  }
  return nullptr;
}

const JobStatus* find_active(const Observation& seen) {
  return find_phase(seen, {JobPhase::running, JobPhase::waiting, JobPhase::ending});
}

const JobStatus* find_failed_exit(const Observation& seen) {
  if (!seen.jobs) return nullptr;
  for (const JobStatus& job : *seen.jobs) {
    if (job.phase == JobPhase::exited && job.exit_code != 0) return &job;
  }
  return nullptr;
}

bool ended_by_signal(const ExitMarker& exit) {
  return exit.signalled || exit.status > kSignalStatus;
}

std::string describe_exit(int status) {
  if (status <= kSignalStatus) return fmt::format("exit status {}", status);
  return fmt::format("exit status {} (signal {})", status, status - kSignalStatus);
}

bool every_member_has_exited(const Observation& seen) {
  if (seen.exits.empty()) return false;
  if (!seen.is_array) return true;
  const bool queue_is_clear = seen.jobs && find_active(seen) == nullptr;
  if (seen.starts.empty() || !seen.starts[0].array_size) {
    return queue_is_clear && seen.exits.size() >= seen.starts.size();
  }
  return std::ssize(seen.exits) >= *seen.starts[0].array_size;
}

class Judgement {
 public:
  Judgement(RunRecord& run, const Observation& seen, Moment moment)
      : run_(run), summary_(run.summary), seen_(seen), moment_(moment) {}

  void pass() {
    learn_job_id();
    if (summary_.job_id.empty()) return judge_submission();
    note_start();

    const JobStatus* active = find_active(seen_);
    const JobStatus* verdict =
        find_phase(seen_, {JobPhase::cancelled, JobPhase::timeout, JobPhase::killed});
    if (active == nullptr && verdict != nullptr) return accept_verdict(*verdict);
    if (every_member_has_exited(seen_)) return judge_exit_markers();
    if (active != nullptr) return follow(*active);
    if (seen_.jobs) judge_end_without_marker();
  }

 private:
  void set(RunState state, std::string reason) {
    summary_.state = state;
    summary_.reason = std::move(reason);
    summary_.ended.reset();
  }

  void end(RunState state, std::string reason, std::optional<int> exit_code = std::nullopt) {
    set(state, std::move(reason));
    summary_.exit_code = exit_code;
    for (const ExitMarker& exit : seen_.exits) {
      summary_.ended = std::max(summary_.ended.value_or(0), exit.time);
    }
    if (!summary_.ended) summary_.ended = moment_.now;
    run_.in_doubt_since.reset();
    run_.copied = false;
  }

  // Starts the clock if it is not running.
  bool in_doubt_for(std::int64_t seconds) {
    if (summary_.state == RunState::lost) return true;
    if (!run_.in_doubt_since) run_.in_doubt_since = moment_.now;
    return moment_.now - *run_.in_doubt_since >= std::min(seconds, moment_.grace_seconds);
  }

  void lose_after_grace(std::string reason) {
    if (summary_.state != RunState::lost && in_doubt_for(moment_.grace_seconds)) {
      end(RunState::lost, std::move(reason));
    }
  }

  void learn_job_id() {
    if (!summary_.job_id.empty()) return;
    if (seen_.receipt && seen_.receipt->kind == Receipt::accepted) {
      summary_.job_id = seen_.receipt->job_id;
      run_.cluster = seen_.receipt->cluster;
    } else if (seen_.jobs && !seen_.jobs->empty()) {
      summary_.job_id = seen_.jobs->front().id;
    } else if (!seen_.starts.empty()) {
      summary_.job_id = seen_.starts.front().job_id;
    }
    if (summary_.job_id.empty()) return;
    run_.claimed = true;
    run_.in_doubt_since.reset();
    set(RunState::queued, "");
  }

  void judge_submission() {
    if (seen_.attempt != run_.attempt || !run_.sent || seen_.claim == Claim::not_looked_at) return;
    if (seen_.claim == Claim::withdrawn && !run_.claimed) {
      return end(RunState::cancelled, "it was never submitted");
    }
    const bool is_news = !run_.claimed;
    if (seen_.claim == Claim::taken) run_.claimed = true;
    if (seen_.receipt && seen_.receipt->kind != Receipt::unknown) {
      return judge_refusal(*seen_.receipt, is_news);
    }
    if (summary_.state == RunState::lost) return;
    if (may_send(run_, moment_.now)) {
      return set(RunState::uncertain, "it has not reached the site; `gpujob wait` sends it");
    }
    set(RunState::uncertain, seen_.receipt ? "no clear reply: " + seen_.receipt->message
                                           : "the scheduler's reply has not come");
    if (seen_.jobs) lose_after_grace("its submission was never confirmed, and no job has shown up");
  }

  void judge_refusal(const sched::SubmitOutcome& receipt, bool is_news) {
    const bool limit_will_lift = run_.max_queued > 0 && (seen_.siblings_in_queue || !is_news);
    if (receipt.kind == Receipt::refused ||
        (receipt.kind == Receipt::over_limit && !limit_will_lift)) {
      return end(RunState::failed, "rejected: " + receipt.message);
    }
    if (run_.cancel_requested && seen_.jobs) {
      return end(RunState::cancelled, "it was never submitted");
    }
    set(receipt.kind == Receipt::over_limit ? RunState::submitting : RunState::uncertain,
        "to be tried again: " + receipt.message);
    // The scheduler's word is not enough for another attempt: its queue must agree.
    if (!seen_.jobs) return;
    ++run_.attempt;
    run_.sent.reset();
    run_.claimed = false;
    run_.in_doubt_since.reset();
  }

  void note_start() {
    if (seen_.starts.empty() || summary_.started) return;
    for (const StartMarker& start : seen_.starts) {
      summary_.started = std::min(summary_.started.value_or(start.time), start.time);
    }
    run_.in_doubt_since.reset();
    set(RunState::running, "");
  }

  void follow(const JobStatus& active) {
    // The markers are read after the queue, so they may be ahead of it.
    const bool has_just_started = !seen_.is_array && !run_.may_requeue && !seen_.starts.empty();
    const bool is_queued = active.phase == JobPhase::waiting && !has_just_started;
    if (active.phase == JobPhase::ending) {
      in_doubt_for(0);
    } else {
      run_.in_doubt_since.reset();
    }
    set(is_queued ? RunState::queued : RunState::running,
        is_queued || active.phase != JobPhase::waiting ? active.reason : "");
  }

  std::string time_limit_reason() const {
    return run_.time_limit ? "it reached its time limit of " + describe_time(*run_.time_limit)
                           : "it reached its time limit";
  }

  void accept_verdict(const JobStatus& job) {
    if (job.phase == JobPhase::killed) return end(RunState::failed, job.reason);
    if (job.phase == JobPhase::cancelled) return end(RunState::cancelled, job.reason);
    end(RunState::timeout, job.reason.empty() ? time_limit_reason() : job.reason);
  }

  void judge_exit_markers() {
    const auto& exits = seen_.exits;
    if (const auto exit = std::find_if(exits.begin(), exits.end(), ended_by_signal);
        exit != exits.end()) {
      return judge_signal(*exit);
    }
    const auto failed = std::find_if(exits.begin(), exits.end(),
                                     [](const ExitMarker& exit) { return exit.status != 0; });
    if (failed == exits.end()) {
      if (seen_.is_array && find_failed_exit(seen_) != nullptr) return judge_end_without_marker();
      return end(RunState::completed, "", 0);
    }
    // The scheduler gets one chance to give a better reason.
    if (seen_.scheduler_asked || in_doubt_for(kWaitForMarkerOfFailure)) {
      end(RunState::failed, describe_exit(failed->status), failed->status);
    }
  }

  // A signal does not tell a time limit from a cancel or a lack of memory; the scheduler does.
  void judge_signal(const ExitMarker& exit) {
    const JobStatus* active = find_active(seen_);
    if (run_.cancel_requested && exit.signalled) return end(RunState::cancelled, "");
    if (active != nullptr && active->phase == JobPhase::waiting && run_.may_requeue) {
      return follow(*active);
    }
    const bool scheduler_is_done = seen_.jobs && active == nullptr;
    if (!scheduler_is_done && !in_doubt_for(moment_.grace_seconds)) return;

    const bool scheduler_saw_success =
        find_phase(seen_, {JobPhase::exited}) != nullptr && find_failed_exit(seen_) == nullptr;
    if (scheduler_saw_success && exit.status == 0) return end(RunState::completed, "", 0);
    if (exit.signalled && used_up_its_time(exit))
      return end(RunState::timeout, time_limit_reason());
    if (exit.signalled) return end(RunState::failed, "it was told to end by a signal");
    end(RunState::failed, describe_exit(exit.status), exit.status);
  }

  // A job's first marker comes a little after its time starts to count. With no queue, that is
  // as soon as it is sent.
  bool used_up_its_time(const ExitMarker& exit) const {
    const bool has_no_queue = run_.route.scheduler == Scheduler::local && !run_.route.login;
    const std::optional<std::int64_t> start = has_no_queue ? run_.sent : summary_.started;
    if (!run_.time_limit || !start) return false;
    const std::int64_t slack = std::min(*run_.time_limit / 10, kTimeLimitSlack);
    return exit.time - *start >= *run_.time_limit - slack;
  }

  void judge_end_without_marker() {
    const JobStatus* failed = find_failed_exit(seen_);
    const bool is_listed = find_phase(seen_, {JobPhase::exited}) != nullptr;
    if (run_.cancel_requested && (failed != nullptr || !is_listed)) {
      return end(RunState::cancelled, "");
    }
    if (failed != nullptr) {
      if (!in_doubt_for(kWaitForMarkerOfFailure)) return;
      return end(RunState::failed, describe_silent_failure(*failed), failed->exit_code);
    }
    // The members of an array that are still listed do not speak for those that are not.
    const bool speaks_for_all =
        !seen_.is_array ||
        (seen_.jobs && !seen_.starts.empty() &&
         std::ssize(*seen_.jobs) >= seen_.starts[0].array_size.value_or(std::ssize(seen_.starts)));
    if (!is_listed || !speaks_for_all) {
      return lose_after_grace("the scheduler no longer knows it, and it left no exit status");
    }
    if (in_doubt_for(kWaitForMarkerOfSuccess)) end(RunState::completed, "", 0);
  }

  std::string describe_silent_failure(const JobStatus& job) const {
    std::string cause = job.exit_code ? describe_exit(*job.exit_code) : "it was killed";
    if (summary_.started) return cause;
    return (job.exit_code ? cause : "it failed") +
           ", and left no trace in its run folder; can the compute nodes write to " +
           run_.site_root + "?";
  }

  RunRecord& run_;
  RunSummary& summary_;
  const Observation& seen_;
  Moment moment_;
};

}  // namespace

RunRecord advance(RunRecord run, const Observation& seen, Moment moment) {
  if (!is_settled(run.summary.state)) Judgement(run, seen, moment).pass();
  return run;
}

bool can_be_cancelled(const Observation& seen) {
  return find_phase(seen, {JobPhase::running, JobPhase::waiting}) != nullptr;
}

bool may_send(const RunRecord& run, std::int64_t now) {
  return !is_over(run.summary.state) && !run.claimed && !run.cancel_requested &&
         (!run.sent || now - *run.sent < kClaimLifetime);
}

bool is_worth_asking_about(const RunRecord& run, std::int64_t now) {
  const bool may_turn_up =
      run.summary.state == RunState::lost && now - run.summary.ended.value_or(0) < kHopeForTheLost;
  return run.sent && (!is_finished(run) || may_turn_up);
}

}  // namespace gpujob::track
