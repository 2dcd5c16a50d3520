#pragma once

#include "lint/logs/known_errors.hpp"

namespace gpujob::cli {

// The user's own, from ~/.config/gpujob/errors/, and then the built-in ones.
const lint::KnownErrors& known_errors();

}  // namespace gpujob::cli
