#pragma once

#include "sched/portable.hpp"

namespace gpujob::sched {

// Reads the queue, the account and the resources, and gives the options that are about none of
// them.
Options read_qsub_request(const Directives& directives, const Asked& asked, Portable& job);
Portable read_qsub_portable(const Directives& directives, const Asked& asked);
std::vector<Translation> write_qsub_wishes(const Portable& job, Scheduler scheduler);
std::string spell_qsub_option(const Option& option);

}  // namespace gpujob::sched
