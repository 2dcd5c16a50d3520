#pragma once

#include "lint/rules/modules.hpp"

namespace gpujob::lint {

// The names and the order of the modules that the script loads, against the site's.
void check_module_names(const Job& job, Findings& findings);

}  // namespace gpujob::lint
