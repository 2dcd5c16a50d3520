#include "discover/cluster.hpp"

#include <cctype>

namespace gpujob::discover {

bool is_plain_name(std::string_view name) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || contains("_-+./", std::string(1, static_cast<char>(c)));
  };
  return !name.empty() && !name.starts_with('-') && std::all_of(name.begin(), name.end(), is_plain);
}

}  // namespace gpujob::discover
