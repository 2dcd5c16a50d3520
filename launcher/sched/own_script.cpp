#include "sched/own_script.hpp"

#include <fmt/core.h>

#include <set>
#include <span>

#include "sched/traits.hpp"
#include "util/encoding.hpp"
#include "util/error.hpp"

namespace gpujob::sched {
namespace {

// Without those that only look like directives, which `check` reports.
Options options_in_force(const Strings& lines, const Site& site) {
  Findings told_already;
  Directives directives = read_directives(lines, {}, site, told_already);
  std::set<int> in_force;
  for (const DirectiveLine& line : directive_lines(lines, {}, directives.dialect)) {
    if (line.ignored == Ignored::no) in_force.insert(line.line);
  }
  std::erase_if(directives.options,
                [&](const Option& option) { return !in_force.contains(option.line); });
  return std::move(directives.options);
}

// Unlike qsub, sbatch looks for #PBS lines among the first hundred commands too.
std::string translated_lines(std::span<const std::string> lines, std::string_view prefix) {
  constexpr int kMostCommands = 100;
  std::string found;
  int commands = 0;
  for (const std::string& line : lines) {
    if (!prefix.empty() && line.starts_with(prefix)) found += line + "\n";
    if (!line.empty() && !line.starts_with('#') && ++commands == kMostCommands) break;
  }
  return found;
}

}  // namespace

OwnScript read_own_script(const NamedText& file, const Site& site, const Values& environment) {
  OwnScript script{.file_name = std::string(base_name(file.name)),
                   .text = replace_all(Decoder().decode(file.text), "\r\n", "\n"),
                   .scheduler = site.scheduler};
  if (trim(script.text).empty()) throw Error(file.name + " is empty", "`gpujob script` writes one");
  const Options options = options_in_force(split_lines(script.text), site);
  for (const Option& option : options) {
    if (!site.has_scheduler() || !one_of(option.name, "test-only help usage version -I")) continue;
    const std::string written = option.name.starts_with('-') ? option.name : "--" + option.name;
    throw Error(
        {Problem{"with " + written + " there is no batch job to track, so nothing was submitted",
                 "remove it", fmt::format("{}:{}", file.name, option.line)}});
  }
  traits(site.scheduler).describe_script(script, options, environment);
  return script;
}

std::string directive_header(std::string_view script, Scheduler scheduler) {
  const Dialect& dialect = traits(scheduler).dialect;
  const Strings lines = split_lines(script);
  std::string header;
  bool continues = false;
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    const std::string_view text = trim(*line);
    if (!continues &&
        (text.empty() || text.starts_with("#!") || (dialect.is_shell_like && text[0] == ':')))
      continue;
    if (!continues && text[0] != '#')
      return header + translated_lines({line, lines.end()}, dialect.translated_prefix);
    // qsub continues a directive after a backslash, where bash would run the next line.
    continues = dialect.is_shell_like && (continues || text.starts_with(dialect.prefix)) &&
                line->ends_with('\\');
    header += continues ? line->substr(0, line->size() - 1) : *line + "\n";
  }
  return continues ? header + "\n" : header;
}

std::optional<std::string> plain_directive(std::string_view text) {
  text = trim(text);
  if (starts_directive(text)) text = trim(text.substr(std::min(text.find(' '), text.size())));
  const bool is_plain = text.starts_with('-') && !contains(text, "\n") && !text.ends_with('\\') &&
                        printable(text) == text;
  return is_plain ? std::optional(std::string(text)) : std::nullopt;
}

ExtendedScript with_directives(std::string_view script, const Strings& directives,
                               Scheduler scheduler) {
  Strings lines = split_lines(script);
  int line = first_command_line(lines, scheduler);
  while (line > 1 && trim(lines[line - 2]).empty() &&
         !(line > 2 && lines[line - 3].ends_with('\\')))
    --line;
  const Strings added = mapped(directives, [&](const std::string& text) {
    return directive_line(scheduler, {.as_written = text});
  });
  lines.insert(lines.begin() + line - 1, added.begin(), added.end());
  return {join(lines, "\n") + "\n", line};
}

std::string header_after(const std::string& header, const Strings& job_ids, const Site& site) {
  const Options own = options_in_force(split_lines(header), site);
  return header + traits(site.scheduler).dialect.start_after(job_ids, own, site.scheduler);
}

}  // namespace gpujob::sched
