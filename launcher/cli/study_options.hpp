#pragma once

#include "app/studies/study_group.hpp"
#include "cli/command.hpp"

// What `study` is asked, on the command line and in a study file.
namespace gpujob::cli {

std::vector<Option> study_options();

struct StudyArguments {
  Arguments arguments;
  std::string folder = ".";  // the file's
  Values places;             // of the options that only the file gave
};

// The file's keys, where the command line does not override them.
StudyArguments with_study_file(Arguments arguments);
// Gives a complaint about an option of the file its place there.
Error placed_in_file(const Error& error, const StudyArguments& given);

app::StudyRequest read_study(Workspace& workspace, const StudyArguments& given);

}  // namespace gpujob::cli
