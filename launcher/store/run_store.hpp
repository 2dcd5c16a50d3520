#pragma once

#include <functional>

#include "model/run_record.hpp"
#include "util/error.hpp"

namespace gpujob::store {

// The same layout serves at a site, under its workdir.
std::string run_folder(const std::string& root, const std::string& id);
std::string work_folder(const std::string& root, const std::string& group);
// A run's id is its group's, a hyphen and a number.
std::string group_of(const std::string& id);
bool is_run_id(const std::string& name);
// A log, a result file or an output: all that a site may send home.
bool is_copyable(std::string_view path);

struct DamagedRun {
  std::string id;
  Problem problem;
};

struct Listing {
  std::vector<RunRecord> runs;  // oldest first
  std::vector<DamagedRun> damaged;
};

// The runs on this machine, a folder each. docs/tracking.md describes the files.
class RunStore {
 public:
  explicit RunStore(const std::string& root);

  const std::string& root() const { return root_; }
  std::string folder(const std::string& id) const { return run_folder(root_, id); }

  // Gives the new group's id. Ids sort by time.
  std::string create_group(std::int64_t now_ms, const std::vector<NamedText>& files) const;
  void create_run(const RunRecord& run, const std::string& script) const;
  // Reads the record afresh under its lock, and saves the change. Nothing if the run is gone.
  std::optional<RunRecord> update(const std::string& id,
                                  const std::function<void(RunRecord&)>& change) const;
  // With a group's last run goes its work folder.
  void remove(const Strings& run_ids) const;
  void remove_work_folder(const std::string& group) const;

  Listing list() const;
  Strings ids() const;
  std::string script(const std::string& id) const;
  std::vector<NamedText> work_files(const std::string& group) const;
  std::vector<NamedText> result_files(const std::string& id) const;
  Strings log_files(const std::string& id) const;

  std::map<std::string, std::int64_t> copied_sizes(const std::string& id) const;
  // Throws unless the path is copyable.
  void write_copy(const std::string& id, const std::string& path, std::int64_t offset,
                  std::string_view bytes) const;

  // When the scheduler last answered about the run.
  std::optional<std::int64_t> last_poll(const std::string& id) const;
  void note_poll(const std::string& id) const;

 private:
  RunRecord load(const std::string& id) const;

  std::string root_;
};

}  // namespace gpujob::store
