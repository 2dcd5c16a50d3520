#include "util/error.hpp"

#include <utility>

namespace gpujob {
namespace {

std::string summarise(const std::vector<Problem>& problems) {
  std::string text;
  for (const Problem& problem : problems) {
    if (!text.empty()) text += '\n';
    if (!problem.place.empty()) text += problem.place + ": ";
    text += problem.message;
  }
  return text;
}

}  // namespace

Error::Error(std::string message, std::string fix, ErrorKind kind)
    : Error(std::vector<Problem>{{std::move(message), std::move(fix), {}}}, kind) {}

Error::Error(std::vector<Problem> problems, ErrorKind kind)
    : std::runtime_error(summarise(problems)), problems_(std::move(problems)), kind_(kind) {}

}  // namespace gpujob
