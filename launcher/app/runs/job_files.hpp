#pragma once

#include "app/workspace.hpp"

// The user's files that travel with a job.
namespace gpujob::app {

constexpr std::size_t kMaxUploadBytes = std::size_t{100} << 20;

struct Upload {
  std::vector<JobFile> files;
  Strings sources;  // those that were given as sources, in order
};

// The sources, the headers next to them that they include, and each --input. Files below
// `folder` keep their paths from there.
Upload gather_files(Notices& notices, const Strings& sources, const Strings& inputs,
                    const std::string& folder = ".");
// The patterns of --output, checked.
Strings output_patterns(const Strings& outputs);

}  // namespace gpujob::app
