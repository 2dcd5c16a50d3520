#pragma once

#include "cli/command.hpp"

namespace gpujob::cli {

std::string_view version_number();
std::string version_text();
// What `gpujob` alone prints.
std::string first_steps();
std::string overview(const std::vector<Command>& commands);
std::string command_help(const Command& command);

// Those that users are shown, by group and then by name.
std::vector<Command> listed_commands(std::vector<Command> commands);
// "-o, --output FILE"
std::string option_synopsis(const Option& option);
// Its help, with its alias.
std::string option_description(const Option& option);

}  // namespace gpujob::cli
