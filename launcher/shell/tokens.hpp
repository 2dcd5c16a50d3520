#pragma once

#include "util/text.hpp"

// A bash script cut into words and operators. Here-documents and comments are left out.
namespace gpujob::shell {

constexpr int kMaxShellDepth = 100;
constexpr std::size_t kMaxShellTokens = 200'000;

struct WordPart {
  enum class Kind { literal, variable, computed };

  Kind kind = Kind::literal;
  std::string text;  // the literal text, or the variable's name
  bool quoted = false;
  bool has_fallback = false;  // ${NAME:-other}
};

struct Token {
  enum class Kind { word, control, redirection, end };

  Kind kind = Kind::end;
  std::string raw;  // a line's end is the control operator "\n"
  int line = 0;
  std::vector<WordPart> parts;
};

struct SyntaxFault {
  int line = 0;
  std::string message;
  std::string fix;
};

struct TokenizedScript {
  std::vector<Token> tokens;  // the last is of kind `end`
  std::vector<int> comment_lines;
  std::vector<std::size_t> comment_starts;  // the offset of each in the text
  std::vector<int> broken_continuations;    // lines that end in a backslash and a space
  std::optional<SyntaxFault> fault;
  std::optional<SyntaxFault> doubt;  // bash goes on, but not as the writer can have meant it
};

// Throws past the limits.
TokenizedScript tokenize(std::string_view text);
[[noreturn]] void refuse_deep_nesting();

}  // namespace gpujob::shell
