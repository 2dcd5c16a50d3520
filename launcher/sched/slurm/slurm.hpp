#pragma once

#include "sched/traits.hpp"

// Slurm's row of the table, and its parts. They use only what Slurm has had since release 17.02.
namespace gpujob::sched {

const Traits& slurm_traits();

const Backend& slurm_backend();
void write_sbatch_directives(DirectiveList& list, const Site& site, const Plan& plan);
Options read_sbatch_line(const DirectiveLine& directive, Scheduler dialect,
                         const Strings& site_options, Findings& findings);
Asked asked_of_slurm(const Directives& directives, const Site& site, Findings& findings);
void check_sbatch_options(const Directives& directives, const Asked& asked, const Strings& lines,
                          const Site& site, Findings& findings);
void describe_sbatch_script(OwnScript& script, const Options& options, const Values& environment);
std::string sbatch_start_after(const Strings& job_ids, const Options& own, Scheduler scheduler);
const Porting* slurm_porting();
const JobInquiry* slurm_inquiry();
const Occupancy* slurm_occupancy();
const NodeSampling* slurm_sampling();
Strings slurm_survey_queries();
Cluster read_slurm_survey(Scheduler scheduler, const std::vector<Reply>& replies);

}  // namespace gpujob::sched
