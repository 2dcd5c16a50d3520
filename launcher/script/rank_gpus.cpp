#include "script/rank_gpus.hpp"

#include <fmt/core.h>

#include "sched/traits.hpp"

namespace gpujob::script {
namespace {

// The places of a rank's GPUs in the node's list, counted from 1, as `cut -f` takes them.
std::string rank_fields(const Resources& resources, bool reversed) {
  const int gpus = resources.gpus;
  const int each = gpus / resources.tasks;
  if (each > 1) {
    return reversed ? fmt::format("$(({} - rank * {}))-$(({} - rank * {}))", gpus - each + 1, each,
                                  gpus, each)
                    : fmt::format("$((rank * {0} + 1))-$((rank * {0} + {0}))", each);
  }
  const std::string rank = resources.tasks > gpus ? fmt::format("rank % {}", gpus) : "rank";
  return reversed ? fmt::format("$(({} - {}))", gpus, rank) : fmt::format("$(({} + 1))", rank);
}

}  // namespace

Variables rank_gpu_variables(const Site& site, const Plan& plan, bool plain_words) {
  const Resources& resources = plan.resources;
  const bool uses_own_launcher =
      site.has_scheduler() && !site.mpi.launcher.empty() &&
      split(site.mpi.launcher, ' ').front() == sched::traits(site.scheduler).job.launcher;
  const bool scheduler_binds = uses_own_launcher && site.gpu_request == GpuRequest::gpus_per_task &&
                               resources.gpus % resources.tasks == 0;
  const bool binds = resources.gpus > 1 && resources.tasks > 1 && !scheduler_binds;
  // A site's binder is written for a whole node, and may split the command's words anew.
  const bool site_binds =
      binds && plain_words && plan.queue.whole_nodes && resources.tasks >= resources.gpus;
  Strings numbers;
  for (int gpu = 0; gpu < resources.gpus; ++gpu) numbers.push_back(std::to_string(gpu));
  return {{"binds_gpus", binds},
          {"gpu_binder", site_binds ? site.mpi.gpu_binder : ""},
          {"gpu_numbers", join(numbers, ",")},
          {"rank_fields", Code{binds ? rank_fields(resources, site.mpi.gpus_reversed) : ""}},
          {"uses_own_launcher", uses_own_launcher},
          {"lacks_mpi_module",
           site.mpi.modules.empty() && !uses_own_launcher &&
               (site.mpi.launcher.empty() || site.mpi.launcher.starts_with("mpirun"))}};
}

}  // namespace gpujob::script
