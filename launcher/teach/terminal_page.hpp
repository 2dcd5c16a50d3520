#pragma once

#include "util/style.hpp"

namespace gpujob::teach {

// Markdown, laid out for an 80-column terminal. Code is never wrapped, so that it can be copied.
std::string terminal_page(std::string_view markdown, Colour colour);

}  // namespace gpujob::teach
