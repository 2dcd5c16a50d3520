#include "cli/report_options.hpp"

#include <cstdio>
#include <cstdlib>
#include <new>

#include "app/files.hpp"
#include "app/result_lookup.hpp"

namespace gpujob::cli {
namespace {

const Strings kFormats{"text", "json", "csv", "md", "html"};
const Values kEndings{{".json", "json"}, {".csv", "csv"},         {".md", "md"},
                      {".html", "html"}, {".prom", "prometheus"}, {".xml", "junit"}};

}  // namespace

void tell_warnings(const std::vector<results::Run>& runs) {
  for (const results::Run& run : runs) {
    for (const std::string& warning : run.warnings) warn(warning);
    for (const results::Absence& absence : run.absent) {
      if (absence.node.empty()) warn("run " + run.summary.id + ": " + absence.reason);
    }
  }
}

std::vector<Option> format_options(const Strings& more_formats) {
  Strings formats = kFormats;
  append(formats, more_formats);
  return {{.name = "format",
           .value = "FORMAT",
           .help = list_of(formats) + "; by default, as the output file's name ends",
           .choices = formats},
          {"json", "", "the same as --format json"},
          output_option("write to this file"),
          {"all", "", "leave nothing out: every device, and every point of a curve"}};
}

std::string chosen_format(const Arguments& arguments) {
  if (arguments.has("format")) {
    std::string format = lower(arguments.text("format"));
    if (arguments.has("json") && format != "json") {
      throw Error("--json and --format " + format + " ask for different things", "leave one out");
    }
    return format;
  }
  if (arguments.has("json")) return "json";
  const std::string path = lower(arguments.text("output"));
  for (const auto& [ending, format] : kEndings) {
    if (path.ends_with(ending)) return format;
  }
  return "text";
}

results::Detail chosen_detail(const Arguments& arguments) {
  return arguments.has("all") ? results::Detail::full : results::Detail::brief;
}

Colour chosen_colour(const Arguments& arguments) {
  return arguments.text("output", "-") == "-" ? colour_of(Stream::out) : Colour::off;
}

void write_formatted(Workspace& workspace, const Arguments& arguments, std::string_view text) {
  const std::string output = arguments.text("output");
  if (app::holds_results(workspace, arguments.operands, output)) {
    throw Error("--output would replace the results in " + output, "name another file");
  }
  write_output(output, text);
}

std::string formatted_history(const report::HistoryReport& history, const Arguments& arguments) {
  const std::string format = chosen_format(arguments);
  if (format == "json") return report::history_json(history);
  if (format == "csv") return report::history_csv(history);
  if (format == "html") return report::html_history(history, html_templates());
  const auto sections = report::history_sections(history);
  return format == "md" ? report::as_markdown(history.title(), sections)
                        : report::as_text(sections, chosen_colour(arguments));
}

// An exception would not do: the JSON library needs memory to take its trees apart.
void refuse_when_memory_runs_out() {
  std::set_new_handler([] {
    std::fputs(
        "error: these results need more memory than this process may have\n"
        "  fix: name fewer runs or a smaller file, or use a machine with a higher `ulimit -v`\n",
        stderr);
    std::_Exit(static_cast<int>(ExitCode::bad_input));
  });
}

std::vector<NamedText> html_templates() { return app::embedded_folder("templates/report"); }

}  // namespace gpujob::cli
