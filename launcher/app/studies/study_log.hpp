#pragma once

#include "diagnose/pattern.hpp"
#include "model/study.hpp"

// What the log of a study's job says of each repeat. templates/study/runner.sh marks where they
// start and end.
namespace gpujob::app {

struct Amount {
  double value = 0;
  std::string unit;
};

// "12.5", "1,250.5", "1.0D+03", or "12.5ms". Nothing for "1:23", "12,5" or "nan".
std::optional<Amount> read_amount(std::string_view word);

// Whether any line could give a number for the pattern's {value}.
bool can_find_value(const std::string& pattern);

struct Repeat {
  std::optional<int> exit_status;  // none if it never ended
  double start = 0;                // seconds since the epoch, by the node's clock
  double end = 0;
  std::int64_t first_byte = 0;  // of its output
  std::int64_t end_byte = 0;
  std::vector<std::optional<Amount>> amounts;  // by figure, the wall time too
};

// Reads a log of any size, in pieces of any size.
class StudyLogReader {
 public:
  StudyLogReader(const std::string& run_id, const std::vector<StudyFigure>& figures,
                 std::size_t points);

  void feed(std::string_view bytes);
  // By point.
  std::vector<std::vector<Repeat>> finish();

 private:
  struct Search {
    std::size_t figure = 0;
    diagnose::Pattern pattern;
    std::string word;  // that every line which matches has
    std::string unit;
  };

  void read_line(const std::string& line, std::int64_t next_byte);
  void read_marker(const Strings& words, std::int64_t next_byte);
  void find_figures(const std::string& raw);

  std::string marker_;
  std::size_t figures_;
  std::vector<Search> searches_;
  std::vector<std::vector<Repeat>> points_;
  Repeat* running_ = nullptr;
  std::string unfinished_;
  std::string plain_;
  std::int64_t bytes_ = 0;
};

}  // namespace gpujob::app
