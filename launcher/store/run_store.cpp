#include "store/run_store.hpp"

#include <filesystem>
#include <set>
#include <tuple>

#include "store/disk.hpp"
#include "store/record_format.hpp"

namespace gpujob::store {
namespace {

constexpr std::size_t kMaxFileBytes = std::size_t{256} << 20;

// Milliseconds in base 36, offset so that the first of the eight characters is a letter.
std::string group_id(std::int64_t now_ms) {
  constexpr std::string_view kDigits = "0123456789abcdefghijklmnopqrstuvwxyz";
  constexpr std::int64_t kStartOf2025 = 1'735'689'600'000;
  constexpr std::int64_t kFirstId = 10 * 78'364'164'096;  // a0000000
  std::string id;
  for (std::int64_t rest = kFirstId + std::max<std::int64_t>(now_ms - kStartOf2025, 0); rest > 0;
       rest /= 36) {
    id.insert(id.begin(), kDigits[static_cast<std::size_t>(rest % 36)]);
  }
  return id;
}

bool is_log(std::string_view name) {
  return is_plain_name(name) && (name == "log" || name.starts_with("log."));
}

// By length first, so that run 2 of a group comes before run 10.
bool comes_before(const std::string& a, const std::string& b) {
  return std::tuple(group_of(a), a.size(), a) < std::tuple(group_of(b), b.size(), b);
}

std::vector<NamedText> files_below(const std::string& folder) {
  std::vector<NamedText> files;
  for (const auto& file : file_sizes(folder)) {
    files.push_back(
        {file.first, read_from(folder + "/" + file.first, 0, kMaxFileBytes).value_or("")});
  }
  return files;
}

void make_folder_for(const std::string& file) { make_folder(file.substr(0, file.rfind('/'))); }

}  // namespace

std::string run_folder(const std::string& root, const std::string& id) {
  return root + "/runs/" + id;
}

std::string work_folder(const std::string& root, const std::string& group) {
  return root + "/work/" + group;
}

std::string group_of(const std::string& id) { return id.substr(0, id.find('-')); }

bool is_run_id(const std::string& name) {
  const Strings halves = split(name, '-');
  return halves.size() == 2 && halves[0].size() == group_id(0).size() && parse_integer(halves[1]);
}

bool is_copyable(std::string_view path) {
  const Strings steps = split(path, '/');
  const bool stays_inside = std::none_of(steps.begin(), steps.end(), [](const std::string& step) {
    return step.empty() || step == "." || step == ".." || printable(step) != step;
  });
  if (!stays_inside || steps.empty()) return false;
  if (steps.size() == 1) return is_log(path);
  return steps[0] == "outputs" || (steps[0] == "results" && steps.size() == 2);
}

RunStore::RunStore(const std::string& root) : root_(std::filesystem::absolute(root)) {}

std::string RunStore::create_group(std::int64_t now_ms, const std::vector<NamedText>& files) const {
  while (!make_folder(work_folder(root_, group_id(now_ms)))) ++now_ms;
  std::string group = group_id(now_ms);
  try {
    for (const NamedText& file : files) {
      const std::string path = work_folder(root_, group) + "/" + file.name;
      make_folder_for(path);
      write_at(path, 0, file.text);
    }
  } catch (const Error&) {
    remove_work_folder(group);
    throw;
  }
  return group;
}

// The folder gets its name last, so a crash leaves no run that looks damaged. Nothing is synced
// yet: the update that comes before any submission does that.
void RunStore::create_run(const RunRecord& run, const std::string& script) const {
  const std::string draft = folder("." + run.summary.id);
  try {
    make_folder(draft);
    replace_file(draft + "/script.sh", script, Durability::cached);
    replace_file(draft + "/run.json", write_record(run), Durability::cached);
    move(draft, folder(run.summary.id));
  } catch (const Error&) {
    remove_tree(draft);
    throw;
  }
}

RunRecord RunStore::load(const std::string& id) const {
  if (!is_plain_name(id)) throw Error("its folder's name is not one that gpujob gives");
  const auto text = read_from(folder(id) + "/run.json", 0, kMaxRecordBytes);
  if (!text) throw Error("its record is damaged: the file is missing");
  RunRecord run = read_record(*text);
  run.summary.id = id;
  return run;
}

std::optional<RunRecord> RunStore::update(const std::string& id,
                                          const std::function<void(RunRecord&)>& change) const {
  if (!modified_at(folder(id))) return std::nullopt;
  const Lock lock(folder(id) + "/lock");
  RunRecord run = load(id);
  const std::string before = write_record(run);
  change(run);
  if (const std::string after = write_record(run); after != before) {
    replace_file(folder(id) + "/run.json", after, Durability::synced);
  }
  return run;
}

void RunStore::remove(const Strings& run_ids) const {
  std::set<std::string> groups;
  for (const std::string& id : run_ids) {
    const std::string hidden = folder("." + id);
    remove_tree(hidden);
    move(folder(id), hidden);
    remove_tree(hidden);
    groups.insert(group_of(id));
  }
  for (const std::string& id : ids()) groups.erase(group_of(id));
  for (const std::string& group : groups) remove_work_folder(group);
}

void RunStore::remove_work_folder(const std::string& group) const {
  if (is_plain_name(group)) remove_tree(work_folder(root_, group));
}

Strings RunStore::ids() const {
  Strings ids = names_in(root_ + "/runs");
  std::sort(ids.begin(), ids.end(), comes_before);
  return ids;
}

Listing RunStore::list() const {
  Listing listing;
  for (const std::string& id : ids()) {
    try {
      listing.runs.push_back(load(id));
    } catch (const Error& error) {
      const Problem& cause = error.problems().front();
      listing.damaged.push_back(
          {id,
           {.message = "run " + id + " cannot be read: " + cause.message,
            .fix = cause.fix.empty() ? "remove it with `gpujob clean " + id + "`" : cause.fix,
            .place = folder(id) + "/run.json"}});
    }
  }
  return listing;
}

std::string RunStore::script(const std::string& id) const {
  return read_from(folder(id) + "/script.sh", 0, kMaxFileBytes).value_or("");
}

std::vector<NamedText> RunStore::work_files(const std::string& group) const {
  return files_below(work_folder(root_, group));
}

std::vector<NamedText> RunStore::result_files(const std::string& id) const {
  std::vector<NamedText> files = files_below(folder(id) + "/results");
  std::erase_if(files, [](const NamedText& file) { return !file.name.ends_with(".jsonl"); });
  return files;
}

Strings RunStore::log_files(const std::string& id) const {
  Strings paths;
  for (const std::string& name : names_in(folder(id))) {
    if (is_log(name)) paths.push_back(folder(id) + "/" + name);
  }
  return paths;
}

std::map<std::string, std::int64_t> RunStore::copied_sizes(const std::string& id) const {
  std::map<std::string, std::int64_t> sizes = file_sizes(folder(id));
  std::erase_if(sizes, [](const auto& file) { return !is_copyable(file.first); });
  return sizes;
}

void RunStore::write_copy(const std::string& id, const std::string& path, std::int64_t offset,
                          std::string_view bytes) const {
  if (!is_copyable(path)) {
    throw Error("the site sent a file that has no place in a run folder: " + path, "",
                ErrorKind::failed);
  }
  if (!modified_at(folder(id))) return;
  make_folder_for(folder(id) + "/" + path);
  write_at(folder(id) + "/" + path, offset, bytes);
}

std::optional<std::int64_t> RunStore::last_poll(const std::string& id) const {
  return modified_at(folder(id) + "/polled");
}

void RunStore::note_poll(const std::string& id) const { touch(folder(id) + "/polled"); }

}  // namespace gpujob::store
