#include <cstdlib>

#include "script/explain.hpp"
#include "script/front_matter.hpp"
#include "script/grid.hpp"
#include "script/user_words.hpp"
#include "util/error.hpp"
#include "util/escape.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace gpujob;
  using namespace gpujob::script;
  const std::string text(reinterpret_cast<const char*>(data), size);
  try {
    const std::string body = split_front_matter({"t", text}).body;
    const Variables variables{{"on", true}, {"off", false}, {"command", Strings{"a\nb", "c"}}};
    const auto parts = [&](const std::string&) { return std::optional(body); };
    finish_script(render_lines({"t", body}, variables, parts), true);
  } catch (const Error&) {
  }
  const Strings words = split(text, ' ');
  if (!contains(text, "{index}") && command_line(words, {{"index", "$i"}}) != shell_join(words))
    std::abort();
  try {
    const std::vector<Axis> axes = read_axes(words);
    if (combinations(axes).size() > kMaxCombinations) std::abort();
  } catch (const Error&) {
  }
  try {
    const std::string program = read_sources(words).program;
    if (shell_quote(program) != program) std::abort();
  } catch (const Error&) {
  }
  return 0;
}
