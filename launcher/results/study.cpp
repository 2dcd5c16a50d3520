#include "results/study.hpp"

#include <tuple>

#include "util/escape.hpp"

namespace gpujob::results {
namespace {

std::string params_key(const StudyPoint& point) {
  return join(mapped(point.params, describe_param), " ");
}

// Sites and varied values keep the order that the user gave them.
void sort_points(Study& study) {
  std::map<std::string, std::size_t> sites;
  std::map<std::string, std::size_t> params;
  std::vector<std::tuple<std::size_t, std::size_t, double, std::size_t>> order;
  for (const StudyPoint& point : study.points) {
    order.emplace_back(sites.try_emplace(point.place.label(), sites.size()).first->second,
                       params.try_emplace(params_key(point), params.size()).first->second,
                       study.size_of(point), order.size());
  }
  std::ranges::sort(order);
  std::vector<StudyPoint> sorted;
  sorted.reserve(order.size());
  for (const auto& place : order) sorted.push_back(std::move(study.points[std::get<3>(place)]));
  study.points = std::move(sorted);
}

// The points that count, and differ only in size. The smallest comes first.
std::vector<std::vector<std::size_t>> scaling_series(const Study& study) {
  std::vector<std::vector<std::size_t>> all;
  std::string last_key;
  for (std::size_t i = 0; i < study.points.size(); ++i) {
    const StudyPoint& point = study.points[i];
    if (!point.counts() || study.size_of(point) <= 0) continue;
    std::string key = point.place.label() + '\n' + params_key(point);
    if (key != last_key) all.emplace_back();
    all.back().push_back(i);
    last_key = std::move(key);
  }
  std::erase_if(all, [&](const std::vector<std::size_t>& series) {
    return study.size_of(study.points[series.front()]) ==
           study.size_of(study.points[series.back()]);
  });
  return all;
}

void add_speedups(Study& study) {
  const StudyTerms& terms = study.terms();
  for (const std::vector<std::size_t>& series : scaling_series(study)) {
    const StudyPoint& base = study.points[series.front()];
    for (const std::size_t index : series) {
      StudyPoint& point = study.points[index];
      const double growth = study.size_of(point) / study.size_of(base);
      for (std::size_t figure = 0; figure < terms.figures.size(); ++figure) {
        Measurement& reading = point.readings[figure];
        const auto ratio = speed_ratio(reading.value(), base.readings[figure].value(),
                                       better_of(terms.figures[figure]));
        if (!ratio || reading.unit != base.readings[figure].unit) continue;
        reading.speedup = terms.weak ? *ratio * growth : *ratio;
        reading.efficiency = *reading.speedup / growth;
      }
    }
  }
}

std::vector<Result> results_of_point(const StudyTerms& terms, const StudyPoint& point) {
  Result result{.test = point.name(), .metric = "all", .reason = point.reason};
  if (!point.counts()) {
    result.status = point.status == PointStatus::failed ? Status::failed : Status::skipped;
    return {result};
  }
  const JobSize& size = point.place.size;
  for (const auto& [key, count] : {std::pair("nodes", std::optional(size.nodes)),
                                   {"gpus", size.gpus},
                                   {"ntasks", size.tasks},
                                   {"cpus", size.cpus}}) {
    if (count) result.params.set(key, static_cast<double>(*count));
  }
  for (const NamedText& param : point.params) result.params.set(param.name, param.text);
  std::vector<Result> all;
  for (const StudyFigure& figure : terms.figures) {
    const Measurement& reading = point.readings[all.size()];
    result.metric = figure.name;
    result.value = reading.value();
    result.unit = reading.unit;
    result.better = better_of(figure);
    result.noise = reading.noise();
    all.push_back(result);
  }
  return all;
}

Run comparable_run(const Study& study, const StudyPoint& first) {
  Run run{.summary = {.id = study.id(),
                      .group = study.id(),
                      .site = first.place.label(),
                      .kind = RunKind::study,
                      .state = RunState::completed,
                      .created = study.created()},
          .devices = {{.node = study.terms().name}}};
  run.devices.front().facts.set("study_command", shell_join(study.terms().command));
  return run;
}

void add_setup_facts(const Study& study, const StudyPoint& point, Fields& facts) {
  facts.set("name", point.place.gpu);
  const RunSummary* job =
      first_that(study.runs, [&](const RunSummary& run) { return run.id == point.run; });
  if (job == nullptr) return;
  for (const auto& [fact, key] : {std::pair("study_modules", "modules"), {"nvcc", "cuda"}}) {
    if (job->plan.contains(key)) facts.set(fact, job->plan.at(key));
  }
}

}  // namespace

double Study::size_of(const StudyPoint& point) const {
  const JobSize& size = point.place.size;
  const std::string& scaled = terms().scaled;
  const std::optional<int> per_node = scaled == "gpus"     ? size.gpus
                                      : scaled == "ntasks" ? size.tasks
                                      : scaled == "cpus"   ? size.cpus
                                                           : 1;
  return static_cast<double>(size.nodes) * per_node.value_or(0);
}

std::string Study::size_noun() const {
  const std::string& scaled = terms().scaled;
  return scaled == "gpus"     ? "GPU"
         : scaled == "ntasks" ? "task"
         : scaled == "cpus"   ? "core"
                              : "node";
}

std::vector<Study> make_studies(const std::vector<const Run*>& runs) {
  std::vector<Study> studies;
  std::map<std::string, std::size_t> numbers;
  for (const Run* run : runs) {
    const auto& terms = run->summary.study;
    if (!terms) continue;
    // In a saved report that has been edited, a group's runs may disagree.
    const std::string key = run->summary.group + '\n' +
                            join(mapped(terms->figures, &StudyFigure::name), "\n") + '\n' +
                            std::to_string(terms->figures.size());
    const auto [number, is_new] = numbers.try_emplace(key, studies.size());
    Study& study = is_new ? studies.emplace_back() : studies[number->second];
    study.runs.push_back(run->summary);
    append(study.points, run->points);
  }
  for (Study& study : studies) {
    sort_points(study);
    add_speedups(study);
  }
  return studies;
}

std::vector<Study> make_studies(const std::vector<Run>& runs) {
  return make_studies(mapped(runs, [](const Run& run) { return &run; }));
}

Better better_of(const StudyFigure& figure) {
  return figure.lower_is_better ? Better::lower : Better::higher;
}

Strings units_of(const Study& study, std::size_t figure) {
  Strings units;
  for (const StudyPoint& point : study.points) {
    if (point.counts()) add_once(units, point.readings[figure].unit);
  }
  return units;
}

const StudyPoint* fastest_point(const Study& study) {
  if (units_of(study, 0).size() > 1) return nullptr;
  const StudyTerms& terms = study.terms();
  const StudyPoint* fastest = nullptr;
  double best = 0;
  for (const StudyPoint& point : study.points) {
    if (!point.counts()) continue;
    const double work = terms.weak ? std::max(study.size_of(point), 1.0) : 1;
    const double value = point.readings.front().value();
    const double speed = terms.figures.front().lower_is_better ? -value / work : value * work;
    if (fastest != nullptr && speed <= best) continue;
    fastest = &point;
    best = speed;
  }
  return fastest;
}

std::vector<const StudyPoint*> largest_efficient(const Study& study) {
  constexpr double kRounding = 1e-9;
  std::vector<const StudyPoint*> largest;
  for (const std::vector<std::size_t>& series : scaling_series(study)) {
    const auto rank = [&](std::size_t index) {
      const double efficiency = study.points[index].readings.front().efficiency.value_or(0);
      return std::tuple(efficiency + kRounding >= kEfficientEnough,
                        study.size_of(study.points[index]), efficiency);
    };
    const auto is_unknown = [&](std::size_t index) {
      return !study.points[index].readings.front().efficiency;
    };
    if (std::ranges::none_of(series, is_unknown))
      largest.push_back(&study.points[*std::ranges::max_element(series, {}, rank)]);
  }
  return largest;
}

std::vector<Run> as_comparable_runs(const Study& study) {
  std::vector<Run> runs;
  for (const StudyPoint& point : study.points) {
    if (runs.empty() || runs.back().summary.site != point.place.label())
      runs.push_back(comparable_run(study, point));
    Device& device = runs.back().devices.front();
    if (point.counts() && device.facts.find("name") == nullptr)
      add_setup_facts(study, point, device.facts);
    if (point.status == PointStatus::pending) runs.back().summary.state = RunState::running;
    append(device.results, results_of_point(study.terms(), point));
  }
  return runs;
}

}  // namespace gpujob::results
