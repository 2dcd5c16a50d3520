#pragma once

#include "store/run_store.hpp"
#include "track/poll_trip.hpp"
#include "track/pursuit.hpp"
#include "track/submit_trip.hpp"

namespace gpujob::track {

struct PollNews {
  bool scheduler_asked = false;
  std::string scheduler_fault;
  bool state_changed = false;
  bool verdict_due = false;  // a job has just been seen to end, and not yet how
  bool more_to_copy = false;
};

// The runs that share a route, and the single steps that move them on. Each step saves what it
// learns, so the program may die between any two.
class SiteTracker {
 public:
  SiteTracker(const Context& context, std::vector<RunRecord> runs);

  const std::vector<RunRecord>& runs() const { return runs_; }
  const Route& route() const { return runs_.front().route; }
  bool login_was_refused() const { return connection_.was_refused(); }
  bool has_answered() const { return has_answered_; }
  bool all_finished() const;
  bool has_runs_to_ask_about() const;
  bool polled_within(std::int64_t seconds) const;

  void request_cancel();
  // Submits the runs that may be sent, as far as their groups' caps allow.
  void send_due();
  // Also cancels the jobs that it finds alive against the user's wish.
  PollNews poll(PollOrder order);
  // Tells in the records of runs that were under way why they got no further.
  void note_giving_up(const std::string& reason);

 private:
  using Indexes = std::vector<std::size_t>;

  void change(std::size_t index, const std::function<void(RunRecord&)>& edit);
  void apply(std::size_t index, const Observation& seen, bool all_sent, PollNews& news);
  std::vector<Part> trip(const std::string& script, std::chrono::seconds deadline);
  Indexes due_runs() const;
  bool group_has_job(const RunRecord& run, bool in_queue) const;
  sched::Reply open_root(const RunRecord& run);
  std::optional<Parcel> pack(std::size_t index);
  void send(const Indexes& batch);
  void cancel(const std::vector<sched::JobRef>& jobs);

  const Context& context_;
  store::RunStore store_;
  std::vector<RunRecord> runs_;
  Connection connection_;
  std::map<std::string, sched::Reply> roots_;        // by workdir
  std::map<std::string, std::size_t> marker_count_;  // by run, as of the last poll
  bool has_answered_ = false;
};

}  // namespace gpujob::track
