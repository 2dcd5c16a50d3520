#pragma once

#include "sched/directive_reader.hpp"

// A script's directives and variables in terms that every scheduler can read and write.
namespace gpujob::sched {

struct Amount {
  enum class Per { job, node, task, core, gpu };
  std::int64_t value = 0;
  Per per = Per::node;
  int line = 0;
};

// What a job asks for besides its place and size. The comments give the form of a value.
enum class Wish {
  name,
  output,        // a path with %j (job), %A (array), %a (index), %x (name) and %%; empty: the usual
  error,         // the same; without it, both streams go to `output`
  mail_address,  //
  mail_events,   // of the letters b (begin), e (end), a (abort) and j (each member); or n (none)
  inherits,      // the environment of its submission: y or n
  variables,     // A=1,B
  dependency,    // afterok:12:13[],afterany:14
  begin,         // hhmm or YYYYMMDDhhmm
  rerun,         // y or n
  hold,          //
  exclusive,     //
  disk,          // MiB on each node
  shell,         //
  folder,        // to start in, from that of its submission
  submit_folder,  // what the variable for that is to hold instead
};

// An option that has no form in the other terms.
struct Leftover {
  Option option;     // with no name if it is only a part of one
  std::string text;  // as a directive has it
  std::string why;   // empty: only its own scheduler has it
  bool is_of_site = false;
  std::string project;  // that it charges, at a site that has no accounts
};

// The `name` of each Option here is its text in the script, unless it is said otherwise.
struct Portable {
  Option queue;
  Option account;
  Option array;
  Options features;  // that its nodes must have: a word, or KEY=VALUE
  AskedCount nodes;
  AskedCount seconds;
  std::optional<Amount> tasks;
  std::optional<Amount> cores;
  std::optional<Amount> gpus;
  std::optional<Amount> memory_mib;
  AskedCount gpus_of_task;       // that it alone sees
  bool tasks_are_cores = false;  // the scheduler does not tell them apart
  AskedCount threads;            // OMP_NUM_THREADS; 0: as many as a node has cores
  std::map<Wish, Option> wishes;
  Options general;  // as the script has them: those that hold on any site of this scheduler
  std::vector<Leftover> left;
  Findings notes;  // of what means something else under another scheduler

  const Option* wish(Wish which) const {
    const auto found = wishes.find(which);
    return found == wishes.end() ? nullptr : &found->second;
  }
};

// What becomes of one wish.
struct Translation {
  Option wish;
  std::string directive;  // without its prefix; may be empty
  std::string note;
  std::string refusal;
};

// Something that a job can learn from a variable.
struct Fact {
  // The last two: only some sites set the variable, or only for a job that asks for local disk.
  enum class When { always, in_array, from_site, with_disk };
  std::string_view name;
  std::string_view variables;  // that hold it, with spaces between
  std::string_view code;       // shell code that gives it in any job
  When when = When::always;
};

struct Porting {
  // Of directives in which the scheduler finds no fault.
  Portable (*read)(const Directives&, const Asked&) = nullptr;
  std::vector<Translation> (*write)(const Portable&, Scheduler) = nullptr;
  // As a directive has it.
  std::string (*spell)(const Option&) = nullptr;
  std::vector<Fact> facts;    // of two that fit, the first counts
  std::string_view commands;  // its own programs, with spaces between
  Strings list_hosts;         // commands that print the job's nodes, each once; the usual one first
  std::string_view disregard;  // the directive by which it reads no other scheduler's lines
};

// In quotes if a directive needs them.
inline std::string directive_value(const std::string& value) {
  if (value.find_first_of(" \t#'\"\\") == std::string::npos) return value;
  return contains(value, "'") ? '"' + value + '"' : "'" + value + "'";
}

}  // namespace gpujob::sched
