#pragma once

#include "util/text.hpp"
#include "util/version.hpp"

namespace gpujob {

// `build_only` wants a toolchain and flags, so accounts and kinds of queue do not matter.
enum class JobMode { batch, interactive, build_only };

// Settings that go to the scheduler as they are; empty when not given.
struct JobOptions {
  std::string name;
  std::string account;
  std::string qos;
  std::string constraint;
  std::string reservation;
  std::string nodelist;
  std::string exclude;
  std::string array;
  Strings directives;
  std::string mail;
  std::string log;  // a file's name with {job}, {name} and {index}, or a folder with its slash
  int resume = 0;   // how often the job may continue itself
};

// What a kind of job wants where the user says nothing. A site's limit lowers it without a word.
struct JobDefaults {
  int gpus = 1;
  int cpus = 1;
  std::optional<std::int64_t> memory_mib;
  std::int64_t seconds = 3600;
  bool ranks = false;               // a task per GPU or per core, by the site's custom
  bool all_gpus = false;            // every GPU of the node
  bool node_share = false;          // the GPUs' share of the node's cores and memory
  bool can_resume = false;          // --resume is a way round the time limit
  bool needs_cuda = true;           // false: a site with no fitting toolkit is no obstacle
  bool finds_architecture = false;  // the job works out an unknown card's flags itself
  bool loops_over_array = false;    // where there is no scheduler to run the members
  Strings modules;                  // besides the toolchain's
};

// What the user asked for. Counts are per node.
struct Request {
  JobMode mode = JobMode::batch;
  std::string queue;
  std::string gpu;
  std::optional<int> gpus;
  std::optional<int> nodes;
  std::optional<int> tasks;
  std::optional<int> cpus;
  std::optional<std::int64_t> memory_mib;
  std::optional<std::int64_t> seconds;
  std::optional<Version> cuda;
  bool debug = false;
  JobOptions options;
  JobDefaults defaults;
};

}  // namespace gpujob
