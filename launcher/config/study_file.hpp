#pragma once

#include "util/text.hpp"

namespace gpujob::config {

// A study's YAML file, as the words that would say the same on the command line.
struct StudyFile {
  Strings command;
  std::map<std::string, Strings> options;  // by name, without the dashes
  Values places;                           // of each of those: "study.yaml:4"
};

// Throws one Error with every fault of the file.
StudyFile read_study_file(const NamedText& file);

}  // namespace gpujob::config
