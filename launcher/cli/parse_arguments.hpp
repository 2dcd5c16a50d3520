#pragma once

#include "cli/command.hpp"

namespace gpujob::cli {

// The words after the command's name. With --help among them, operands are not counted.
Arguments parse_arguments(const Command& command, Strings words);

}  // namespace gpujob::cli
