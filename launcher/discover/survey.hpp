#pragma once

#include "discover/cluster.hpp"
#include "sched/backend.hpp"

// The questions to put to a scheduler, and how to read its answers.
namespace gpujob::discover {

// Slurm sites often have a qsub of their own, so a real PBS is known by its version's wording.
constexpr std::string_view kSchedulerQuery = "qsub --version 2>&1; type -P sinfo";
std::optional<Scheduler> read_scheduler(const sched::Reply& reply);

Strings survey_queries(Scheduler scheduler);
// One reply for each query. Throws if the scheduler did not answer.
Cluster read_survey(Scheduler scheduler, const std::vector<sched::Reply>& replies,
                    const Catalogue& catalogue);

// The output of `sinfo` for nodes and of `scontrol` for partitions and settings.
Cluster read_slurm(std::string_view nodes, std::string_view partitions, std::string_view settings);
// The output of `qstat -Q -f` with that of `pbsnodes -a`, and of `qstat -B -f`.
Cluster read_pbs(Scheduler scheduler, std::string_view queues_and_nodes, std::string_view server);

}  // namespace gpujob::discover
