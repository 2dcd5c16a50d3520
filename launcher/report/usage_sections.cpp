#include <fmt/core.h>

#include "report/usage_formats.hpp"
#include "results/wording.hpp"
#include "util/escape.hpp"

namespace gpujob::report {
namespace {

using results::format_mib;
using results::format_roughly;
using results::GpuSample;
using results::GpuUsage;
using results::JobUsage;
using results::Measured;
using results::UsageSource;

std::string share_text(double share) {
  return results::format_percent(share, share > 0 && share < 0.01 ? 1 : 0);
}

std::string used_of(Measured used, Measured given) {
  if (!used) return "";
  return format_mib(*used) + (given ? " of " + format_mib(*given) : "");
}

std::string cores_text(const JobUsage& job) {
  if (!job.cpus || !job.cpu_share) return "";
  return fmt::format("{:.1f} of {:.0f}", *job.cpu_share * *job.cpus, *job.cpus);
}

// Over the GPUs that give it.
Measured gpus_mean(const JobUsage& job, Measured GpuSample::*figure) {
  double sum = 0;
  int count = 0;
  for (const GpuUsage& gpu : job.gpus) {
    sum += (gpu.whole.*figure).value_or(0);
    count += gpu.whole.*figure ? 1 : 0;
  }
  return count > 0 ? Measured(sum / count) : std::nullopt;
}

bool had_no_gpu(const JobUsage& job) {
  if (job.nodes.empty()) return job.gpu_count == 0;
  return job.gpu_count <= 0 && std::ranges::all_of(job.nodes, [](const results::NodeSamples& node) {
           return node.scope == results::GpuScope::none;
         });
}

std::string gpus_text(const JobUsage& job) {
  if (had_no_gpu(job)) return "no GPU";
  const Measured busy = gpus_mean(job, &GpuSample::busy);
  const Measured sm = gpus_mean(job, &GpuSample::sm);
  if (!busy) return "GPU use not known";
  return fmt::format("{} busy {} of the time{}", counted(std::ssize(job.gpus), "GPU"),
                     share_text(*busy), sm ? " (SMs " + share_text(*sm) + ")" : "");
}

// A peak says whether the GPUs were ever used, and nothing of how well.
std::string accounted_gpus_text(const JobUsage& job) {
  if (!job.gpu_peak_share || had_no_gpu(job)) return "";
  return fmt::format(
      "{} in accounting's highest sample{}, which is no mean{}", share_text(*job.gpu_peak_share),
      job.gpu_count > 1 ? " (summed over the GPUs)" : "",
      job.gpu_memory_peak_mib ? "; " + format_mib(*job.gpu_memory_peak_mib) + " of memory" : "");
}

std::string rules_text(const JobUsages& jobs) {
  Strings rules;
  for (const JobUsage& job : jobs) {
    for (const Finding& finding : job.findings) add_once(rules, finding.rule);
  }
  if (!rules.empty()) return join(rules, ", ");
  return std::ranges::any_of(jobs, &JobUsage::is_judged) ? "no finding" : "not judged";
}

}  // namespace

std::string energy_text(double joules) {
  return joules < 3.6e6 ? fmt::format("{:.3g} Wh", std::min(joules / 3600, 999.0))
                        : fmt::format("{:.1f} kWh", joules / 3.6e6);
}

std::string usage_title(const JobUsage& job) {
  std::string title = job.job_id.empty() ? "" : "job " + job.job_id;
  if (job.member && !job.run_id.empty()) title += fmt::format(", member {}", *job.member);
  if (!job.run_id.empty())
    title += title.empty() ? "run " + job.run_id : " (run " + job.run_id + ")";
  return title + ": " + job.state;
}

Section usage_figures(const JobUsage& job) {
  Section section{.title = usage_title(job), .notes = job.gaps};
  const auto add = [&](const char* label, const std::string& text, const std::string& more = "") {
    section.items.push_back({{label, Tone::faint}, text.empty() ? "not known" : text + more});
  };
  add("time", job.seconds ? format_roughly(static_cast<double>(*job.seconds)) : "",
      job.time_limit ? " of " + format_roughly(static_cast<double>(*job.time_limit)) : "");
  add("cores", cores_text(job), " busy on average");
  add("memory", used_of(job.memory_peak_mib, job.memory_mib), " at the peak");
  add("GPUs", had_no_gpu(job) ? "none" : gpus_mean(job, &GpuSample::busy) ? gpus_text(job) : "");
  if (const std::string peak = accounted_gpus_text(job); !peak.empty()) add("GPU peak", peak);
  if (!job.gpus.empty() &&
      std::ranges::all_of(job.gpus, [](const GpuUsage& gpu) { return gpu.energy_j.has_value(); })) {
    double joules = 0;
    for (const GpuUsage& gpu : job.gpus) joules += gpu.energy_j.value_or(0);
    add("energy", energy_text(joules), " in the GPUs, while they were sampled");
  }
  if (job.source == UsageSource::snapshot) {
    section.notes.push_back(
        fmt::format("The job was sampled just now, for {}.", format_roughly(job.sampled_seconds)));
  }
  return section;
}

Section usage_of_gpus(const JobUsage& job) {
  Table table{.columns = {{"GPU"}, {"model"}}};
  for (const char* title : {"busy", "SMs", "tensor", "traffic", "memory", "power", "energy"})
    table.columns.push_back({title, Align::right});
  for (const GpuUsage& gpu : job.gpus) {
    const GpuSample& whole = gpu.whole;
    std::vector<Cell> row{{gpu.place()}, {gpu.card.name}};
    row.push_back({whole.busy ? share_text(*whole.busy) : "unknown"});
    if (gpu.is_unused()) row.back().tone = Tone::warning;
    for (const Measured& share : {whole.sm, whole.tensor, whole.dram})
      row.push_back({share ? share_text(*share) : ""});
    row.push_back({used_of(whole.memory_mib, gpu.card.memory_mib)});
    row.push_back({whole.watts ? fmt::format("{:.0f} W", *whole.watts) : ""});
    row.push_back({gpu.energy_j ? energy_text(*gpu.energy_j) : ""});
    table.rows.push_back(std::move(row));
  }
  return {.title = "Each GPU", .table = without_empty_columns(table)};
}

Section usage_advice(const JobUsage& job) {
  Section section{.title = "Findings"};
  for (const Finding& finding : job.findings) {
    section.items.push_back(
        {{finding.rule, finding.severity == Severity::note ? Tone::strong : Tone::warning},
         finding.message,
         {{finding.fix}}});
  }
  if (!job.suggested.empty()) {
    section.items.push_back({{"next time", Tone::good},
                             "ask for",
                             {{.text = shell_join(job.suggested), .is_command = true}}});
  } else if (job.is_judged && job.findings.empty()) {
    section.notes.emplace_back("What was measured shows no waste.");
  }
  return section;
}

std::string usage_line(const JobUsages& jobs) {
  const auto sampled = std::ranges::count(jobs, UsageSource::samples, &JobUsage::source);
  if (sampled == 0) return "the job left no samples";
  if (jobs.size() > 1) return counted(sampled, "member") + " sampled; " + rules_text(jobs);
  const JobUsage& job = jobs.front();
  Strings parts{gpus_text(job)};
  if (const std::string cores = cores_text(job); !cores.empty()) parts.push_back(cores + " cores");
  if (job.memory_peak_mib)
    parts.push_back(used_of(job.memory_peak_mib, job.memory_mib) + " memory");
  return join(parts, ", ") + "; " + rules_text(jobs);
}

std::vector<const JobUsage*> jobs_to_show(const JobUsages& jobs) {
  std::vector<const JobUsage*> shown = mapped(jobs, [](const JobUsage& job) { return &job; });
  if (shown.size() <= kMostJobsShown) return shown;
  std::stable_partition(shown.begin(), shown.end(),
                        [](const JobUsage* job) { return !job->findings.empty(); });
  shown.resize(kMostJobsShown);
  return shown;
}

std::string usage_text(const JobUsages& jobs, Colour colour) {
  std::vector<Section> sections;
  for (const JobUsage* job : jobs_to_show(jobs))
    append(sections, {usage_figures(*job), usage_of_gpus(*job), usage_advice(*job)});
  std::string text = as_text(sections, colour);
  if (jobs.size() > kMostJobsShown)
    text += fmt::format("\nAnd {} more; --json has them all.\n", jobs.size() - kMostJobsShown);
  return text;
}

}  // namespace gpujob::report
