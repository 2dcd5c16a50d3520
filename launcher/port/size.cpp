#include "port/size.hpp"

#include <fmt/core.h>

#include <numeric>

#include "util/error.hpp"

namespace gpujob::port {
namespace {

using sched::Amount;

// So that the product of two counts is an int.
constexpr std::int64_t kLargestCount = 40'000;

int as_count(std::int64_t value) {
  if (value <= kLargestCount) return static_cast<int>(value);
  throw Error(fmt::format("it asks for {} of something, which no node or job has", value),
              "correct the directive");
}

std::int64_t on_node(const Amount& amount, const Request& request) {
  switch (amount.per) {
    case Amount::Per::job:
      return sched::divided_up(amount.value, request.nodes.value_or(1));
    case Amount::Per::task:
      return amount.value * request.tasks.value_or(1);
    case Amount::Per::core:
      return amount.value * request.cpus.value_or(request.tasks.value_or(1));
    case Amount::Per::gpu:
      return amount.value * request.gpus.value_or(1);
    case Amount::Per::node:
      break;
  }
  return amount.value;
}

bool is_total(const std::optional<Amount>& amount) {
  return amount && amount->per == Amount::Per::job;
}

// Cores that stood for tasks become those of one task, or a program would take itself for one of
// many.
bool becomes_one_task(const Move& move, int nodes) {
  return move.wanted.tasks_are_cores && move.new_traits().allocation.has_tasks && nodes == 1 &&
         !uses_slots(move);
}

}  // namespace

std::vector<int> node_counts(const Move& move) {
  const sched::Portable& wanted = move.wanted;
  if (wanted.nodes) return {std::max(1, as_count(wanted.nodes->value))};
  const std::int64_t common = std::gcd(is_total(wanted.tasks) ? wanted.tasks->value : 0,
                                       is_total(wanted.gpus) ? wanted.gpus->value : 0);
  const std::int64_t least = move.job.least_nodes();
  std::vector<int> counts;
  for (std::int64_t count = least; count <= std::min(common, kLargestCount); ++count) {
    if (common % count == 0) counts.push_back(static_cast<int>(count));
  }
  return counts.empty() ? std::vector{as_count(least)} : counts;
}

Request sized(const Move& move, Request request, int nodes) {
  const sched::Portable& wanted = move.wanted;
  const auto count = [&](const Amount& amount) { return as_count(on_node(amount, request)); };
  const bool tasks_follow_gpus = wanted.tasks && wanted.tasks->per == Amount::Per::gpu;
  request.nodes = nodes;
  if (wanted.gpus && tasks_follow_gpus) request.gpus = count(*wanted.gpus);
  const int tasks = wanted.tasks ? std::max(1, count(*wanted.tasks)) : 1;
  request.tasks = tasks;
  if (wanted.gpus && !tasks_follow_gpus) request.gpus = count(*wanted.gpus);
  if (wanted.cores) {
    const int cores = std::max(tasks, count(*wanted.cores));
    request.cpus = move.new_traits().allocation.has_tasks ? cores / tasks * tasks : cores;
  }
  if (wanted.memory_mib) request.memory_mib = on_node(*wanted.memory_mib, request);
  if (wanted.seconds) request.seconds = wanted.seconds->value;
  if (becomes_one_task(move, nodes)) request.tasks = 1;
  return request;
}

void tell_of_size(Move& move, const Request& request) {
  const sched::Portable& wanted = move.wanted;
  const Resources& given = move.plan.resources;
  const auto note = [&](const std::optional<Amount>& amount, const std::string& message) {
    move.rewrite.note(amount ? amount->line : 0, "resources", message);
  };
  for (const std::optional<Amount>& amount : {wanted.tasks, wanted.gpus}) {
    if (!is_total(amount) || amount->value % given.nodes == 0) continue;
    move.rewrite.mark(amount->line, "resources",
                      fmt::format("{} cannot be shared evenly among {} nodes, and is rounded up",
                                  amount->value, given.nodes));
  }
  if (const sched::AskedCount& gpus = move.job.asked.gpus;
      gpus && gpus->value > std::int64_t{given.gpus} * given.nodes) {
    move.rewrite.mark(gpus->line, "resources",
                      fmt::format("the script asks for {} in all, and now for fewer",
                                  counted(gpus->value, "GPU")));
  }
  if (!wanted.nodes && (is_total(wanted.tasks) || is_total(wanted.gpus))) {
    note(is_total(wanted.gpus) ? wanted.gpus : wanted.tasks,
         "the script left the number of nodes open, and now asks for " +
             std::to_string(given.nodes));
  }
  const std::int64_t cores = wanted.cores ? on_node(*wanted.cores, request) : given.tasks;
  if (cores != given.cpus) {
    note(wanted.cores,
         fmt::format("the job asks for {} per node, where the script named {}",
                     counted(given.cpus, "core"), wanted.cores ? std::to_string(cores) : "none"));
  } else if (becomes_one_task(move, given.nodes) && cores > 1) {
    note(wanted.cores, fmt::format("no MPI is seen, so the {} cores are those of one task", cores));
  }
  if (!wanted.memory_mib && given.memory_mib)
    note({}, "the script named no memory, and now asks for what is usual on " + move.to.name);
}

}  // namespace gpujob::port
