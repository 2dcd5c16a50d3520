#include "app/runs/spanning_jobs.hpp"

#include <fmt/core.h>

#include "util/range_lists.hpp"

namespace gpujob::app {
namespace {

// A job starts only when all its nodes are free at once, so more would wait long on a busy cluster.
constexpr int kUsualSpan = 8;
// Of two nodes alone, neither can be cleared.
constexpr std::size_t kFewestToTellApart = 3;

struct LikeNodes {
  SiteRequest asked;  // for one of them
  Strings names;
};

std::vector<LikeNodes> like_nodes(const std::vector<BenchmarkPoint>& points) {
  std::map<std::string, LikeNodes> kinds;
  std::set<std::string> seen;
  for (const BenchmarkPoint& point : points) {
    const Request& request = point.asked.request;
    if (!seen.insert(request.options.nodelist).second) continue;
    const std::vector<NodeType>& types = point.asked.site.queues.front().node_types;
    std::string key = fmt::format("{} {}", describe_gpus(types), request.gpus.value_or(0));
    for (const NodeType& type : types) key += '\n' + type.gpu_type + ' ' + type.constraint;
    Strings& names = kinds[key].names;
    if (names.empty()) kinds[key].asked = point.asked;
    names.push_back(request.options.nodelist);
  }
  return mapped(kinds, [](auto kind) {
    std::ranges::sort(kind.second.names, natural_less);
    return kind.second;
  });
}

SiteRequest request_for_nodes(SiteRequest asked, const Strings& names) {
  asked.request.options.nodelist = join(names, ",");
  asked.request.nodes = static_cast<int>(names.size());
  return asked;
}

// The planner knows the limits of the queue, the QOS and the account, so it is asked.
std::size_t largest_span(Workspace& workspace, const LikeNodes& kind, const BenchmarkChoice& choice,
                         int most) {
  const Queue& queue = kind.asked.site.queues.front();
  most = std::min({most, static_cast<int>(kind.names.size()), queue.max_nodes.value_or(most)});
  if (queue.max_gpus)
    most = std::min(most, *queue.max_gpus / std::max(1, kind.asked.request.gpus.value_or(1)));
  // Such a request can name only one host.
  std::string obstacle = kind.asked.site.gpu_request == GpuRequest::job_wide
                             ? "a job on this site cannot name its nodes"
                             : "";
  for (int size = obstacle.empty() ? most : 0; size > 1; --size) {
    const Strings names(kind.names.begin(), kind.names.begin() + size);
    try {
      const SiteRequest asked = request_for_nodes(kind.asked, names);
      plan_benchmark(workspace, asked.site, asked.request, choice);
      return names.size();
    } catch (const Error& error) {
      obstacle = error.problems().front().message;
    }
  }
  if (obstacle.empty())
    obstacle = kind.names.size() == 1 ? "the sweep has no other node of its kind"
                                      : "a job may have only one such node";
  workspace.notices.warn(fmt::format("the links of {} to other nodes are not tested: {}",
                                     first_few(kind.names, kUsualSpan), obstacle));
  return 1;
}

// Groups of equal size. Where those would be too small, each node meets its two neighbours.
std::vector<Strings> divide(const Strings& names, std::size_t most, bool to_tell_apart) {
  const std::size_t count = names.size();
  const std::size_t parts = (count + most - 1) / most;
  const std::size_t fewest = to_tell_apart ? kFewestToTellApart : 2;
  const bool is_ring = count > 2 && count / parts < fewest;
  std::vector<Strings> groups(is_ring ? count : parts);
  for (std::size_t i = 0; i < count; ++i) {
    groups[i * groups.size() / count].push_back(names[i]);
    if (is_ring) groups[i].push_back(names[(i + 1) % count]);
  }
  return groups;
}

}  // namespace

void add_spanning_jobs(Workspace& workspace, BenchmarkGroup& sweep, std::optional<int> most_nodes) {
  BenchmarkChoice& choice = sweep.choice;
  if (choice.network_tests.empty() || most_nodes == 1) return;
  const int most = most_nodes.value_or(choice.all_pairs ? INT32_MAX : kUsualSpan);
  choice.spanned.emplace();
  std::vector<BenchmarkPoint> spanning;
  for (const LikeNodes& kind : like_nodes(sweep.points)) {
    const std::size_t size = largest_span(workspace, kind, choice, most);
    if (size < 2) continue;
    choice.spanned->insert(kind.names.begin(), kind.names.end());
    for (const Strings& names : divide(kind.names, size, has(choice.tests, "pairs")))
      spanning.push_back({request_for_nodes(kind.asked, names), true});
  }
  std::erase_if(sweep.points, [&](const BenchmarkPoint& point) {
    return tests_of_job(choice, 1, point.asked.request.options.nodelist).empty();
  });
  append(sweep.points, spanning);
  sweep.points.front().repeats_notes = false;
}

}  // namespace gpujob::app
