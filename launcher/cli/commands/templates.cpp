#include <fmt/core.h>

#include "app/files.hpp"
#include "app/scripts/template_lookup.hpp"
#include "cli/command.hpp"
#include "config/document.hpp"
#include "script/settings.hpp"

namespace gpujob::cli {
namespace {

void add_settings(std::vector<Strings>& rows, const std::vector<script::Setting>& settings) {
  for (const script::Setting& setting : settings) {
    rows.push_back({"", "", fmt::format("  --set {}=...  {}", setting.name, setting.help)});
  }
}

void add_rows(std::vector<Strings>& rows, const script::JobTemplate& found) {
  constexpr std::array kTaken{"command", "sources", "nothing", "options"};
  const std::string origin = found.built_in ? "" : " (" + found.source.name + ")";
  rows.push_back({found.name, kTaken.at(static_cast<std::size_t>(found.takes)),
                  std::string(trim(found.summary + origin))});
  add_settings(rows, found.settings);
}

std::string template_list(Workspace& workspace) {
  std::vector<Strings> rows{{"TEMPLATE", "AFTER --", "WHAT THE JOB DOES"}};
  for (const std::string& name : app::template_names(workspace)) {
    try {
      add_rows(rows, app::load_template(workspace, name));
    } catch (const Error& error) {
      const Problem& first = error.problems().front();
      rows.push_back({name, "", fmt::format("cannot be read: {}: {}", first.place, first.message)});
    }
  }
  rows.push_back({"", "", "Each built-in template that takes a command also has:"});
  add_settings(rows, script::common_settings());
  return align_columns(rows);
}

std::string variable_list() {
  const config::YamlNode document =
      config::parse_document(app::embedded("data/template-variables.yaml"));
  std::vector<Strings> rows;
  for (const config::YamlNode& entry : document["variables"].children) {
    rows.push_back({"{{" + entry.key + "}}", entry.text});
  }
  for (const config::YamlNode& entry : document["parts"].children) {
    rows.push_back({"{{> " + replace_all(entry.key, "_", "-") + "}}", entry.text});
  }
  return align_columns(rows);
}

ExitCode show_templates(Workspace& workspace, const Arguments& arguments) {
  if (arguments.has("variables")) {
    print(variable_list());
  } else if (arguments.operands.empty()) {
    print(printable(template_list(workspace)));
  } else {
    print(printable(
        replace_all(app::template_file(workspace, arguments.operands.front()).text, "\r\n", "\n")));
  }
  return ExitCode::ok;
}

}  // namespace

Command templates_command() {
  return {.name = "templates",
          .group = CommandGroup::write,
          .summary = "list the job templates, or print one to copy",
          .example = "gpujob templates\ngpujob templates cuda > mine.sh.mustache",
          .details =
              "`gpujob script --template` takes a template of your own by its path, or by its "
              "name if it is in ~/.config/gpujob/templates/.",
          .operands = {"[NAME]", 0, 1, Completion::job_template},
          .options = {{"variables", "", "list the variables and parts that a template may use"}},
          .run = show_templates};
}

}  // namespace gpujob::cli
