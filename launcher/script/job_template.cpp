#include "script/job_template.hpp"

#include "sched/traits.hpp"
#include "script/job_variables.hpp"
#include "script/launch.hpp"
#include "script/rank_gpus.hpp"
#include "script/user_words.hpp"
#include "util/escape.hpp"

namespace gpujob::script {
namespace {

bool has_feature(const Feature& feature, const Plan& plan) {
  const auto& cuda = plan.build.toolchain.cuda;
  if (cuda && feature.cuda && *cuda < *feature.cuda) return false;
  return std::ranges::none_of(
      plan.node_types, [&](const NodeType& type) { return type.gpu && type.gpu->sm < feature.sm; });
}

// The members of an array share a folder, so each writes and builds files of its own.
Values member_mark(const JobTemplate& job_template, const Site& site, const Plan& plan) {
  const std::string_view index = sched::traits(site.scheduler).job.variables[sched::kArrayIndex];
  const bool has_members = job_template.combines && !plan.options.array.empty() && !index.empty();
  return {{"member", has_members ? "-\"$" + std::string(index) + "\"" : ""}};
}

Variables word_variables(const JobTemplate& job_template, const Site& site, const Plan& plan,
                         const TemplateInput& input) {
  const Strings& words = input.words;
  const Values marks = word_marks(job_template, plan, input);
  const auto own_file = [&](std::string name, std::size_t stem_end) {
    if (name.empty()) return name;
    name.insert(std::min(stem_end, name.size()), "{member}");
    return command_line({name}, member_mark(job_template, site, plan));
  };
  const bool use_example = words.empty() && !job_template.example.text.empty();
  const std::string example = use_example ? job_template.example.name : "";
  const std::string example_file = own_file(example, example.rfind('.'));
  const bool is_command = job_template.takes == Takes::command;
  ProgramBuild build;
  if (use_example) {
    build.program = program_for(example);
  } else if (job_template.takes == Takes::sources && !words.empty()) {
    build = read_sources(words);
  }
  const auto given = [&](const Strings& list, bool is_taken) {
    return !is_taken ? "" : input.around ? "\"$@\"" : command_line(list, marks);
  };
  const std::string program = own_file(build.program, std::string::npos);
  const std::string command =
      given(words, !words.empty() && (is_command || job_template.takes == Takes::options));
  const std::string arguments = given(build.arguments, job_template.takes == Takes::sources);
  const std::string start = example.ends_with(".py") ? "python3 " + example_file
                            : program.empty()
                                ? command
                                : "./" + program + (arguments.empty() ? "" : " " + arguments);
  const bool is_script = words.empty() || words.front().ends_with(".py");
  Variables variables{
      {"example", Code{use_example ? std::string(trim(job_template.example.text)) : ""}},
      {"example_file", Code{example_file}},
      {"command", Code{command}},
      {"command_is_python", is_command && !words.empty() && words.front().ends_with(".py")},
      {"runs_script", is_script || words.front() == "-m"},
      {"bare_script", is_script && plan.options.resume == 0},
      {"sources", Code{use_example ? example_file : command_line(build.inputs, marks)}},
      {"program", Code{program}},
      {"arguments", Code{arguments}}};
  Variables launch = launch_variables(job_template, site, plan, input, start);
  launch.merge(variables);
  return launch;
}

}  // namespace

Variables template_variables(const JobTemplate& job_template, const Site& site, const Plan& plan,
                             const TemplateInput& input) {
  Variables variables = word_variables(job_template, site, plan, input);
  for (const Feature& feature : job_template.features) {
    variables[feature.name] = has_feature(feature, plan);
  }
  const bool plain_words = !input.around && input.axes.empty() &&
                           !launch_of(job_template, input).in_container &&
                           shell_join(input.words) == join(input.words, " ");
  variables.merge(rank_gpu_variables(site, plan, plain_words));
  variables.emplace("software_modules", software_modules(site, job_template.software));
  variables.emplace("live_output", job_template.combines);
  return variables;
}

}  // namespace gpujob::script
