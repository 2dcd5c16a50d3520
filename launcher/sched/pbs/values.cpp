#include <fmt/core.h>

#include "sched/pbs/lists.hpp"
#include "sched/pbs/pbs.hpp"
#include "sched/pbs/records.hpp"
#include "util/quantity.hpp"
#include "util/words.hpp"

namespace gpujob::sched {
namespace {

std::optional<std::int64_t> parse_walltime(const std::string& text, Scheduler dialect) {
  const bool has_days = split(text, ':').size() > 3;
  return has_days && dialect != Scheduler::torque ? std::nullopt : parse_pbs_time(text);
}

void add(AskedCount& total, std::int64_t amount, int line) {
  total = Count{std::min(value_or(total, 0) + amount, kUnlimited), line};
}

void raise(AskedCount& most, std::int64_t amount, int line) {
  most = Count{std::max(value_or(most, 0), amount), line};
}

class PbsValues {
 public:
  PbsValues(const Directives& directives, const Site& site, Findings& findings)
      : options_(directives.options),
        dialect_(directives.dialect),
        site_(site),
        findings_(findings) {}

  Asked run() {
    const Option* select = given("select");
    const Option* nodes = given("nodes");
    if (select) read_select(*select);
    if (nodes && !select) read_nodes(*nodes);
    dialect_ == Scheduler::torque ? check_torque_resources(nodes) : read_job_wide(select, nodes);
    read_memory();
    read_walltime();
    return asked_;
  }

 private:
  const Option* given(std::string_view name) const { return find_plain_option(options_, name); }

  void report(const Option& option, std::string message, std::string fix,
              std::vector<Edit> edits = {}) {
    findings_.push_back({option.line, Severity::error, "resource-syntax", std::move(message),
                         std::move(fix), std::move(edits)});
  }

  void count_chunk(const Chunk& chunk, const Option& option, const std::string& cores_key,
                   const std::string& gpus_key, std::int64_t tasks) {
    add(asked_.nodes, chunk.count, option.line);
    asked_.most_nodes = asked_.nodes;
    add(asked_.tasks, chunk.count * tasks, option.line);
    raise(asked_.tasks_per_node, tasks, option.line);
    if (chunk.keys.contains(cores_key) || option.name == "nodes") {
      add(asked_.cores, chunk.count * chunk.number(cores_key, 1), option.line);
      raise(asked_.cores_per_node, chunk.number(cores_key, 1), option.line);
    }
    if (chunk.keys.contains(gpus_key)) {
      add(asked_.gpus, chunk.count * chunk.number(gpus_key, 0), option.line);
      raise(asked_.gpus_per_node, chunk.number(gpus_key, 0), option.line);
    }
    for (const std::string& key : {cores_key, gpus_key}) {
      if (chunk.keys.contains(key) && !parse_count(chunk.text(key))) {
        findings_.push_back(bad_value({key, chunk.text(key), option.line}, "a whole number"));
      }
    }
  }

  void rename_key(const Option& option, const Chunk& chunk, std::string_view wrong_keys,
                  const std::string& right) {
    for (const auto& key : chunk.keys) {
      if (key.first == right || !one_of(lower(key.first), wrong_keys)) continue;
      report(option,
             fmt::format("{}= has no key {}, so qsub rejects the job", option.name, key.first),
             fmt::format("write :{}={}", right, shortened(key.second)),
             replacing(option.line, ":" + key.first + "=", ":" + right + "="));
    }
  }

  void read_nodes(const Option& option) {
    for (const Chunk& chunk : chunks_of(option)) {
      // PBS Pro turns nodes= into chunks, and passes its own resources on to them.
      const bool has_own_key = dialect_ == Scheduler::pbspro && chunk.keys.contains("ngpus");
      count_chunk(chunk, option, "ppn", has_own_key ? "ngpus" : "gpus", chunk.number("ppn", 1));
      if (dialect_ != Scheduler::torque) continue;
      rename_key(option, chunk, "gpu gpus ngpus ngpu", "gpus");
      rename_key(option, chunk, "ppn ncpus cpus cores", "ppn");
      if (chunk.text("gpus") == "0") {
        report(option, "Torque rejects gpus=0", "leave :gpus=0 out",
               replacing(option.line, ":gpus=0", ""));
      }
      for (const std::string key : {"walltime", "mem", "pmem", "vmem"}) {
        if (!chunk.keys.contains(key)) continue;
        report(option, key + " is a resource of its own; after a colon, qsub rejects it",
               fmt::format("put a comma before {}=", key),
               replacing(option.line, ":" + key + "=", "," + key + "="));
      }
    }
  }

