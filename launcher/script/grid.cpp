#include "script/grid.hpp"

#include <fmt/core.h>

#include <set>

#include "util/error.hpp"
#include "util/words.hpp"

namespace gpujob::script {
namespace {

Strings listed_values(std::string_view list) {
  Strings values;
  for (const std::string& piece : split(list, ',')) {
    if (values.empty() || !values.back().ends_with('\\')) {
      values.push_back(piece);
    } else {
      values.back().back() = ',';
      values.back() += piece;
    }
  }
  return mapped(values, [](const std::string& value) { return std::string(trim(value)); });
}

}  // namespace

Axis read_axis(const std::string& text) {
  const Halves halves = cut(text, '=');
  Axis axis{std::string(trim(halves.first)), listed_values(halves.second)};
  if (!contains(text, "=") || !is_name(axis.name)) {
    throw Error(fmt::format("--vary cannot be \"{}\"", shortened(text)),
                "write --vary NAME=A,B, with letters, digits and _ in the name");
  }
  std::set<std::string> seen;
  for (const std::string& value : axis.values) {
    if (value.empty() || !seen.insert(value).second) {
      throw Error(fmt::format("--vary {} has {}", axis.name,
                              value.empty() ? "an empty value" : shortened(value) + " twice"),
                  "list each value once, with commas between them");
    }
  }
  return axis;
}

std::vector<Axis> read_axes(const Strings& texts) {
  std::vector<Axis> axes;
  for (const std::string& text : texts) {
    Axis axis = read_axis(text);
    if (has(mapped(axes, &Axis::name), axis.name)) {
      throw Error(fmt::format("--vary {} is given twice", axis.name),
                  fmt::format("list all its values at once: --vary {}=A,B", axis.name));
    }
    axes.push_back(std::move(axis));
    if (combination_count(axes) > kMaxCombinations) {
      throw Error(fmt::format("--vary makes more than {} combinations", kMaxCombinations),
                  "vary fewer values at a time");
    }
  }
  return axes;
}

std::size_t combination_count(const std::vector<Axis>& axes) {
  std::size_t count = 1;
  for (const Axis& axis : axes) count *= axis.values.size();
  return count;
}

std::vector<Values> combinations(const std::vector<Axis>& axes) {
  std::vector<Values> all(combination_count(axes));
  std::size_t stride = all.size();
  for (const Axis& axis : axes) {
    if (all.empty()) break;
    stride /= axis.values.size();
    for (std::size_t i = 0; i < all.size(); ++i) {
      all[i][axis.name] = axis.values[i / stride % axis.values.size()];
    }
  }
  return all;
}

}  // namespace gpujob::script
