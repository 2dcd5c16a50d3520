#pragma once

#include <array>

#include "report/study_formats.hpp"

// `history`, and `compare --by card`, which has only the changes.
namespace gpujob::report {

enum class HistoryView { whole, changes };

struct HistoryReport {
  const History& history;
  HistoryView view = HistoryView::whole;
  Detail detail = Detail::brief;
  std::optional<RegressionCheck> check;
  StudyHistory studies;

  bool has_only_studies() const { return history.rounds.empty() && !studies.studies.empty(); }
  std::string title() const {
    return view == HistoryView::whole ? "History" : "Comparison by card";
  }
};

// The figures whose trends are shown.
inline constexpr std::array kTrendFigures{"stream triad", "fma fp32", "burn rate",
                                          "transfer h2d_pinned"};

// "52 runs, 125 nodes and 500 cards, from 2026-01-04 to 2026-12-27"
std::string describe_extent(const HistoryReport& report);
// A node's last visit that was not skipped, or else its last.
const Visit& last_word_on(const Visits& visits);
// The cards and nodes that were not healthy when they were last tested.
Section present_state_section(const HistoryReport& report);
Section changes_section(const HistoryReport& report, std::size_t most);
Section trends_section(const HistoryReport& report);
std::vector<Section> history_sections(const HistoryReport& report);

std::string history_json(const HistoryReport& report);
std::string history_csv(const HistoryReport& report);
std::string html_history(const HistoryReport& report, const std::vector<NamedText>& templates);

}  // namespace gpujob::report
