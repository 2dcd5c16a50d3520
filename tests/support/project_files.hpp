#pragma once

#include "model/site.hpp"

namespace gpujob::test {

// A file of the project, by its path from the root.
NamedText project_file(const std::string& path);
const Catalogue& catalogue();
Site built_in_site(const std::string& name);
// `extends` finds the built-in sites.
Site site_from(const std::string& yaml);

}  // namespace gpujob::test