  void read_select(const Option& option) {
    const std::vector<Chunk> chunks = chunks_of(option);
    asked_.nodes_are_chunks = true;
    if (const std::string count = option.value.substr(0, option.value.find_first_of(":+"));
        dialect_ != Scheduler::torque && !parse_count(count) && !mentions(count, {"=", "<"})) {
      findings_.push_back(bad_value(option, "the number of chunks first, as in 2:ncpus=4"));
    }
    for (const Chunk& chunk : chunks) {
      count_chunk(chunk, option, "ncpus", "ngpus", chunk.number("mpiprocs", 1));
      if (!chunk.text("gpu_type").empty()) {
        asked_.gpu_type = {"gpu_type", chunk.text("gpu_type"), option.line};
      }
      if (const auto mib = size({"mem", chunk.text("mem"), option.line})) {
        raise(asked_.memory_mib_per_node, *mib, option.line);
      }
      if (dialect_ == Scheduler::torque) continue;
      rename_key(option, chunk, "gpu gpus ngpus ngpu", "ngpus");
      rename_key(option, chunk, "ppn ncpus ncpu cpus cores", "ncpus");
    }
    if (dialect_ == Scheduler::torque) report_select_on_torque(option, chunks);
    if (site_.scheduler == Scheduler::slurm && asked_.gpus) {
      report(option, "sbatch drops ngpus= when it translates select=, so the job gets no GPU",
             fmt::format("add #SBATCH --gres=gpu:{}", asked_.gpus_per_node->value));
    }
  }

  void report_select_on_torque(const Option& option, const std::vector<Chunk>& chunks) {
    const Chunk& chunk = chunks.front();
    std::string right = fmt::format("nodes={}:ppn={}", chunk.count, chunk.number("ncpus", 1));
    if (chunk.number("ngpus", 0) > 0) right += ":gpus=" + chunk.text("ngpus");
    const bool is_plain =
        chunks.size() == 1 && !given("nodes") &&
        chunk.keys.size() == chunk.keys.count("ncpus") + chunk.keys.count("ngpus");
    report(
        option, "select= is PBS Pro's syntax: Torque accepts it, but gives one core and no GPU",
        "write -l " + right,
        is_plain ? replacing(option.line, "select=" + option.value, right) : std::vector<Edit>());
    if (!asked_.gpus) findings_.back().severity = Severity::warning;
  }

  void check_torque_resources(const Option* nodes) {
    for (const std::string name : {"gpus", "ngpus", "gpu", "ppn"}) {
      const Option* option = given(name);
      if (!option || (name == "gpus" && asked_.gpus)) continue;
      const std::string key = fmt::format(":{}={}", name == "ppn" ? name : "gpus", option->value);
      const std::string spec = nodes ? nodes->value : "1";
      std::vector<Edit> edits;
      const auto on_line = [&](const Option& other) { return other.line == option->line; };
      if (nodes && !mentions(spec, {"+", "gpus="}) && parse_count(option->value) && name != "ppn") {
        edits = replacing(nodes->line, "nodes=" + spec, "nodes=" + spec + key);
        edits.push_back(
            std::ranges::count_if(options_, on_line) == 1
                ? Edit{Edit::Kind::erase, option->line}
                : Edit{Edit::Kind::replace, option->line, "," + name + "=" + option->value, ""});
      }
      report(*option,
             name == "gpus"
                 ? "Torque accepts gpus= as a resource of its own, but gives no GPU for it"
                 : fmt::format("Torque has no resource {}, and rejects the job", name),
             fmt::format("make it part of the nodes: -l nodes={}", shortened(spec + key)), edits);
    }
  }

