#include "script/render.hpp"

#include <gmock/gmock.h>

#include "support/refusal.hpp"

namespace gpujob::script {
namespace {

using testing::HasSubstr;

std::string rendered(const std::string& text) {
  const Variables variables{{"word", std::string("it's {{x}}")},
                            {"words", Strings{"a b", "c"}},
                            {"code", Code{"$HOME"}},
                            {"empty", std::string()},
                            {"on", true}};
  return render({"t", text}, variables, [](const std::string& name) -> std::optional<std::string> {
    if (name == "loop") return "{{> loop}}";
    return name == "part" ? std::optional("in {{code}}\n") : std::nullopt;
  });
}

std::string fault_of(const std::string& text) {
  return test::refusal_of([&] { rendered(text); });
}

TEST(Render, QuotesValuesInEveryKindOfTag) {
  EXPECT_EQ(rendered("{{word}} {{{words}}} {{&words}} {{code}}"),
            "'it'\\''s {{x}}' 'a b' c 'a b' c $HOME\n");
}

TEST(Render, KeepsBlankLinesAndDropsLinesOfTags) {
  EXPECT_EQ(rendered("a\r\n{{#empty}}\nno\n{{/empty}}\n  {{#on}}\n\nb\n{{/on}}\n{{! why }}\n{{> "
                     "part}}\n\nc\n"),
            "a\n\nb\nin $HOME\n\nc\n");
}

TEST(Render, NamesTheLineOfAFault) {
  EXPECT_EQ(fault_of("\n\n{{wrod}}"),
            "t:3: unknown template variable \"wrod\"; did you mean word?\n");
  EXPECT_THAT(fault_of("{{#on}}\n{{/on}}\n{{#on}}\n"), HasSubstr("t:3: the template is malformed"));
  EXPECT_THAT(fault_of("{{> nothing}}"), HasSubstr("unknown template part"));
  EXPECT_THAT(fault_of("{{> loop}}"), HasSubstr("includes itself"));
}

}  // namespace
}  // namespace gpujob::script
