#pragma once

#include "app/workspace.hpp"
#include "results/history.hpp"
#include "results/study.hpp"

namespace gpujob::app {

// The oldest come first.
struct Past {
  std::vector<results::Round> rounds;  // one for each group of benchmarks
  std::vector<results::Study> studies;
};

// What the operands of `report` mean; with no operand, all that is stored and has ended. `site`,
// unless it is empty, is a site's name or file.
Past load_past(Workspace& workspace, const Strings& operands, const std::string& site);

}  // namespace gpujob::app
