#include <fmt/core.h>

#include "plan/draft.hpp"
#include "sched/options.hpp"
#include "util/quantity.hpp"
#include "util/range_lists.hpp"

// The resolver's use of accounts, QOS and their caps.
namespace gpujob::plan {
namespace {

// The QOS that the site file's own directives give a job in this queue.
std::string written_qos(const Site& site, const Queue& queue) {
  if (queue.selected_by == QueueSelector::qos) return queue.name;
  Strings directives = site.directives;
  append(directives, queue.directives);
  if (directives.empty() || !site.has_scheduler()) return "";
  return sched::value_of(sched::read_options(join(directives, " "), site.scheduler), "qos");
}

bool is_admitted(const Site& site, const Queue& queue, const Standing& standing) {
  return terms_for(site, &queue, standing).denials.empty();
}

// Nothing that another account or QOS could mend speaks against it.
bool suits(const Site& site, const Queue& queue, const Standing& standing) {
  return std::ranges::none_of(terms_for(site, &queue, standing).denials, [](const Denial& denial) {
    return denial.about == Denial::About::qos ||
           (denial.about == Denial::About::account && denial.is_sure);
  });
}

Strings accounts_to_try(const Site& site, const Standing& given) {
  Strings accounts{given.account};
  if (!given.account.empty() || !site.policy.user) return accounts;
  for (const Membership& each : site.policy.user->accounts) {
    if (each.account != site.policy.user->default_account) add_once(accounts, each.account);
  }
  return accounts;
}

// The same with each QOS that it could name, if it names none yet.
std::vector<Standing> with_each_qos(const Site& site, const Queue& queue, Standing standing) {
  std::vector<Standing> standings;
  if (!standing.qos.empty()) return standings;
  const Membership* membership = membership_in(site, &queue, standing.account);
  for (const std::string& name :
       membership && !membership->qos.empty() ? membership->qos : queue.access.allow_qos) {
    standing.qos = name;
    if (suits(site, queue, standing)) standings.push_back(standing);
  }
  return standings;
}

std::vector<Standing> standings_in_account(const Site& site, const Queue& queue,
                                           const Standing& standing) {
  return suits(site, queue, standing) ? std::vector{standing}
                                      : with_each_qos(site, queue, standing);
}

JobSize size_of(const Plan& plan) {
  const Resources& resources = plan.resources;
  const std::int64_t nodes = resources.nodes;
  JobSize size{.nodes = nodes,
               .gpus_per_node = resources.gpus,
               .gpus = nodes * resources.gpus,
               .cores_per_node = resources.cpus,
               .cores = nodes * resources.cpus,
               .memory_mib_per_node = resources.memory_mib.value_or(0),
               .seconds = resources.seconds};
  for (const NodeType& type : plan.node_types) add_once(size.gpu_types, type.gpu_type);
  return size;
}

std::string fix_for(const Request& request, const CapBreach& breach, const JobSize& size) {
  const Cap& cap = breach.held.cap;
  if (cap.value == 0) return "use another queue, account or QOS";
  if (cap.scope == Scope::minutes) return "ask for less time, or for less";
  if (cap.resource == Resource::seconds) return shorter_time(request, cap.value, size.seconds);
  if (cap.resource == Resource::nodes) return fmt::format("use --nodes {}", cap.value);
  if (cap.resource == Resource::jobs) return "give --array fewer indices";
  const std::int64_t nodes = cap.scope == Scope::node ? 1 : size.nodes;
  const std::int64_t each = (cap.value + (cap.scope == Scope::least ? nodes - 1 : 0)) / nodes;
  if (each == 0) return "use fewer nodes";
  if (cap.resource == Resource::memory_mib) return "use --mem " + format_size(each);
  return fmt::format("use --{} {}", cap.resource == Resource::gpus ? "gpus" : "cpus", each);
}

}  // namespace

Standing given_standing(const Site& site, const Request& request, const Queue& queue) {
  const JobOptions& options = request.options;
  sched::Options written;
  if (!options.directives.empty() && site.has_scheduler()) {
    written = sched::read_options(join(options.directives, " "), site.scheduler);
  }
  // A --directive is written last, and so wins.
  const auto first_of = [&](std::string_view option, const std::string& asked,
                            const std::string& otherwise) {
    const std::string value = sched::value_of(written, option);
    return !value.empty() ? value : !asked.empty() ? asked : otherwise;
  };
  return {first_of("account", options.account, site.account),
          first_of("qos", options.qos, written_qos(site, queue)),
          !first_of("reservation", options.reservation, "").empty()};
}

std::vector<Standing> standings_for(const Site& site, const Request& request, const Queue& queue) {
  const Standing given = given_standing(site, request, queue);
  if (request.mode == JobMode::build_only) return {given};
  std::vector<Standing> found = standings_in_account(site, queue, given);
  // Another account is charged only for a queue that the user named, and that leaves no choice.
  if (found.empty() && !request.queue.empty()) {
    for (const std::string& account : accounts_to_try(site, given)) {
      append(found, standings_in_account(site, queue, {account, given.qos, given.has_reservation}));
    }
    if (!found.empty() && found.front().account != found.back().account) found.clear();
  }
  return found.empty() ? std::vector{given} : found;
}

std::vector<Standing> open_standings(const Site& site, const Request& request, const Queue& queue) {
  Standing standing = given_standing(site, request, queue);
  std::vector<Standing> found;
  for (const std::string& account : accounts_to_try(site, standing)) {
    standing.account = account;
    found.push_back(standing);
    append(found, with_each_qos(site, queue, standing));
  }
  std::erase_if(found, [&](const Standing& each) { return !is_admitted(site, queue, each); });
  return found;
}

void settle_terms(Draft& draft) {
  Plan& plan = draft.plan;
  if (plan.mode == JobMode::build_only) return;
  draft.terms = terms_for(draft.site, &plan.queue, draft.standing);
  plan.group = draft.terms.group;
  for (const Denial& denial : draft.terms.denials) {
    draft.object(Topic::queue, denial.is_sure ? "" : "whether that admits you is not known",
                 denial.message, denial.fix);
  }
  const Standing given = given_standing(draft.site, draft.request, plan.queue);
  const Standing& chosen = draft.standing;
  if (chosen.account != given.account) {
    plan.notes.push_back(fmt::format("{} does not take your default account, so {} is charged",
                                     draft.where(), chosen.account));
  }
  if (chosen.qos != given.qos) {
    plan.notes.push_back(fmt::format("{} does not take the default QOS, so the job asks for {}",
                                     draft.where(), chosen.qos));
  }
  if (!draft.request.options.qos.empty() && !draft.site.policy.has_accounting) {
    plan.notes.push_back(draft.site.name + " has no accounting, so --qos has no effect");
  }
  plan.queue = as_lifted(std::move(plan.queue), draft.terms);
}

bool is_capped(const Draft& draft, Resource resource) {
  return std::ranges::any_of(draft.terms.caps,
                             [&](const HeldCap& held) { return held.cap.resource == resource; });
}

std::int64_t within_caps(const Draft& draft, Resource resource, std::int64_t wanted) {
  JobSize size = size_of(draft.plan);
  size.seconds = 60;
  std::int64_t least = 1;
  for (const HeldCap& held : draft.terms.caps) {
    const Cap& cap = held.cap;
    if (cap.scope == Scope::minutes) {
      const std::int64_t each_minute = amount_of(size, cap);
      if (resource == Resource::seconds && each_minute > 0) {
        wanted = std::min(wanted, std::max<std::int64_t>(1, cap.value / each_minute) * 60);
      }
    } else if (cap.resource == resource &&
               (cap.gpu_type.empty() || has(size.gpu_types, cap.gpu_type))) {
      const std::int64_t nodes =
          cap.scope == Scope::node || resource == Resource::seconds ? 1 : size.nodes;
      if (cap.scope == Scope::least) {
        least = std::max(least, (cap.value + nodes - 1) / nodes);
      } else {
        wanted = std::min(wanted, cap.value / nodes);
      }
    }
  }
  return std::max(wanted, least);
}

void hold_to_caps(Draft& draft) {
  constexpr std::array kTopics{Topic::time, Topic::nodes,  Topic::gpus,
                               Topic::cpus, Topic::memory, Topic::array};
  JobSize size = size_of(draft.plan);
  const std::string& array = draft.request.options.array;
  if (const auto indices = expand_indices(array); !indices.empty()) {
    size.jobs = std::ssize(indices);
    if (const auto highest = draft.site.policy.max_array_index;
        highest && indices.back() > *highest) {
      draft.refuse(Topic::array,
                   fmt::format("an array's indices on {} go up to {}, and you asked for {}",
                               draft.site.name, *highest, indices.back()),
                   "use lower indices, and add an offset in the job");
    }
  }
  for (const CapBreach& breach : cap_breaches(draft.terms, size)) {
    const Topic topic = kTopics.at(static_cast<std::size_t>(breach.held.cap.resource));
    if (draft.refused.contains(topic) && !draft.problems.empty()) continue;
    draft.object(topic, breach.held.doubt,
                 fmt::format("{}, and you asked for {}", breach.rule(),
                             describe_amount(breach.held.cap, breach.asked)),
                 fix_for(draft.request, breach, size));
  }
}

}  // namespace gpujob::plan
