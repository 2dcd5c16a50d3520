#include "results/dataset.hpp"

#include <fmt/core.h>

#include <cmath>

#include "results/wording.hpp"

namespace gpujob::results {
namespace {

constexpr std::size_t kMostUnpooled = 4;

std::vector<Place> list_places(const Dataset& dataset) {
  std::map<std::pair<std::string, std::string>, std::set<const Run*>> runs_on_node;
  for (const Run* run : dataset.runs) {
    for (const Device& device : run->devices) {
      runs_on_node[{run->summary.site, device.node}].insert(run);
    }
  }
  const bool several_sites = has_several_sites(dataset);
  std::vector<Place> places;
  for (const Run* run : dataset.runs) {
    const RunSummary& summary = run->summary;
    for (const Device& device : run->devices) {
      std::string name = device.node;
      if (runs_on_node[{summary.site, device.node}].size() > 1) {
        name = summary.id + " " + name;
      } else if (several_sites && summary.site != device.node) {
        name = (summary.site.empty() ? summary.id : summary.site) + " " + name;
      }
      if (device.gpu) name += fmt::format(" GPU {}", *device.gpu);
      places.push_back({run, &device, name});
    }
  }
  return places;
}

std::string family_of(const Result& result) {
  return result.test + '\n' + result.metric + '\n' + result.series;
}

// For each metric, the parameters that vary within one device. The others are sizes, which may
// differ between cards without making it another figure.
std::map<std::string, std::set<std::string>> distinguishing_params(
    const std::vector<Place>& places) {
  std::map<std::string, std::set<std::string>> distinguishing;
  for (const Place& place : places) {
    std::map<std::string, const Result*> firsts;
    for (const Result& result : place.device->results) {
      if (result.status != Status::ok) continue;
      const auto [first, is_new] = firsts.try_emplace(family_of(result), &result);
      if (is_new) continue;
      for (const Field& param : result.params.all()) {
        const Scalar* other = first->second->params.find(param.key);
        // Along a curve other numbers follow x, as the bytes follow a matrix's order.
        const bool follows_x =
            !result.series.empty() && std::holds_alternative<double>(param.value);
        if (!follows_x && (!other || *other != param.value))
          distinguishing[first->first].insert(param.key);
      }
    }
  }
  return distinguishing;
}

std::string variant_of(const Result& result, const std::set<std::string>& distinguishing) {
  Strings parts;
  for (const Field& param : result.params.all()) {
    if (distinguishing.contains(param.key)) parts.push_back(format_param(param));
  }
  return join(parts, " ");
}

Figure figure_of(const Device& device, const Result& result,
                 const std::set<std::string>& distinguishing) {
  Figure figure{result.test, result.metric, variant_of(result, distinguishing), result.unit,
                result.series};
  figure.better = result.better;
  figure.x = result.params.number(result.series).value_or(0);
  if (const auto peer = result.params.number("peer")) {
    figure.to_peer = peer != device.gpu;
    figure.variant = figure.to_peer ? "peer=" + format_number(*peer) : "to itself";
  }
  return figure;
}

std::vector<Figure> collect_figures(const std::vector<Place>& places) {
  auto distinguishing = distinguishing_params(places);
  std::vector<Figure> figures;
  std::map<std::pair<std::string, double>, std::size_t> positions;
  std::map<std::string, std::size_t> test_order;
  for (std::size_t place = 0; place < places.size(); ++place) {
    for (const Result& result : places[place].device->results) {
      // What two nodes did together is no figure of either.
      if (result.status != Status::ok || result.params.find("partner")) continue;
      const std::string family = family_of(result);
      Figure figure = figure_of(*places[place].device, result, distinguishing[family]);
      const auto [position, is_new] = positions.try_emplace(
          {family + '\n' + figure.variant + '\n' + figure.unit, figure.x}, figures.size());
      if (is_new) {
        figures.push_back(std::move(figure));
        test_order.try_emplace(result.test, test_order.size());
      }
      figures[position->second].samples.push_back({place, &result});
    }
  }
  std::ranges::stable_sort(figures, {}, [&](const Figure& f) { return test_order[f.test]; });
  return figures;
}

std::optional<double> median_of(const std::vector<Sample>& samples,
                                std::optional<double> Result::*field) {
  std::vector<double> values;
  for (const Sample& sample : samples) {
    if (const auto& value = sample.result->*field) values.push_back(*value);
  }
  return values.empty() ? std::nullopt : std::optional(median(values));
}

// From the median absolute deviation, so that a few wild values do not move it.
double robust_deviation(const std::vector<double>& values) {
  constexpr double kNormalScale = 1.4826;
  const double middle = median(values);
  const std::vector<double> distances =
      mapped(values, [&](const double value) { return std::abs(value - middle); });
  return kNormalScale * median(distances);
}

// Whether a figure that is no point of a curve passes the test.
bool any_plain_figure(const Dataset& dataset, const auto& passes) {
  return std::ranges::any_of(
      dataset.figures, [&](const Figure& figure) { return !figure.on_curve() && passes(figure); });
}

}  // namespace

std::string Figure::name() const { return variant.empty() ? metric : metric + " " + variant; }

std::string Figure::point_name() const {
  return on_curve() ? curve_name() + " at " + format_param({series, x}) : name();
}

std::string Figure::curve_name() const {
  return replace_all(replace_all(name(), "_by_size", ""), "_over_time", "");
}

Dataset make_dataset(const std::vector<Run>& runs) {
  Dataset made;
  for (const Run& run : runs) made.runs.push_back(&run);
  made.places = list_places(made);
  made.figures = collect_figures(made.places);
  for (const Place& place : made.places) {
    if (place.device->gpu) made.gpus.push_back(&place);
  }
  std::ranges::stable_sort(made.gpus, std::greater(),
                           [](const Place* gpu) { return gpu->device->health.verdict; });
  return made;
}

std::set<std::string> gpu_models(const Dataset& dataset) {
  std::set<std::string> models;
  for (const Place* gpu : dataset.gpus) models.insert(gpu->device->model());
  return models;
}

bool has_several_sites(const Dataset& dataset) {
  const std::vector<const Run*>& runs = dataset.runs;
  return std::ranges::any_of(
      runs, [&](const Run* run) { return run->summary.site != runs[0]->summary.site; });
}

bool has_sweep(const Dataset& dataset) {
  return std::ranges::any_of(dataset.runs,
                             [](const Run* run) { return run->summary.kind == RunKind::sweep; });
}

Strings tests_with_curves(const Dataset& dataset) {
  Strings tests;
  for (const Figure& figure : dataset.figures) {
    if (!figure.on_curve()) continue;
    if (tests.empty() || tests.back() != figure.test) tests.push_back(figure.test);
  }
  return tests;
}

bool curves_are_the_result(const Dataset& dataset, const std::string& test) {
  const auto of_test = [&](const Figure& f) { return f.test == test; };
  const auto of_another = [&](const Figure& f) { return f.test != test && f.test != "host"; };
  return !any_plain_figure(dataset, of_test) || !any_plain_figure(dataset, of_another);
}

bool only_device_was_tested(const Dataset& dataset) {
  const auto other = [](const Figure& f) { return !f.is_property() && f.test != "host"; };
  return any_plain_figure(dataset, [](const Figure& f) { return f.is_property(); }) &&
         std::ranges::none_of(dataset.figures, other);
}

bool needs_place_names(const Dataset& dataset) {
  const std::size_t gpus = dataset.gpus.size();
  return gpus > 1 || dataset.places.size() - gpus > 1 || dataset.runs.size() > 1;
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values.at((values.size() - 1) / 2) / 2 + values.at(values.size() / 2) / 2;
}

Pooled pool(const std::vector<Sample>& samples) {
  const std::vector<double> values =
      mapped(samples, [](const Sample& sample) { return sample.result->value; });
  const double middle = median(values);
  return {.value = middle,
          .lowest = *std::ranges::min_element(values),
          .highest = *std::ranges::max_element(values),
          .spread = middle > 0 ? robust_deviation(values) / middle : 0,
          .noise = median_of(samples, &Result::noise),
          .peak_share = median_of(samples, &Result::peak_share),
          .first = samples.front().result,
          .first_place = samples.front().place,
          .count = samples.size()};
}

std::map<std::size_t, std::vector<Sample>> samples_by_group(
    const Figure& figure, const std::vector<std::size_t>& group_of) {
  std::map<std::size_t, std::vector<Sample>> groups;
  for (const Sample& sample : figure.samples) groups[group_of[sample.place]].push_back(sample);
  return groups;
}

Grouping group_places(const Dataset& dataset, Detail detail) {
  const std::size_t gpus = dataset.gpus.size();
  const bool pooled =
      detail == Detail::brief && std::max(gpus, dataset.places.size() - gpus) > kMostUnpooled;
  Grouping grouping;
  std::map<std::string, std::size_t> numbers;
  for (std::size_t i = 0; i < dataset.places.size(); ++i) {
    const Place& place = dataset.places[i];
    const std::string key =
        pooled ? place.run->summary.site + '\n' + place.device->model() : std::to_string(i);
    const auto [number, is_new] = numbers.try_emplace(key, grouping.groups.size());
    if (is_new) grouping.groups.push_back({place.name, {}});
    grouping.groups[number->second].places.push_back(i);
    grouping.group_of.push_back(number->second);
  }
  const bool several_sites = has_several_sites(dataset);
  for (Grouping::Group& group : grouping.groups) {
    if (group.places.size() == 1) continue;
    const Place& first = dataset.places[group.places.front()];
    const std::string& site = first.run->summary.site;
    const std::string what = first.device->gpu ? "x " + first.device->model() : "nodes";
    group.name = fmt::format("{} {}{}", group.places.size(), what,
                             several_sites && !site.empty() ? " on " + site : "");
  }
  return grouping;
}

std::map<std::size_t, Pooled> pool_groups(const Figure& figure, const Grouping& grouping) {
  std::map<std::size_t, Pooled> pooled;
  for (const auto& [group, samples] : samples_by_group(figure, grouping.group_of)) {
    if (!figure.over_time() || grouping.groups[group].places.size() == 1)
      pooled[group] = pool(samples);
  }
  return pooled;
}

const Place& typical_place(const Dataset& dataset, const Grouping::Group& group) {
  const auto verdict = [&](std::size_t i) { return dataset.places[i].device->health.verdict; };
  return dataset.places[*std::ranges::min_element(group.places, {}, verdict)];
}

}  // namespace gpujob::results
