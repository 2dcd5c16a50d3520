#include <gtest/gtest.h>

#include "script/explain.hpp"
#include "script/front_matter.hpp"
#include "script/grid.hpp"
#include "script/user_words.hpp"
#include "support/refusal.hpp"

namespace gpujob::script {
namespace {

TEST(FrontMatter, ReadsAnyLineEndingsAndKeepsLineNumbers) {
  for (const std::string end : {"\n", "\r\n", "\r"}) {
    const FrontMatter parts = split_front_matter(
        {"t", replace_all("\xEF\xBB\xBF\n--- \na: 1\n---\n\nx\n---\ny", "\n", end)});
    EXPECT_EQ(parts.header.text, "\n\na: 1\n");
    EXPECT_EQ(parts.body, "x\n---\ny\n");
    EXPECT_EQ(parts.header_lines, 5);
  }
}

TEST(Sources, KeepFlagsInOrderAndLeaveOutHeaders) {
  const ProgramBuild build =
      read_sources(split_words("-I inc util.cuh src/Heat.CU b.o -include x.h -lm -- 1 -- c.cu"));
  EXPECT_EQ(join(build.inputs, " "), "-I inc src/Heat.CU b.o -include x.h -lm");
  EXPECT_EQ(build.program, "Heat");
  EXPECT_EQ(join(build.arguments, " "), "1 -- c.cu");
  EXPECT_TRUE(contains(test::refusal_of([] { read_sources({"a.h"}); }), "no source file"));
}

TEST(Sources, NameAProgramThatCanBeWritten) {
  EXPECT_EQ(program_for("heat/heat.cu"), "heat.bin");
  EXPECT_EQ(program_for("a b.cu"), "program");
  EXPECT_EQ(program_for("x/.cu"), "program");
}

TEST(CommandLine, ExpandsTheIndexAndNothingElse) {
  const Strings words{"{index}", "a {index}$b", "{index}{index}", ""};
  EXPECT_EQ(command_line(words, {{"index", "\"$TASK_ID\""}}),
            R"("$TASK_ID" 'a '"$TASK_ID"'$b' "$TASK_ID""$TASK_ID" '')");
  EXPECT_EQ(command_line(words), "'{index}' 'a {index}$b' '{index}{index}' ''");
}

TEST(CommandLine, FindsAMarkAmongOtherBraces) {
  EXPECT_EQ(command_line({"{{a}}", "{b}{a", "{}{a}"}, {{"a", "$a"}}), "'{'$a'}' '{b}{a' '{}'$a");
}

TEST(Grid, CrossesTheAxesWithTheLastChangingFastest) {
  const auto all = combinations(read_axes({"a=1, 2", " b =x\\,y,z=3"}));
  const auto shown =
      mapped(all, [](const Values& each) { return each.at("a") + " " + each.at("b"); });
  EXPECT_EQ(join(shown, "|"), "1 x,y|1 z=3|2 x,y|2 z=3");
  EXPECT_EQ(combinations({}).size(), 1U);
}

TEST(Grid, RefusesWhatIsAmbiguousOrTooLarge) {
  const auto refusal = [](const Strings& texts) {
    return test::refusal_of([&] { read_axes(texts); });
  };
  EXPECT_TRUE(contains(refusal({"a"}), "NAME=A,B"));
  EXPECT_TRUE(contains(refusal({"a-b=1"}), "NAME=A,B"));
  EXPECT_TRUE(contains(refusal({"a=1,,2"}), "empty value"));
  EXPECT_TRUE(contains(refusal({"a=1,1"}), "1 twice"));
  EXPECT_TRUE(contains(refusal({"a=1", "a=2"}), "given twice"));
  const auto axis = [](const std::string& name) { return name + "=0,1,2,3,4,5,6,7,8,9"; };
  EXPECT_EQ(combination_count(read_axes(mapped(split_words("a b c d"), axis))), kMaxCombinations);
  EXPECT_TRUE(contains(refusal(mapped(split_words("a b c d e"), axis)), "more than 10000"));
}

TEST(CommandLine, PointsOutWordsMeantForAShell) {
  EXPECT_TRUE(shell_syntax_note({"python a.py"}, false));
  EXPECT_TRUE(shell_syntax_note({"a", "|", "b"}, false));
  EXPECT_TRUE(contains(shell_syntax_note({"a", "$SLURM_ARRAY_TASK_ID"}, true).value(), "{index}"));
  EXPECT_FALSE(shell_syntax_note({"bash", "-c", "a | b $HOME"}, false));
  EXPECT_FALSE(shell_syntax_note({"echo", "a b"}, false));
}

TEST(Explanations, StayCommentsWhateverTheyHold) {
  const Strings lines{"a", "  #? one\nrm x", "b", ""};
  EXPECT_EQ(finish_script(lines, true), "a\n  # one rm x\nb\n");
  EXPECT_EQ(finish_script(lines, false), "a\nb\n");
}

}  // namespace
}  // namespace gpujob::script
