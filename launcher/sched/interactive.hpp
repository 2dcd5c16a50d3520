#pragma once

#include "model/plan.hpp"

namespace gpujob::sched {

// The shell line that starts an interactive job, to be typed on the site's login node.
std::string interactive_command(const Site& site, const Plan& plan);

}  // namespace gpujob::sched
