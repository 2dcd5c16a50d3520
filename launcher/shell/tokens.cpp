#include "shell/tokens.hpp"

#include <fmt/core.h>

#include <array>
#include <utility>

#include "util/error.hpp"
#include "util/words.hpp"

namespace gpujob::shell {
namespace {

// Longest first.
constexpr std::array<std::string_view, 12> kRedirections{"&>>", "<<<", "<<-", "&>", ">>", ">&",
                                                         "<&",  ">|",  "<>",  "<<", "<",  ">"};
constexpr std::array<std::string_view, 12> kControls{";;&", ";;", ";&", "&&", "||", "|&",
                                                     ";",   "&",  "|",  "(",  ")",  "\n"};

struct HereDocument {
  std::string delimiter;
  bool strips_tabs = false;
  int line = 0;
};

void append_literal(Token& word, std::string_view text, bool quoted) {
  if (word.parts.empty() || word.parts.back().kind != WordPart::Kind::literal ||
      word.parts.back().quoted != quoted) {
    word.parts.push_back({WordPart::Kind::literal, "", quoted});
  }
  word.parts.back().text += text;
}

// What stands between ${ and }.
WordPart parameter(std::string_view inside, bool quoted) {
  const auto end = std::ranges::find_if_not(inside, is_name_character);
  const std::string name(inside.begin(), inside == "@" ? inside.end() : end);
  const std::string_view rest = inside.substr(name.size());
  const std::string_view operation = rest.substr(rest.starts_with(':') ? 1 : 0, 1);
  const bool has_fallback = made_of(operation, "-=");
  if (name.empty() || !(rest.empty() || rest == "[@]" || has_fallback || operation == "?")) {
    return {WordPart::Kind::computed, "", quoted};
  }
  return {WordPart::Kind::variable, name, quoted && rest != "[@]" && name != "@", has_fallback};
}

class Lexer {
 public:
  explicit Lexer(std::string_view text) : text_(text) {}

  TokenizedScript run() {
    do {
      result_.tokens.push_back(next());
    } while (result_.tokens.back().kind != Token::Kind::end);
    return std::move(result_);
  }

 private:
  bool done() const { return at_ >= text_.size(); }
  std::string_view rest() const { return text_.substr(at_); }
  bool sees(std::string_view start) const { return rest().starts_with(start); }
  bool sees_one_of(std::string_view characters) const {
    return made_of(rest().substr(0, 1), characters);
  }
  std::string_view rest_of_line() const { return rest().substr(0, rest().find('\n')); }

  std::string_view take(std::size_t count = 1) {
    const std::string_view taken = rest().substr(0, count);
    line_ += static_cast<int>(std::ranges::count(taken, '\n'));
    at_ += taken.size();
    return taken;
  }

  void close(std::string_view opening, std::string_view closing, int line) {
    if (done() && !result_.fault) {
      result_.fault = {line, fmt::format("the {} opened here is never closed", opening),
                       fmt::format("add the closing {}", closing)};
    }
    take();
  }

  void skip_blanks_and_comment() {
    while (sees_one_of(" \t") || sees("\\\n")) take(sees("\\") ? 2 : 1);
    if (!sees("#")) return;
    result_.comment_lines.push_back(line_);
    result_.comment_starts.push_back(at_);
    take(rest_of_line().size());
  }

  void count_token() {
    if (++token_count_ > kMaxShellTokens) {
      throw Error(fmt::format("it has more than {} words and operators", kMaxShellTokens),
                  "move the generated commands to a file that the job script runs");
    }
  }

  Token next() {
    count_token();
    skip_blanks_and_comment();
    if (done()) return {Token::Kind::end, "", line_};
    const std::size_t digits = std::min(rest().find_first_not_of(kDigits), rest().size());
    if (!in_test_ && made_of(rest().substr(digits, 1), "<>")) take(digits);
    if ((in_test_ && !sees("\n")) || sees("<(") || sees(">(") || sees("((")) return word();
    const int line = line_;
    for (const std::string_view spelling : kRedirections) {
      if (sees(spelling)) return redirection(spelling);
    }
    for (const std::string_view spelling : kControls) {
      if (!sees(spelling)) continue;
      take(spelling.size());
      if (spelling == "\n") skip_here_documents();
      if (in_test_) return {Token::Kind::word, "", line};
      return {Token::Kind::control, std::string(spelling), line};
    }
    return word();
  }

