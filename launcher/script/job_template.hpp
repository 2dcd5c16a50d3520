#pragma once

#include "model/axis.hpp"
#include "model/plan.hpp"
#include "script/render.hpp"

namespace gpujob::script {

// What the words after `--` are to a template.
enum class Takes { command, sources, suite, options };

// A variable that the user gives with --set.
struct Setting {
  // A `flag` is yes or no, and a `time` becomes seconds.
  enum class Kind { text, flag, time };

  std::string name;
  std::string fallback;
  std::string help;
  Kind kind = Kind::text;
};

// A variable that is true unless the toolkit or a GPU is known to be older than this.
struct Feature {
  std::string name;
  std::optional<Version> cuda;
  int sm = 0;
};

// A template's header and text; docs/own-templates.md describes the header's keys.
struct JobTemplate {
  std::string name;
  std::string summary;
  NamedText source;
  bool built_in = true;
  Takes takes = Takes::command;
  NamedText example;  // the file that stands in for the user's words
  JobDefaults defaults;
  bool debug = false;
  std::string array;
  int least_gpus = 0;
  bool spans_nodes = false;
  bool one_task = false;  // on each node, since its launcher starts the processes
  bool combines = false;  // it has the parts that carry environments, arrays and --resume
  std::string software;
  std::vector<Setting> settings;
  std::vector<Feature> features;
};

enum class EnvironmentKind { unknown, venv, conda };

struct TemplateInput {
  Strings words;     // what follows --
  Strings settings;  // NAME=VALUE
  std::vector<Axis> axes;
  // Runs in place of the launch, which becomes a function: `launch WORD...`.
  std::optional<Code> around;
  EnvironmentKind environment = EnvironmentKind::unknown;  // that of --set env, if it was seen
};

// What a template may use besides the job's variables. Throws for words or settings it cannot take.
Variables template_variables(const JobTemplate& job_template, const Site& site, const Plan& plan,
                             const TemplateInput& input);

}  // namespace gpujob::script
