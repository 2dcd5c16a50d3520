#pragma once

#include "model/axis.hpp"

// What a run of `study` remembers of the study. docs/study.md explains the terms.
namespace gpujob {

// The figure that every study has, as its last.
constexpr std::string_view kWallTime = "seconds";

struct StudyFigure {
  std::string name;
  std::string pattern;  // empty for the wall time
  std::string unit;     // for where the output names none
  bool lower_is_better = false;
};

// Counts are per node. Tasks and cores are known only if the user asked for them.
struct JobSize {
  int nodes = 1;
  std::optional<int> gpus;
  std::optional<int> tasks;
  std::optional<int> cpus;

  bool operator==(const JobSize&) const = default;
};

// Where a point runs, and on how much.
struct StudyPlace {
  std::string site;
  std::string choice;  // the queue or the kind of GPU that was asked for there
  std::string gpu;     // the card's name, if it is known
  JobSize size;

  // "psmn:l4"
  std::string label() const { return choice.empty() ? site : site + ":" + choice; }
};

// The points that share a request: all combinations of the axes.
struct StudyPart {
  StudyPlace place;
  std::vector<Axis> axes;
  std::string refusal;  // why the site cannot grant it
  std::string fix;
};

struct StudyTerms {
  std::string name;
  Strings command;                   // with its {names}
  std::vector<StudyFigure> figures;  // speed-up and the fastest point go by the first
  int repeats = 1;
  bool weak = false;
  std::string scaled;  // what a size counts: gpus, nodes, ntasks or cpus
  // Of a run: its own, which has no refusal, and those beside it that were left out.
  std::vector<StudyPart> parts;
};

}  // namespace gpujob
