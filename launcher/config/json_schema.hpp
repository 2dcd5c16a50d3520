#pragma once

#include <string>

#include "model/catalogue.hpp"

namespace gpujob::config {

// The site file's keys as a JSON Schema, for editors.
std::string site_json_schema(const Catalogue& catalogue);

}  // namespace gpujob::config
