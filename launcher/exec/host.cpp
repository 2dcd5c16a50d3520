#include "exec/host.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <random>
#include <thread>

namespace gpujob::exec {
namespace {

std::atomic<bool> signal_came = false;

void note_signal(int /*signal*/) { signal_came = true; }

// A signal that nohup has set to be ignored stays so.
void handle_signals(void (*handler)(int)) {
  std::signal(SIGINT, handler);
  std::signal(SIGTERM, handler);
  if (std::signal(SIGHUP, handler) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
}

}  // namespace

std::string host_name() {
  std::array<char, 256> name{};
  ::gethostname(name.data(), name.size() - 1);
  return name.data();
}

std::int64_t epoch_seconds() { return epoch_milliseconds() / 1000; }

std::int64_t epoch_milliseconds() {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::milliseconds>(now).count();
}

std::string random_word(std::size_t length) {
  constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyz0123456789";
  thread_local std::random_device source("/dev/urandom");
  std::string word(length, ' ');
  for (char& letter : word) letter = kLetters[source() % kLetters.size()];
  return word;
}

bool can_prompt() {
  const int terminal = ::open("/dev/tty", O_RDWR | O_CLOEXEC);
  if (terminal < 0) return false;
  const bool in_foreground = ::tcgetpgrp(terminal) == ::getpgrp();
  ::close(terminal);
  return in_foreground;
}

InterruptScope::InterruptScope() { handle_signals(note_signal); }

InterruptScope::~InterruptScope() {
  handle_signals(SIG_DFL);
  signal_came = false;
}

bool interrupted() { return signal_came; }

void pause_for(std::chrono::milliseconds time) {
  constexpr std::chrono::milliseconds kStep{50};
  for (; time.count() > 0 && !interrupted(); time -= kStep) {
    std::this_thread::sleep_for(std::min(time, kStep));
  }
}

}  // namespace gpujob::exec
