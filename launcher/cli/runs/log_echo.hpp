#pragma once

#include "model/run_record.hpp"

namespace gpujob::cli {

// `program`: the job's stdout and stderr go to ours. `log`: all of it goes to stdout.
enum class Echo { none, program, log };

// Prints the runs' logs on this machine as they grow.
class LogEcho {
 public:
  LogEcho(const std::vector<RunRecord>& runs, Echo echo);

  // Whole lines only, until the last call.
  void print_news();
  void print_rest();

 private:
  void print_all(bool to_the_end);
  void print_file(const std::string& path, const std::string& heading, bool to_the_end);

  Echo echo_;
  Strings run_ids_;
  std::map<std::string, std::int64_t> printed_;  // bytes, by path
  std::string last_heading_;
};

// The last part of each of the run's logs, together.
std::string end_of_logs(const std::string& run_id);

}  // namespace gpujob::cli
