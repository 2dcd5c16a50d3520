#pragma once

#include "model/plan.hpp"
#include "script/render.hpp"

namespace gpujob::script {

// How each MPI rank gets its own GPU. `plain_words` if the command has no word that needs quotes.
Variables rank_gpu_variables(const Site& site, const Plan& plan, bool plain_words);

}  // namespace gpujob::script