  Token redirection(std::string_view spelling) {
    Token token{Token::Kind::redirection, std::string(take(spelling.size())), line_};
    if (spelling == "<<" || spelling == "<<-") delimiter_follows_ = spelling;
    return token;
  }

  void skip_here_documents() {
    for (const HereDocument& document : std::exchange(here_documents_, {})) {
      bool closed = false;
      bool nearly_closed = false;
      bool swallows_commands = false;
      while (!done() && !closed) {
        std::string_view line = rest_of_line();
        take(line.size() + 1);
        while (document.strips_tabs && line.starts_with('\t')) line.remove_prefix(1);
        closed = line == document.delimiter;
        swallows_commands |= nearly_closed && !trim(line).empty() && !trim(line).starts_with('#');
        nearly_closed |= trim(line) == document.delimiter;
      }
      // The file's end closes it too, which harms only if commands were meant to follow.
      if (closed || !swallows_commands) continue;
      result_.doubt = {document.line,
                       "this here-document never ends, so the rest of the script is read as data",
                       fmt::format("end it with {} alone on a line, with no space around it",
                                   shortened(document.delimiter))};
    }
  }

  Token word() {
    Token token{Token::Kind::word, "", line_};
    const std::size_t start = at_;
    const std::string_view operation = std::exchange(delimiter_follows_, "");
    if (in_test_ && sees("]]")) in_test_ = false;
    if (!in_test_ && sees("((")) {
      skip_balanced('(', ')');
      token.parts.push_back({WordPart::Kind::computed});
    }
    while (!done() &&
           (sees("<(") || sees(">(") || !sees_one_of(in_test_ ? " \t\n" : " \t\n;&|()<>"))) {
      read_unquoted(token);
    }
    token.raw = text_.substr(start, at_ - start);
    if (token.raw == "[[") in_test_ = true;
    if (!operation.empty()) {
      std::string delimiter;
      for (const WordPart& part : token.parts) {
        delimiter += (part.kind == WordPart::Kind::variable ? "$" : "") + part.text;
      }
      here_documents_.push_back({delimiter, operation == "<<-", token.line});
    }
    return token;
  }

  void read_unquoted(Token& word) {
    if (sees_one_of("\\'\"@!+*?")) count_token();
    if (sees("\\")) {
      read_escape(word);
    } else if (sees("'") || sees("$'")) {
      append_literal(word, single_quoted(), true);
    } else if (sees("\"")) {
      read_double_quoted(word);
    } else if (sees_one_of("$`") || sees("<(") || sees(">(")) {
      read_expansion(word, false);
    } else if (sees_one_of("@!+*?") && rest().substr(1, 1) == "(") {
      take();
      skip_balanced('(', ')');
      word.parts.push_back({WordPart::Kind::computed});
    } else {
      append_literal(word, take(), false);
    }
  }

  void read_escape(Token& word) {
    take();
    const std::string_view after =
        rest().substr(std::min(rest().find_first_not_of(" \t"), rest().size()));
    if (sees_one_of(" \t") && after.starts_with('\n')) {
      // Read on as the writer meant it, so that the next line raises no second alarm.
      const std::string_view next = trim(after.substr(1, after.find('\n', 1) - 1));
      const bool has_more = !next.empty() && !next.starts_with('#');
      if (has_more) result_.broken_continuations.push_back(line_);
      take(rest_of_line().size() + (has_more ? 1 : 0));
    } else if (const std::string_view escaped = take(); escaped != "\n") {
      append_literal(word, escaped, true);
    }
  }

  std::string_view single_quoted() {
    const bool has_escapes = sees("$");
    const int line = line_;
    take(has_escapes ? 2 : 1);
    const std::size_t start = at_;
    while (!done() && !sees("'")) take(has_escapes && sees("\\") ? 2 : 1);
    const std::string_view inside = text_.substr(start, at_ - start);
    close("quote '", "'", line);
    return inside;
  }

