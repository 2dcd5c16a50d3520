#pragma once

#include <set>

#include "model/plan.hpp"
#include "plan/terms.hpp"
#include "util/error.hpp"

namespace gpujob::plan {

// Which of several kinds of node a job asks for.
enum class Spread {
  first,          // the first that fits
  any_with_cuda,  // all that fit, provided that one toolkit suits them
  any
};

// A plan for one queue while it is being made, and what speaks against it.
struct Draft {
  const Site& site;
  const Request& request;
  const Catalogue& catalogue;
  Plan plan;
  Spread spread = Spread::first;
  Standing standing;
  Terms terms;
  std::vector<Problem> problems;
  Strings doubts;  // limits that it breaks, and that may not hold
  std::set<Topic> refused;
  std::set<Topic> unchecked;  // asked for, where the site file knows no limit

  // "terra's gpu queue"
  std::string where() const;
  void refuse(Topic topic, std::string message, std::string fix);
  // Refuses, unless there is a reason to doubt the rule.
  void object(Topic topic, std::string_view doubt, std::string message, std::string fix);
  // The same, for the limit of this key of the site file.
  void exceed(Topic topic, std::string_view key, std::string message, std::string fix);
};

// The steps of the resolver, in order.
void settle_terms(Draft& draft);
void choose_resources(Draft& draft, const std::vector<NodeType>& with_wanted_gpu);
void choose_build(Draft& draft);
void settle_options(Draft& draft);
void hold_to_caps(Draft& draft);

// What a job in this queue names without the resolver's help.
Standing given_standing(const Site& site, const Request& request, const Queue& queue);
// Those in which the queue may take the job: the given one if it can, else what the queue demands.
std::vector<Standing> standings_for(const Site& site, const Request& request, const Queue& queue);
// Every one that is open to the user, of those that the request leaves free.
std::vector<Standing> open_standings(const Site& site, const Request& request, const Queue& queue);

// A default, brought within the caps: an amount on each node, or the job's seconds.
std::int64_t within_caps(const Draft& draft, Resource resource, std::int64_t wanted);
// The fix for a job of `asked` seconds where only `allowed` are.
std::string shorter_time(const Request& request, std::int64_t allowed, std::int64_t asked);
bool is_capped(const Draft& draft, Resource resource);

}  // namespace gpujob::plan
