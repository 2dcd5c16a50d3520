#pragma once

#include <chrono>

#include "util/text.hpp"

namespace gpujob::exec {

constexpr std::size_t kMaxOutputBytes = std::size_t{256} << 20;

struct Command {
  Strings words;
  std::string input;
  std::optional<std::chrono::seconds> deadline;
  // Stays in the terminal's foreground so that it can prompt, and its stderr is shown as it comes.
  // Otherwise it gets a session of its own, which Ctrl-C does not reach.
  bool may_prompt = false;
  bool outlasts_ctrl_c = false;  // for tidying up after one
};

struct Finished {
  enum class Ending { exited, deadline, interrupted, too_much_output };

  Ending ending = Ending::exited;
  int status = 0;  // 128 + the signal, if one ended it
  std::string out;
  std::string err;
};

// Returns when the process ends, even if a child of it keeps the pipes open. One that is given up
// is killed; its children are not. Throws if there is no such program.
Finished run(const Command& command);
// With this program's stdin, stdout and stderr. Gives the exit status.
int run_on_terminal(const Strings& words);

}  // namespace gpujob::exec
