#include "report/formats.hpp"

#include <gtest/gtest.h>

#include <random>

#include "report/sections.hpp"
#include "results/outliers.hpp"
#include "results/wording.hpp"
#include "support/project_files.hpp"
#include "support/synthetic.hpp"

namespace gpujob::report {
namespace {

using namespace results;

using Runs = std::vector<results::Run>;
using test::run_of;
using test::sound_gpu;
using test::sweep_of;

std::string text_of(const Runs& runs) {
  return text_report(make_dataset(runs), Detail::brief, Colour::off);
}

std::size_t count(const std::string& text, const std::string& part) {
  return (text.size() - replace_all(text, part, "").size()) / part.size();
}

Strings outlying_nodes(const Runs& runs) {
  const Dataset dataset = make_dataset(runs);
  Strings nodes;
  for (const Outlier& outlier : find_outliers(dataset)) {
    nodes.push_back(dataset.places[outlier.place].device->node);
  }
  return nodes;
}

std::vector<double> scattered(std::size_t nodes, double spread) {
  std::mt19937 random(7);
  std::normal_distribution<double> normal(1360, 1360 * spread);
  std::vector<double> triads(nodes);
  for (double& triad : triads) triad = normal(random);
  return triads;
}

TEST(Outliers, AreNamedSlowestFirstAndDoNotMaskEachOther) {
  EXPECT_EQ(outlying_nodes(sweep_of({1360, 900, 1362, 600, 1358, 1361, 1500})),
            (Strings{"n3", "n1", "n6"}));
}

TEST(Outliers, NeedThreeAlikeAndADifferenceThatMatters) {
  EXPECT_EQ(outlying_nodes(sweep_of({1360, 600})), Strings{});
  EXPECT_EQ(outlying_nodes(sweep_of({1360, 1360, 1360, 1330})), Strings{});
  EXPECT_EQ(outlying_nodes(sweep_of({1360, 1360, 600})), Strings{"n2"});
}

TEST(Outliers, AreSoughtAmongOneModel) {
  Runs runs = sweep_of({1360, 1361, 1362, 1363, 600, 601, 400});
  for (std::size_t i = 4; i < runs.size(); ++i)
    runs[i].devices.back().facts.set("name", std::string("B"));
  EXPECT_EQ(outlying_nodes(runs), Strings{"n6"});
}

TEST(Outliers, OrdinaryScatterGivesNone) {
  EXPECT_EQ(outlying_nodes(sweep_of(scattered(2000, 0.03))), Strings{});
}

TEST(TextReport, GivesUnitNoiseAndShareOfPeak) {
  const Strings lines = split_lines(text_of({run_of({sound_gpu()})}));
  EXPECT_TRUE(std::any_of(lines.begin(), lines.end(), [](const std::string& line) {
    return split_words(line) == Strings{"stream", "triad", "1360", "GB/s", "0.20%", "87.5%"};
  }));
}

TEST(TextReport, SeveralSitesShareOneTableAndOneReasonToSkip) {
  Runs runs;
  for (const char* site : {"alpha", "beta", "gamma"}) {
    const Device node{.node = "n1",
                      .results = {test::figure("host", "triad", 10),
                                  test::outcome("stream", Status::skipped, "there is no GPU"),
                                  test::outcome("fma", Status::skipped, "there is no GPU")}};
    runs.push_back(run_of({node}, site, site));
  }
  const std::string text = text_of(runs);
  EXPECT_EQ(count(text, "metric"), 1U) << text;
  EXPECT_EQ(count(text, "GB/s"), 3U) << text;
  EXPECT_EQ(count(text, "there is no GPU"), 1U) << text;
}

TEST(TextReport, ASweepOf2000NodesFitsAScreenAndNamesItsOutliers) {
  std::vector<double> triads = scattered(2000, 0.004);
  triads[1234] = 1250;
  triads[77] = 500;
  const std::string text = text_of(sweep_of(triads));
  EXPECT_LT(split_lines(text).size(), 30U) << text;
  EXPECT_TRUE(contains(text, "n1234 GPU 0") && contains(text, "1 faulty, 1999 healthy")) << text;
}

TEST(TextReport, ListsTheNodesThatASweepSkipped) {
  Runs runs = test::unjudged_sweep({{sound_gpu()}, {sound_gpu()}});
  runs[0].summary.plan["skipped_nodes"] = "n7 (drained), n8 (down)";
  runs = test::judged(runs);
  EXPECT_TRUE(contains(text_of(runs), "2 healthy; 2 nodes skipped"));
  EXPECT_TRUE(contains(text_of(runs), "n7 (drained) and n8 (down)")) << text_of(runs);
}

TEST(TextReport, AFleetsWarningSignsAreShownThoughEveryCardIsHealthy) {
  std::vector<std::vector<Device>> nodes(16, {sound_gpu()});
  nodes[3][0].facts.set("ecc_corrected", 250000.0);
  const std::string text = text_of(test::judged(test::unjudged_sweep(nodes)));
  EXPECT_TRUE(contains(text, "on n3 GPU 0: 250000 corrected ECC errors") &&
              contains(text, "Verdict: 16 healthy"))
      << text;
}

TEST(TextReport, FiguresOfOneMetricAreToldApartByTheirParameters) {
  Device gpu{.node = "g1", .gpu = 0};
  for (const double n : {512, 4096}) {
    gpu.results.push_back(test::figure("matmul", "tiled", n, "GFLOP/s"));
    gpu.results.back().params.set("n", n);
  }
  EXPECT_EQ(count(text_of({run_of({gpu})}), "tiled n="), 2U);
}

TEST(Formats, OutsideTextStaysText) {
  const std::string odd = "\033[2J|<b>\n[x](y)";
  Device gpu = sound_gpu(odd);
  gpu.facts.set("name", odd);
  gpu.results.push_back(test::outcome(odd, Status::failed, odd));
  const Runs runs{run_of({gpu, sound_gpu()}, odd, odd)};
  const Dataset dataset = make_dataset(runs);
  const std::string markdown = markdown_report(dataset, Detail::full);
  for (const std::string& report :
       {text_report(dataset, Detail::full, Colour::off), markdown, csv_report(dataset),
        json_report(dataset), nodes_report(dataset), prometheus_report(dataset),
        junit_report(dataset)}) {
    EXPECT_FALSE(contains(report, "\033") || contains(report, "<b>\n")) << report;
  }
  EXPECT_FALSE(contains(markdown, "J|") || contains(markdown, "<b>") || contains(markdown, " [x]"));
}

TEST(Formats, TheHtmlPageHasAPlaceForEachPartOfAReport) {
  const std::string page = test::project_file("templates/report/report.html.mustache").text +
                           test::project_file("templates/report/network.html.mustache").text;
  for (const Part& part : report_parts({}, Detail::full, Medium::page)) {
    EXPECT_TRUE(contains(page, "{{#" + part.name + "}}")) << part.name;
  }
}

TEST(JsonReport, GivesEachResultALineAndWholeNumbersNoFraction) {
  Device node{.node = "n1", .results = {test::figure("host", "triad", 10)}};
  node.results[0].params.set("bytes", 1024.0);
  const std::string json = json_report(make_dataset({run_of({node})}));
  EXPECT_TRUE(contains(json,
                       "[\n    "
                       R"({"node": "n1", "gpu": null, "test": "host", "metric": "triad", )"
                       R"("params": {"bytes": 1024}, "value": 10, "unit": "GB/s", )"))
      << json;
}

TEST(Csv, NoCellIsAFormulaOrSplitsItsRow) {
  EXPECT_EQ(csv_text("a,\"b\""), "\"a,\"\"b\"\"\"");
  constexpr std::string_view kAlphabet = "=+-@\t\r\n ,;\"a";
  std::mt19937 random(3);
  for (int trial = 0; trial < 2000; ++trial) {
    std::string text;
    for (std::size_t i = random() % 5; i > 0; --i) text += kAlphabet[random() % kAlphabet.size()];
    const std::string cell = csv_text(text);
    const bool quoted = cell.starts_with('"');
    EXPECT_NE(trim(std::string_view(cell).substr(quoted)).find_first_of("=+-@"), 0U) << cell;
    EXPECT_EQ(cell.find_first_of(quoted ? "\r\n" : "\r\n,;\""), std::string::npos) << cell;
    EXPECT_EQ(count(cell, "\"") % 2, 0U) << cell;
  }
}

TEST(Wording, NumbersKeepFourDigits) {
  EXPECT_EQ(format_number(66123.4), "66123");
  EXPECT_EQ(format_number(49.5123), "49.51");
  EXPECT_EQ(format_number(0.0312), "0.03120");
  EXPECT_EQ(format_number(132), "132");
  EXPECT_EQ(format_bytes(1 << 28), "256 MiB");
  EXPECT_EQ(format_bytes(1000), "1000 B");
}

}  // namespace
}  // namespace gpujob::report
