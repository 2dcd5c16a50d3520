#pragma once

#include <functional>
#include <mutex>

#include "model/run_record.hpp"

namespace gpujob::cli {

// A line on stderr for each run, or for each sweep as a whole.
class RunProgress {
 public:
  // `live` redraws the lines in place; `changes` prints one whenever it changes.
  enum class Style { silent, changes, live };

  RunProgress(const std::vector<RunRecord>& runs, Style style);

  // These three may be called from any thread.
  void note_change(const RunRecord& run);
  void note_setback(const std::string& message);
  void lend_terminal(const std::string& host, const std::function<void()>& login);

  void draw();
  void finish();

 private:
  struct Line {
    std::vector<std::size_t> runs;
    std::string text;
    bool stale = true;
  };

  void refresh(Line& line);
  void draw_live(bool last);
  void erase_live();

  Style style_;
  std::mutex terminal_;  // held for as long as a login takes
  std::mutex state_;
  std::vector<RunRecord> runs_;
  std::vector<Line> lines_;
  std::map<std::string, std::pair<std::size_t, std::size_t>> run_and_line_;  // by id
  Strings unprinted_;
  Strings on_screen_;
  std::int64_t sweeps_counted_at_ = 0;
};

}  // namespace gpujob::cli
