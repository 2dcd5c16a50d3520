#include "model/plan.hpp"

#include <array>

namespace gpujob {

std::string_view to_string(Topic topic) {
  constexpr std::array kNames{
      "name",           "account",        "queue",     "nodes",        "tasks",        "cpus",
      "gpus",           "memory",         "time",      "placement",    "array",        "output",
      "site_directive", "user_directive", "toolchain", "architecture", "host_compiler"};
  return kNames.at(static_cast<std::size_t>(topic));
}

}  // namespace gpujob
