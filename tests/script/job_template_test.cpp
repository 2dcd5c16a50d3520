#include <gtest/gtest.h>

#include "script/explain.hpp"
#include "script/front_matter.hpp"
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
  EXPECT_EQ(command_line(words, true), R"("$TASK_ID" 'a '"$TASK_ID"'$b' "$TASK_ID""$TASK_ID" '')");
  EXPECT_EQ(command_line(words, false), "'{index}' 'a {index}$b' '{index}{index}' ''");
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
