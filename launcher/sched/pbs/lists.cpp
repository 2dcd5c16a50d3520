#include "sched/pbs/lists.hpp"

namespace gpujob::sched {

std::vector<Chunk> chunks_of(const Option& option) {
  std::vector<Chunk> chunks;
  for (const std::string& part : split(option.value, '+')) {
    Chunk& chunk = chunks.emplace_back();
    const Strings fields = split(part, ':');
    for (const std::string& field : fields) {
      if (contains(field, "=")) {
        chunk.keys[cut(field, '=').first] = cut(field, '=').second;
      } else if (&field != fields.data()) {
        if (!field.empty()) chunk.properties.push_back(field);
      } else if (const auto count = parse_count(field)) {
        chunk.count = *count;
      } else {
        chunk.host = field;
      }
    }
  }
  return chunks;
}

Options attributes_of(const Options& options) {
  Options attributes;
  for (const Option& option : options) {
    const Strings items = option.name == "-W" ? split(option.value, ',') : Strings();
    for (const std::string& item : items) {
      if (contains(item, "=") || &item == items.data()) {
        attributes.push_back({cut(item, '=').first, cut(item, '=').second, option.line});
      } else {
        attributes.back().value += "," + item;
      }
    }
  }
  return attributes;
}

}  // namespace gpujob::sched
