#include "results/study_point.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <numeric>

#include "results/dataset.hpp"
#include "util/escape.hpp"

namespace gpujob::results {

std::string_view to_string(PointStatus status) {
  constexpr std::array kNames{"ok", "failed", "skipped", "pending"};
  return kNames.at(static_cast<std::size_t>(status));
}

double Measurement::value() const { return median(values); }

// Of three repeats, a robust measure would overlook the one that is far off.
std::optional<double> Measurement::noise() const {
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0;
  for (const double each : values) squares += (each - mean) * (each - mean);
  const double share = std::sqrt(squares / (count - 1)) / std::abs(value());
  return count > 1 && std::isfinite(share) ? std::optional(share) : std::nullopt;
}

std::string StudyPoint::name() const {
  Strings words = describe_size(place.size);
  append(words, mapped(params, describe_param));
  return words.empty() ? "nodes=1" : join(words, " ");
}

Strings describe_size(const JobSize& size) {
  Strings words;
  if (size.nodes > 1) words.push_back(fmt::format("nodes={}", size.nodes));
  if (size.gpus > 0) words.push_back(fmt::format("gpus={}", *size.gpus));
  if (size.tasks) words.push_back(fmt::format("ntasks={}", *size.tasks));
  if (size.cpus) words.push_back(fmt::format("cpus={}", *size.cpus));
  return words;
}

Strings describe_mixed_cards(const std::vector<StudyPlace>& places) {
  std::map<std::string, Strings> cards;
  for (const StudyPlace& place : places) {
    // The driver's name for a card is longer than a site file's.
    const auto is_same = [&](const std::string& known) {
      return contains(lower(known), lower(place.gpu)) || contains(lower(place.gpu), lower(known));
    };
    Strings& known = cards[place.label()];
    if (!place.gpu.empty() && std::ranges::none_of(known, is_same)) known.push_back(place.gpu);
  }
  Strings sentences;
  for (const auto& [site, names] : cards) {
    if (names.size() < 2) continue;
    sentences.push_back(
        fmt::format("the jobs on {} get different cards, {}, so a speed-up there is not only that "
                    "of the size; choose one with --site SITE:GPU",
                    site, list_of(names, "and")));
  }
  return sentences;
}

std::string describe_param(const NamedText& param) {
  return param.name + "=" + shell_quote(param.text);
}

}  // namespace gpujob::results
