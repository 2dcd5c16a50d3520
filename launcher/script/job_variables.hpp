#pragma once

#include "model/plan.hpp"
#include "script/render.hpp"

namespace gpujob::script {

// The variables that every job template may use.
Variables job_variables(const Site& site, const Plan& plan);

}  // namespace gpujob::script
