#include "script/launch.hpp"

#include <fmt/core.h>

#include <utility>

#include "sched/traits.hpp"
#include "script/grid.hpp"
#include "script/job_variables.hpp"
#include "script/settings.hpp"
#include "util/error.hpp"
#include "util/escape.hpp"
#include "util/quantity.hpp"
#include "util/range_lists.hpp"
#include "util/words.hpp"

namespace gpujob::script {
namespace {

// A varied value becomes a variable, and these are bash's, a template's or the request's.
constexpr std::string_view kTakenNames =
    "PATH HOME IFS PWD UID EUID PPID GROUPS RANDOM SECONDS LINENO _ TASK_ID RESUMED index values "
    "image apptainer in_env own_gpu profile warn_at ends_at this_job meeting_point port access "
    "status command shared node nodes gpus";

// "0-9:2,15%4" as the words of a `for` loop. The resolver has checked it.
Code loop_words(const std::string& array) {
  Strings words;
  for (const std::string& range : split(split(array, '%').front(), ',')) {
    const std::string numbers = replace_all(replace_all(range, "-", ".."), ":", "..");
    words.push_back(numbers == range ? range : "{" + numbers + "}");
  }
  return {join(words, " ")};
}

Code varied_lines(const std::vector<Axis>& axes) {
  Strings lines;
  std::size_t stride = combination_count(axes);
  for (const Axis& axis : axes) {
    const std::size_t count = axis.values.size();
    stride /= count;
    const std::string place = (stride > 1 ? fmt::format("TASK_ID / {}", stride) : "TASK_ID") +
                              (&axis == &axes.front() ? "" : fmt::format(" % {}", count));
    lines.push_back(fmt::format("values=({}); export {}=${{values[{}]}}", shell_join(axis.values),
                                axis.name, place));
  }
  return {join(lines, "\n")};
}

Variables array_variables(const Site& site, const Plan& plan, const TemplateInput& input) {
  const bool is_array = !plan.options.array.empty();
  return {{"array", is_array && site.has_scheduler()},
          {"loop", is_array && !site.has_scheduler()},
          {"array_indices", loop_words(plan.options.array)},
          {"varied", input.around ? Code{} : varied_lines(input.axes)}};
}

std::string checked_signal(const std::string& text) {
  const std::string name = lower(text).substr(lower(text).starts_with("sig") ? 3 : 0);
  const Strings signals = split_words("USR1 USR2 TERM INT HUP QUIT URG");
  for (const std::string& signal : signals) {
    if (name == lower(signal)) return signal;
  }
  throw Error(fmt::format("--set signal cannot be \"{}\"", text), "use " + list_of(signals));
}

Variables resume_variables(const Plan& plan, const Launch& launch) {
  constexpr std::int64_t kUsualWarning = 300;
  constexpr std::int64_t kHighestStatus = 255;
  if (plan.options.resume == 0) return {{"resume", false}, {"timer", Code{}}};
  const std::int64_t limit = plan.resources.seconds;
  const std::int64_t warning = parse_time(launch.settings.at("warning"))
                                   .value_or(std::clamp<std::int64_t>(limit / 5, 1, kUsualWarning));
  if (warning >= limit) {
    throw Error(fmt::format("the warning would come {} before the end of a job of {}",
                            describe_time(warning), describe_time(limit)),
                "use a shorter --set warning, or a longer --time");
  }
  const std::string& status = launch.settings.at("saved_status");
  const auto saved = parse_count(status);
  if (!saved || *saved > kHighestStatus) {
    throw Error(fmt::format("--set saved_status cannot be \"{}\"", status),
                "give an exit status, from 0 to 255");
  }
  const std::string signal = checked_signal(launch.settings.at("signal"));
  // It stands right before the program, so no launcher has to pass the signal on.
  const std::string timer = fmt::format(
      "timeout --foreground --preserve-status --signal={} \"$((warn_at - SECONDS))\" ", signal);
  return {{"resume", std::to_string(plan.options.resume)},
          {"signal", signal},
          {"warning", std::to_string(warning)},
          {"saved_status", std::to_string(*saved)},
          {"timer", Code{timer}}};
}

// Empty where only the node can tell which of the two names it has.
std::string apptainer_name(const Site& site) {
  const std::string modules = lower(join(software_modules(site, "container"), " "));
  return contains(modules, "apptainer")     ? "apptainer"
         : contains(modules, "singularity") ? "singularity"
                                            : "";
}

Variables container_variables(const JobTemplate& job_template, const Site& site, const Plan& plan,
                              const Launch& launch, const Variables& settings) {
  const bool is_apptainer = site.container_command.empty();
  const std::string name = apptainer_name(site);
  std::string container;
  std::string options;
  if (launch.in_container) {
    container = is_apptainer
                    ? (name.empty() ? "$apptainer" : name) + R"( exec --nv --bind "$PWD" "$image" )"
                    : fill_in(site.container_command, {{"image", "\"$image\""}}) + " ";
  }
  // A runtime that is an option of the scheduler's launcher joins the template's own use of that.
  const std::string launcher = fmt::format("{} ", sched::traits(site.scheduler).job.launcher);
  if (container.starts_with(launcher) &&
      (job_template.defaults.ranks || (job_template.spans_nodes && plan.resources.nodes > 1))) {
    options = std::exchange(container, "").substr(launcher.size());
  }
  if (launch.in_container && !launch.env.empty()) {
    container += render_lines({"", R"(bash -c "$in_env" {{env}} )"}, settings, nullptr).front();
  }
  const bool needs_name = launch.in_container && is_apptainer && name.empty();
  Variables variables{
      {"in_container", launch.in_container},
      {"container", Code{container}},
      {"launcher_options", Code{options}},
      {"is_apptainer", is_apptainer},
      {"finds_apptainer", needs_name},
      {"lacks_container_module", needs_name && software_modules(site, "container").empty()}};
  constexpr std::string_view kAddress = "docker://";
  if (!is_apptainer && launch.image.starts_with(kAddress)) {
    variables["image"] = launch.image.substr(kAddress.size());
  }
  return variables;
}

}  // namespace

Launch launch_of(const JobTemplate& job_template, const TemplateInput& input) {
  Launch launch{setting_texts(job_template, input.settings)};
  if (!job_template.combines) return launch;
  launch.env = launch.settings.at("env");
  launch.image = launch.settings.at("image");
  if (!launch.image.empty() && job_template.takes == Takes::sources) {
    throw Error(
        fmt::format("the {} template builds on the node, and uses no image", job_template.name),
        "use --template container, with a command that builds and runs the program");
  }
  const bool is_for_containers = job_template.software == "container";
  launch.in_container = !launch.image.empty() || is_for_containers;
  const bool has_python = job_template.software == "python" || !launch.env.empty();
  const std::string first = input.words.empty() ? "" : input.words.front();
  // Elsewhere, such a word may be a command on the PATH.
  launch.adds_python = job_template.takes == Takes::command && first.ends_with(".py") &&
                       (has_python || (launch.in_container && !is_for_containers));
  launch.is_python = has_python || launch.adds_python || base_name(first).starts_with("python");
  return launch;
}

Strings software_for(const JobTemplate& job_template, const Launch& launch) {
  Strings software{job_template.software};
  if (!launch.env.empty()) add_once(software, "python");
  if (launch.in_container) {
    std::erase(software, "python");
    add_once(software, "container");
  }
  return software;
}

std::string array_for(const std::vector<Axis>& axes, const std::string& asked) {
  for (const Axis& axis : axes) {
    if (!one_of(axis.name, kTakenNames)) continue;
    throw Error(fmt::format("--vary cannot use the name {}, which the script needs", axis.name),
                one_of(axis.name, "gpus nodes")
                    ? "the members of an array are alike; `gpujob study` varies GPUs and nodes"
                    : "choose another name");
  }
  const std::size_t count = combination_count(axes);
  if (axes.empty() || (count == 1 && asked.empty())) return asked;
  if (asked.empty() || asked.starts_with('%')) return fmt::format("0-{}{}", count - 1, asked);
  const auto indices = expand_indices(asked);
  if (!indices.empty() && std::cmp_greater_equal(indices.back(), count)) {
    throw Error(fmt::format("--vary makes {}, so the indices are 0 to {}, and --array has {}",
                            counted(static_cast<std::int64_t>(count), "combination"), count - 1,
                            indices.back()),
                "leave out --array, or use --array %4 to run four at a time");
  }
  return asked;
}

Values word_marks(const JobTemplate& job_template, const Plan& plan, const TemplateInput& input) {
  Values marks;
  if (!job_template.array.empty() || (job_template.combines && !plan.options.array.empty())) {
    marks["index"] = "\"$TASK_ID\"";
  }
  for (const Axis& axis : input.axes) marks[axis.name] = "\"$" + axis.name + "\"";
  return marks;
}

Variables launch_variables(const JobTemplate& job_template, const Site& site, const Plan& plan,
                           const TemplateInput& input, const std::string& program) {
  const Launch launch = launch_of(job_template, input);
  const Variables settings = setting_variables(job_template, launch.settings);
  const bool lacks_python = has(software_for(job_template, launch), "python") &&
                            software_modules(site, "python").empty() &&
                            input.environment == EnvironmentKind::unknown;
  const std::string python = launch.adds_python ? "python3 " : "";
  Variables variables{{"python", Code{python}},
                      {"python_job", launch.is_python},
                      {"lacks_python_module", lacks_python},
                      {"is_venv", input.environment == EnvironmentKind::venv},
                      {"is_conda", input.environment == EnvironmentKind::conda},
                      {"around", input.around.value_or(Code{})}};
  variables.merge(array_variables(site, plan, input));
  variables.merge(resume_variables(plan, launch));
  variables.merge(container_variables(job_template, site, plan, launch, settings));
  const auto code = [&](const char* name) { return std::get<Code>(variables.at(name)).text; };
  variables.emplace("run", Code{code("container") + code("timer") + python + program});
  // A setting of the template's own is older than any of these names.
  for (const Setting& setting : job_template.settings) {
    if (!job_template.combines) variables.erase(setting.name);
  }
  variables.insert(settings.begin(), settings.end());
  return variables;
}

}  // namespace gpujob::script
