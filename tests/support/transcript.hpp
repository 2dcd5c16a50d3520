#pragma once

#include <stdexcept>

#include "sched/backend.hpp"
#include "support/project_files.hpp"

namespace gpujob::test {

// What a real scheduler answered the `occurrence`th time, from 0, that `command` was run.
inline sched::Reply recorded(Scheduler scheduler, const std::string& command, int occurrence = 0) {
  const std::string file = scheduler == Scheduler::torque ? "torque-6.1.3" : "openpbs-23.06";
  sched::Reply reply;
  std::string* stream = nullptr;
  int seen = -1;
  for (const auto& line :
       split_lines(project_file("tests/sched/transcripts/" + file + ".txt").text)) {
    if (line == "$ " + command) ++seen;
    if (seen != occurrence) continue;
    if (line.starts_with("[exit ")) {
      reply.status = std::stoi(line.substr(line.find(' ')));
      return reply;
    }
    if (line == "[stdout]" || line == "[stderr]") {
      stream = line == "[stdout]" ? &reply.out : &reply.err;
    } else if (stream != nullptr) {
      *stream += line + "\n";
    }
  }
  throw std::runtime_error("no such entry in the transcript: " + command);
}

}  // namespace gpujob::test
