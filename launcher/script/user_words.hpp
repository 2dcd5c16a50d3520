#pragma once

#include "util/text.hpp"

// The words that a user puts after `--`.
namespace gpujob::script {

struct ProgramBuild {
  Strings inputs;  // files and options for the compiler
  std::string program;
  Strings arguments;  // what follows a second --
};

bool is_source_file(std::string_view path);
// "src/heat.cu" gives "heat".
std::string program_for(const std::string& source);
// Throws if the words are no list of sources.
ProgramBuild read_sources(const Strings& words);

// Each word stays text, except that `{name}` becomes the shell code that `marks` has for the name.
std::string command_line(const Strings& words, const Values& marks = {});
// Says so if the words look as if they were meant for a shell to read.
std::optional<std::string> shell_syntax_note(const Strings& words, bool indexed);

}  // namespace gpujob::script
