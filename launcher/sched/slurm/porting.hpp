#pragma once

#include "sched/portable.hpp"

namespace gpujob::sched {

Portable read_sbatch_portable(const Directives& directives, const Asked& asked);
std::string spell_sbatch_option(const Option& option);

}  // namespace gpujob::sched
