#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/site_lookup.hpp"
#include "plan/resolve.hpp"

namespace gpujob::cli {
namespace {

// A valid file can still describe a queue in which no CUDA program could be built.
void warn_of_unusable_queues(const Site& site) {
  for (const Queue& queue : site.queues) {
    try {
      plan::resolve(site,
                    {.mode = JobMode::build_only, .queue = queue.name, .nodes = queue.min_nodes},
                    catalogue());
    } catch (const Error& error) {
      warn(fmt::format("queue {}: {}", queue.name, error.what()));
    }
  }
}

ExitCode check_sites(const Arguments& arguments) {
  std::vector<Problem> problems;
  for (const std::string& name : arguments.operands) {
    try {
      const Site site = load_site(name);
      warn_of_unusable_queues(site);
      print(printable(fmt::format("{}: ok, site {} with {}\n", name, site.name,
                                  counted(std::ssize(site.queues), "queue"))));
    } catch (const Error& error) {
      problems.insert(problems.end(), error.problems().begin(), error.problems().end());
    }
  }
  if (!problems.empty()) throw Error(std::move(problems));
  return ExitCode::ok;
}

}  // namespace

Command sites_check_command() {
  return {.name = "sites check",
          .group = CommandGroup::sites,
          .summary = "report every fault of a site file",
          .example = "gpujob sites check mine.yaml",
          .operands = {"FILE...", 1, kAnyNumber, Completion::file},
          .run = check_sites};
}

}  // namespace gpujob::cli
