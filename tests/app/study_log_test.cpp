#include "app/studies/study_log.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace gpujob::app {
namespace {

std::string marked(int point, const std::string& output, int status = 0) {
  return fmt::format("\n== r-1 point {} repeat 1: ./prog\n{}\n== r-1 exit {} from 10.25 to 12.75\n",
                     point, output, status);
}

StudyLogReader reader_for(const std::string& pattern, std::size_t points = 1) {
  return {"r-1", {{"speed", pattern}, {"seconds"}}, points};
}

// "12.5 ns/day", or "none".
std::string figure_in(const std::string& output, const std::string& pattern) {
  StudyLogReader reader = reader_for(pattern);
  reader.feed(marked(1, output));
  const std::optional<Amount> amount = reader.finish().at(0).at(0).amounts.at(0);
  return amount ? std::string(trim(fmt::format("{} {}", amount->value, amount->unit))) : "none";
}

TEST(StudyLog, FindsFiguresAsRealProgramsPrintThem) {
  EXPECT_EQ(
      figure_in("               (ns/day)    (hour/ns)\nPerformance:       45.678        0.525",
                "Performance: {value}"),
      "45.678");
  EXPECT_EQ(
      figure_in("Performance: 279978.288 tau/day, 648.098 timesteps/s", "{value} timesteps/s"),
      "648.098");
  EXPECT_EQ(figure_in("performance:\t 3.5   tau/day, 6 timesteps/s", "Performance: {value} {unit}"),
            "3.5 tau/day");
  EXPECT_EQ(figure_in(R"({"step": 9, "rate": 1.5e3})", R"("rate": {value})"), "1500");
  EXPECT_EQ(figure_in("took 12.5ms.", "took {value}"), "12.5 ms");
  EXPECT_EQ(figure_in("\033[1mrate\033[0m = 1,250,000.5\r", "rate = {value}"), "1250000.5");
  EXPECT_EQ(figure_in(" MFLOPS =  0.25D+03", "mflops = {value}"), "250");
  EXPECT_EQ(figure_in("starting\n42\ndone", "{value}"), "42");
  EXPECT_EQ(figure_in("total 3 s\nsubtotal 1 s\ntotal 7 steps", "^total {value} s$"), "3");
}

TEST(StudyLog, TakesTheLastMatchAlsoOfAProgressBar) {
  EXPECT_EQ(figure_in("10% 5.0it/s\r50% 7.5it/s\r100% 8.25it/s", "{value}it/s"), "8.25");
  EXPECT_EQ(figure_in("rate 1\nrate 2\nrate unknown", "rate {value}"), "2");
}

TEST(StudyLog, NeverReadsAPartOfANumberOrFallsBackOnAnEarlierOne) {
  for (const char* word :
       {"nan", "-inf", "1:23", "12,5", "0,125", "1.2.3", "1m23s", "3/4", "1e999"})
    EXPECT_EQ(figure_in(std::string("rate 5\nrate ") + word, "rate {value}"), "none") << word;
}

TEST(StudyLog, LooksOnlyAtWhatTheRepeatItselfPrinted) {
  StudyLogReader reader = reader_for("rate {value}", 3);
  const std::string log = "rate 1\n" + marked(1, "== other-1 exit 9 from 1 to 2", 3) + "rate 2\n" +
                          "\n== r-1 point 2 repeat 1: echo rate 3\nhalf a li";
  reader.feed(log);
  const auto points = reader.finish();
  const Repeat& first = points.at(0).at(0);
  EXPECT_EQ(first.exit_status, 3);
  EXPECT_FALSE(first.amounts.at(0));
  EXPECT_EQ(first.amounts.at(1).value_or(Amount{}).value, 2.5);
  EXPECT_EQ(log.substr(first.first_byte, first.end_byte - first.first_byte),
            "== other-1 exit 9 from 1 to 2\n");
  EXPECT_FALSE(points.at(1).at(0).exit_status);
  EXPECT_FALSE(points.at(1).at(0).amounts.at(0));
  EXPECT_TRUE(points.at(2).empty());
}

TEST(StudyLog, RefusesPatternsThatCanGiveNoValue) {
  for (const char* pattern : {"", "speed", "speed {Value}", "speed *{value}", "{unit}{value}"})
    EXPECT_FALSE(can_find_value(pattern)) << pattern;
  for (const char* pattern : {"{value}", "^{value} ms$", "t={value}{unit}", "a * b {value} {unit}"})
    EXPECT_TRUE(can_find_value(pattern)) << pattern;
}

TEST(StudyLog, GivesBackAnyNumberAmidAnyBytesHoweverTheLogIsCut) {
  constexpr int kPoints = 300;
  std::mt19937 random(16);  // NOLINT(cert-msc32-c,cert-msc51-cpp): so that a failure repeats
  std::vector<double> values;
  std::string log;
  for (int point = 1; point <= kPoints; ++point) {
    std::string noise(random() % 200, ' ');
    for (char& byte : noise) byte = static_cast<char>(random());
    values.push_back(
        std::ldexp(static_cast<double>(random()) - 2e9, static_cast<int>(random() % 200) - 100));
    log += marked(point, fmt::format("{0}\nthe rate:{1:{2}}{3}\n{0}", noise, "", 1 + random() % 9,
                                     values.back()));
  }
  StudyLogReader reader = reader_for("the rate: {value}", kPoints);
  for (std::size_t at = 0, size = 0; at < log.size(); at += size)
    reader.feed(std::string_view(log).substr(at, size = 1 + random() % 90));
  const auto points = reader.finish();
  for (std::size_t i = 0; i < values.size(); ++i)
    EXPECT_EQ(points.at(i).at(0).amounts.at(0).value_or(Amount{}).value, values[i]) << i;
}

}  // namespace
}  // namespace gpujob::app
