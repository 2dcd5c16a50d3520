#pragma once

#include "model/plan.hpp"

namespace gpujob::sched {

struct Directive {
  Topic topic;
  Strings words;           // as on the command line of sbatch or qsub
  std::string as_written;  // of one that the site file or the user gave
};

// "#SBATCH", "#PBS", or empty for a site with no scheduler.
std::string_view directive_prefix(Scheduler scheduler);
// What a plan asks of the scheduler. An interactive plan gets no directive for output files.
std::vector<Directive> directives(const Site& site, const Plan& plan);
std::string directive_line(Scheduler scheduler, const Directive& directive);

}  // namespace gpujob::sched
