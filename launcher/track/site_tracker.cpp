#include "track/site_tracker.hpp"

#include <set>
#include <tuple>

#include "exec/host.hpp"
#include "track/route.hpp"
#include "track/state_rule.hpp"
#include "track/wrapper.hpp"
#include "util/shell.hpp"

namespace gpujob::track {
namespace {

using std::chrono::seconds;
constexpr std::size_t kRunsPerSubmitTrip = 50;
// Long enough for a busy controller, and for a trip's fill of files over a slow line.
constexpr seconds kTripDeadline{180};
constexpr seconds kDeadlinePerSubmission{20};
constexpr std::size_t kSlowestBytesPerSecond = 50'000;

auto progress_of(const RunRecord& run) {
  return std::tie(run.summary.state, run.summary.reason, run.summary.job_id, run.summary.started,
                  run.attempt, run.claimed, run.in_doubt_since, run.copied);
}

bool is_in_flight(const RunRecord& run) { return run.sent && !is_over(run.summary.state); }

void end_unsent(RunRecord& run, RunState state, std::string reason) {
  run.summary.state = state;
  run.summary.reason = std::move(reason);
  run.summary.ended = exec::epoch_seconds();
}

}  // namespace

SiteTracker::SiteTracker(const Context& context, std::vector<RunRecord> runs)
    : context_(context),
      store_(context.state_folder),
      runs_(std::move(runs)),
      connection_(runs_.front().route, context.with_terminal) {}

bool SiteTracker::all_finished() const {
  return std::all_of(runs_.begin(), runs_.end(), is_finished);
}

bool SiteTracker::has_runs_to_ask_about() const {
  const std::int64_t now = exec::epoch_seconds();
  return std::any_of(runs_.begin(), runs_.end(),
                     [&](const RunRecord& run) { return is_worth_asking_about(run, now); });
}

bool SiteTracker::polled_within(std::int64_t last_seconds) const {
  const std::int64_t now = exec::epoch_seconds();
  return std::all_of(runs_.begin(), runs_.end(), [&](const RunRecord& run) {
    return !is_worth_asking_about(run, now) ||
           std::abs(now - store_.last_poll(run.summary.id).value_or(0)) < last_seconds;
  });
}

void SiteTracker::change(std::size_t index, const std::function<void(RunRecord&)>& edit) {
  RunRecord& run = runs_[index];
  if (std::optional<RunRecord> saved = store_.update(run.summary.id, edit)) {
    run = std::move(*saved);
  } else {
    end_unsent(run, RunState::lost, "its run folder has been removed");
    run.sent.reset();
    run.copied = true;
  }
  if (context_.on_change) context_.on_change(run);
}

std::vector<Part> SiteTracker::trip(const std::string& script, seconds deadline) {
  std::vector<Part> parts = connection_.run(
      context_.site_functions + script, deadline + seconds{script.size() / kSlowestBytesPerSecond});
  has_answered_ = true;
  return parts;
}

void SiteTracker::request_cancel() {
  for (std::size_t index = 0; index < runs_.size(); ++index) {
    if (is_over(runs_[index].summary.state)) continue;
    change(index, [](RunRecord& run) {
      if (is_over(run.summary.state)) return;
      run.cancel_requested = true;
      if (!run.sent) end_unsent(run, RunState::cancelled, "it was never submitted");
    });
  }
}

void SiteTracker::note_giving_up(const std::string& reason) {
  for (const std::size_t index : due_runs()) {
    change(index, [&](RunRecord& run) {
      if (!may_send(run, exec::epoch_seconds())) return;
      run.summary.state = RunState::uncertain;
      run.summary.reason = (run.sent ? "" : "not sent yet: ") + reason;
    });
  }
}

SiteTracker::Indexes SiteTracker::due_runs() const {
  std::map<std::string, int> in_flight;
  for (const RunRecord& run : runs_) in_flight[run.summary.group] += is_in_flight(run) ? 1 : 0;
  const std::int64_t now = exec::epoch_seconds();
  Indexes due;
  for (std::size_t index = 0; index < runs_.size(); ++index) {
    const RunRecord& run = runs_[index];
    if (!may_send(run, now)) continue;
    if (run.sent || run.max_queued == 0 || in_flight[run.summary.group]++ < run.max_queued) {
      due.push_back(index);
    }
  }
  return due;
}

bool SiteTracker::group_has_job(const RunRecord& run, bool in_queue) const {
  return std::any_of(runs_.begin(), runs_.end(), [&](const RunRecord& other) {
    return !other.summary.job_id.empty() && other.summary.group == run.summary.group &&
           other.site_root == run.site_root && (!in_queue || is_in_flight(other));
  });
}

// The reply's output is the folder's absolute path.
sched::Reply SiteTracker::open_root(const RunRecord& run) {
  if (!run.site_root.empty()) return {.out = run.site_root};
  if (runs_in_place(run.route)) return {.out = store_.root()};
  if (!roots_.contains(run.route.workdir)) {
    const std::string code = "open_root " + folder_word(run.route.workdir);
    const std::vector<Part> parts = trip("part root eval " + shell_quote(code), kTripDeadline);
    roots_[run.route.workdir] = parts.empty() ? sched::Reply{} : parts.back().reply;
  }
  return roots_[run.route.workdir];
}

void SiteTracker::send_due() {
  for (Indexes due = due_runs(); !due.empty() && !exec::interrupted(); due = due_runs()) {
    due.resize(std::min(due.size(), kRunsPerSubmitTrip));
    send(due);
  }
}

// Puts on record that the run is about to leave. Nothing if it must not, after all.
std::optional<Parcel> SiteTracker::pack(std::size_t index) {
  const sched::Reply root = open_root(runs_[index]);
  const std::string script = store_.script(runs_[index].summary.id);
  const std::int64_t now = exec::epoch_seconds();
  change(index, [&](RunRecord& run) {
    if (!may_send(run, now)) return;
    if (script.empty()) return end_unsent(run, RunState::failed, "its script has been removed");
    if (run.sent) return;
    if (root.status != 0 || !root.out.starts_with('/')) {
      return end_unsent(
          run, RunState::failed,
          "the site's workdir " + run.route.workdir + " cannot be used: " + sched::complaint(root));
    }
    run.sent = now;
    run.site_root = root.out;
  });
  const RunRecord& run = runs_[index];
  if (!may_send(run, now)) return std::nullopt;
  return Parcel{run, script, wrap_script(run, script, context_.wrapper_code)};
}

void SiteTracker::send(const Indexes& batch) {
  connection_.log_in();
  Indexes sent;
  std::vector<Parcel> parcels;
  std::set<std::string> work_folders;
  for (const std::size_t index : batch) {
    std::optional<Parcel> parcel = pack(index);
    if (!parcel) continue;
    const RunRecord& run = runs_[index];
    if (!runs_in_place(run.route) && !group_has_job(run, false) &&
        work_folders.insert(store::work_folder(run.site_root, run.summary.group)).second) {
      parcel->work_files = store_.work_files(run.summary.group);
    }
    parcels.push_back(std::move(*parcel));
    sent.push_back(index);
  }
  if (sent.empty()) return;

  const std::vector<Part> parts =
      trip(submit_script(parcels), kTripDeadline + kDeadlinePerSubmission * sent.size());
  for (std::size_t place = 0; place < sent.size(); ++place) {
    const sched::Reply* found = find_part(parts, "claim " + std::to_string(place));
    const sched::Reply reply = found != nullptr ? *found : sched::Reply{};
    Observation seen = read_claim(parcels[place].run, reply);
    if (seen.claim != Claim::taken && seen.claim != Claim::withdrawn) {
      throw Error("cannot write the run's files: " + sched::complaint(reply),
                  "make room under " + parcels[place].run.site_root, ErrorKind::failed);
    }
    seen.siblings_in_queue = group_has_job(parcels[place].run, true);
    PollNews ignored;
    apply(sent[place], seen, false, ignored);
  }
}

void SiteTracker::apply(std::size_t index, const Observation& seen, bool all_sent, PollNews& news) {
  const Moment moment{exec::epoch_seconds(), context_.grace_seconds};
  const auto edit = [&](RunRecord& run) {
    run = advance(std::move(run), seen, moment);
    if (all_sent && is_over(run.summary.state)) run.copied = true;
  };
  // Most polls change nothing, and so need neither the lock nor the disk.
  const RunRecord before = runs_[index];
  RunRecord trial = before;
  edit(trial);
  if (progress_of(trial) == progress_of(before)) return;
  change(index, edit);
  const RunRecord& after = runs_[index];
  news.state_changed = news.state_changed || after.summary.state != before.summary.state;
  news.verdict_due = news.verdict_due || (after.in_doubt_since && !before.in_doubt_since);
}

PollNews SiteTracker::poll(PollOrder order) {
  const std::int64_t now = exec::epoch_seconds();
  Indexes indexes;
  std::vector<PolledRun> polled;
  for (std::size_t index = 0; index < runs_.size(); ++index) {
    const RunRecord& run = runs_[index];
    if (!is_worth_asking_about(run, now)) continue;
    indexes.push_back(index);
    polled.push_back({.record = run, .known_markers = marker_count_[run.summary.id]});
    if (!runs_in_place(run.route) || !run.outputs.empty()) {
      polled.back().at_home = store_.copied_sizes(run.summary.id);
    }
  }
  if (polled.empty()) return {};

  const seconds deadline = kTripDeadline + 2 * std::chrono::ceil<seconds>(order.watch);
  const PollReply reply = read_poll(polled, trip(poll_script(polled, order, now), deadline));
  for (const SentFile& file : reply.files) {
    store_.write_copy(polled[file.run].record.summary.id, file.path, file.offset, file.bytes);
  }
  PollNews news{.scheduler_asked = reply.scheduler_asked,
                .scheduler_fault = reply.scheduler_fault,
                .more_to_copy = reply.more_to_send && !reply.files.empty()};
  std::vector<sched::JobRef> unwanted;
  for (std::size_t place = 0; place < indexes.size(); ++place) {
    const Observation& seen = reply.seen[place];
    apply(indexes[place], seen, reply.all_sent[place], news);
    const RunRecord& run = runs_[indexes[place]];
    marker_count_[run.summary.id] = reply.marker_counts[place];
    if (seen.jobs) store_.note_poll(run.summary.id);
    if (is_over(run.summary.state)) {
      const bool had_its_turn = polled[place].record.summary.state == run.summary.state;
      news.more_to_copy = news.more_to_copy || (!is_finished(run) && !had_its_turn);
    } else if (run.cancel_requested && can_be_cancelled(seen)) {
      unwanted.push_back(job_ref(run, now));
    }
  }
  if (!unwanted.empty()) cancel(unwanted);
  return news;
}

void SiteTracker::cancel(const std::vector<sched::JobRef>& jobs) {
  connection_.ask({sched::backend_for(route().scheduler).cancel_query(jobs)});
}

}  // namespace gpujob::track
