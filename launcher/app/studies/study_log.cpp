#include "app/studies/study_log.hpp"

#include <cmath>
#include <cstring>

#include "diagnose/log_line.hpp"
#include "util/words.hpp"

namespace gpujob::app {
namespace {

constexpr std::size_t kLongestLine = std::size_t{64} << 10;

bool has_digit_at(std::string_view text, std::size_t at) {
  return at < text.size() && text[at] >= '0' && text[at] <= '9';
}

// Moves the digits at the start of `text` to the end of `number`, and counts them.
std::size_t take_digits(std::string_view& text, std::string& number) {
  const std::size_t count = std::min(text.find_first_not_of(kDigits), text.size());
  number += text.substr(0, count);
  text.remove_prefix(count);
  return count;
}

// A line's ends become text, so that a {name} may stand first or last, and blanks count as one.
std::string in_line_breaks(std::string_view text) {
  return '\n' + join(split_words(text), " ") + '\n';
}

std::string pattern_for_lines(std::string_view pattern) {
  std::string text = join(split_words(pattern), " ");
  if (text == "{value}") text = "^{value}";
  if (text.starts_with('^')) text = '\n' + std::string(trim(text.substr(1)));
  if (text.ends_with('$')) {
    text.pop_back();
    if (text.ends_with(' ')) text.pop_back();
    text += '\n';
  }
  return text;
}

std::string longest_word(std::string_view text) {
  const Strings words = split_words(text);
  return words.empty() ? "" : *std::ranges::max_element(words, {}, &std::string::size);
}

bool is_unreadable_number(std::string_view word) {
  return has_digit_at(word, 0) ||
         one_of(lower(word), "nan -nan +nan inf -inf +inf infinity -infinity");
}

}  // namespace

std::optional<Amount> read_amount(std::string_view word) {
  std::string number = word.starts_with('-') ? "-" : "";
  if (word.starts_with('-') || word.starts_with('+')) word.remove_prefix(1);
  const bool starts_with_zero = word.starts_with('0');
  if (const std::size_t digits = take_digits(word, number);
      digits > 0 && digits <= 3 && !starts_with_zero) {
    while (word.starts_with(',') && word.size() > 3 && made_of(word.substr(1, 3), kDigits) &&
           !has_digit_at(word, 4)) {
      word.remove_prefix(1);
      take_digits(word, number);
    }
  }
  if (word.starts_with('.')) {
    word.remove_prefix(1);
    take_digits(word, number += '.');
  }
  const std::size_t sign = word.size() > 1 && contains("+-", word.substr(1, 1)) ? 1 : 0;
  if (has_digit_at(word, 1 + sign) && contains("eEdD", word.substr(0, 1))) {
    number.append("e").append(word.substr(1, sign));
    word.remove_prefix(1 + sign);
    take_digits(word, number);
  }
  const auto value = parse_number(number);
  const std::string_view unit = word.substr(0, word.find_first_of(",;|\"')]}"));
  // What goes on with digits is a time of day, a version, or a number with a decimal comma.
  const bool goes_on = unit.find_first_of(kDigits) != std::string_view::npos ||
                       (word.starts_with(',') && has_digit_at(word, 1));
  if (!value || goes_on) return std::nullopt;
  return Amount{*value, std::string(unit)};
}

bool can_find_value(const std::string& pattern) {
  const std::string text = pattern_for_lines(pattern);
  const std::string line = replace_all(replace_all(text, "{value}", "1"), "*", " ");
  const diagnose::Pattern compiled(text);
  return compiled.matches(lower(line)) && compiled.captures(line).contains("value");
}

StudyLogReader::StudyLogReader(const std::string& run_id, const std::vector<StudyFigure>& figures,
                               std::size_t points)
    : marker_("== " + run_id + " "), figures_(figures.size()), points_(points) {
  for (std::size_t i = 0; i + 1 < figures.size(); ++i) {
    const diagnose::Pattern pattern(pattern_for_lines(figures[i].pattern));
    searches_.push_back({i, pattern, longest_word(pattern.anchor()), figures[i].unit});
  }
}

void StudyLogReader::feed(std::string_view bytes) {
  std::size_t to_newline = std::min(bytes.find('\n'), bytes.size());
  while (!bytes.empty()) {
    // A progress bar ends its lines with a return alone.
    const std::size_t length = std::min(bytes.substr(0, to_newline).find('\r'), to_newline);
    unfinished_ += bytes.substr(0, std::min(length, kLongestLine - unfinished_.size()));
    const std::size_t taken = std::min(length + 1, bytes.size());
    bytes_ += static_cast<std::int64_t>(taken);
    bytes.remove_prefix(taken);
    if (taken == length) return;
    to_newline =
        length < to_newline ? to_newline - taken : std::min(bytes.find('\n'), bytes.size());
    read_line(unfinished_, bytes_);
    unfinished_.clear();
  }
}

std::vector<std::vector<Repeat>> StudyLogReader::finish() {
  if (running_ != nullptr) running_->end_byte = bytes_;
  return std::move(points_);
}

void StudyLogReader::read_line(const std::string& line, std::int64_t next_byte) {
  if (line.starts_with(marker_)) {
    read_marker(split_words(line.substr(marker_.size(), 200), ":"), next_byte);
  } else if (running_ != nullptr) {
    running_->end_byte = next_byte;
    if (!searches_.empty() && !line.empty()) find_figures(line);
  }
}

// "point 3 repeat 1 WORD...", or "exit 0 from TIME to TIME"
void StudyLogReader::read_marker(const Strings& words, std::int64_t next_byte) {
  if (words.size() >= 4 && words[0] == "point") {
    const std::int64_t point = parse_count(words[1]).value_or(0);
    if (point < 1 || point > std::ssize(points_)) return;
    running_ = &points_[static_cast<std::size_t>(point - 1)].emplace_back();
    running_->first_byte = running_->end_byte = next_byte;
    running_->amounts.resize(figures_);
  } else if (words.size() == 6 && words[0] == "exit" && running_ != nullptr) {
    const auto status = parse_count(words[1]);
    const auto start = parse_number(words[3]);
    const auto end = parse_number(words[5]);
    if (!status || !start || !end) return;
    running_->exit_status = static_cast<int>(*status);
    running_->start = *start;
    running_->end = *end;
    // To the microsecond, which is all that the clock tells.
    if (*end >= *start) running_->amounts.back() = {std::round((*end - *start) * 1e6) / 1e6, "s"};
    running_ = nullptr;
  }
}

void StudyLogReader::find_figures(const std::string& raw) {
  const bool is_clean = !diagnose::needs_cleaning(raw);
  if (!is_clean) diagnose::clean(raw, plain_);
  const std::string& line = is_clean ? raw : plain_;
  for (const Search& search : searches_) {
    if (strcasestr(line.c_str(), search.word.c_str()) == nullptr) continue;
    const std::string spaced = in_line_breaks(line);
    if (!search.pattern.matches(lower(spaced))) continue;
    Values words = search.pattern.captures(spaced);
    std::optional<Amount> amount = read_amount(words["value"]);
    // A heading may match too. But a run that went astray must not keep an earlier figure.
    if (!amount && !is_unreadable_number(words["value"])) continue;
    if (amount) {
      amount->unit = trim(amount->unit + " " + words["unit"]);
      if (amount->unit.empty()) amount->unit = search.unit;
    }
    running_->amounts[search.figure] = std::move(amount);
  }
}

}  // namespace gpujob::app
