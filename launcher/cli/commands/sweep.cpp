#include <fmt/core.h>

#include <utility>

#include "app/runs/spanning_jobs.hpp"
#include "cli/request_options.hpp"
#include "cli/run_outcome.hpp"
#include "util/quantity.hpp"

namespace gpujob::cli {
namespace {

constexpr int kUsualMaxQueued = 20;

std::optional<std::int64_t> read_deadline(const Arguments& arguments) {
  if (!arguments.has("deadline")) return std::nullopt;
  // 6:00 could be six minutes, six hours or six o'clock.
  const std::string text = arguments.text("deadline");
  const bool is_ambiguous = std::ranges::count(text, ':') == 1 && !contains(text, "-");
  const auto seconds = is_ambiguous ? std::nullopt : parse_time(text);
  if (seconds.value_or(0) == 0)
    throw Error(fmt::format("--deadline cannot be \"{}\"", text),
                "say how long from now, as 90m, 6h or 2d");
  if (arguments.has("detach"))
    warn("with --detach, --deadline acts only when `gpujob wait` or `gpujob status` next looks");
  return seconds;
}

// For a dry run: one job on a single node, and one on several.
void keep_first_of_each_kind(std::vector<app::BenchmarkPoint>& points) {
  std::vector<app::BenchmarkPoint> shown;
  for (const bool spans : {false, true}) {
    Strings names;
    for (const app::BenchmarkPoint& point : points) {
      if ((point.asked.request.nodes > 1) != spans) continue;
      if (names.empty()) shown.push_back(point);
      names.push_back(point.asked.request.options.nodelist);
    }
    if (!names.empty())
      note(fmt::format("one job each on {}; the first is shown", list_of(names, "and")));
  }
  points = std::move(shown);
}

ExitCode sweep(Workspace& workspace, const Arguments& arguments) {
  app::SiteRequest asked = read_request(workspace, arguments);
  const app::BenchmarkChoice choice = read_benchmark(arguments);
  const bool tests_network = !choice.network_tests.empty();
  const std::optional<int> span = tests_network ? std::exchange(asked.request.nodes, {}) : 1;
  const int max_queued = arguments.count("max-queued", 1).value_or(kUsualMaxQueued);
  const auto deadline = read_deadline(arguments);
  read_fail_on(arguments);
  const Plan whole = app::plan_whole_queue(workspace, asked, choice);
  const bool dry_run = is_dry_run(arguments);
  if (dry_run && asked.site.login) {
    note("a dry run does not ask a remote site for its nodes; each gets a script like this");
    if (span != 1) note("further jobs take several nodes at once, for the links between them");
    return show_dry_run(workspace, asked.site,
                        app::benchmark_script(workspace, asked.site, whole, choice));
  }
  app::BenchmarkGroup group =
      app::sweep_group(workspace, asked, whole, choice, arguments.has("idle-only"));
  app::add_spanning_jobs(workspace, group, span);
  group.deadline_seconds = deadline;
  group.max_queued = max_queued;
  if (!dry_run) return launch(workspace, app::create_runs(workspace, group), arguments);
  keep_first_of_each_kind(group.points);
  return show_dry_run(workspace, group);
}

}  // namespace

Command sweep_command() {
  const std::vector<Option> own{
      {"max-queued", "N",
       fmt::format("the most jobs queued or running at once (default {})", kUsualMaxQueued)},
      {"deadline", "TIME",
       "skip the nodes whose jobs have not started this long from now, such as 6h"},
      {"idle-only", "", "skip the nodes that are running a job"},
      fail_on_option()};
  return {
      .name = "sweep",
      .group = CommandGroup::benchmark,
      .summary = "benchmark every node of a queue, and name those that are not healthy",
      .example = "gpujob sweep --site psmn --gpu l4 --suite health",
      .details =
          "One job for each node, on all its GPUs. For `allreduce` and `pairs`, further jobs take "
          "up to --nodes like nodes at once (default 8). Nodes that are drained, down or reserved "
          "are listed as skipped; with --reservation, its nodes are the ones swept. `gpujob "
          "wait` resumes a sweep that was interrupted.",
      .options = own + benchmark_options() + launch_options() + request_options(),
      .run = sweep};
}

}  // namespace gpujob::cli
