// The `--name=value` arguments that run.sh gives each test program. C++03.
#pragma once

#include <cstdlib>
#include <map>
#include <string>

namespace bench {

class Arguments {
 public:
  Arguments(int argc, const char* const* argv) {
    for (int i = 1; i < argc; ++i) {
      const std::string word = argv[i];
      const size_t equals = word.find('=');
      values_[word.substr(0, equals)] = equals == std::string::npos ? "" : word.substr(equals + 1);
    }
  }

  bool has(const std::string& name) const { return values_.count(name) != 0; }

  std::string text(const std::string& name, const std::string& fallback) const {
    return has(name) ? values_.find(name)->second : fallback;
  }

  int number(const std::string& name, int fallback) const {
    return has(name) ? std::atoi(text(name, "").c_str()) : fallback;
  }

 private:
  std::map<std::string, std::string> values_;
};

}  // namespace bench
