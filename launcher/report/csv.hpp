#pragma once

#include <optional>

#include "util/text.hpp"

namespace gpujob::report {

// A cell that a spreadsheet reads as text, never as a formula.
std::string csv_text(std::string_view text);
// Empty for no value.
std::string csv_number(std::optional<double> value);

}  // namespace gpujob::report
