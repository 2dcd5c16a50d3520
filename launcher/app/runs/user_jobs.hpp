#pragma once

#include "app/sites/site_lookup.hpp"
#include "app/workspace.hpp"
#include "sched/own_script.hpp"

// The user's own program, for `run`, or job script, for `submit`, on its way to being a run.
namespace gpujob::app {

struct JobInput {
  SiteRequest asked;
  Strings arguments;
  Strings inputs;
  Strings outputs;
  bool sampled = true;
};

// All that a dry run checks and shows.
struct ReadyJob {
  JobInput input;  // its outputs are checked patterns
  std::string script;
  std::vector<JobFile> files;
  std::optional<Plan> plan;                     // for a program
  std::optional<sched::OwnScript> user_script;  // or for a script
  bool starts_here = false;                     // in the current folder, so that no file travels
  Strings after;                                // the ids of the jobs that it waits for
};

ReadyJob prepare_program(Workspace& workspace, JobInput input, const Strings& sources,
                         const Strings& nvcc_flags);
// What `check` says of the script together with the request's further directives.
Findings check_submission(Workspace& workspace, const SiteRequest& asked, const NamedText& file);
ReadyJob prepare_script(Workspace& workspace, JobInput input, const NamedText& file);
RunRecord create_run(Workspace& workspace, const ReadyJob& job);

}  // namespace gpujob::app
