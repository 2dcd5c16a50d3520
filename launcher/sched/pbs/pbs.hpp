#pragma once

#include "sched/traits.hpp"

// The rows of Torque and PBS Pro, and their parts.
namespace gpujob::sched {

const Traits& torque_traits();
const Traits& pbspro_traits();

const Backend& torque_backend();
const Backend& pbspro_backend();
void write_qsub_directives(DirectiveList& list, const Site& site, const Plan& plan);
Options read_qsub_line(const DirectiveLine& directive, Scheduler dialect,
                       const Strings& site_options, Findings& findings);
Asked asked_of_pbs(const Directives& directives, const Site& site, Findings& findings);
void check_qsub_options(const Directives& directives, const Asked& asked, const Strings& lines,
                        const Site& site, Findings& findings);
void describe_qsub_script(OwnScript& script, const Options& options, const Values& environment);
std::string qsub_start_after(const Strings& job_ids, const Options& own, Scheduler scheduler);
const Porting* pbs_porting(Scheduler scheduler);
const JobInquiry* pbs_inquiry(Scheduler scheduler);
const Occupancy* pbs_occupancy();
const NodeSampling* pbs_sampling(Scheduler scheduler);
Strings pbs_survey_queries();
Cluster read_pbs_survey(Scheduler scheduler, const std::vector<Reply>& replies);

}  // namespace gpujob::sched
