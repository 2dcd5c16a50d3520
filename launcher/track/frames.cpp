#include "track/frames.hpp"

#include <utility>

#include "util/shell.hpp"

namespace gpujob::track {

std::string framing_code(const std::string& tag) {
  return "tag=" + shell_quote(tag) + R"(
part() {
  local errors status
  printf '\n%s begin %s\n' "$tag" "$1"
  shift
  { errors=$("$@" 2>&1 >&3 3>&-); status=$?; } 3>&1
  printf '\n%s stderr\n%s\n%s end %s\n' "$tag" "$errors" "$tag" "$status"
}
)";
}

std::vector<Part> read_parts(std::string_view text, const std::string& tag) {
  const std::string opening = "\n" + tag + " ";
  std::vector<Part> parts;
  Part part;
  std::string_view expected = "begin";
  std::size_t body = 0;
  for (std::size_t at = text.find(opening); at != std::string_view::npos;
       at = text.find(opening, body)) {
    const std::size_t line_end = text.find('\n', at + 1);
    if (line_end == std::string_view::npos) break;
    const std::string_view line = text.substr(at, line_end - at).substr(opening.size());
    const std::string_view before = text.substr(body, at - body);
    body = line_end + 1;

    if (line.starts_with("begin ")) {
      part.name = line.substr(line.find(' ') + 1);
      expected = "stderr";
    } else if (line == "stderr" && expected == "stderr") {
      part.reply.out = before;
      expected = "end";
    } else if (line.starts_with("end ") && expected == "end") {
      part.reply.err = before;
      const std::int64_t status = parse_integer(line.substr(line.find(' ') + 1)).value_or(-1);
      part.reply.status = static_cast<int>(status);
      if (status >= 0 && status <= 255) parts.push_back(std::exchange(part, {}));
      expected = "begin";
    }
  }
  return parts;
}

const sched::Reply* find_part(const std::vector<Part>& parts, std::string_view name) {
  for (const Part& part : parts) {
    if (part.name == name) return &part.reply;
  }
  return nullptr;
}

}  // namespace gpujob::track
