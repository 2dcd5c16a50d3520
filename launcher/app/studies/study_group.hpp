#pragma once

#include "app/sites/site_lookup.hpp"
#include "script/job_template.hpp"

// From what `study` was asked to a group of runs: a job for each request.
namespace gpujob::app {

// A count that a point leaves out is the template's or the site's to choose.
struct StudySize {
  std::optional<int> nodes;
  std::optional<int> gpus;
  std::optional<int> tasks;
  std::optional<int> cpus;
};

struct StudyRequest {
  StudyTerms terms;  // without parts; `scaled` may be left for the plans to settle
  std::vector<SiteRequest> sites;
  std::vector<StudySize> sizes;
  std::vector<Axis> axes;
  script::JobTemplate job_template;
  Strings settings;  // [SITE:]NAME=VALUE
  Strings modules;   // [SITE:]NAME
  Strings inputs;
  std::string folder;  // where the paths of the command and of the inputs start
  bool sampled = true;
};

struct StudyJob {
  const Site* site = nullptr;
  StudyPart part;
  std::optional<Plan> plan;  // none if the site cannot grant it
  script::TemplateInput input;
};

// It points into its request.
struct PlannedStudy {
  const StudyRequest& request;
  StudyTerms terms;
  std::vector<StudyJob> jobs;
  std::vector<JobFile> files;
};

// Names what it leaves out, and says what the rest may cost. Throws if nothing is left.
PlannedStudy plan_study(Workspace& workspace, const StudyRequest& request);
std::string study_script(Workspace& workspace, const PlannedStudy& study, const StudyJob& job,
                         const std::string& run_id);
std::vector<RunRecord> create_runs(Workspace& workspace, const PlannedStudy& study);

}  // namespace gpujob::app
