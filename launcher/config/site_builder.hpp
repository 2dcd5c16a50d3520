#pragma once

#include "config/document.hpp"
#include "model/site.hpp"

namespace gpujob::config {

// A merged site file as a Site. Values that contradict one another go to `problems`; unreadable
// ones, which the schema's check has reported, count as absent.
Site build_site(const Node& root, const Catalogue& catalogue, std::vector<Problem>& problems);

}  // namespace gpujob::config
