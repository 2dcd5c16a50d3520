#include "port/demands.hpp"

#include <fmt/core.h>

#include "util/quantity.hpp"

namespace gpujob::port {
namespace {

// Whether every card that the job may get has at least this.
bool cards_meet(const Plan& plan, const std::string& key, const std::string& value) {
  constexpr double kMibInGib = 1024;
  const std::size_t digits = std::min(value.find_first_of(kDigits), value.size());
  const auto sm = key == "gpu_cap" && one_of(value.substr(0, digits), "cuda compute_")
                      ? parse_count(value.substr(digits))
                      : std::nullopt;
  const auto mib = key == "gpu_mem" ? parse_size_mib(value) : std::nullopt;
  return plan.resources.gpus > 0 && std::ranges::all_of(plan.node_types, [&](const NodeType& node) {
           if (!node.gpu || !node.mig_profile.empty()) return false;
           return sm ? node.gpu->sm >= *sm
                     : mib && node.gpu->memory_gb >= static_cast<double>(*mib) / kMibInGib;
         });
}

}  // namespace

bool port_demand(Move& move, const Option& feature) {
  const Halves demand = cut(feature.value, '=');
  const auto tell = [&](const std::string& why) {
    move.rewrite.note(feature.line, "site", fmt::format("{} is left out: {}", feature.name, why));
    return true;
  };
  if (const auto mib = parse_size_mib(demand.second);
      mib && one_of(demand.first, "scratch_local scratch_ssd")) {
    move.wanted.wishes[Wish::disk] = {feature.name, std::to_string(*mib), feature.line};
    return true;
  }
  if (!demand.second.empty() &&
      (one_of(demand.first, "cluster system") || demand.first.starts_with("cl_"))) {
    return tell("like a queue, it chose among the old site's clusters");
  }
  return cards_meet(move.plan, demand.first, demand.second) &&
         tell("each card that the job may get has at least that");
}

}  // namespace gpujob::port
