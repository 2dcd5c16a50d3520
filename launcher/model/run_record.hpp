#pragma once

#include "model/run.hpp"

namespace gpujob {

// How a run's site is reached. It is fixed at submission, so a later edit of the site file cannot
// make gpujob look for the job in another place.
struct Route {
  Scheduler scheduler = Scheduler::local;
  std::optional<Login> login;  // none: this machine
  std::string machine;         // the only host that sees the processes of a `local` job
  std::string workdir;  // may hold ~ and $NAME; empty: the job uses this machine's run folder
  int min_poll_seconds = 0;
  std::map<std::string, std::string> environment;  // the variables that chose the cluster
};

// All that is stored about a run. Times are seconds since the epoch, on this machine's clock.
struct RunRecord {
  RunSummary summary;
  std::string site_source;  // the site's file, or the name of a built-in site
  Route route;
  std::string job_name;       // ends in the run's token
  Strings arguments;          // for the script
  std::string submit_folder;  // empty: the group's work folder
  bool own_output = false;    // the script's directives say where the scheduler's output goes
  bool may_requeue = false;
  std::optional<std::int64_t> time_limit;
  int max_queued = 0;  // of its group at once; 0: no cap
  Strings outputs;     // patterns of the files to bring back
  std::string origin;  // the folder that they are for

  int attempt = 1;                   // rises only once the scheduler surely has no such job
  std::optional<std::int64_t> sent;  // when this attempt first left, or may have
  bool claimed = false;              // the site is known to have started this attempt
  std::string cluster;
  std::string site_root;  // the absolute path of the site's workdir, from the first attempt on
  bool cancel_requested = false;
  std::optional<std::int64_t> in_doubt_since;  // the job seems over, and its outcome is not clear
  bool copied = false;                         // its files have come home
};

// No evidence can change this state any more.
bool is_settled(RunState state);
// Settled or lost.
bool is_over(RunState state);
// The job writes into this machine's run folder, so nothing needs copying.
bool runs_in_place(const Route& route);
// Over, and with nothing left to bring home.
bool is_finished(const RunRecord& run);

}  // namespace gpujob
