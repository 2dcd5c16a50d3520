#pragma once

#include "script/job_template.hpp"

// What --set gives a template.
namespace gpujob::script {

// Those of every template that combines: `env`, `image`, and those of --resume.
const std::vector<Setting>& common_settings();

// The setting that a NAME=VALUE is for.
std::string setting_name(const std::string& text);
// Each setting's text, given or by default. Throws for a setting that the template lacks.
Values setting_texts(const JobTemplate& job_template, const Strings& given);
// Throws for a text that is not of its setting's kind.
Variables setting_variables(const JobTemplate& job_template, const Values& texts);

}  // namespace gpujob::script