  void read_job_wide(const Option* select, const Option* nodes) {
    for (const std::string name : {"ncpus", "ngpus", "mem", "nodes"}) {
      const Option* option = given(name);
      if (option && select) {
        report(*option, fmt::format("PBS Pro rejects -l {}= beside select=", name),
               name == "nodes" ? "keep only select="
                               : fmt::format("move it into the chunk: select=N:{}=...", name));
      }
    }
    if (const Option* option = given("gpus")) {
      report(*option, "PBS Pro has no resource gpus, and rejects the job", "it is called ngpus");
    }
    if (const Option* option = select ? select : nodes;
        option && site_.gpu_request == GpuRequest::job_wide) {
      report(*option,
             fmt::format("{} takes no {}=: it wants totals for the job", site_.name, option->name),
             "write -l ngpus=G and -l ncpus=C");
    }
    if (select || nodes) return;
    asked_.cores = total("ncpus");
    asked_.tasks = asked_.cores;
    asked_.gpus = total("ngpus");
  }

  AskedCount total(std::string_view name) {
    const Option* option = given(name);
    if (!option) return std::nullopt;
    if (const auto value = parse_count(option->value)) return Count{*value, option->line};
    findings_.push_back(bad_value(*option, "a whole number"));
    return std::nullopt;
  }

  std::optional<std::int64_t> size(const Option& option) {
    if (option.value.empty()) return std::nullopt;
    const auto digits = std::min(option.value.find_first_not_of(kDigits), option.value.size());
    const std::string unit = lower(option.value.substr(digits));
    const auto mib = parse_size_mib(option.value);
    constexpr std::size_t kDigitsOfAMegabyte = 7;
    if (unit.empty() && digits < kDigitsOfAMegabyte && option.value != "0") {
      findings_.push_back({option.line, Severity::warning, "memory-unit",
                           fmt::format("without a unit this is {} bytes of memory", option.value),
                           fmt::format("write {0}mb or {0}gb", option.value)});
    } else if (digits == 0 || !(unit.empty() || one_of(unit, "b k m g t kb mb gb tb w kw mw gw"))) {
      findings_.push_back(bad_value(option, "a whole number and kb, mb, gb or tb, such as 16gb",
                                    mib ? lower(format_size(*mib)) + "b" : ""));
    } else if (!unit.empty()) {
      return mib;
    }
    return std::nullopt;
  }

  void read_memory() {
    if (const Option* option = given("pmem")) {
      const std::int64_t per_core = std::min(size(*option).value_or(0), kUnlimited);
      raise(asked_.memory_mib_per_node, per_core * value_or(asked_.cores_per_node, 1),
            option->line);
    }
    const Option* option = given("mem");
    const auto mib = option ? size(*option) : std::nullopt;
    if (mib && asked_.nodes) {
      raise(asked_.memory_mib_per_node, divided_up(*mib, asked_.nodes->value), option->line);
    }
  }

  void read_walltime() {
    for (const std::string name :
         {"time", "wall", "wall_time", "walltim", "Walltime", "WALLTIME"}) {
      if (const Option* option = given(name)) {
        report(*option, fmt::format("there is no resource {}, so qsub rejects the job", name),
               "it is called walltime", replacing(option->line, name + "=", "walltime="));
      }
    }
    const Option* option = given("walltime");
    if (!option) return;
    const auto seconds = parse_walltime(option->value, dialect_);
    if (!seconds) {
      const auto meant = parse_time(option->value);
      return findings_.push_back(bad_value(*option, "HH:MM:SS, with hours for days",
                                           meant ? format_walltime(*meant) : ""));
    }
    asked_.seconds = Count{*seconds, option->line};
    constexpr std::int64_t kTooShort = 120;
    if (*seconds <= kTooShort && split(option->value, ':').size() < 3) {
      findings_.push_back({option->line, Severity::warning, "time-unit",
                           fmt::format("the last number of a walltime is seconds, so the job is "
                                       "killed after {}",
                                       describe_time(*seconds)),
                           "write HH:MM:SS in full"});
    }
  }

  const Options& options_;
  Scheduler dialect_;
  const Site& site_;
  Findings& findings_;
  Asked asked_;
};

}  // namespace

Asked asked_of_pbs(const Directives& directives, const Site& site, Findings& findings) {
  return PbsValues(directives, site, findings).run();
}

}  // namespace gpujob::sched
