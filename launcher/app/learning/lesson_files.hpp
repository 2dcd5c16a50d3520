#pragma once

#include "app/workspace.hpp"
#include "script/render.hpp"

// The lessons of data/lessons/, and those that a user or a site's staff add.
namespace gpujob::app {

// Some file whose name fits `files`, a shell pattern, must hold each text of `has` and none of
// `lacks`.
struct LessonCheck {
  std::string files;
  Strings has;
  Strings lacks;
  std::string hint;
};

struct Lesson {
  int number = 0;
  std::string name;
  std::string title;
  std::string track;
  std::string folder;  // where the user works on it
  std::string text;    // Markdown
  std::string source;  // the folder of its file; empty if it is built in
  Strings files;
  std::vector<LessonCheck> checks;
};

// Of the lessons and of the built-in tracks.
Strings lesson_names();
// In the order of their numbers. One that cannot be read is reported, and left out.
std::vector<Lesson> read_lessons(Workspace& workspace, const std::string& site,
                                 const script::Variables& variables);

}  // namespace gpujob::app
