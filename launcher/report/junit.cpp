#include <fmt/core.h>

#include <array>

#include "report/formats.hpp"
#include "results/card.hpp"
#include "results/record.hpp"
#include "results/study.hpp"
#include "util/escape.hpp"

namespace gpujob::report {
namespace {

// XML has no way to write a control character, nor these two.
std::string xml_text(std::string_view text) {
  return html_text(replace_all(replace_all(results::as_utf8(one_line(text)), "\uFFFE", "\uFFFD"),
                               "\uFFFF", "\uFFFD"));
}

struct TestCases {
  std::string text;
  std::map<std::string, int> counts;  // by element

  // `element` is empty for a case that passed.
  void add(const std::string& owner, const std::string& name, const std::string& element,
           std::string_view type, const std::string& message, const Strings& lines) {
    ++counts["testcase"];
    text +=
        fmt::format(R"(    <testcase classname="{}" name="{}")", xml_text(owner), xml_text(name));
    if (element.empty()) {
      text += "/>\n";
      return;
    }
    ++counts[element];
    text += fmt::format(">\n      <{0}{1} message=\"{2}\">{3}</{0}>\n    </testcase>\n", element,
                        element == "skipped" ? "" : fmt::format(" type=\"{}\"", type),
                        xml_text(message), join(mapped(lines, xml_text), "\n"));
  }

  void add(const NodeOutcome& node, const std::string& name, const Health& health, Strings lines) {
    const char* element = health.verdict == Verdict::healthy      ? ""
                          : node.coverage == Coverage::skipped    ? "skipped"
                          : health.verdict == Verdict::not_judged ? "error"
                                                                  : "failure";
    if (!health.repeat.empty()) lines.push_back("to repeat: " + health.repeat);
    add(node.name(), name, element, to_string(health.verdict), health.reason(), lines);
  }

  void add(const results::StudyPoint& point) {
    constexpr std::array kElements{"", "failure", "skipped", "error"};
    Strings lines{point.excerpt, point.fix.empty() ? "" : "fix: " + point.fix};
    std::erase(lines, "");
    add(point.place.label(), point.name(), kElements.at(static_cast<std::size_t>(point.status)),
        to_string(point.status), point.reason, lines);
  }

  void add_suite(const std::string& name, TestCases& cases) {
    text += fmt::format("  <testsuite name=\"{}\" {}>\n{}  </testsuite>\n", xml_text(name),
                        cases.attributes(), cases.text);
    for (const auto& [element, count] : cases.counts) counts[element] += count;
  }

  std::string attributes() {
    return fmt::format(R"(tests="{}" failures="{}" errors="{}" skipped="{}")", counts["testcase"],
                       counts["failure"], counts["error"], counts["skipped"]);
  }
};

}  // namespace

std::string junit_report(const Dataset& dataset) {
  TestCases all;
  for (const NodeOutcome& node : results::node_outcomes(dataset.runs)) {
    TestCases cases;
    cases.add(node, "node", node.health, node.health.complaints());
    for (const Device* gpu : node.gpus) {
      Strings lines = gpu->health.complaints();
      lines.push_back(results::describe_identity(*gpu));
      cases.add(node, fmt::format("GPU {} ({})", *gpu->gpu, gpu->model()), gpu->health, lines);
    }
    all.add_suite((node.site.empty() ? "" : node.site + " ") + node.name(), cases);
  }
  for (const results::Study& study : results::make_studies(dataset.runs)) {
    TestCases cases;
    for (const results::StudyPoint& point : study.points) cases.add(point);
    all.add_suite(study.terms().name, cases);
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"gpujob\" "
      "{}>\n{}</testsuites>\n",
      all.attributes(), all.text);
}

}  // namespace gpujob::report
