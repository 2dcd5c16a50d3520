#include "teach/page_variables.hpp"

#include <fmt/core.h>

#include "script/job_variables.hpp"
#include "teach/markdown.hpp"
#include "util/escape.hpp"

namespace gpujob::teach {
namespace {

using script::Code;

Code prose(std::string_view text) { return {markdown_line(text)}; }

Code ssh_line(const Site& site) {
  if (!site.login || site.login->host.empty()) return {};
  // The page is for everybody.
  Login login = *site.login;
  login.user.clear();
  return {"ssh " + shell_join(ssh_words(login, "USER"))};
}

// As typed at a prompt, where a failure needs no check because the user sees it.
Code module_commands(const Site& site, const Plan& plan) {
  Strings lines;
  for (const std::string& line : script::module_lines(site, plan)) {
    lines.push_back("$ " +
                    line.substr(0, std::min(line.rfind("; check_module"), line.rfind(" || exit"))));
  }
  return {fenced_text(join(lines, "\n"))};
}

std::string toolkit_release(const Plan& plan) {
  const auto& cuda = plan.build.toolchain.cuda;
  if (!cuda) return "";
  return cuda->fields.size() < 2 ? cuda->text
                                 : fmt::format("{}.{}", cuda->field(0), cuda->field(1));
}

}  // namespace

bool needs_account(const Site& site) {
  return site.account.empty() &&
         (site.account_rule.required || contains(join(site.directives, " "), "{account}"));
}

Request example_request(const Site& site, const Queue* queue) {
  Request request;
  if (needs_account(site)) request.options.account = "PROJECT" + site.account_rule.suffix;
  if (queue != nullptr) request.queue = queue->name;
  request.nodes = (queue != nullptr ? *queue : site.queues.front()).min_nodes;
  return request;
}

script::Variables page_variables(const Site& site, const Plan& plan) {
  script::Variables variables{
      {"title", prose(site.title.empty() ? site.name : site.title)},
      {"scheduler", Code{std::string(display_name(site.scheduler))}},
      {"ssh", ssh_line(site)},
      {"needs_account", needs_account(site)},
      {"account_suffix", Code{one_line(site.account_rule.suffix)}},
      {"queue_is_listed", plan.queue.selected_by == QueueSelector::name},
      {"asks_for_gpus", site.gpu_request != GpuRequest::none},
      {"cards", prose(describe_gpus(plan.node_types))},
      {"module_commands", module_commands(site, plan)},
      {"python_modules", script::software_modules(site, "python")},
      {"cuda_release", toolkit_release(plan)},
      {"cuda_only_in_jobs", site.build_on_gpu_node || !plan.build.toolchain.directives.empty()},
      {"flags", plan.build.nvcc_flags},
      {"why_cuda", prose(script::reason_for(plan, Topic::toolchain))},
      {"why_architecture", prose(script::reason_for(plan, Topic::architecture))},
      {"why_compiler", prose(script::reason_for(plan, Topic::host_compiler))},
  };
  variables.merge(script::job_variables(site, plan));
  return variables;
}

}  // namespace gpujob::teach
