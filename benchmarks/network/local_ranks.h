// Runs this node's ranks of one all-reduce, each in a process of its own, so that a hang can be
// ended and the next all-reduce starts afresh.
#pragma once

#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>

#include "harness/arguments.h"
#include "harness/fields.h"
#include "network/meeting.h"
#include "network/outcome.h"

namespace bench {

struct Share {
  int first_rank;
  int own_ranks;
  int all_ranks;
  bool as_nodes;  // each rank poses as a node, so that all data goes through the network
  bool for_pair;  // only large sizes, and in a ring, which no faster link can relieve
};

class LocalRanks {
 public:
  LocalRanks(const Arguments& arguments, const Topic& topic, const Share& share)
      : arguments_(arguments), topic_(topic), share_(share) {}
  ~LocalRanks() { stop(); }

  Outcome run() {
    for (int index = 0; index < share_.own_ranks; ++index) running_.push_back(start(index));
    watch();
    stop();
    for (int index = 0; index < share_.own_ranks; ++index) read_files(index);
    if (!crash_.empty()) outcome_.fail("error", crash_);
    if (outcome_.seconds.empty() && outcome_.failure == "timeout")
      outcome_.reason += ", and no data had passed";
    if (outcome_.seconds.empty() && outcome_.failure.empty())
      outcome_.fail("error", "the ranks left no report in " + arguments_.text("--scratch", ""));
    return outcome_;
  }

 private:
  std::string files_of(int index) const {
    return arguments_.text("--scratch", "/tmp") + "/rank-" + to_text(index);
  }

  pid_t start(int index) const {
    const int gpus = arguments_.number("--gpus", 1);
    const bool brief = arguments_.has("--brief");
    const int mebibyte = 1024;
    const int most_kib = brief ? 64 : (share_.for_pair ? 1024 : 4096) * mebibyte;
    std::vector<std::string> words = {
        "rank",
        "--rank=" + to_text(share_.first_rank + index),
        "--ranks=" + to_text(share_.all_ranks),
        "--device=" + to_text(index % gpus),
        "--sharers=" + to_text((share_.own_ranks + gpus - 1) / gpus),
        "--host=" + arguments_.text("--node", "") + (share_.as_nodes ? "-" + to_text(index) : ""),
        "--least-kib=" + to_text(share_.for_pair ? 16 * mebibyte : 1),
        "--most-kib=" + to_text(most_kib),
        "--topic=" + topic_.folder(),
        "--files=" + files_of(index)};
    if (share_.for_pair) words.emplace_back("--ring");
    for (const std::string name : {"--nccl", "--timeout", "--memory-mib", "--brief", "--corrupt"}) {
      if (arguments_.has(name)) words.push_back(name + "=" + arguments_.text(name, ""));
    }
    std::vector<char*> pointers(words.size() + 1);
    for (size_t i = 0; i < words.size(); ++i) pointers[i] = &words[i][0];
    for (const char* ending : {".out", ".log"}) std::remove((files_of(index) + ending).c_str());
    pid_t id = 0;
    if (const int error =
            posix_spawn(&id, "/proc/self/exe", nullptr, nullptr, pointers.data(), environ))
      throw std::runtime_error(std::string("cannot start a rank: ") + std::strerror(error));
    return id;
  }

  // Gives how those ended that did not succeed.
  std::vector<int> reap() {
    std::vector<int> statuses;
    for (size_t i = running_.size(); i-- > 0;) {
      int status = 0;
      if (waitpid(running_[i], &status, WNOHANG) == 0) continue;
      running_.erase(running_.begin() + static_cast<std::ptrdiff_t>(i));
      if (status != 0) statuses.push_back(status);
    }
    return statuses;
  }

  // The others would wait for a rank that has failed, so its node tells them to stop.
  void watch() {
    const int limit = arguments_.number("--timeout", 0);
    const std::string hang = "it did not finish within " + to_text(limit) + " s";
    const std::string stop_sign = "stop-";
    const double grace_seconds = 5;  // for the ranks' own alarms
    for (const double start = now_seconds(); !running_.empty();) {
      pause_after(std::min(2.0, now_seconds() - start));
      const std::vector<std::string> names = topic_.names();
      for (const int status : reap()) {
        if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM) outcome_.fail("timeout", hang);
        crash_ = WIFSIGNALED(status) ? "a rank was killed by signal " + to_text(WTERMSIG(status))
                                     : "a rank ended with status " + to_text(WEXITSTATUS(status));
      }
      if (!running_.empty() && now_seconds() - start > limit + grace_seconds)
        outcome_.fail("timeout", hang);
      if (!crash_.empty() || !outcome_.failure.empty())
        return topic_.post(stop_sign + arguments_.text("--node", ""), "");
      for (const std::string& name : names) {
        if (name.rfind(stop_sign, 0) == 0)
          return outcome_.fail("stopped", name.substr(stop_sign.size()) + " gave up");
      }
    }
  }

  // One that is stuck in the driver is left behind.
  void stop() {
    const double patience_seconds = 10;
    for (const pid_t id : running_) kill(id, SIGKILL);
    const double start = now_seconds();
    for (; !running_.empty() && now_seconds() - start < patience_seconds; reap()) pause_after(0);
    running_.clear();
  }

  void read_files(int index) {
    const std::string log = read_text(files_of(index) + ".log");
    outcome_.read_report(read_text(files_of(index) + ".out"));
    outcome_.read_log(log);
    if (outcome_.failure.empty() && crash_.empty()) return;
    std::istringstream lines(log);
    int room = 5;
    for (std::string line; room > 0 && std::getline(lines, line);) {
      if (line.find("NCCL WARN") == std::string::npos) continue;
      std::fprintf(stderr, "%s\n", line.c_str());
      --room;
    }
  }

  const Arguments& arguments_;
  const Topic& topic_;
  const Share share_;
  std::vector<pid_t> running_;
  Outcome outcome_;
  std::string crash_;
};

}  // namespace bench
