#pragma once

#include <set>

#include "model/plan.hpp"
#include "util/error.hpp"

namespace gpujob::plan {

// A plan for one queue while it is being made, and what speaks against it.
struct Draft {
  const Site& site;
  const Request& request;
  const Catalogue& catalogue;
  Plan plan;
  std::vector<Problem> problems;
  std::set<Topic> refused;
  std::set<Topic> unchecked;  // asked for, where the site file knows no limit

  // "terra's gpu queue"
  std::string where() const;
  void refuse(Topic topic, std::string message, std::string fix);
};

// The steps of the resolver, in order.
void choose_resources(Draft& draft, const std::vector<NodeType>& with_wanted_gpu);
void choose_build(Draft& draft);
void settle_options(Draft& draft);

}  // namespace gpujob::plan
