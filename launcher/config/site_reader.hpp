#pragma once

#include <functional>

#include "model/site.hpp"

namespace gpujob::config {

// The files that the value of `extends` in the file `from` may mean, in look-up order.
using SiteLookup =
    std::function<std::vector<NamedText>(const std::string& name, const std::string& from)>;

// Throws one Error with every fault of the file and of those it extends.
Site read_site(const NamedText& file, const SiteLookup& lookup, const Catalogue& catalogue);

}  // namespace gpujob::config
