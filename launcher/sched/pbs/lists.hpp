#pragma once

#include "sched/options.hpp"
#include "util/words.hpp"

// The lists within the values of qsub's options.
namespace gpujob::sched {

// One part of nodes= or select=: "2:ppn=8:gpus=2".
struct Chunk {
  std::int64_t count = 1;
  std::map<std::string, std::string> keys;
  std::string host;    // where a name stands for the count
  Strings properties;  // the other fields that have no value

  std::string text(const std::string& key) const { return keys.contains(key) ? keys.at(key) : ""; }
  std::int64_t number(const std::string& key, std::int64_t otherwise) const {
    return parse_count(text(key)).value_or(otherwise);
  }
};
std::vector<Chunk> chunks_of(const Option& option);

// What the -W options set, as in -W depend=afterok:1,afterany:2,umask=022.
Options attributes_of(const Options& options);

}  // namespace gpujob::sched
