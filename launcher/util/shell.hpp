#pragma once

#include "util/text.hpp"

namespace gpujob {

// One word for a POSIX shell, quoted only if it needs to be.
std::string shell_quote(std::string_view word);
std::string shell_join(const Strings& words);

}  // namespace gpujob
