#pragma once

#include "script/job_template.hpp"

// What the user must be told about a script that a template wrote.
namespace gpujob::script {

// For each thing that was asked for and that the script does not use, with what would use it.
Strings template_warnings(const JobTemplate& job_template, const Site& site, const Request& request,
                          const Plan& plan, const TemplateInput& input);
Strings word_notes(const JobTemplate& job_template, const Plan& plan, const TemplateInput& input);

}  // namespace gpujob::script
