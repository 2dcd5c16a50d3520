#include "script/explain.hpp"

#include <fmt/core.h>

#include "sched/directive_writer.hpp"
#include "script/job_variables.hpp"
#include "util/style.hpp"

namespace gpujob::script {
namespace {

constexpr std::size_t kWidth = 98;

std::string comment(std::string_view text, const std::string& indent = "") {
  std::string lines;
  for (const std::string& line : wrap(printable(text), kWidth - std::min(kWidth, indent.size()))) {
    lines += fmt::format("{}# {}\n", indent, line);
  }
  return lines;
}

std::string explanation(std::string_view line, const std::string& reason,
                        const Glossary& glossary) {
  const auto entry = std::ranges::find_if(
      glossary, [&](const GlossaryEntry& known) { return line.starts_with(known.starts); });
  return comment((entry == glossary.end() ? "" : entry->says) +
                 (reason.empty() ? "" : " Why this value: " + reason + "."));
}

// One -l of Torque or PBS Pro holds the nodes, the cores and the GPUs.
std::string directive_reason(const Plan& plan, const sched::Directive& directive) {
  const std::string& value = directive.words.back();
  const bool combined = value.starts_with("nodes=") || value.starts_with("select=");
  return reason_for(plan, directive.topic) +
         (combined ? "; for the cores, " + reason_for(plan, Topic::cpus) : "");
}

}  // namespace

Variables explained_variables(const Site& site, const Plan& plan, const Glossary& glossary) {
  Strings directives;
  for (const sched::Directive& directive : sched::directives(site, plan)) {
    directives.push_back(
        explanation(join(directive.words, " "), directive_reason(plan, directive), glossary) +
        sched::directive_line(site.scheduler, directive));
  }
  Strings modules;
  for (const std::string& line : module_lines(site, plan)) {
    const bool is_toolkit = !line.starts_with("module use") && contains(lower(line), "cuda");
    modules.push_back(
        explanation(line, is_toolkit ? reason_for(plan, Topic::toolchain) : "", glossary) + line);
  }
  return {{"directives", Code{join(directives, "\n")}},
          {"module_lines", Code{join(modules, "\n")}}};
}

std::string finish_script(const Strings& lines, bool explain) {
  constexpr std::string_view kStep = "    ";
  std::string script;
  std::string indent;
  for (const std::string& line : lines) {
    const std::string_view content = trim(line);
    if (content == "#?>") {
      indent += kStep;
    } else if (content == "#?<") {
      indent.resize(indent.size() - std::min(indent.size(), kStep.size()));
    } else if (!content.starts_with("#?")) {
      script += (line.empty() ? "" : indent) + line + "\n";
    } else if (explain) {
      script += comment(content.substr(2), indent + line.substr(0, line.find('#')));
    }
  }
  return script.substr(0, script.find_last_not_of('\n') + 1) + "\n";
}

}  // namespace gpujob::script
