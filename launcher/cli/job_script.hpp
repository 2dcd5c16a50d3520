#pragma once

#include "model/plan.hpp"
#include "script/render.hpp"

namespace gpujob::cli {

// Renders templates/NAME.sh.mustache with the job's variables and `extra`.
std::string job_script(const std::string& name, const Site& site, const Plan& plan,
                       script::Variables extra);

}  // namespace gpujob::cli
