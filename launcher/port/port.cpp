#include "port/port.hpp"

#include <fmt/core.h>

#include "check/check.hpp"
#include "check/rules/rules.hpp"
#include "port/move.hpp"
#include "sched/directive_lines.hpp"
#include "util/encoding.hpp"
#include "util/error.hpp"

namespace gpujob::port {
namespace {

// All that is known of a site of which only the scheduler is.
Site nameless_site(Scheduler scheduler) {
  return {.name = "the old site", .scheduler = scheduler, .queues = {Queue{.node_types = {{}}}}};
}

sched::Directives sound_directives(const std::vector<HeaderLine>& header, Scheduler scheduler) {
  sched::Directives directives{scheduler};
  for (const HeaderLine& line : header) {
    if (line.fault.empty()) append(directives.options, line.options);
  }
  return directives;
}

HeaderLine header_line(const Strings& lines, const sched::DirectiveLine& directive,
                       const sched::Dialect& dialect) {
  HeaderLine line{directive.line, directive.line, directive.text};
  while (dialect.is_shell_like && line.last_line < std::ssize(lines) &&
         trim(lines[line.last_line - 1]).ends_with('\\'))
    ++line.last_line;
  const std::string& whole = lines[line.line - 1];
  const std::size_t start =
      whole.find(line.text, whole.find(dialect.prefix) + dialect.prefix.size());
  const std::string& last = lines[line.last_line - 1];
  const std::size_t hash = last.find(" #");
  if (line.last_line > line.line && hash != std::string::npos) line.comment = last.substr(hash);
  if (line.last_line == line.line && start != std::string::npos)
    line.comment = whole.substr(start + line.text.size());
  if (trim(line.comment).empty()) line.comment.clear();
  if (directive.open_quote != 0) line.fault = "its quote is not closed";
  return line;
}

std::vector<HeaderLine> read_header(const Strings& lines, const Site& site) {
  const sched::Dialect& dialect = sched::traits(site.scheduler).dialect;
  const Strings own_options = mapped(sched::site_options(site), &Option::name);
  std::vector<HeaderLine> header;
  Findings faults;
  for (const sched::DirectiveLine& directive : sched::directive_lines(lines, {}, site.scheduler)) {
    if (directive.ignored != sched::Ignored::no) continue;
    header.push_back(header_line(lines, directive, dialect));
    header.back().options = dialect.read_line(directive, site.scheduler, own_options, faults);
  }
  const sched::Directives all = sound_directives(header, site.scheduler);
  check::check_directive_text(all, faults);
  dialect.check(all, dialect.read_request(all, site, faults), lines, site, faults);
  for (HeaderLine& line : header) {
    const Finding* fault = first_that(faults, [&](const Finding& finding) {
      return finding.line == line.line && (finding.severity == Severity::error ||
                                           one_of(finding.rule, "memory-unit resource-syntax"));
    });
    if (fault) line.fault = fault->message;
  }
  return header;
}

// Of a script with two kinds of directive, those that the new site cannot read are to be ported.
Scheduler scheduler_of(const Strings& lines, const Site& to) {
  std::optional<std::pair<std::tuple<bool, std::ptrdiff_t, bool>, Scheduler>> best;
  std::vector<Scheduler> likely;
  for (const Scheduler each : sched::batch_schedulers()) {
    if (const auto guess = sched::traits(each).dialect.translates) likely.push_back(guess(lines));
  }
  for (const Scheduler each : sched::batch_schedulers()) {
    const std::vector<HeaderLine> header = read_header(lines, nameless_site(each));
    const auto faults =
        std::ranges::count_if(header, [](const HeaderLine& line) { return !line.fault.empty(); });
    const std::tuple rank(sched::traits(each).family == sched::traits(to.scheduler).family, faults,
                          !has(likely, each));
    if (!header.empty() && (!best || rank < best->first)) best = {rank, each};
  }
  if (!best) {
    throw Error("it has no directives above its first command",
                fmt::format("`gpujob script --site {} -- COMMAND` writes a job script", to.name));
  }
  return best->second;
}

std::string decoded(const std::string& bytes) {
  const std::string text(Decoder().decode(bytes));
  if (text.find('\0') != std::string::npos)
    throw Error("it has NUL bytes", "save the job script as UTF-8");
  if (static_cast<std::size_t>(std::ranges::count(text, '\n')) > check::kMaxScriptLines) {
    throw Error(fmt::format("it has more than {} lines", check::kMaxScriptLines),
                "move the data to a file of its own");
  }
  return replace_all(text, contains(text, "\n") ? "\r\n" : "\r", "\n");
}

Ported port_lines(const std::string& bytes, const Site* known, const Site& to,
                  const Request& choice, const Catalogue& catalogue) {
  const std::string text = decoded(bytes);
  Strings lines = split(text, '\n');
  if (text.ends_with('\n')) lines.pop_back();
  const Site from = known ? *known : nameless_site(scheduler_of(lines, to));
  const std::vector<HeaderLine> header = read_header(lines, from);
  const sched::Traits& traits = sched::traits(from.scheduler);
  if (header.empty()) {
    throw Error(fmt::format("it has no {} line above its first command, and {} runs {}",
                            traits.dialect.prefix, from.name, display_name(from.scheduler)),
                "name the site that it was written for, or leave out --from");
  }
  Strings body = lines;
  for (const HeaderLine& line : header)
    std::fill(body.begin() + line.line - 1, body.begin() + line.last_line, "#");

  Findings unused;
  const std::string shell = check::check_shebang(lines, from, unused);
  const bool is_shell = shell.ends_with("sh");
  const shell::ShellScript script =
      is_shell ? shell::parse_shell(join(body, "\n") + "\n") : shell::ShellScript();
  const std::vector<shell::Step> steps = shell::steps_of(script);
  const sched::Directives directives = sound_directives(header, from.scheduler);
  const sched::Asked asked = traits.dialect.read_request(directives, from, unused);
  check::Job job{from, catalogue, lines, directives, asked, steps, true, shell};
  check::place_job(job, unused);

  Rewrite rewrite(lines, body, is_shell, header.back().last_line,
                  sched::first_command_line(body, to.scheduler));
  if (text != bytes)
    rewrite.note(0, "encoding", "the file is now plain UTF-8, with Unix line endings");
  if (script.fault) {
    rewrite.mark(std::min(script.fault->line, static_cast<int>(lines.size())), "syntax",
                 "from here on the commands cannot be read as bash's, so modules and launchers are "
                 "not seen");
  }
  for (const auto& line : sched::directive_lines(lines, script.comment_lines, from.scheduler)) {
    if (line.ignored == sched::Ignored::late)
      rewrite.note(line.line, "directive",
                   "below the first command, this was a comment, and stays one");
  }
  Move move{job, known != nullptr, to, header, traits.porting->read(directives, asked), rewrite};
  choose_place(move, choice);
  for (const auto step : {port_directives, port_start, port_commands, port_variables, port_toolkit})
    step(move);
  return rewrite.finish(text.ends_with('\n'));
}

}  // namespace

sched::Portable Move::asked_by_new_site() const {
  sched::Directives directives{to.scheduler};
  for (const std::string& text : plan.site_directives)
    append(directives.options, sched::read_options(text, to.scheduler));
  return new_traits().porting->read(directives, {});
}

void Move::set_up(int line, const std::string& rule, const std::string& command,
                  const std::string& why) {
  if (!takes_setup()) {
    return rewrite.mark(line, rule,
                        fmt::format("{}; do in {} what this does: {}", why, job.shell, command));
  }
  rewrite.add_setup(command);
  rewrite.note(line, rule, fmt::format("{}, so the script starts with: {}", why, command));
}

Ported port_script(const NamedText& script, const Site* from, const Site& to, const Request& choice,
                   const Catalogue& catalogue) {
  for (const Site* site : {from, &to}) {
    if (!site || site->has_scheduler()) continue;
    throw Error(fmt::format("site {} has no scheduler, and so no directives", site->name),
                fmt::format("name a cluster with {}; `gpujob sites` lists them",
                            site == &to ? "--site" : "--from"));
  }
  try {
    return port_lines(script.text, from, to, choice, catalogue);
  } catch (const Error& error) {
    const Problem& problem = error.problems().front();
    throw Error({Problem{"this cannot be ported: " + problem.message, problem.fix, script.name}});
  }
}

}  // namespace gpujob::port
