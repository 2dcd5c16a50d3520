#pragma once

#include "config/document.hpp"
#include "config/site_schema.hpp"

namespace gpujob::config {

// Unknown keys and unreadable values, in one file.
void check_values(const Node& map, const std::vector<Field>& fields,
                  std::vector<Problem>& problems);
// Missing keys, once the files that it extends are merged in.
void check_required(const Node& map, const std::vector<Field>& fields,
                    std::vector<Problem>& problems);

}  // namespace gpujob::config
