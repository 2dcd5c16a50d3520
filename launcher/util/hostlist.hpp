#pragma once

#include "util/text.hpp"

namespace gpujob {

constexpr std::size_t kMaxHosts = 100'000;

// Slurm's notation: "g[01-03,7],c1". Nothing if it is malformed or names more than kMaxHosts.
std::optional<Strings> expand_hostlist(std::string_view list);

}  // namespace gpujob
