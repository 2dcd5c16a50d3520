#include <cstdint>
#include <cstdlib>

#include "report/formats.hpp"
#include "report/html/pages.hpp"
#include "report/reader.hpp"
#include "util/error.hpp"

using namespace gpujob;

// Results, or a saved report, go through every report and a comparison with themselves.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const NamedText file{"fuzz", {reinterpret_cast<const char*>(data), size}};
  const std::vector<NamedText> templates{{"report", "page"}, {"comparison", "page"}};
  try {
    const std::vector<report::Run> runs = report::is_saved_report(file.text)
                                              ? report::read_saved_report(file)
                                              : std::vector{report::read_run({{}, "", {file}})};
    const report::Survey survey = report::survey(runs);
    const std::string text = report::text_report(survey, report::Detail::brief, Colour::off) +
                             report::markdown_report(survey, report::Detail::full) +
                             report::csv_report(survey) + report::json_report(survey);
    if (contains(text, "\033")) std::abort();
    report::html_report(survey, report::Detail::brief, templates);

    std::vector<report::Run> twice = runs;
    twice.insert(twice.end(), runs.begin(), runs.end());
    const report::Survey both = report::survey(twice);
    const auto comparison =
        report::compare(both, {{"a", runs.size()}, {"b", runs.size()}}, report::SplitBy::automatic);
    const report::Gate gate{95, report::find_regressions(comparison, 0.95)};
    report::html_comparison(comparison, report::Detail::full, gate, templates);
    report::as_text(report::comparison_sections(comparison, report::Detail::full, gate),
                    Colour::off);
  } catch (const Error&) {
    // A refusal is a right answer.
  }
  return 0;
}
