#pragma once

#include "cli/command.hpp"

namespace gpujob::cli {

// The command with the longest name that the words start with: "sites show" before "sites".
const Command* match_command(const std::vector<Command>& commands, const Strings& words);
// By name or alias, without the dashes.
const Option* find_option(const Command& command, std::string_view name);

// The words after the command's name. With --help among them, operands are not counted.
Arguments parse_arguments(const Command& command, Strings words);

}  // namespace gpujob::cli
