#pragma once

#include "sched/backend.hpp"

// Replies are framed by lines with a random tag, so banners and start-up files cannot pass for
// them.
namespace gpujob::track {

struct Part {
  std::string name;
  sched::Reply reply;
};

// Sets $tag and defines `part NAME COMMAND...`, which runs the command in a subshell.
std::string framing_code(const std::string& tag);
// The parts that are whole, byte for byte. All other text is ignored.
std::vector<Part> read_parts(std::string_view text, const std::string& tag);
// Null if there is none.
const sched::Reply* find_part(const std::vector<Part>& parts, std::string_view name);

}  // namespace gpujob::track
