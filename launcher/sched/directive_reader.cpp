#include "sched/directive_reader.hpp"

#include <fmt/core.h>

#include "sched/traits.hpp"
#include "util/words.hpp"

namespace gpujob::sched {
namespace {

// Options without which a job still gets what it needs.
constexpr std::string_view kConveniences =
    "job-name output error mail-type mail-user comment verbose -N -o -e -j -m -M";

// Options whose values `check` can hold against the site file. Of an account, a QOS or a
// reservation it cannot know whether the scheduler would take it.
constexpr std::string_view kCheckable =
    "partition time nodes ntasks ntasks-per-node cpus-per-task cpus-per-gpu mem mem-per-cpu "
    "mem-per-gpu gres gpus gpus-per-node gpus-per-task -q walltime select ncpus ngpus";

bool asks_for_gpus(const Option& option) {
  return option.name.starts_with("gpus") || option.name == "ngpus" ||
         (one_of(option.name, "gres nodes select") && contains(option.value, "gpu"));
}

class Reader {
 public:
  Reader(const Strings& lines, const Site& site, Scheduler dialect, Findings& findings)
      : dialect_(dialect),
        first_command_(first_command_line(lines, dialect)),
        lines_(lines),
        site_(site),
        findings_(findings),
        site_options_(mapped(site_options(site), &Option::name)) {}

  Options run(const std::vector<DirectiveLine>& directives) {
    for (const DirectiveLine& directive : directives) {
      if (directive.ignored == Ignored::no) append(options_, read(directive, findings_));
    }
    const Options active = options_;
    const std::size_t first = findings_.size();
    for (const DirectiveLine& directive : directives) {
      if (directive.ignored != Ignored::no) report_ignored(directive, active);
    }
    // Some of them alone may make a request that neither the writer nor the scheduler wants.
    for (std::size_t i = first; !may_switch_on_ && i < findings_.size(); ++i) {
      findings_[i].edits.clear();
    }
    took_ignored_ = options_.size() > active.size();
    return std::move(options_);
  }

  bool took_ignored() const { return took_ignored_; }

 private:
  Options read(const DirectiveLine& directive, Findings& findings) const {
    if (directive.open_quote != 0) {
      findings.push_back({directive.line, Severity::error, "directive-syntax",
                          fmt::format("the quote {} is unmatched, so the script is rejected",
                                      directive.open_quote),
                          "close the quote, or start the remark with #"});
      return {};
    }
    return traits(dialect_).dialect.read_line(directive, dialect_, site_options_, findings);
  }

  Finding describe(const DirectiveLine& directive) const {
    const std::string prefix(traits(dialect_).dialect.prefix);
    const std::string_view reader = traits(dialect_).submit_command;
    Finding finding{directive.line,
                    Severity::error,
                    "ignored-directive",
                    "",
                    fmt::format("start the line with {0}, or with #{0} to switch it off", prefix),
                    replacing(directive.line, directive.prefix, prefix)};
    if (directive.ignored == Ignored::late) {
      finding.rule = "late-directive";
      finding.message = fmt::format(
          "{} ignores this directive: it stops reading them at the "
          "first command, on line {}",
          reader, first_command_);
      finding.fix = fmt::format("move it above line {}", first_command_);
      finding.edits = {{Edit::Kind::erase, directive.line},
                       {Edit::Kind::insert_before, end_of_header(), "",
                        std::string(trim(lines_[directive.line - 1]))}};
    } else if (directive.ignored == Ignored::indented) {
      finding.message =
          fmt::format("{} ignores this directive because of the space before {}", reader, prefix);
    } else if (directive.ignored == Ignored::no_hash) {
      finding.message = fmt::format(
          "without its # this line is a command: {} ignores it, and "
          "every directive below it",
          reader);
    } else {
      finding.message = fmt::format("'{}' is not {}, so {} ignores the line as a comment",
                                    directive.prefix, prefix, reader);
    }
    return finding;
  }

  int end_of_header() const {
    int line = first_command_;
    while (line > 1 && trim(lines_[line - 2]).empty()) --line;
    return line;
  }

  // By the site file, whether the named queue has GPUs.
  bool names_gpu_queue(const Options& active) const {
    const Queue* queue = find_queue(site_, value_of(active, traits(dialect_).dialect.queue_option));
    return queue && queue->node_types.front().gpus_per_node != 0;
  }

  bool is_safe_to_switch_on(const Option& option) const {
    if (mentions(option.value, {"$", "`", "<", "{"})) return false;
    // Of two that differ, as in the branches of an if, only the writer knows which should count.
    const Option* other = find_option(options_, option.name);
    if (other && other->value != option.value) return false;
    if (option.name == "gres") return asks_for_gpus(option) && !contains(option.value, ",");
    return one_of(option.name, kConveniences) || one_of(option.name, kCheckable) ||
           is_required(site_, option.name);
  }

