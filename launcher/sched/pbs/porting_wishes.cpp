#include <fmt/core.h>

#include "sched/job_inquiry.hpp"
#include "sched/pbs/lists.hpp"
#include "sched/pbs/porting.hpp"
#include "util/quantity.hpp"

namespace gpujob::sched {
namespace {

// Nothing if it has a kind of condition that only these schedulers know.
std::optional<std::string> portable_depend(const std::string& value) {
  Strings conditions;
  for (const std::string& condition : split(value, ',')) {
    Strings fields = split(condition, ':');
    fields.front() = replace_all(replace_all(fields.front(), "array", ""), "start", "");
    if (fields.size() < 2 || !one_of(fields.front(), "after afterok afternotok afterany"))
      return std::nullopt;
    for (std::size_t i = 1; i < fields.size(); ++i) {
      const std::optional<JobId> id = parse_job_id(cut(fields[i], '@').first);
      if (!id || !id->member.empty()) return std::nullopt;
      fields[i] = id->number + (contains(fields[i], "[]") ? "[]" : "");
    }
    conditions.push_back(join(fields, ":"));
  }
  return join(conditions, ",");
}

class QsubWishes {
 public:
  QsubWishes(Options options, Scheduler scheduler, Portable& job)
      : options_(std::move(options)), is_torque_(scheduler == Scheduler::torque), job_(job) {}

  void run() {
    job_.wishes[Wish::inherits] = {"", "n"};
    for (const Option& option : options_) {
      if (option.name == "-W") {
        for (const Option& attribute : attributes_of({option})) read_attribute(attribute);
      } else if (option.name.starts_with('-')) {
        job_.general.push_back(option);
        if (!read_letter(option)) job_.left.push_back({option, spell_qsub_option(option)});
      } else {
        read_resource(option);
      }
    }
    const std::string joined = value_of(options_, "-j");
    read_log(Wish::output, joined == "eo" ? 'e' : 'o');
    if (!one_of(joined, "oe eo")) read_log(Wish::error, 'e');
    // Without -m, qsub tells of a job's abort.
    if (const Option* address = job_.wish(Wish::mail_address))
      job_.wishes.emplace(Wish::mail_events, Option{address->name, "a", address->line});
  }

 private:
  bool wish(Wish which, const Option& option, std::string value) {
    job_.wishes[which] = {spell_qsub_option(option), std::move(value), option.line};
    return true;
  }

  bool note(const Option& option, std::string message) {
    job_.notes.push_back({option.line, Severity::note, "directive", std::move(message)});
    return true;
  }

  bool read_letter(const Option& option) {
    const std::string& value = option.value;
    const bool is_plain_folder = !value.empty() && !mentions(value, {"$", "~"});
    switch (option.name.back()) {
      case 'N':
        return wish(Wish::name, option, value);
      case 'M':
        return wish(Wish::mail_address, option, value);
      case 'm':
        return wish(Wish::mail_events, option, replace_all(replace_all(value, "f", "a"), "p", "n"));
      case 'V':
        return wish(Wish::inherits, option, "y");
      case 'v':
        return !contains(value, "$") && wish(Wish::variables, option, value);
      case 'a':
        return made_of(value, kDigits) && (value.size() == 4 || value.size() == 12) &&
               wish(Wish::begin, option, value);
      case 'r':
        return one_of(value, "y n") && wish(Wish::rerun, option, value);
      case 'h':
        return wish(Wish::hold, option, "");
      case 'n':
        return wish(Wish::exclusive, option, "");
      case 'S':
        return is_plain_name(value) && wish(Wish::shell, option, value);
      case 'd':
        return is_plain_folder && wish(Wish::folder, option, value) &&
               (find_option(options_, "-w") || wish(Wish::submit_folder, option, value));
      case 'w':
        return is_plain_folder && wish(Wish::submit_folder, option, value);
      case 'k':
        return value == "n" ||
               note(option,
                    contains(value, "d")
                        ? "-k is left out: the scheduler decides whether a log can be read before "
                          "the job ends"
                        : "-k is left out, so the logs are no longer kept in the home folder");
      default:
        return one_of(option.name, "-o -e -j");
    }
  }

