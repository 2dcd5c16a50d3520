#pragma once

#include "model/axis.hpp"

// The values of --vary, and their combinations.
namespace gpujob::script {

constexpr std::size_t kMaxCombinations = 10'000;

// NAME=A,B. A backslash before a comma keeps it in the value. Throws for any other form.
Axis read_axis(const std::string& text);
// Also throws for a name that is given twice, and for more than kMaxCombinations.
std::vector<Axis> read_axes(const Strings& texts);
std::size_t combination_count(const std::vector<Axis>& axes);
// The last axis changes fastest. No axis gives one empty combination.
std::vector<Values> combinations(const std::vector<Axis>& axes);

}  // namespace gpujob::script
