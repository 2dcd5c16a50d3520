#include "model/site.hpp"

#include <fmt/core.h>

#include "util/escape.hpp"

namespace gpujob {

const Queue* find_queue(const Site& site, std::string_view name) {
  return first_that(site.queues, [&](const Queue& queue) { return queue.name == name; });
}

Strings queue_names(const Site& site) { return mapped(site.queues, &Queue::name); }

Strings ssh_words(const Login& login, const std::string& user) {
  const auto with_user = [&](const std::string& host) {
    return contains(host, "@") ? host : (login.user.empty() ? user : login.user) + "@" + host;
  };
  Strings words;
  if (!login.jump.empty()) words = {"-J", join(mapped(login.jump, with_user), ",")};
  if (login.port) append(words, {"-p", std::to_string(*login.port)});
  words.push_back(with_user(login.host));
  return words;
}

std::string describe_gpus(const std::vector<NodeType>& node_types) {
  Strings kinds;
  for (const NodeType& type : node_types) {
    std::string kind = type.gpu ? type.gpu->family : "unknown GPU";
    if (!type.mig_profile.empty()) kind += " slice " + type.mig_profile;
    if (type.gpus_per_node) kind = fmt::format("{} x {}", *type.gpus_per_node, kind);
    if (type.gpus_per_node == 0) kind = "no GPU";
    add_once(kinds, kind);
  }
  return list_of(kinds);
}

std::optional<std::int64_t> time_limit(const Queue& queue, int nodes) {
  for (const TimeByNodes& step : queue.time_by_nodes) {
    if (nodes <= step.up_to_nodes) return step.max_seconds;
  }
  return queue.max_seconds;
}

Strings module_preamble(const ModuleSetup& modules) {
  Strings lines;
  if (modules.purge) lines.emplace_back("module purge");
  for (const std::string& folder : modules.use)
    lines.push_back("module use " + shell_quote(folder));
  return lines;
}

std::vector<GpuModel> known_gpus(const Site& site, const Catalogue& catalogue) {
  std::vector<GpuModel> known = site.own_gpus;
  append(known, catalogue.gpus);
  return known;
}

}  // namespace gpujob
