#pragma once

#include "util/text.hpp"

namespace gpujob {

// A name that is varied, and its values.
struct Axis {
  std::string name;
  Strings values;
};

}  // namespace gpujob
