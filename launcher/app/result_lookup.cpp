#include "app/result_lookup.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <set>

#include "app/files.hpp"
#include "app/in_parallel.hpp"
#include "app/runs/run_selection.hpp"
#include "app/studies/study_points.hpp"
#include "config/document.hpp"
#include "results/reader.hpp"
#include "results/verdict.hpp"
#include "util/range_lists.hpp"

namespace gpujob::app {
namespace {

namespace fs = std::filesystem;
using Runs = std::vector<results::Run>;

constexpr std::size_t kMaxResultFileBytes = std::size_t{256} << 20;
constexpr std::string_view kSitePrefix = "site:";

Runs judged(Runs runs) {
  results::judge_runs(runs);
  return runs;
}

results::Run load_reference(const std::string& name) {
  for (const Reference& reference : all_references()) {
    if (!equal_ignoring_case(reference.name, name)) continue;
    const RunSummary summary{.id = reference.name,
                             .group = reference.name,
                             .site = reference.name,
                             .state = RunState::completed};
    results::Run run = judged({results::read_run({summary, "", {reference.results}})}).front();
    run.source = reference.description;
    for (results::Device& device : run.devices) {
      device.health.repeat.clear();
      if (!reference.published) continue;
      device.health = {};
      device.health.add(device.gpu ? "published" : "gpus", results::Verdict::not_judged,
                        "these are published figures, not results of this benchmark");
    }
    return run;
  }
  throw Error("there is no reference " + name, suggest(name, reference_names()));
}

// No scheduler was asked about these, so the state says only whether a result failed.
results::Run run_of_files(const std::string& path, std::vector<NamedText> files) {
  results::Run run = results::read_run(
      {{.id = path, .group = path, .state = RunState::completed}, "", std::move(files)});
  for (const results::Device& device : run.devices) {
    for (const results::Result& result : device.results) {
      if (result.status == results::Status::failed) run.summary.state = RunState::failed;
    }
  }
  return run;
}

Strings result_files_in(const std::string& folder) {
  Strings paths;
  for (const std::string& name : files_in(folder)) {
    if (name.ends_with(".jsonl")) paths.push_back((fs::path(folder) / name).string());
  }
  return paths;
}

// A job's folder or, like gpujob-results/, a folder of those.
Strings job_folders(const std::string& folder) {
  if (!result_files_in(folder).empty()) return {folder};
  Strings inner;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder, ignored)) {
    if (!result_files_in(entry.path()).empty()) inner.push_back(entry.path().string());
  }
  std::ranges::sort(inner, natural_less);
  return inner;
}

Runs load_folder(const std::string& folder) {
  const auto read = [](const std::string& path) { return read_file(path, kMaxResultFileBytes); };
  return mapped(job_folders(folder), [&](const std::string& job) {
    return run_of_files(job, mapped(result_files_in(job), read));
  });
}

Runs load_path(const std::string& path) {
  Runs runs;
  if (!is_file(path)) {
    runs = load_folder(path);
  } else if (NamedText file = read_file(path, kMaxResultFileBytes);
             results::is_saved_report(file.text)) {
    runs = results::read_saved_report(file);
    if (!runs.empty()) return judged(std::move(runs));
  } else {
    runs.push_back(run_of_files(path, {std::move(file)}));
  }
  if (std::ranges::all_of(runs, [](const auto& run) { return run.devices.empty(); })) {
    throw Error(path + " holds no benchmark results",
                "give a job's gpujob-results/JOB folder, one of its .jsonl files, or what "
                "gpujob report --format json wrote, as UTF-8");
  }
  return judged(std::move(runs));
}

std::vector<RunRecord> newest_at_site(Workspace& workspace, const std::string& site) {
  std::vector<RunRecord> runs = select_runs(workspace, {});
  std::erase_if(runs, [&](const RunRecord& run) {
    return !is_benchmark(run.summary.kind) || !equal_ignoring_case(run.summary.site, site);
  });
  const auto newest = std::find_if(runs.rbegin(), runs.rend(), [](const RunRecord& run) {
    return run.summary.state == RunState::completed;
  });
  if (newest == runs.rend()) {
    throw Error("no benchmark has completed on " + site, "gpujob status lists the runs");
  }
  const std::string group = newest->summary.group;
  std::erase_if(runs, [&](const RunRecord& run) { return run.summary.group != group; });
  return runs;
}

