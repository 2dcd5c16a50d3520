#pragma once

#include <chrono>
#include <cstdint>
#include <string>

// This machine: its name, clock, terminal and signals.
namespace gpujob::exec {

std::string host_name();
std::int64_t epoch_seconds();
std::int64_t epoch_milliseconds();
// Lower-case letters and digits.
std::string random_word(std::size_t length);
// There is a terminal, and this program is in its foreground, or has lent that out.
bool can_prompt();

// Lends the terminal's foreground to a process group.
class Foreground {
 public:
  explicit Foreground(int group);
  ~Foreground();
  Foreground(const Foreground&) = delete;
  Foreground& operator=(const Foreground&) = delete;
};

// While one exists, SIGINT, SIGTERM and SIGHUP only make interrupted() true.
class InterruptScope {
 public:
  InterruptScope();
  ~InterruptScope();
  InterruptScope(const InterruptScope&) = delete;
  InterruptScope& operator=(const InterruptScope&) = delete;
};

bool interrupted();
// Ends early on an interrupt.
void pause_for(std::chrono::milliseconds time);

}  // namespace gpujob::exec
