#pragma once

#include "script/job_template.hpp"

// What any template that combines can put round its program: an environment, a container, an array
// and --resume.
namespace gpujob::script {

struct Launch {
  Values settings;
  std::string env;    // empty unless the template carries it
  std::string image;  // likewise
  bool in_container = false;
  bool adds_python = false;  // before a first word that ends in .py
  bool is_python = false;
};
Launch launch_of(const JobTemplate& job_template, const TemplateInput& input);
// The kinds of the site's `software` that the job loads.
Strings software_for(const JobTemplate& job_template, const Launch& launch);

// The indices of an array over all combinations. `asked` may choose some, or limit them with %N.
std::string array_for(const std::vector<Axis>& axes, const std::string& asked);
// The shell code for `{index}` and for each varied name.
Values word_marks(const JobTemplate& job_template, const Plan& plan, const TemplateInput& input);

// `program` is the shell code that starts the program itself.
Variables launch_variables(const JobTemplate& job_template, const Site& site, const Plan& plan,
                           const TemplateInput& input, const std::string& program);

}  // namespace gpujob::script
