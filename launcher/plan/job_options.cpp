#include <fmt/core.h>

#include "plan/draft.hpp"
#include "sched/traits.hpp"
#include "util/range_lists.hpp"

// A directive is not shell and has no quoting that all schedulers share, so each value is held to
// the characters that it can need.
namespace gpujob::plan {
namespace {

constexpr std::string_view kLettersAndDigits =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

const sched::Allocation& allocation_of(const Draft& draft) {
  return sched::traits(draft.site.scheduler).allocation;
}

bool check_characters(Draft& draft, std::string_view option, const std::string& value,
                      std::string_view signs) {
  // Leaves room for a run's token within the shortest limit, PBS Pro's 230.
  constexpr std::size_t kLongestName = 200;
  if (option == "name" && value.size() > kLongestName) {
    draft.refuse(Topic::name, "--name is too long", "use at most 200 characters");
    return false;
  }
  const std::string allowed = std::string(kLettersAndDigits).append(signs);
  if (value.find_first_not_of(allowed) == std::string::npos && !value.starts_with('-')) return true;
  draft.refuse(Topic::placement,
               fmt::format("--{} cannot be \"{}\"", option, replace_all(value, "\n", "\\n")),
               fmt::format("use only letters, digits and {}, with no dash at the start", signs));
  return false;
}

// Torque has lists and no steps; PBS Pro has steps and no lists.
void translate_array(Draft& draft, std::string& array) {
  const Strings parts = split(array, '%');
  const Strings ranges = split(parts.front(), ',');
  Strings listed;
  bool valid = parts.size() == 1 || (parts.size() == 2 && parse_integer(parts.back()) > 0);
  for (const std::string& text : ranges) {
    const auto range = parse_index_range(text);
    valid = valid && range;
    if (!valid) break;
    if (!allocation_of(draft).has_array_lists &&
        (ranges.size() > 1 || range->first == range->last)) {
      return draft.refuse(Topic::array,
                          fmt::format("a {} array is one range of at least two indices",
                                      display_name(draft.site.scheduler)),
                          "use one range, such as --array 0-9 or --array 0-9:2");
    }
    if (range->step == 1 || allocation_of(draft).has_array_steps) {
      listed.push_back(text.ends_with(":1") ? text.substr(0, text.size() - 2) : text);
      continue;
    }
    for (auto index = range->first; index <= range->last; index += range->step) {
      listed.push_back(std::to_string(index));
    }
  }
  if (!valid) {
    return draft.refuse(Topic::array, fmt::format("--array cannot be \"{}\"", array),
                        "write it as Slurm does: 0-9, 1,3,5, 0-9:2 or 0-9%2");
  }
  array = join(listed, ",") + (parts.size() == 2 ? "%" + parts.back() : "");
}

void translate_nodelist(Draft& draft, std::string& nodelist) {
  const auto hosts = expand_hostlist(nodelist);
  const int nodes = draft.plan.resources.nodes;
  if (!hosts || hosts->empty()) {
    return draft.refuse(Topic::placement, fmt::format("--nodelist cannot be \"{}\"", nodelist),
                        "write it as g1,g2 or g[1-2]");
  }
  const bool takes_hostlists = allocation_of(draft).takes_hostlists;
  const int named = static_cast<int>(hosts->size());
  if (takes_hostlists ? named > nodes : named != nodes) {
    draft.refuse(
        Topic::placement,
        fmt::format("--nodelist names {}, and --nodes is {}", counted(named, "node"), nodes),
        "leave out --nodes: the job gets every node that is named");
  }
  if (!takes_hostlists) nodelist = join(*hosts, ",");
}

void hold_to_scheduler(Draft& draft, const JobOptions& options) {
  const sched::Allocation& allocation = allocation_of(draft);
  const Values given{{"qos", options.qos},
                     {"constraint", options.constraint},
                     {"reservation", options.reservation},
                     {"nodelist", options.nodelist},
                     {"exclude", options.exclude},
                     {"array", draft.request.defaults.loops_over_array ? "" : options.array},
                     {"directive", join(options.directives, " ")}};
  auto missing = allocation.missing_options;
  if (allocation.constraints_are_resources && !contains(options.constraint, "=")) {
    missing.emplace_back("constraint", "name a resource: --constraint KEY=VALUE");
  }
  for (const auto& [option, fix] : missing) {
    if (given.at(std::string(option)).empty()) continue;
    draft.refuse(Topic::placement,
                 fmt::format("{} has {}, so there is no --{}", draft.site.name,
                             display_name(draft.site.scheduler), option),
                 std::string(fix));
  }
  if (!allocation.constraint_signs.empty())
    check_characters(draft, "constraint", options.constraint, allocation.constraint_signs);
  if (!options.qos.empty() && draft.plan.queue.selected_by == QueueSelector::qos) {
    draft.refuse(Topic::queue, fmt::format("on {} the queue is the QOS", draft.site.name),
                 "use --queue " + options.qos);
  }
}

void settle_log(Draft& draft, JobOptions& options) {
  std::string& log = options.log;
  const bool has_patterns = sched::traits(draft.site.scheduler).dialect.has_long_options;
  const std::string rest = fill_in(log, {{"job", "j"}, {"name", "n"}, {"index", "i"}});
  if (log.empty() || !check_characters(draft, "log", rest, has_patterns ? "_-+./%" : "_-+./"))
    return;
  const std::size_t file = log.rfind('/') + 1;
  if (options.array.empty() && contains(log, "{index}")) {
    draft.refuse(Topic::output, "--log has {index}, and the job is no array", "leave {index} out");
  } else if (!options.array.empty() && file < log.size() &&
             !mentions(log, {"{index}", "%a", "%j"})) {
    // The members would write over each other.
    const std::size_t dot = log.rfind('.');
    log.insert(dot != std::string::npos && dot > file ? dot : log.size(), "-{index}");
  }
  if (file > 1) {
    draft.plan.notes.push_back(
        fmt::format("make the folder {} before you submit, or the job's output may be lost",
                    log.substr(0, file)));
  }
}

void settle_mail_and_log(Draft& draft, JobOptions& options) {
  if (draft.site.has_scheduler()) {
    check_characters(draft, "mail", options.mail, "_-+.@,");
    return settle_log(draft, options);
  }
  if (!options.mail.empty() || !options.log.empty()) {
    draft.refuse(
        Topic::output,
        fmt::format("{} has no scheduler, so there is no --{}", draft.site.name,
                    options.mail.empty() ? "log" : "mail"),
        options.mail.empty() ? "run the script as `bash job.sh >FILE 2>&1`" : "leave it out");
  }
}

void settle_directive(Draft& draft, std::string& directive) {
  const std::optional<std::string> plain = sched::plain_directive(directive);
  if (!plain) {
    return draft.refuse(
        Topic::user_directive,
        fmt::format("--directive cannot be \"{}\"", replace_all(directive, "\n", "\\n")),
        "give one option on one line, such as --directive=--mail-type=END");
  }
  directive = *plain;
  const std::string option = directive.substr(0, directive.find_first_of("= "));
  if (has(draft.site.forbidden_directives, option)) {
    draft.refuse(Topic::user_directive,
                 fmt::format("{} rejects a job that has {}", draft.site.name, option),
                 "leave it out");
  }
}

// "a&(b|c)"
std::string both_constraints(const std::string& first, const std::string& second) {
  if (first.empty() || second.empty() || first == second) return first.empty() ? second : first;
  const auto bracketed = [](const std::string& text) {
    return contains(text, "|") ? "(" + text + ")" : text;
  };
  return bracketed(first) + "&" + bracketed(second);
}

// The scheduler takes the last of two like options, and the site's are written after the user's.
void yield_to_request(Draft& draft) {
  JobOptions& options = draft.plan.options;
  const Request& request = draft.request;
  const auto is_given = [&](const std::string& name) {
    return (name == "qos" && !options.qos.empty()) ||
           (name == "reservation" && !options.reservation.empty()) ||
           (name == "nodelist" && !options.nodelist.empty()) ||
           (one_of(name, "account -A") && !request.options.account.empty()) ||
           (one_of(name, "time walltime") && request.seconds) ||
           (name == "mem" && request.memory_mib) || (name == "cpus-per-task" && request.cpus);
  };
  if (!draft.site.has_scheduler()) return;
  std::erase_if(draft.plan.site_directives, [&](const std::string& directive) {
    const sched::Options written = sched::read_options(directive, draft.site.scheduler);
    if (written.size() != 1) return false;
    const sched::Option& option = written.front();
    if (option.name == "constraint" && !options.constraint.empty()) {
      options.constraint = both_constraints(option.value, options.constraint);
      return true;
    }
    if (option.name == "exclude" && !options.exclude.empty()) {
      options.exclude += "," + option.value;
      return true;
    }
    return is_given(option.name) && !contains(directive, "{account}");
  });
}

void settle_account(Draft& draft) {
  const Site& site = draft.site;
  Plan& plan = draft.plan;
  std::string& account = plan.options.account;
  plan.reasons[Topic::account] = account.empty() ? "from the site file" : "as you asked";
  if (account.empty()) account = site.account;
  const Standing given = given_standing(site, draft.request, plan.queue);
  if (draft.standing.account != given.account) {
    account = draft.standing.account;
    plan.reasons[Topic::account] = "the one of yours that " + draft.where() + " takes";
  }
  if (draft.standing.qos != given.qos) plan.options.qos = draft.standing.qos;
  plan.site_directives = site.directives;
  append(plan.site_directives, plan.queue.directives);
  append(plan.site_directives, plan.build.toolchain.directives);
  plan.reasons[Topic::site_directive] = site.name + " asks for it";
  yield_to_request(draft);

  const bool needed =
      site.account_rule.required || contains(join(plan.site_directives, " "), "{account}");
  if (account.empty() && needed && plan.mode != JobMode::build_only) {
    draft.refuse(Topic::account, site.name + " needs an account for every job",
                 fmt::format("use --account NAME, or put \"extends: {0}\" and \"account: NAME\" in "
                             "~/.config/gpujob/sites/{0}.yaml",
                             site.name));
  } else if (!account.empty() && !account.ends_with(site.account_rule.suffix)) {
    plan.notes.push_back(fmt::format("GPU accounts on {} usually end in {}, and {} does not",
                                     site.name, site.account_rule.suffix, account));
  }
  for (std::string& directive : plan.site_directives) {
    directive = fill_in(directive, {{"account", account}});
  }
}

}  // namespace

void settle_options(Draft& draft) {
  JobOptions& options = draft.plan.options;
  const std::string node_constraint = options.constraint;
  options = draft.request.options;
  check_characters(draft, "name", options.name, "_-+.");
  check_characters(draft, "account", options.account, "_-+.@/:");
  check_characters(draft, "qos", options.qos, "_-+.");
  check_characters(draft, "reservation", options.reservation, "_-+.,");
  check_characters(draft, "exclude", options.exclude, "_-.,[]");
  if (check_characters(draft, "constraint", options.constraint, "_-+.,:=&|*[]()")) {
    hold_to_scheduler(draft, options);
  }
  if (check_characters(draft, "nodelist", options.nodelist, "_-.,[]") &&
      !options.nodelist.empty()) {
    translate_nodelist(draft, options.nodelist);
  }
  if (!options.array.empty()) translate_array(draft, options.array);
  if (!options.array.empty() && draft.plan.mode == JobMode::interactive) {
    draft.refuse(Topic::array, "an interactive job cannot be an array", "leave out --array");
  }
  settle_mail_and_log(draft, options);
  for (std::string& directive : options.directives) settle_directive(draft, directive);
  options.constraint = both_constraints(node_constraint, options.constraint);
  settle_account(draft);
}

}  // namespace gpujob::plan
