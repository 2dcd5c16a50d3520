#pragma once

#include <set>

#include "port/port.hpp"
#include "util/lists.hpp"

namespace gpujob::port {

// A run of letters, digits and _ that is not in a comment.
struct Word {
  int line = 0;
  std::size_t column = 0;
  std::string text;
};

// A script and the changes to it. What no change touches stays byte for byte.
class Rewrite {
 public:
  // `body` is `lines` with a bare # for each directive. No new directive stands below line `limit`.
  Rewrite(Strings lines, const Strings& body, bool is_shell, int last_directive, int limit);

  // The line without its comment.
  std::string_view code(int line) const;
  std::string_view before(const Word& word) const { return code(word.line).substr(0, word.column); }
  std::string_view after(const Word& word) const {
    return code(word.line).substr(word.column + word.text.size());
  }
  const std::vector<Word>& words() const { return words_; }
  // Where the line's code has this text as a whole, and no change has touched it.
  std::optional<Word> find(int line, const std::string& text) const;
  bool is_replaced(const Word& word) const;

  void replace(const Word& word, std::string text);
  void erase(int line) { erased_.insert(line); }
  // In the place of that line; with 0, below the last directive.
  void put_in_header(int line, std::string text);
  // To run before the script's own commands.
  void add_setup(const std::string& command) { add_once(setup_, command); }
  void set_first_line(std::string text) { first_line_ = std::move(text); }

  // Lists what is not translated, and says so in a comment as near above as one can stand.
  void mark(int line, std::string rule, std::string message, std::string fix = "");
  void note(int line, std::string rule, std::string message);

  Ported finish(bool ends_in_newline);

 private:
  struct Replacement {
    std::size_t length = 0;
    std::string text;
  };

  void read_shell(const Strings& body);
  std::string changed_line(int line) const;

  Strings lines_;
  std::vector<std::size_t> code_lengths_;
  std::vector<Word> words_;
  int last_directive_;
  int limit_;
  std::set<int>
      command_starts_;  // a comment above one of these is no part of a string or a command
  std::map<int, std::map<std::size_t, Replacement>> replacements_;  // by line and column
  std::set<int> erased_;
  std::map<int, Strings> header_;
  std::map<int, Strings> marks_;
  Strings setup_;
  std::string first_line_;
  std::set<std::pair<int, std::string>> told_;
  Ported result_;
};

}  // namespace gpujob::port
