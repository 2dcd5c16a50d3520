// The processes that run one test side by side, each on its own GPU. They meet through empty files
// in a local folder, where run.sh leaves gone-N once the process of GPU N has ended. C++03.
#pragma once

#include <unistd.h>

#include <fstream>
#include <stdexcept>
#include <string>

#include "harness/arguments.h"
#include "harness/fields.h"
#include "harness/statistics.h"

namespace bench {

class Team {
 public:
  explicit Team(const Arguments& arguments)
      : folder_(arguments.text("--team", "")),
        size_(arguments.number("--team-size", 1)),
        member_(size_ == 1 ? 0 : arguments.number("--first-gpu", 0) + arguments.number("--gpu", 0)),
        patience_seconds_(2 * arguments.number("--timeout", 60)),
        meetings_(0) {}

  int size() const { return size_; }

  // Waits for the others, and returns how many came. The time limit stands still meanwhile, so
  // only the card that hangs runs out of time.
  int meet() {
    if (size_ == 1) return 1;
    const unsigned seconds_left = alarm(0);
    const std::string here = "meeting" + to_text(++meetings_);
    mark(here, member_);
    const double deadline = now_seconds() + patience_seconds_;
    int present = 0;
    for (int other = 0; other < size_; ++other) {
      while (!has(here, other) && !has("gone", other)) {
        // A process that is stuck in the driver outlives its time limit.
        if (now_seconds() > deadline) mark("gone", other);
        usleep(1000);
      }
      present += has(here, other) ? 1 : 0;
    }
    alarm(seconds_left);
    return present;
  }

  // Calls `work` while all the others wait.
  template <typename Work>
  void take_turn(Work work) {
    for (int turn = 0; turn < size_; ++turn) {
      meet();
      if (turn == member_) work();
    }
    meet();
  }

 private:
  std::string path(const std::string& event, int member) const {
    return folder_ + "/" + event + "-" + to_text(member);
  }

  bool has(const std::string& event, int member) const {
    return access(path(event, member).c_str(), F_OK) == 0;
  }

  void mark(const std::string& event, int member) const {
    if (!std::ofstream(path(event, member).c_str()))
      throw std::runtime_error("cannot write to " + folder_);
  }

  std::string folder_;
  int size_;
  int member_;
  int patience_seconds_;
  int meetings_;
};

}  // namespace bench
