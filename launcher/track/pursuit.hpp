#pragma once

#include "track/connection.hpp"
#include "util/error.hpp"

namespace gpujob::track {

enum class Goal {
  look,            // ask once, unless that was done a moment ago; submit nothing
  look_with_logs,  // ask once, and bring the logs home as far as they go
  submit,          // hand over the runs that are due
  cancel,          // until the scheduler has let go of the runs marked for it
  finish,          // submit, and wait for the end
  finish_with_logs,
};

struct Context {
  std::string state_folder;
  std::string site_functions;  // the text of templates/tracking/site.sh
  std::string wrapper_code;    // and that of wrapper.sh
  std::int64_t grace_seconds = 300;
  TerminalLoan with_terminal;
  std::function<void(const RunRecord&)> on_change;     // called from each site's own thread
  std::function<void(const std::string&)> on_setback;  // so is this, before a site is tried again
  std::function<void()> on_tick;  // called from the caller's, many times a second
};

struct Pursuit {
  std::vector<RunRecord> runs;    // as they now are, in the order given
  std::vector<Problem> troubles;  // of the sites that had to be given up
  bool interrupted = false;
};

// Works on all sites side by side, until each has reached the goal or been given up, or Ctrl-C.
Pursuit pursue(const Context& context, std::vector<RunRecord> runs, Goal goal);

}  // namespace gpujob::track
