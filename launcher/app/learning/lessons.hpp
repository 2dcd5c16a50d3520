#pragma once

#include "app/learning/lesson_files.hpp"
#include "app/sites/site_lookup.hpp"
#include "app/workspace.hpp"
#include "script/render.hpp"

// The lessons as they read for one site, and the user's progress there.
namespace gpujob::app {

class Course {
 public:
  // `site` is what --site says.
  Course(Workspace& workspace, std::string site);

  // These three give a page in Markdown. `wanted` is a lesson's number or name, a track, or `next`.
  std::string contents() const { return overview("contents", {}); }
  // Makes the lesson's folder and its files. A file that is there already is the user's, and stays.
  std::string open(const std::string& wanted) const;
  // Records the lesson as done, or throws with what is not yet as it should be.
  std::string check(const std::string& wanted);
  void forget_progress();

  const std::string& site_name() const { return asked_.site.name; }
  const std::vector<Lesson>& lessons() const { return lessons_; }
  bool is_done(const Lesson& lesson) const { return has(done_, lesson.name); }
  // In the track of the lesson that was done last, while that has any left. Null after them all.
  const Lesson* next() const;

 private:
  Request example_request() const;
  bool has_several_gpus() const;
  script::Variables lesson_variables() const;
  std::string file_text(const Lesson& lesson, const std::string& name) const;
  const Lesson* next_in(const std::string& track) const;
  const Lesson& find(const std::string& wanted) const;
  std::string overview(const std::string& page, script::Variables variables) const;

  Workspace& workspace_;
  SiteRequest asked_;
  std::string site_word_;    // names the site from any folder
  std::string site_option_;  // " --site NAME" for the commands shown; empty for the default site
  std::vector<Lesson> lessons_;
  std::string progress_file_;
  Strings done_;  // the lessons' names, in the order in which they were done
};

// The practice cluster. data/practice/practice.sh does the work.
constexpr std::string_view kPracticeSite = "practice";

// Each action but `stop` starts the cluster unless it is running: `shell` opens a shell whose end
// stops it again, `start` prints the line that points a shell at it, and `run` runs gpujob there.
// Gives the script's exit status.
int run_practice(Workspace& workspace, const std::string& action, const Strings& words = {});

}  // namespace gpujob::app
