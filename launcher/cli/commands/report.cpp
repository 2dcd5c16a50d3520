#include "app/result_lookup.hpp"
#include "cli/fail_on.hpp"
#include "cli/report_options.hpp"
#include "report/document.hpp"
#include "report/formats.hpp"
#include "util/words.hpp"

namespace gpujob::cli {
namespace {

std::string describe_references() {
  report::Section section{"References"};
  for (const app::Reference& reference : app::all_references()) {
    section.items.push_back({{reference.name, Tone::strong}, reference.description, {}});
  }
  return report::as_text({section}, colour_of(Stream::out));
}

std::string formatted(const results::Dataset& dataset, const Arguments& arguments) {
  const std::string format = chosen_format(arguments);
  const results::Detail detail = chosen_detail(arguments);
  if (format == "json") return report::json_report(dataset);
  if (format == "csv") return report::csv_report(dataset);
  if (format == "nodes") return report::nodes_report(dataset);
  if (format == "prometheus") return report::prometheus_report(dataset);
  if (format == "junit") return report::junit_report(dataset);
  if (format == "md") return report::markdown_report(dataset, detail);
  if (format == "html") return report::html_report(dataset, detail, html_templates());
  return report::text_report(dataset, detail, chosen_colour(arguments));
}

std::string formatted_studies(const results::Dataset& dataset, const Arguments& arguments) {
  const std::string format = chosen_format(arguments);
  arguments.warn_of_no_effect("fail-on", "a study judges no node");
  if (format == "nodes") note("a study judges no node, so none is listed");
  if (one_of(format, "nodes prometheus junit")) return formatted(dataset, arguments);
  const report::Studies studies = results::make_studies(dataset.runs);
  if (format == "csv") return report::study_csv(studies);
  const results::Detail detail = chosen_detail(arguments);
  if (format == "html") return report::html_studies(studies, detail, html_templates());
  const std::vector<report::Section> sections = report::study_sections(studies, detail);
  return format == "md" ? report::as_markdown(report::study_title(studies), sections)
                        : report::as_text(sections, chosen_colour(arguments));
}

ExitCode write_report(Workspace& workspace, const Arguments& arguments) {
  if (arguments.has("references")) {
    print(describe_references());
    return ExitCode::ok;
  }
  const FailOn fail_on = read_fail_on(arguments);
  refuse_when_memory_runs_out();
  const std::vector<results::Run> runs = app::load_all_results(
      workspace, arguments.operands.empty() ? Strings{"last"} : arguments.operands);
  const results::Dataset dataset = results::make_dataset(runs);
  if (chosen_format(arguments) != "json" && app::are_studies(runs)) {
    write_formatted(workspace, arguments, formatted_studies(dataset, arguments));
    return ExitCode::ok;
  }
  if (one_of(chosen_format(arguments), "csv nodes prometheus junit")) tell_warnings(runs);
  write_formatted(workspace, arguments, formatted(dataset, arguments));
  return tell_failures(dataset, fail_on) ? ExitCode::failed : ExitCode::ok;
}

}  // namespace

Command report_command() {
  return {.name = "report",
          .group = CommandGroup::benchmark,
          .summary = "show runs' results and verdicts, for people or for monitoring",
          .example = "gpujob report last -o report.html",
          .details = std::string(kResultOperandsHelp) + " With no RUN, it is last.",
          .operands = {"[RUN...]", 0, kAnyNumber, Completion::run},
          .options = format_options({"nodes", "prometheus", "junit"}) +
                     std::vector<Option>{fail_on_option(),
                                         {"references", "", "list the built-in reference results"}},
          .run = write_report};
}

}  // namespace gpujob::cli
