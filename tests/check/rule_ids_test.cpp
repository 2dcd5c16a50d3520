#include "check/rule_ids.hpp"

#include <gtest/gtest.h>

#include <filesystem>
#include <regex>
#include <set>

#include "check/check.hpp"
#include "support/project_files.hpp"

namespace gpujob::check {
namespace {

using Ids = std::set<std::string>;

Ids table() {
  const Strings ids = split_words(kRuleIds);
  return {ids.begin(), ids.end()};
}

void add_matches(const std::string& text, const std::regex& pattern, Ids& ids) {
  for (std::sregex_iterator match(text.begin(), text.end(), pattern), end; match != end; ++match) {
    ids.insert((*match)[1]);
  }
}

Findings findings_with(const std::string& comment) {
  return check_script({"job.sh", "#!/bin/bash\n" + comment + "\ntrue\n"},
                      test::built_in_site("local"), test::catalogue());
}

TEST(RuleIds, TheManualListsEachAndNoOther) {
  const std::string page = test::project_file("docs/check.md").text;
  const auto start = page.find("| about | rules |");
  ASSERT_NE(start, std::string::npos);
  Ids listed;
  add_matches(page.substr(start, page.find("\n\n", start) - start), std::regex("`([a-z0-9-]+)`"),
              listed);
  EXPECT_EQ(listed, table());
}

TEST(RuleIds, TheRulesReportEachAndNoOther) {
  // An id follows its finding's severity, or is given to one of the helpers that make findings.
  const std::regex reported(
      R"re((?:(?:error|warning|note|severity)\)?, |(?:error|reject)\( ?|rule = )"([a-z0-9-]+)"[,;])re");
  const std::regex any_word(R"re("([a-z0-9-]+)")re");
  Ids ids;
  Ids words;
  for (const char* folder : {"launcher/check", "launcher/sched"}) {
    for (const auto& file : std::filesystem::recursive_directory_iterator(folder)) {
      // `port` has rules of its own.
      if (file.path().extension() != ".cpp" || file.path().stem().string().starts_with("porting"))
        continue;
      const std::string code = join(split_words(test::project_file(file.path()).text), " ");
      add_matches(code, reported, ids);
      add_matches(code, any_word, words);
    }
  }
  EXPECT_GT(ids.size(), 50U);
  for (const std::string& id : ids) EXPECT_TRUE(table().contains(id)) << id;
  for (const std::string& id : table()) EXPECT_TRUE(words.contains(id)) << id;
}

TEST(RuleIds, AMisspeltOneToIgnoreGetsANote) {
  const Findings findings = findings_with("# gpujob: ignore no-wait, no-gpus");
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_EQ(findings[0].rule, "unknown-rule");
  EXPECT_EQ(findings[0].severity, Severity::note);
  EXPECT_EQ(findings[0].line, 2);
  EXPECT_EQ(findings[0].fix, "did you mean no-gpu?");
}

TEST(RuleIds, ARemarkMayFollowThoseToIgnore) {
  EXPECT_TRUE(findings_with("# gpujob: ignore no-gpu because it only copies").empty());
}

}  // namespace
}  // namespace gpujob::check