  void read_double_quoted(Token& word) {
    const int line = line_;
    take();
    if (sees("\"")) append_literal(word, "", true);
    while (!done() && !sees("\"")) {
      if (sees("\\")) {
        const std::string_view pair = take(2);
        if (pair == "\\\n") continue;
        append_literal(word, made_of(pair.substr(1), "$`\"\\") ? pair.substr(1) : pair, true);
      } else if (sees_one_of("$`")) {
        read_expansion(word, true);
      } else {
        append_literal(word, take(), true);
      }
    }
    close("quote \"", "\"", line);
  }

  void read_expansion(Token& word, bool quoted) {
    count_token();
    if (++depth_ > kMaxShellDepth) refuse_deep_nesting();
    WordPart part{WordPart::Kind::computed, "", quoted};
    if (sees("`")) {
      skip_backquoted();
    } else if (take(); sees("((")) {
      skip_balanced('(', ')');
    } else if (sees("(")) {
      skip_substitution();
    } else if (sees("{")) {
      part = parameter(skip_balanced('{', '}'), quoted);
    } else if (sees_one_of("0123456789@*#?$!-")) {
      part = parameter(take(), quoted);
    } else if (!done() && is_name_character(text_[at_])) {
      const std::string_view tail = rest();
      const auto end = std::ranges::find_if_not(tail, is_name_character);
      part = parameter(take(static_cast<std::size_t>(end - tail.begin())), quoted);
    } else {
      part = {WordPart::Kind::literal, "$", quoted};
    }
    word.parts.push_back(std::move(part));
    --depth_;
  }

  void skip_backquoted() {
    const int line = line_;
    take();
    while (!done() && !sees("`")) take(sees("\\") ? 2 : 1);
    close("backquote `", "`", line);
  }

  // Braces do not nest in ${...}, but parentheses do in ((...)).
  std::string_view skip_balanced(char opening, char closing) {
    const int line = line_;
    take();
    const std::size_t start = at_;
    for (int open = 1; !done();) {
      Token ignored;
      if (text_[at_] == closing && --open == 0) break;
      if (text_[at_] == '(' && opening == '(') ++open;
      sees_one_of("\\'\"$`") ? read_unquoted(ignored) : static_cast<void>(take());
    }
    const std::string_view inside = text_.substr(start, at_ - start);
    close({&opening, 1}, {&closing, 1}, line);
    return inside;
  }

  void skip_substitution() {
    const int line = line_;
    const bool was_in_test = std::exchange(in_test_, false);
    take();
    int parentheses = 0;
    int cases = 0;  // a case's patterns end in a parenthesis that closes nothing
    bool starts_command = true;
    for (skip_blanks_and_comment(); !done(); skip_blanks_and_comment()) {
      if (sees(")") && parentheses == 0 && cases == 0 && !in_test_) break;
      const Token token = next();
      if (token.raw == "(") ++parentheses;
      if (token.raw == ")" && parentheses > 0) --parentheses;
      if (token.raw == "case" && starts_command) ++cases;
      if (token.raw == "esac" && cases > 0) --cases;
      starts_command = token.kind == Token::Kind::control || one_of(token.raw, "do then else {");
    }
    close("$(", ")", line);
    in_test_ = was_in_test;
  }

  std::string_view text_;
  std::size_t at_ = 0;
  int line_ = 1;
  int depth_ = 0;
  std::size_t token_count_ = 0;
  bool in_test_ = false;  // between [[ and ]], operators are words
  std::string_view delimiter_follows_;
  std::vector<HereDocument> here_documents_;
  TokenizedScript result_;
};

}  // namespace

TokenizedScript tokenize(std::string_view text) { return Lexer(text).run(); }

void refuse_deep_nesting() {
  throw Error(fmt::format("it is nested more than {} levels deep", kMaxShellDepth),
              "move the inner part to a function");
}

}  // namespace gpujob::shell
