#pragma once

#include "app/studies/study_group.hpp"

// The words of a study: which of them are for the build, for one site, or name a file to send.
namespace gpujob::app {

// The sources and the compiler's flags; none for a command.
Strings build_words_of(const script::JobTemplate& job_template, const Strings& words);
// The command, or the built program's arguments.
Strings launch_words_of(const script::JobTemplate& job_template, const Strings& words);
Strings filled_in(const Strings& words, const Values& values);
bool has_mark(const Strings& words, const std::string& name);

// Throws for an axis that nothing uses, and for a SITE: that is none of the study's.
void check_study_words(Notices& notices, const StudyRequest& request);
// Those without a SITE:, and then those with this site's, without it.
Strings words_for_site(const Strings& words, const SiteRequest& asked);

// The sources or the script that the jobs' words name, and the inputs.
std::vector<JobFile> gather_study_files(Notices& notices, const PlannedStudy& study);

}  // namespace gpujob::app