bool exists(const std::string& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

Runs load_whole(Workspace& workspace, const std::string& operand) {
  if (lower(operand).starts_with(kReferencePrefix)) return {load_reference(operand)};
  const bool at_site = operand.starts_with(kSitePrefix);
  if (!at_site && !is_run_reference(workspace, operand)) {
    if (exists(operand)) return load_path(operand);
    if (operand.find_first_of("/.") != std::string::npos) {
      throw Error("there is no run, file or folder " + operand, "check the path");
    }
    if (const std::string name = std::string(kReferencePrefix) + operand;
        has(reference_names(), name)) {
      return {load_reference(name)};
    }
  }
  return results_of(workspace, at_site
                                   ? newest_at_site(workspace, operand.substr(kSitePrefix.size()))
                                   : select_runs(workspace, {operand}));
}

// A node's verdict must not depend on which other nodes the user names with it.
std::vector<RunRecord> rest_of_their_sweeps(Workspace& workspace,
                                            const std::vector<RunRecord>& runs) {
  std::set<std::string> sweeps;
  std::set<std::string> ids;
  for (const RunRecord& run : runs) {
    if (run.summary.kind != RunKind::sweep) continue;
    sweeps.insert(run.summary.group);
    ids.insert(run.summary.id);
  }
  if (sweeps.empty()) return {};
  Strings others = workspace.store().ids();
  std::erase_if(others, [&](const std::string& id) {
    return ids.contains(id) || !sweeps.contains(store::group_of(id));
  });
  return others.empty() ? std::vector<RunRecord>() : select_all_of(workspace, others).runs;
}

// `part` is NODE or NODE:GPU.
Runs keep_part(Runs runs, const std::string& part) {
  Strings known;
  for (results::Run& run : runs) {
    std::erase_if(run.devices, [&](const results::Device& device) {
      const std::string name = device.node + (device.gpu ? fmt::format(":{}", *device.gpu) : "");
      known.push_back(name);
      return part != device.node && part != name;
    });
    std::erase_if(run.absent,
                  [&](const results::Absence& absence) { return absence.node != part; });
  }
  std::erase_if(runs,
                [](const results::Run& run) { return run.devices.empty() && run.absent.empty(); });
  if (runs.empty()) {
    constexpr std::size_t kMostNamed = 12;
    throw Error("there are no results of " + part,
                known.empty() ? "" : "there are results of " + first_few(known, kMostNamed));
  }
  return runs;
}

}  // namespace

bool picks_a_part(const std::string& operand) { return contains(operand, "@") && !exists(operand); }

bool are_studies(const Runs& runs) {
  const auto is_study = [](const results::Run& run) { return run.summary.study.has_value(); };
  const results::Run* study = first_that(runs, is_study);
  const results::Run* other = first_that(runs, std::not_fn(is_study));
  if (study == nullptr || other == nullptr) return study != nullptr;
  throw Error(fmt::format("{} is of a study and {} is not, so they have no table in common",
                          study->summary.id, other->summary.id),
              "name only studies, or only benchmarks");
}

bool holds_results(Workspace& workspace, const Strings& operands, const std::string& path) {
  if (!is_file(path)) return false;
  std::error_code ignored;
  const std::string stored =
      fs::weakly_canonical(fs::path(workspace.state_folder()) / "runs", ignored);
  if (fs::weakly_canonical(path, ignored).string().starts_with(stored + '/')) return true;
  Strings read;
  for (const std::string& operand : operands) {
    read.push_back(picks_a_part(operand) ? operand.substr(0, operand.rfind('@')) : operand);
    for (const std::string& job : job_folders(read.back())) append(read, result_files_in(job));
  }
  return std::ranges::any_of(
      read, [&](const std::string& file) { return fs::equivalent(file, path, ignored); });
}

Runs load_results(Workspace& workspace, const std::string& operand) {
  if (!picks_a_part(operand)) return load_whole(workspace, operand);
  const auto at = operand.rfind('@');
  return keep_part(load_whole(workspace, operand.substr(0, at)), operand.substr(at + 1));
}

Runs load_all_results(Workspace& workspace, const Strings& operands) {
  Runs runs;
  std::set<std::pair<std::string, std::string>> seen;
  for (const std::string& operand : operands) {
    for (results::Run& run : load_results(workspace, operand)) {
      const std::string part = contains(operand, "@") ? operand : "";
      if (seen.insert({run.summary.id, part}).second) runs.push_back(std::move(run));
    }
  }
  return runs;
}

Runs results_of(Workspace& workspace, const std::vector<RunRecord>& runs) {
  const std::vector<RunRecord> others = rest_of_their_sweeps(workspace, runs);
  Runs read(runs.size() + others.size());

  in_parallel(read.size(), [&](std::size_t i) {
    read[i] = results::read_run(
        with_results(workspace, i < runs.size() ? runs[i] : others[i - runs.size()]));
  });
  results::judge_runs(read);
  read.resize(runs.size());
  for (std::size_t i = 0; i < runs.size(); ++i) read[i].points = study_points(workspace, runs[i]);
  return read;
}

std::vector<Reference> all_references() {
  const config::YamlNode index = config::parse_document(embedded("data/reference/index.yaml"));
  std::vector<Reference> references;
  for (const config::YamlNode* entry : index["references"].items()) {
    const std::string& name = (*entry)["name"].text;
    if (auto results = find_embedded("data/reference/" + name + ".jsonl")) {
      references.push_back(
          {std::string(kReferencePrefix) + name,
           fmt::format("{} Source: {}", (*entry)["about"].text, (*entry)["source"].text),
           std::move(*results), (*entry)["published"].is_true()});
    }
  }
  return references;
}

Strings reference_names() { return mapped(all_references(), &Reference::name); }

}  // namespace gpujob::app
