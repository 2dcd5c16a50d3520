#include "cli/after_option.hpp"

#include "app/jobs/job_lookup.hpp"

namespace gpujob::cli {

Option after_option() {
  return {"after", "RUN|JOB", "start only when that has completed; repeatable", Completion::run,
          kRepeatable};
}

bool is_after_job(const Arguments& arguments) {
  return std::ranges::any_of(arguments.all("after"), app::is_job_id);
}

std::optional<app::Parents> await_parents(Workspace& workspace, const Site& site,
                                          const Arguments& arguments) {
  app::Parents parents = app::find_parents(workspace, arguments.all("after"));
  if (!arguments.has("after")) return parents;
  if (arguments.has("dry-run")) {
    note("a dry run does not ask how the jobs of --after stand, and shows no dependency on them");
    return parents;
  }
  const auto waiting = arguments.has("detach") ? app::Waiting::refused : app::Waiting::allowed;
  if (app::await_parents(workspace, site, parents, waiting)) return parents;
  say("\ninterrupted; the jobs of --after go on, and this one was not submitted");
  return std::nullopt;
}

}  // namespace gpujob::cli
