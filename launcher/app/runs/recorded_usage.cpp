#include <fmt/core.h>

#include <cmath>

#include "app/files.hpp"
#include "app/runs/usage_lookup.hpp"
#include "util/words.hpp"

namespace gpujob::app {

std::optional<results::JobUsage> recorded_usage(const std::string& word) {
  if (!word.starts_with("ref:")) return std::nullopt;
  Strings names;
  for (const NamedText& file : embedded_folder("data/lessons/recorded")) {
    names.push_back("ref:" + cut(file.name, '.').first);
    const auto node = word == names.back() ? results::read_samples(file.text) : std::nullopt;
    if (!node) continue;
    results::JobUsage job{.job_id = word,
                          .state = "completed",
                          .has_completed = true,
                          .has_scheduler = false,
                          .seconds = std::llround(node->samples.back().end)};
    results::add_samples(job, {*node}, results::UsageSource::samples);
    job.gaps.emplace_back("This is a recording that comes with gpujob. It was not measured here.");
    results::judge_usage(job, {.min_seconds = *job.seconds});
    return job;
  }
  throw Error(fmt::format("{} is no recording of a job's usage", word), suggest(word, names));
}

}  // namespace gpujob::app
