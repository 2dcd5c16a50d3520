#pragma once

#include "cli/command.hpp"
#include "model/plan.hpp"
#include "model/run_record.hpp"

// Turns job scripts into runs on record. cli/run_tracking.hpp submits and follows them.
namespace gpujob::cli {

// How this machine reaches the site; for a track::Connection.
Route route_from_here(const Site& site);

// The runs of one command. Their jobs are submitted from one folder, which holds `files`.
class NewGroup {
 public:
  explicit NewGroup(const std::vector<NamedText>& files);

  // The next run, to be filled in and then saved. `name` is the user's name for the job, if any.
  RunRecord draft(RunKind kind, const Site& site, const std::string& name);
  RunRecord draft(RunKind kind, const Site& site, const Plan& plan, const std::string& name);
  void save(const RunRecord& run, const std::string& script, const Strings& arguments = {});

  const std::vector<RunRecord>& runs() const { return runs_; }

 private:
  std::string id_;
  int drafts_ = 0;
  std::vector<RunRecord> runs_;
};

// As the job sees it, from the folder that it is submitted from.
std::string results_folder(const RunRecord& run);

// --detach, --dry-run, --json
std::vector<Option> launch_options();
// For --dry-run: prints the script, and says how it would be submitted.
void show_dry_run(const Site& site, const std::string& script);

}  // namespace gpujob::cli
