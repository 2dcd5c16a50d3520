#pragma once

#include "model/site.hpp"

namespace gpujob::sched {

// A user's own job script, as its site's scheduler will read it.
struct OwnScript {
  std::string file_name;  // without its folder
  std::string text;
  Scheduler scheduler = kNoScheduler;
  std::string queue;
  std::optional<std::int64_t> seconds;
  Strings output_paths;
  Strings discarded;  // "out" and "err", if they go to /dev/null
  bool may_requeue = false;
  std::optional<std::int64_t> array_size;
  // To stand for the script's own, where those would make the submission wait.
  std::optional<std::string> directives;
  Strings notes;  // of each directive that will have no effect
};

// Throws if the script would make no batch job. `environment` is the submit command's, if known.
OwnScript read_own_script(const NamedText& file, const Site& site, const Values& environment);

// The comments that the scheduler would read, for another script to carry.
std::string directive_header(std::string_view script, Scheduler scheduler);

// What was typed for one more directive, without a prefix. Nothing unless it is one line of
// options.
std::optional<std::string> plain_directive(std::string_view text);

struct ExtendedScript {
  std::string text;
  int first_added = 0;  // a line's number
};
// With these directives below its own, where they outrank those.
ExtendedScript with_directives(std::string_view script, const Strings& directives,
                               Scheduler scheduler);

// The header, and what makes its job start once these jobs have completed.
std::string header_after(const std::string& header, const Strings& job_ids, const Site& site);

}  // namespace gpujob::sched
