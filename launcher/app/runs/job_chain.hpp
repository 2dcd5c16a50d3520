#pragma once

#include "app/runs/user_jobs.hpp"

// A job that starts once others, its parents, have completed.
namespace gpujob::app {

// Those that are not known to have completed.
struct Parents {
  std::vector<RunRecord> runs;
  Strings jobs;  // as the user named them
  Strings ids;   // for the site's scheduler, of those that it can wait for
};

// Of RUNs and JOBs. It connects nowhere.
Parents find_parents(Workspace& workspace, const Strings& references);

enum class Waiting { allowed, refused };

// Asks how they stand, and waits here for those that the site's scheduler cannot wait for. Throws
// if one has failed. False after Ctrl-C.
bool await_parents(Workspace& workspace, const Site& site, Parents& parents, Waiting waiting);

// A job that has parents is submitted at once.
RunRecord create_run_after(Workspace& workspace, ReadyJob job, Parents parents);

}  // namespace gpujob::app
