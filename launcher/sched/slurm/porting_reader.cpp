#include <utility>

#include "sched/slurm/porting.hpp"
#include "util/quantity.hpp"
#include "util/words.hpp"

namespace gpujob::sched {
namespace {

// `Asked` has what these say.
constexpr std::string_view kSizeOptions =
    "nodes ntasks ntasks-per-node ntasks-per-gpu cpus-per-task cpus-per-gpu gpus gpus-per-node "
    "gpus-per-task mem mem-per-cpu mem-per-gpu time";
// These mean the same on every cluster. Any other option names something of one, or is a plug-in's.
constexpr std::string_view kGeneralOptions =
    "job-name output error input open-mode chdir mail-user mail-type export export-file "
    "get-user-env dependency kill-on-invalid-dep begin deadline requeue no-requeue hold exclusive "
    "oversubscribe overcommit signal nice comment hint distribution gpu-bind mem-bind gres-flags "
    "threads-per-core ntasks-per-core time-min no-kill propagate wait wait-all-nodes parsable "
    "quiet verbose ignore-pbs contiguous spread-job use-min-nodes";

std::optional<std::string> portable_events(const std::string& value) {
  const Values letters{{"begin", "b"}, {"end", "e"},  {"fail", "a"},       {"time_limit", "a"},
                       {"all", "abe"}, {"none", "n"}, {"array_tasks", "j"}};
  std::string events;
  for (const std::string& type : split(lower(value), ',')) {
    if (!letters.contains(type)) return std::nullopt;
    for (const char letter : letters.at(type)) {
      if (events.find(letter) == std::string::npos) events += letter;
    }
  }
  return events;
}

bool is_portable_dependency(const std::string& value) {
  return std::ranges::all_of(split(value, ','), [](const std::string& condition) {
    const Halves halves = cut(condition, ':');
    return one_of(halves.first, "after afterok afternotok afterany") &&
           made_of(halves.second, "0123456789:");
  });
}

class SbatchPortable {
 public:
  SbatchPortable(const Directives& directives, const Asked& asked)
      : options_(first_part(directives.options)), asked_(asked) {
    for (std::size_t i = options_.size(); i < directives.options.size(); ++i) {
      const Option& option = directives.options[i];
      leave_part(option.name == "hetjob" ? option.name : spell_sbatch_option(option), option.line,
                 "only the first part of a job with several parts is ported");
    }
  }

  Portable run() {
    job_.wishes[Wish::inherits] = {"", "y"};
    job_.wishes[Wish::output] = {};
    read_size();
    for (const Option& option : options_) {
      if (find_option(options_, option.name) != &option || read_place(option)) continue;
      const bool is_general = one_of(option.name, kGeneralOptions);
      if (is_general) job_.general.push_back(option);
      if (!read_wish(option))
        job_.left.push_back({option, spell_sbatch_option(option), "", !is_general});
    }
    const Option* folder = job_.wish(Wish::folder);
    for (const Wish log : {Wish::output, Wish::error}) {
      if (!folder || !job_.wish(log)) continue;
      std::string& path = job_.wishes[log].value;
      if (!path.starts_with('/')) path.insert(0, replace_all(folder->value, "%", "%%") + "/");
    }
    if (job_.wish(Wish::error) && job_.wish(Wish::error)->value == job_.wish(Wish::output)->value)
      job_.wishes.erase(Wish::error);
    // Without --mail-type, sbatch sends no mail.
    if (const Option* address = job_.wish(Wish::mail_address))
      job_.wishes.emplace(Wish::mail_events, Option{address->name, "n", address->line});
    return std::move(job_);
  }

 private:
  using Per = Amount::Per;

  void leave_part(std::string text, int line, std::string why) {
    job_.left.push_back({{"", "", line}, std::move(text), std::move(why)});
  }

  // Of the first of these options that is given. A count may follow a type.
  std::optional<Amount> amount(std::initializer_list<std::pair<std::string_view, Per>> ways) const {
    for (const auto& [name, per] : ways) {
      const Option* option = find_option(options_, name);
      if (!option) continue;
      const auto value = name.starts_with("mem") ? parse_size_mib(option->value)
                                                 : parse_count(split(option->value, ':').back());
      if (value != 0 || !name.starts_with("mem"))
        return Amount{value.value_or(1), per, option->line};
    }
    return std::nullopt;
  }

  void read_size() {
    job_.nodes = asked_.nodes;
    if (value_or(asked_.seconds, kUnlimited) < kUnlimited) job_.seconds = asked_.seconds;
    job_.tasks = amount(
        {{"ntasks", Per::job}, {"ntasks-per-node", Per::node}, {"ntasks-per-gpu", Per::gpu}});
    job_.cores = amount({{"cpus-per-task", Per::task}, {"cpus-per-gpu", Per::gpu}});
    job_.memory_mib =
        amount({{"mem", Per::node}, {"mem-per-cpu", Per::core}, {"mem-per-gpu", Per::gpu}});
    job_.gpus =
        amount({{"gpus-per-node", Per::node}, {"gpus", Per::job}, {"gpus-per-task", Per::task}});
    const auto all_gpus = amount({{"gpus", Per::job}});
    if (const auto each = amount({{"gpus-per-task", Per::task}}); each && each->value > 0) {
      job_.gpus_of_task = Count{each->value, each->line};
      if (!job_.tasks && all_gpus)
        job_.tasks = Amount{divided_up(all_gpus->value, each->value), Per::job, each->line};
    }
    if (!job_.nodes && all_gpus &&
        (find_option(options_, "gpus-per-node") || contains(value_of(options_, "gres"), "gpu")))
      job_.nodes =
          Count{divided_up(all_gpus->value, value_or(asked_.gpus_per_node, 1)), all_gpus->line};
    const auto on_node = amount({{"ntasks-per-node", Per::node}});
    if (!job_.nodes && on_node && job_.tasks && job_.tasks->per == Per::job)
      job_.nodes = Count{divided_up(job_.tasks->value, on_node->value), job_.tasks->line};
    if (const Option& type = asked_.gpu_type; !type.value.empty())
      job_.features.push_back({"the GPU type " + type.value, type.value, type.line});
  }

