#include <fmt/core.h>

#include <utility>

#include "check/rules/architectures.hpp"
#include "check/rules/modules.hpp"
#include "check/rules/nvcc.hpp"
#include "plan/compatibility.hpp"
#include "port/move.hpp"
#include "util/escape.hpp"

// The CUDA module, and the architectures that the script builds for.
namespace gpujob::port {
namespace {

using shell::Argument;

std::vector<Argument> loaded_modules(const check::Job& job) {
  std::vector<Argument> modules;
  std::set<std::pair<int, std::string>> seen;
  for (const shell::Step& step : job.steps) {
    const auto command = check::module_command(step);
    for (const Argument& module : command ? command->loads : std::vector<Argument>()) {
      if (seen.emplace(module.line, module.text).second) modules.push_back(module);
    }
  }
  return modules;
}

// Such as the compiler that the old site's toolkit needed.
bool came_with_old_toolkit(const Move& move, const std::string& module) {
  return std::ranges::any_of(move.from().queues, [&](const Queue& queue) {
    return std::ranges::any_of(queue.toolchains, [&](const Toolchain& toolchain) {
      return has(toolchain.modules, module);
    });
  });
}

void replace_module(Move& move, const Argument& module, const Strings& modules) {
  const std::optional<Word> word = move.rewrite.find(module.line, module.text);
  if (!word || modules.empty() || !module.known) {
    return move.rewrite.mark(module.line, "module",
                             modules.empty()
                                 ? fmt::format("{}'s site file has no module in the place of {}",
                                               move.to.name, module.text)
                                 : fmt::format("in the place of {}, {} has {}", module.text,
                                               move.to.name, join(modules, " ")));
  }
  move.rewrite.replace(*word, join(modules, " "));
  move.rewrite.note(module.line, "module",
                    fmt::format("{} becomes {}", module.text, join(modules, " ")));
  for (const std::string& folder : move.to.modules.use) {
    if (!has(move.from().modules.use, folder) && !move.job.any_step_mentions({folder}))
      move.set_up(0, "module", "module use " + shell_quote(folder),
                  move.to.name + " keeps its modules apart");
  }
}

void port_modules(Move& move) {
  const std::vector<Argument> loaded = loaded_modules(move.job);
  const Strings names = mapped(loaded, &Argument::text);
  const Strings& offered = move.plan.build.toolchain.modules;
  Strings toolkit;
  Strings companions;
  for (const std::string& name : offered) {
    if (check::is_cuda_module(name)) toolkit.push_back(name);
    if (!check::is_cuda_module(name) && !has(names, name)) companions.push_back(name);
  }
  const bool loads_cuda = std::ranges::any_of(names, check::is_cuda_module);
  std::vector<Argument> unknown;
  for (const Argument& module : loaded) {
    if (has(offered, module.text)) continue;
    if (check::is_cuda_module(module.text)) {
      Strings modules = companions;
      append(modules, toolkit);
      replace_module(move, module, modules);
    } else if (loads_cuda && !companions.empty() && came_with_old_toolkit(move, module.text)) {
      replace_module(move, module, std::exchange(companions, {}));
    } else if (!has(move.to.modules.others, module.text) && !move.keeps_site()) {
      unknown.push_back(module);
    }
  }
  if (unknown.empty()) return;
  constexpr std::size_t kMostNamed = 8;
  move.rewrite.note(
      unknown.front().line, "module",
      fmt::format("{}'s site file does not list {}; look for each with `module avail`",
                  move.to.name, first_few(mapped(unknown, &Argument::text), kMostNamed)));
}

// Whether each card gets machine code, and the toolkit can build all that is asked for.
bool suits_plan(const Move& move, const check::NvccCall& call) {
  const Build& build = move.plan.build;
  std::vector<int> built;
  for (const check::CodeRequest& request : call.requests) {
    const std::optional<int> arch = plan::parse_architecture(request.arch);
    if (!arch) return true;  // native, or all
    if (build.toolchain.cuda &&
        !plan::can_build_for(move.job.catalogue, *build.toolchain.cuda, *arch))
      return false;
    for (const std::string& code : request.codes.empty() ? Strings{request.arch} : request.codes) {
      if (code.starts_with("sm_")) built.push_back(plan::parse_architecture(code).value_or(0));
    }
  }
  return std::ranges::all_of(build.architectures, [&](int card) {
    return std::ranges::any_of(built,
                               [&](int code) { return plan::machine_code_runs_on(code, card); });
  });
}

// Where the options for architectures stand, on the call's own lines; nothing if one is elsewhere.
std::optional<std::vector<Word>> architecture_options(const Rewrite& rewrite,
                                                      const check::NvccCall& call) {
  std::vector<Word> words;
  for (std::size_t i = 0; i < call.arguments.size(); ++i) {
    const Argument& option = call.arguments[i];
    if (!one_of(cut(option.text, '=').first,
                "-arch --gpu-architecture -code --gpu-code -gencode --generate-code"))
      continue;
    std::string text = option.text;
    if (!contains(text, "=") && i + 1 < call.arguments.size())
      text += " " + call.arguments[++i].text;
    const std::optional<Word> word = rewrite.find(option.line, text);
    if (!word) return std::nullopt;
    words.push_back(*word);
  }
  return words;
}

void port_nvcc(Move& move, const shell::Step& step, const check::NvccCall& call) {
  const std::vector<int>& architectures = move.plan.build.architectures;
  if (call.requests.empty() || suits_plan(move, call)) {
    if (architectures.empty() && !call.requests.empty())
      move.rewrite.note(step.line, "architecture",
                        move.to.name + "'s card is not known, so the architecture stays");
    return;
  }
  const std::string flags = join(plan::architecture_flags(architectures), " ");
  const auto words = architecture_options(move.rewrite, call);
  if (!words || words->empty()) {
    return move.rewrite.mark(step.line, "architecture",
                             fmt::format("on {}, this nvcc needs {}", move.to.name, flags));
  }
  for (Word word : *words) {
    const bool is_first = word.line == words->front().line && word.column == words->front().column;
    if (!is_first && move.rewrite.after(word).starts_with(' ')) word.text += ' ';
    move.rewrite.replace(word, is_first ? flags : "");
  }
  move.rewrite.note(words->front().line, "architecture", "nvcc now builds with " + flags);
}

// CMake, make and PyTorch each have a notation of their own, so these are left to the user.
void mark_build_tools(Move& move) {
  const check::Job& old = move.job;
  check::Job job{move.to, old.catalogue, old.lines, old.directives, old.asked, old.steps};
  job.nodes = move.plan.node_types;
  Findings findings;
  check::BuildTargets targets(job, findings);
  for (const shell::Step& step : job.steps) {
    if (!check::nvcc_call(step)) targets.check_build_tool(step, move.plan.build.toolchain.cuda);
  }
  targets.finish();
  for (const Finding& finding : findings)
    move.rewrite.mark(finding.line, "architecture", finding.message, finding.fix);
}

}  // namespace

std::optional<Version> loaded_cuda(const check::Job& job) {
  const std::vector<Argument> modules = loaded_modules(job);
  const Argument* cuda = first_that(
      modules, [](const Argument& module) { return check::is_cuda_module(module.text); });
  return cuda ? check::cuda_version_of(job, cuda->text) : std::nullopt;
}

void port_toolkit(Move& move) {
  port_modules(move);
  // A function's commands come once for each call of it.
  std::set<std::pair<int, std::string>> seen;
  for (const shell::Step& step : move.job.steps) {
    const auto call = check::nvcc_call(step);
    if (call && seen.emplace(step.line, step.source).second) port_nvcc(move, step, *call);
  }
  mark_build_tools(move);
}

}  // namespace gpujob::port
