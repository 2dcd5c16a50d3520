#pragma once

#include "app/workspace.hpp"
#include "script/job_template.hpp"

// From a template and a request to a job's script.
namespace gpujob::app {

// Resolves the request with the template's needs as its defaults.
// Throws if the template cannot work on the site.
Plan plan_template(Workspace& workspace, const script::JobTemplate& job_template, const Site& site,
                   Request request, const script::TemplateInput& input = {});
// The plan's, and the template's own.
Strings template_notes(const script::JobTemplate& job_template, const Plan& plan);
std::string template_script(Workspace& workspace, const script::JobTemplate& job_template,
                            const Site& site, const Plan& plan, const script::TemplateInput& input,
                            bool explain);

// Renders templates/NAME.sh.mustache with the job's variables and `extra`.
std::string job_script(const std::string& name, const Site& site, const Plan& plan,
                       script::Variables extra);

// The same for any template, and with `explain`, a comment above each line.
std::string render_job(const script::JobTemplate& job_template, const Site& site, const Plan& plan,
                       script::Variables extra, bool explain);

}  // namespace gpujob::app