  void read_attribute(const Option& attribute) {
    const Option option{"-W", attribute.name + "=" + attribute.value, attribute.line};
    const auto depend =
        attribute.name == "depend" ? portable_depend(attribute.value) : std::nullopt;
    const bool is_exclusive = contains(lower(option.value), "naccesspolicy:singlejob");
    const bool is_of_site = !is_exclusive && one_of(attribute.name, "group_list x");
    if (!is_of_site) job_.general.push_back(option);
    if (depend) {
      wish(Wish::dependency, option, *depend);
    } else if (is_exclusive) {
      wish(Wish::exclusive, option, "");
    } else {
      job_.left.push_back({option, spell_qsub_option(option), "", is_of_site,
                           attribute.name == "group_list" ? attribute.value : ""});
    }
  }

  void read_resource(const Option& option) {
    const Strings places = split(option.value, ':');
    const auto is_usual = [](const std::string& word) {
      return one_of(word, "free pack scatter shared excl exclhost");
    };
    const auto mib = parse_size_mib(option.value);
    if (one_of(option.name, "place cput pcput vmem pvmem pmem nice"))
      job_.general.push_back(option);
    if (option.name == "place" && std::ranges::all_of(places, is_usual)) {
      if (contains(option.value, "excl")) wish(Wish::exclusive, option, "");
    } else if (option.name == "naccesspolicy" && lower(option.value) == "singlejob") {
      job_.general.push_back(option);
      wish(Wish::exclusive, option, "");
    } else if (option.name == "wd") {
      wish(Wish::folder, option, ".");
    } else if (option.name == "jobfs" && mib && !made_of(option.value, kDigits)) {
      wish(Wish::disk, option, std::to_string(divided_up(*mib, value_or(job_.nodes, 1))));
    } else {
      job_.left.push_back(
          {option, spell_qsub_option(option), "", !find_option(job_.general, option.name)});
    }
  }

  // Nothing if it needs what only this scheduler fills in.
  std::optional<std::string> portable_path(std::string path) const {
    path = replace_all(replace_all(path, "%", "%%"), "^array_index^", "%a");
    if (path.starts_with('~')) return std::nullopt;
    const Values known{
        {"PBS_JOBID", "%j"}, {"PBS_JOBNAME", "%x"}, {"PBS_ARRAYID", "%a"}, {"PBS_O_WORKDIR", "."}};
    for (const auto& [name, pattern] : is_torque_ ? known : Values()) {
      path = replace_all(replace_all(path, "${" + name + "}", pattern), "$" + name, pattern);
    }
    return contains(path, "$") ? std::nullopt : std::optional(path);
  }

  void read_log(Wish which, char stream) {
    const Option* given = find_option(options_, std::string{'-', stream});
    const bool is_array = !job_.array.value.empty();
    std::string path = given ? given->value : "";
    if (given && path.find(':') < path.find('/')) {
      note(*given, "the log's host is left out: " + cut(path, ':').first);
      path = cut(path, ':').second;
    }
    const auto portable = portable_path(path);
    if (!portable)
      job_.left.push_back({*given, spell_qsub_option(*given), "write the path in full"});
    path = portable.value_or("");
    if (one_of(base_name(path), ". ..")) path += "/";
    if (given && !base_name(path).empty() && !mentions(base_name(path), {".", "%"}) &&
        path != "/dev/null")
      note(*given, fmt::format("{} is taken for a file; if it is a folder, end it with /", path));
    if (path.empty() || path.ends_with('/')) {
      path += fmt::format("%x.{}{}", stream, !is_array ? "%j" : is_torque_ ? "%A-%a" : "%A.%a");
    } else if (is_array && is_torque_ && path != "/dev/null") {
      path += "-%a";
    }
    if (const Option* folder = job_.wish(Wish::submit_folder))
      path = path_from(replace_all(folder->value, "%", "%%"), path);
    const Option* joined = find_option(options_, "-j");
    job_.wishes[which] = {given ? spell_qsub_option(*given) : "", path,
                          given    ? given->line
                          : joined ? joined->line
                                   : 0};
  }

  Options options_;
  bool is_torque_;
  Portable& job_;
};

}  // namespace

Portable read_qsub_portable(const Directives& directives, const Asked& asked) {
  Portable job;
  QsubWishes(read_qsub_request(directives, asked, job), directives.dialect, job).run();
  return job;
}

}  // namespace gpujob::sched
