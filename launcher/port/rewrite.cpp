#include "port/rewrite.hpp"

#include <fmt/core.h>

#include "shell/tokens.hpp"
#include "util/escape.hpp"
#include "util/lists.hpp"
#include "util/words.hpp"

namespace gpujob::port {

Rewrite::Rewrite(Strings lines, const Strings& body, bool is_shell, int last_directive, int limit)
    : lines_(std::move(lines)), last_directive_(last_directive), limit_(limit) {
  code_lengths_ = mapped(body, [&](const std::string& line) {
    return !is_shell && trim(line).starts_with('#') ? 0 : line.size();
  });
  if (is_shell) read_shell(body);
  for (int line = 1; line <= std::ssize(lines_); ++line) {
    const std::string_view text = code(line);
    for (std::size_t start = 0, end = 0; start < text.size(); start = ++end) {
      while (end < text.size() && is_name_character(text[end])) ++end;
      if (end > start)
        words_.push_back({line, start, std::string(text.substr(start, end - start))});
    }
  }
}

void Rewrite::read_shell(const Strings& body) {
  const std::string text = join(body, "\n") + "\n";
  const shell::TokenizedScript script = shell::tokenize(text);
  for (std::size_t i = 0; i < script.comment_lines.size(); ++i) {
    const std::size_t start = script.comment_starts[i];
    code_lengths_.at(script.comment_lines[i] - 1) = start - (text.rfind('\n', start) + 1);
  }
  for (std::size_t i = 1; i < script.tokens.size(); ++i) {
    const int line = script.tokens[i].line;
    if (script.tokens[i - 1].raw == "\n" && line > last_directive_ && line <= std::ssize(lines_) &&
        !code(line - 1).ends_with('\\'))
      command_starts_.insert(line);
  }
}

std::string_view Rewrite::code(int line) const {
  return std::string_view(lines_.at(line - 1)).substr(0, code_lengths_.at(line - 1));
}

std::optional<Word> Rewrite::find(int line, const std::string& text) const {
  const auto is_inner = [](char c) { return is_name_character(c) || made_of({&c, 1}, "-./+"); };
  const std::string_view whole = code(line);
  for (auto at = whole.find(text); at != std::string_view::npos; at = whole.find(text, at + 1)) {
    const Word word{line, at, text};
    const std::size_t end = at + text.size();
    if ((at == 0 || !is_inner(whole[at - 1])) && (end == whole.size() || !is_inner(whole[end])) &&
        !is_replaced(word))
      return word;
  }
  return std::nullopt;
}

bool Rewrite::is_replaced(const Word& word) const {
  const auto line = replacements_.find(word.line);
  if (line == replacements_.end()) return false;
  auto last = line->second.lower_bound(word.column + word.text.size());
  if (last == line->second.begin()) return false;
  --last;
  return last->first + last->second.length > word.column;
}

void Rewrite::replace(const Word& word, std::string text) {
  if (!is_replaced(word))
    replacements_[word.line][word.column] = {word.text.size(), std::move(text)};
}

void Rewrite::put_in_header(int line, std::string text) {
  header_[std::min(line > 0 ? line : last_directive_ + 1, limit_)].push_back(std::move(text));
}

void Rewrite::mark(int line, std::string rule, std::string message, std::string fix) {
  if (!told_.emplace(line, message).second) return;
  const auto next = command_starts_.upper_bound(line);
  const int above = next != command_starts_.begin()       ? *std::prev(next)
                    : line > 0 && line <= last_directive_ ? line
                                                          : last_directive_ + 1;
  marks_[above].push_back(std::string(kMark) + one_line(message));
  result_.left.push_back({.line = line,
                          .severity = Severity::warning,
                          .rule = std::move(rule),
                          .message = std::move(message),
                          .fix = std::move(fix),
                          .excerpt = line > 0 ? shortened(lines_.at(line - 1), 160) : ""});
}

void Rewrite::note(int line, std::string rule, std::string message) {
  if (told_.emplace(line, message).second)
    result_.changed.push_back({line, Severity::note, std::move(rule), std::move(message)});
}

std::string Rewrite::changed_line(int line) const {
  const std::string& old = lines_[line - 1];
  const auto found = replacements_.find(line);
  if (found == replacements_.end()) return old;
  std::string text;
  std::size_t done = 0;
  for (const auto& [column, replacement] : found->second) {
    text += old.substr(done, column - done) + replacement.text;
    done = column + replacement.length;
  }
  return text + old.substr(done);
}

Ported Rewrite::finish(bool ends_in_newline) {
  Strings lines;
  if (!first_line_.empty()) lines.push_back(first_line_);
  if (!setup_.empty()) setup_.insert(setup_.begin(), "");
  for (int line = 1; line <= std::ssize(lines_) + 1; ++line) {
    append(lines, header_[line]);
    if (line == last_directive_ + 1) append(lines, setup_);
    append(lines, marks_[line]);
    if (line <= std::ssize(lines_) && !erased_.contains(line)) lines.push_back(changed_line(line));
  }
  result_.text = join(lines, "\n") + (ends_in_newline ? "\n" : "");
  std::ranges::stable_sort(result_.left, {}, &Finding::line);
  std::ranges::stable_sort(result_.changed, {}, &Finding::line);
  return std::move(result_);
}

}  // namespace gpujob::port
