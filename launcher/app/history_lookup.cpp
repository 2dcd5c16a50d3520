#include "app/history_lookup.hpp"

#include <utility>

#include "app/files.hpp"
#include "app/in_parallel.hpp"
#include "app/result_lookup.hpp"
#include "app/runs/run_selection.hpp"
#include "app/sites/site_lookup.hpp"
#include "results/reader.hpp"
#include "results/verdict.hpp"

namespace gpujob::app {
namespace {

using results::Round;

Round read_round(Workspace& workspace, const std::vector<RunRecord>& group) {
  std::vector<results::Run> runs = mapped(group, [&](const RunRecord& run) {
    return results::read_run(with_results(workspace, run), results::Extent::for_verdicts);
  });
  results::judge_runs(runs);
  return results::summarise(group.front().summary.group,
                            mapped(runs, [](const results::Run& run) { return &run; }));
}

bool is_of_site(const RunSummary& run, const std::string& site) {
  return site.empty() || equal_ignoring_case(run.site, site);
}

// By site only now, since a run may keep the record of what another site left out.
void add_studies(const std::vector<results::Run>& runs, const std::string& site, Past& past) {
  for (results::Study& study : results::make_studies(runs)) {
    std::erase_if(study.points, [&](const results::StudyPoint& point) {
      return !site.empty() && !equal_ignoring_case(point.place.site, site);
    });
    if (!study.points.empty()) past.studies.push_back(std::move(study));
  }
}

Past stored_past(Workspace& workspace, const std::string& site) {
  std::vector<std::vector<RunRecord>> groups;
  std::vector<RunRecord> of_studies;
  for (RunRecord& run : select_runs(workspace, {})) {
    const RunSummary& summary = run.summary;
    if (!is_finished(run) || !is_of_site(summary, site)) continue;
    if (summary.study) of_studies.push_back(run);
    if (!is_benchmark(summary.kind)) continue;
    if (groups.empty() || groups.back().front().summary.group != summary.group)
      groups.emplace_back();
    groups.back().push_back(std::move(run));
  }
  Past past{std::vector<Round>(groups.size())};
  in_parallel(groups.size(), [&](std::size_t i) {
    past.rounds[i] = read_round(workspace, std::exchange(groups[i], {}));
  });
  add_studies(results_of(workspace, of_studies), site, past);
  return past;
}

Past named_past(Workspace& workspace, const Strings& operands, const std::string& site) {
  Past past;
  std::vector<Round>& rounds = past.rounds;
  for (const std::string& operand : operands) {
    const std::vector<results::Run> runs = load_results(workspace, operand);
    add_studies(runs, site, past);
    std::vector<std::vector<const results::Run*>> groups;
    for (const results::Run& run : runs) {
      if (run.summary.study || !is_of_site(run.summary, site)) continue;
      if (groups.empty() || groups.back().front()->summary.group != run.summary.group)
        groups.emplace_back();
      groups.back().push_back(&run);
    }
    for (const auto& group : groups)
      rounds.push_back(
          results::summarise(groups.size() == 1 ? operand : group.front()->summary.group, group));
  }
  if (std::ranges::all_of(rounds, [](const Round& round) { return round.created > 0; }))
    std::ranges::stable_sort(rounds, {}, &Round::created);
  std::ranges::stable_sort(past.studies, {}, &results::Study::created);
  return past;
}

}  // namespace

Past load_past(Workspace& workspace, const Strings& operands, const std::string& site) {
  const std::string name = is_file(site) ? load_site(workspace, site).name : site;
  Past past =
      operands.empty() ? stored_past(workspace, name) : named_past(workspace, operands, name);
  // A site that has been renamed or removed still has its history.
  if (past.rounds.empty() && past.studies.empty() && !site.empty()) site_file(workspace, site);
  return past;
}

}  // namespace gpujob::app
