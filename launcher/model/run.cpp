#include "model/run.hpp"

#include <array>

namespace gpujob {

std::string_view to_string(RunState state) {
  constexpr std::array kNames{"submitting", "queued",    "running",   "completed", "failed",
                              "timeout",    "cancelled", "uncertain", "lost"};
  return kNames.at(static_cast<std::size_t>(state));
}

}  // namespace gpujob
