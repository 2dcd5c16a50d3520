// What the main function of every test program shares. C++03.
#pragma once

#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <stdexcept>
#include <string>

#include "harness/arguments.h"
#include "harness/recorder.h"

namespace bench {

// Thrown by a test that this card or toolkit cannot run.
class Unsupported : public std::runtime_error {
 public:
  explicit Unsupported(const std::string& reason) : std::runtime_error(reason) {}
};

// Exits 0 or 1 once the outcome is on record. run.sh records any other end itself, among them
// SIGALRM, which ends a test that hangs.
inline int run_program(int argc, char** argv, void (*test)(const Arguments&, Recorder&)) {
  try {
    const Arguments arguments(argc, argv);
    std::signal(SIGINT, SIG_DFL);  // bash ignores it for what it starts in the background
    alarm(static_cast<unsigned>(arguments.number("--timeout", 0)));
    Recorder recorder(arguments);
    try {
      test(arguments, recorder);
    } catch (const Unsupported& reason) {
      recorder.skipped(Result("all"), reason.what());
    } catch (const std::exception& error) {
      recorder.failed(Result("all"), "error", error.what());
    }
    return recorder.exit_status();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 2;
  }
}

}  // namespace bench
