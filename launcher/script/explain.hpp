#pragma once

#include "model/plan.hpp"
#include "script/render.hpp"

// The comments of --explain. A template's own lines have theirs in the template, on lines that
// start with `#?`; the lines that come from the plan have theirs in a glossary.
namespace gpujob::script {

// What the generated lines that start with `starts` do. The first match counts.
struct GlossaryEntry {
  std::string starts;
  std::string says;
};
using Glossary = std::vector<GlossaryEntry>;

// `directives` and `module_lines` again, with a comment above each line.
Variables explained_variables(const Site& site, const Plan& plan, const Glossary& glossary);
// Joins a template's rendered lines, with its explanations as comments or without them. The
// lines between `#?>` and `#?<` are indented.
std::string finish_script(const Strings& lines, bool explain);

}  // namespace gpujob::script
