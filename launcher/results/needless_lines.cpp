#include "results/needless_lines.hpp"

#include <set>
#include <utility>

#include "util/text.hpp"

namespace gpujob::results {
namespace {

// `rest` starts at the result's metric.
bool is_needless_result(std::string_view start, std::string_view rest) {
  constexpr std::size_t kEnding = 40;
  if (rest.starts_with(R"("metric":"sm_clock_over_time")")) return false;
  if (rest.starts_with(R"("metric":"throttle_over_time")")) return contains(rest, R"("value":0,)");
  return start.ends_with(R"("test":"device",)") ||
         contains(rest.substr(rest.size() - std::min(rest.size(), kEnding)), R"("series":")");
}

// Each test describes its card again, and burn its highest readings every second. Lines of one
// shape have the same keys, so only the last counts. Nothing for any other line.
std::optional<std::pair<std::string_view, std::ptrdiff_t>> shape_of_repeated(
    std::string_view line) {
  if (!line.starts_with(R"({"type":"gpu")") || !line.ends_with('}')) return std::nullopt;
  const std::size_t first_key = line.find(',', line.find(R"("gpu":)"));
  for (const std::string_view key :
       {R"(,"name":)", R"(,"ecc_corrected":)", R"(,"temperature_max_c":)"}) {
    if (first_key == std::string_view::npos || !line.substr(first_key).starts_with(key)) continue;
    return std::pair(line.substr(0, first_key + key.size()), std::ranges::count(line, ':'));
  }
  return std::nullopt;
}

}  // namespace

void blank_needless_lines(std::vector<std::string_view>& lines) {
  std::map<std::pair<std::string_view, std::ptrdiff_t>, std::string_view*> latest;
  std::string_view start;  // how the results of one test on one GPU begin
  std::set<std::string_view> starts;
  for (std::string_view& line : lines) {
    if (const auto shape = shape_of_repeated(line)) {
      if (std::string_view* earlier = std::exchange(latest[*shape], &line)) *earlier = {};
    } else if (!line.ends_with(R"("status":"ok"})")) {
      continue;
    } else {
      // A test's first result is kept, as proof that it ran. The GPUs' lines may be mixed.
      if (start.empty() || !line.starts_with(start)) {
        start = line.substr(0, line.find(R"("metric")"));
        if (starts.insert(start).second) continue;
      }
      if (is_needless_result(start, line.substr(start.size()))) line = {};
    }
  }
}

}  // namespace gpujob::results
