#pragma once

#include <gtest/gtest.h>

#include "util/error.hpp"

namespace gpujob::test {

// What the call's Error would print: "place: message; fix", a line per problem.
template <class Call>
std::string refusal_of(const Call& call) {
  std::string text;
  try {
    call();
    ADD_FAILURE() << "nothing was refused";
  } catch (const Error& error) {
    for (const Problem& problem : error.problems()) {
      text += (problem.place.empty() ? "" : problem.place + ": ") + problem.message + "; " +
              problem.fix + '\n';
    }
  }
  return text;
}

}  // namespace gpujob::test
