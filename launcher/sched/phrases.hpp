#pragma once

#include <initializer_list>

#include "util/text.hpp"

namespace gpujob::sched {

// Whether a scheduler's message holds any of the phrases.
inline bool mentions(std::string_view text, std::initializer_list<std::string_view> phrases) {
  return std::any_of(phrases.begin(), phrases.end(),
                     [&](std::string_view phrase) { return contains(text, phrase); });
}

}  // namespace gpujob::sched