  void read_gres(const Option& option) {
    bool has_gpus = false;
    for (const std::string& item : split(option.value, ',')) {
      if (cut(item, ':').first == "gpu" && !std::exchange(has_gpus, true)) {
        job_.gpus = Amount{value_or(asked_.gpus_per_node, 1), Per::node, option.line};
      } else if (lower(item) != "none") {
        leave_part("--gres=" + item, option.line, "the old site defines this resource");
      }
    }
  }

  bool read_place(const Option& option) {
    const Option written{spell_sbatch_option(option), option.value, option.line};
    const bool is_all = (option.name.starts_with("mem") && parse_size_mib(option.value) == 0) ||
                        (option.name == "time" && !job_.seconds);
    if (one_of(option.name, kSizeOptions) && is_all) {
      job_.general.push_back(option);
      job_.left.push_back({option, written.name, "it asks for all that there is; give a figure"});
    } else if (option.name == "nodes" && !parse_count(option.value)) {
      leave_part(written.name, option.line, "the job now asks for the least of these");
    } else if (option.name.starts_with("gpus") && contains(option.value, ",")) {
      leave_part(written.name, option.line, "the job now asks for one kind of GPU");
    } else if (option.name == "gres") {
      read_gres(option);
    } else if (option.name == "constraint" && !mentions(option.value, {"|", "*", "[", "("})) {
      for (const std::string& word : split_words(option.value, "&,"))
        job_.features.push_back({"--constraint=" + word, word, option.line});
    } else if (option.name == "partition") {
      job_.queue = written;
    } else if (option.name == "account") {
      job_.account = written;
    } else if (option.name == "array") {
      job_.array = {written.name, replace_all(replace_all(option.value, "[", ""), "]", ""),
                    option.line};
    } else {
      return one_of(option.name, kSizeOptions);
    }
    return true;
  }

  bool wish(Wish which, const Option& option, std::string value) {
    job_.wishes[which] = {spell_sbatch_option(option), std::move(value), option.line};
    return true;
  }

  bool read_export(const Option& option) {
    Strings items = split_words(option.value, ",");
    const auto take = [&](std::string_view word) {
      return std::erase_if(items, [&](const std::string& item) { return lower(item) == word; }) > 0;
    };
    if (take("nil") || mentions(option.value, {" ", "$"})) return false;
    wish(Wish::inherits, option, take("all") ? "y" : "n");
    return take("none") || items.empty() || wish(Wish::variables, option, join(items, ","));
  }

  // 16:00, or 2027-01-31T16:00.
  bool read_begin(const Option& option) {
    std::string digits = option.value;
    std::erase_if(digits, [](char c) { return made_of({&c, 1}, "-T:"); });
    if ((digits.size() == 6 || digits.size() == 14) && digits.ends_with("00"))
      digits.resize(digits.size() - 2);
    return made_of(digits, kDigits) && contains(option.value, ":") &&
           digits.size() == (contains(option.value, "T") ? 12 : 4) &&
           wish(Wish::begin, option, digits);
  }

  bool read_wish(const Option& option) {
    const std::string& name = option.name;
    const std::string& value = option.value;
    if (name == "job-name") return wish(Wish::name, option, value);
    if (name == "output") return wish(Wish::output, option, replace_all(value, "%J", "%j"));
    if (name == "error") return wish(Wish::error, option, replace_all(value, "%J", "%j"));
    if (name == "mail-user") return wish(Wish::mail_address, option, value);
    if (name == "export") return read_export(option);
    if (name == "begin") return read_begin(option);
    if (name == "hold") return wish(Wish::hold, option, "");
    if (name == "exclusive") return value.empty() && wish(Wish::exclusive, option, "");
    if (name == "chdir") return !mentions(value, {"$", "~"}) && wish(Wish::folder, option, value);
    if (name == "dependency")
      return is_portable_dependency(value) && wish(Wish::dependency, option, value);
    if (one_of(name, "requeue no-requeue"))
      return value.empty() && wish(Wish::rerun, option, name == "requeue" ? "y" : "n");
    if (name == "mail-type") {
      const auto events = portable_events(value);
      return events && wish(Wish::mail_events, option, *events);
    }
    const auto mib = name == "tmp" ? parse_size_mib(value) : std::nullopt;
    return mib ? wish(Wish::disk, option, std::to_string(*mib)) : name == "ignore-pbs";
  }

  Options options_;
  const Asked& asked_;
  Portable job_;
};

}  // namespace

Portable read_sbatch_portable(const Directives& directives, const Asked& asked) {
  return SbatchPortable(directives, asked).run();
}

}  // namespace gpujob::sched
