#pragma once

#include "model/study.hpp"

namespace gpujob::results {

// A point is `skipped` if its site cannot grant it, and `pending` until its job has told of it.
enum class PointStatus { ok, failed, skipped, pending };
std::string_view to_string(PointStatus status);

// One figure of one point.
struct Measurement {
  std::string unit;
  std::vector<double> values;  // of each repeat; never none
  std::optional<double> speedup;
  std::optional<double> efficiency;

  // The median.
  double value() const;
  // The repeats' standard deviation over their median. One repeat has none.
  std::optional<double> noise() const;
};

struct StudyPoint {
  std::string run;  // for one that was left out, the run that keeps its record
  StudyPlace place;
  std::vector<NamedText> params;
  PointStatus status = PointStatus::pending;
  std::string reason;   // why it does not count
  std::string excerpt;  // the line of its output that shows that
  std::string fix;
  std::vector<Measurement> readings;  // one for each of the study's figures, if it counts
  std::optional<double> queue_seconds;
  std::optional<double> gpu_hours;  // this and the next are for one repeat
  std::optional<double> energy_j;
  bool has_begun = false;  // the program was started; a saved report does not tell

  bool counts() const { return status == PointStatus::ok; }
  // "nodes=2 gpus=4 batch=64", which is the same on any site and in any study.
  std::string name() const;
  // The same, after its site.
  std::string full_name() const { return place.label() + " " + name(); }
};

// "nodes=2", "gpus=4". One node, and no GPU, go without saying.
Strings describe_size(const JobSize& size);
// A sentence for each site whose places have several kinds of card, so that its curves mix them.
Strings describe_mixed_cards(const std::vector<StudyPlace>& places);
// "batch=64"
std::string describe_param(const NamedText& param);

}  // namespace gpujob::results
