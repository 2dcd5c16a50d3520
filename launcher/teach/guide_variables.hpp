#pragma once

#include "model/site.hpp"
#include "script/render.hpp"

namespace gpujob::teach {

// The guide's table rows, and the site file's notes, as Markdown.
script::Variables guide_variables(const Site& site, const Catalogue& catalogue);

}  // namespace gpujob::teach
