#pragma once

#include "check/rules/job.hpp"
#include "port/rewrite.hpp"
#include "sched/portable.hpp"

namespace gpujob::port {

using sched::Option, sched::Wish;

// One directive in force, which a backslash may continue.
struct HeaderLine {
  int line = 0;
  int last_line = 0;
  std::string text;     // without prefix and comment
  std::string comment;  // with the space before it
  sched::Options options;
  std::string fault;  // what its own scheduler has against it
};

// A job on its way from one site to another.
struct Move {
  const check::Job& job;  // on the old site
  bool knows_old_site;
  const Site& to;
  const std::vector<HeaderLine>& header;
  sched::Portable wanted;
  Rewrite& rewrite;

  Plan plan;               // set by choose_place()
  sched::Options written;  // set by port_directives(): all that the new script has
  std::int64_t slots = 1;  // likewise: the ranks on a node that its scheduler tells MPI of

  const Site& from() const { return job.site; }
  const sched::Traits& old_traits() const { return job.traits(); }
  const sched::Traits& new_traits() const { return sched::traits(to.scheduler); }
  bool keeps_scheduler() const { return from().scheduler == to.scheduler; }
  bool keeps_site() const { return knows_old_site && from().name == to.name && keeps_scheduler(); }
  bool is_array() const { return !wanted.array.value.empty(); }
  // Whether lines of a POSIX shell can be added to it.
  bool takes_setup() const { return one_of(job.shell, "bash sh dash zsh ksh"); }
  // What the new site's own directives ask of every job.
  sched::Portable asked_by_new_site() const;
  // Adds the line and notes why, or marks that the script's language has no place for it.
  void set_up(int line, const std::string& rule, const std::string& command,
              const std::string& why);
};

// The steps, in order.
void choose_place(Move& move, const Request& choice);
void port_directives(Move& move);
void port_start(Move& move);
void port_commands(Move& move);
void port_variables(Move& move);
void port_toolkit(Move& move);

// Whether the script counts on a slot for MPI at each of its tasks.
bool uses_slots(const Move& move);
// That of the first CUDA module which the script loads.
std::optional<Version> loaded_cuda(const check::Job& job);

}  // namespace gpujob::port