  void report_ignored(const DirectiveLine& directive, const Options& active) {
    Findings faults;
    const Options options = read(directive, faults);
    if (options.empty()) return;
    const Option& option = options.front();
    const Option* in_force = find_option(active, option.name);
    const bool adds_gpus =
        std::ranges::any_of(options, asks_for_gpus) && std::ranges::none_of(active, asks_for_gpus);
    const bool is_missed = std::ranges::any_of(options, [&](const Option& each) {
      return !find_option(active, each.name) && is_required(site_, each.name);
    });
    const bool is_spaced = directive.ignored == Ignored::spaced;
    const bool is_a_guess = is_spaced || directive.ignored == Ignored::misspelt;
    Finding finding = describe(directive);
    if (!is_missed && directive.ignored != Ignored::no_hash && (is_a_guess || !adds_gpus)) {
      finding.severity = Severity::warning;
    }
    if (is_spaced && !active.empty() && !is_missed && !(adds_gpus && names_gpu_queue(active))) {
      // A space is also a common way to switch a directive off.
      if (in_force) return;
      if (!one_of(option.name, "partition time -q walltime")) finding.severity = Severity::note;
      finding.edits.clear();
    } else if (in_force && directive.ignored != Ignored::no_hash && !adds_gpus) {
      if (in_force->value == option.value) finding.severity = Severity::note;
      finding.edits.clear();
    }
    if (!finding.edits.empty()) {
      may_switch_on_ &=
          std::ranges::all_of(options, [&](const Option& o) { return is_safe_to_switch_on(o); }) &&
          std::ranges::none_of(faults, [](const Finding& fault) { return fault.edits.empty(); });
    }
    if (adds_gpus) finding.message += "; the job gets no GPU";
    if (finding.severity != Severity::note && (!in_force || adds_gpus)) append(options_, options);
    findings_.push_back(std::move(finding));
  }

  Scheduler dialect_;
  int first_command_;
  const Strings& lines_;
  const Site& site_;
  Findings& findings_;
  Strings site_options_;
  Options options_;
  bool may_switch_on_ = true;
  bool took_ignored_ = false;
};

bool report_foreign(const Strings& lines, const Site& site, Findings& findings) {
  const Strings header(lines.begin(),
                       lines.begin() + first_command_line(lines, site.scheduler) - 1);
  const int line = line_starting_with(header, kDirectivePrefixes);
  if (line == 0) return false;
  findings.push_back(
      {line, Severity::error, "wrong-scheduler",
       fmt::format("{} lines are another scheduler's: {} runs {}, which reads {} lines, so "
                   "nothing is requested",
                   split_words(header[line - 1]).front(), site.name, display_name(site.scheduler),
                   traits(site.scheduler).dialect.prefix),
       fmt::format(
           fmt::runtime(starts_directive(header[line - 1])
                            ? "have it rewritten: gpujob port FILE --site {}"
                            : "take the directives from: gpujob script --site {} -- COMMAND"),
           site.name)});
  return true;
}

}  // namespace

std::string option_name(const std::string& text, Scheduler scheduler) {
  for (const std::string& complete : {text, text + " x"}) {
    const Options options = read_options(complete, scheduler);
    if (!options.empty()) return options.front().name;
  }
  return text;
}

bool is_required(const Site& site, const std::string& name) {
  if (!site.has_scheduler()) return false;
  Strings texts = site.required_directives;
  if (const AccountRule& rule = site.account_rule; rule.required) {
    texts.emplace_back(rule.flag.empty() ? traits(site.scheduler).dialect.account_option
                                         : std::string_view(rule.flag));
  }
  return std::ranges::any_of(
      texts, [&](const std::string& text) { return option_name(text, site.scheduler) == name; });
}

Options site_options(const Site& site) {
  if (!site.has_scheduler()) return {};
  Strings texts = site.directives;
  append(texts, site.required_directives);
  append(texts, site.own_options);
  for (const Queue& queue : site.queues) {
    append(texts, queue.directives);
    for (const Toolchain& toolchain : queue.toolchains) append(texts, toolchain.directives);
  }
  Options all;
  for (const std::string& text : texts) append(all, read_options(text, site.scheduler));
  return all;
}

Directives read_directives(const Strings& lines, const std::vector<int>& comment_lines,
                           const Site& site, Findings& findings) {
  const bool is_local = !site.has_scheduler();
  Directives result{is_local ? batch_schedulers().front() : site.scheduler};
  auto directives = directive_lines(lines, comment_lines, result.dialect);
  if (const auto translates = traits(result.dialect).dialect.translates;
      translates && directives.empty()) {
    const Scheduler dialect = translates(lines);
    directives = directive_lines(lines, comment_lines, dialect);
    if (!directives.empty()) result.dialect = dialect;
  }
  if (directives.empty() && !is_local) result.foreign = report_foreign(lines, site, findings);
  if (!directives.empty() && is_local) {
    findings.push_back({0, Severity::note, "no-site",
                        fmt::format("site {} has no scheduler, so only the form of the directives "
                                    "is checked",
                                    site.name),
                        "name the cluster with --site; gpujob sites lists them"});
  }
  Reader reader(lines, site, result.dialect, findings);
  result.options = reader.run(directives);
  result.has_ignored = reader.took_ignored();
  return result;
}

}  // namespace gpujob::sched
