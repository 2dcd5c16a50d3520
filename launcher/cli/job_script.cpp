#include "cli/job_script.hpp"

#include "cli/embedded.hpp"
#include "script/job_variables.hpp"

namespace gpujob::cli {
namespace {

std::optional<std::string> find_part(const std::string& name) {
  const auto file = find_embedded("templates/parts/" + name + ".sh.mustache");
  return file ? std::optional(file->text) : std::nullopt;
}

}  // namespace

std::string job_script(const std::string& name, const Site& site, const Plan& plan,
                       script::Variables extra) {
  extra.merge(script::job_variables(site, plan));
  return script::render(embedded("templates/" + name + ".sh.mustache"), extra, find_part);
}

}  // namespace gpujob::cli
