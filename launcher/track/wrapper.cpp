#include "track/wrapper.hpp"

#include <fmt/core.h>

#include "store/run_store.hpp"
#include "util/shell.hpp"

namespace gpujob::track {
namespace {

bool is_token_letter(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9');
}

// The comments that the scheduler reads: those before the first command.
std::string directive_header(std::string_view script, Scheduler scheduler) {
  const bool is_pbs = scheduler == Scheduler::torque || scheduler == Scheduler::pbspro;
  std::string header;
  bool continues = false;
  for (const std::string& line : split_lines(script)) {
    const std::string_view text = trim(line);
    if (!continues && (text.empty() || text.starts_with("#!") || (is_pbs && text[0] == ':'))) {
      continue;
    }
    if (!continues && text[0] != '#') break;
    // qsub continues a directive after a backslash, where bash would run the next line.
    continues = is_pbs && (continues || text.starts_with("#PBS")) && line.ends_with('\\');
    header += continues ? line.substr(0, line.size() - 1) : line + "\n";
  }
  return continues ? header + "\n" : header;
}

std::string_view streams_of(const RunRecord& run) {
  if (run.own_output) return "copied";
  return run.summary.kind == RunKind::program ? "apart" : "merged";
}

}  // namespace

std::string job_name(std::string_view name, const std::string& token) {
  constexpr std::size_t kLongestName = 100;
  std::string plain(name.substr(0, kLongestName));
  for (char& letter : plain) {
    const bool inside = &letter != plain.data() && contains("._+-", {&letter, 1});
    if (!is_token_letter(letter) && !(letter >= 'A' && letter <= 'Z') && !inside) letter = '_';
  }
  return plain.empty() ? token : plain + "-" + token;
}

std::string_view token_of(std::string_view name) {
  for (std::size_t end = name.size(); end >= kTokenLength; --end) {
    const std::string_view word = name.substr(end - kTokenLength, kTokenLength);
    const bool ends_word = end == name.size() || !is_token_letter(name[end]);
    if (ends_word && word.starts_with(kTokenPrefix) &&
        std::all_of(word.begin(), word.end(), is_token_letter)) {
      return word;
    }
  }
  return {};
}

std::string wrap_script(const RunRecord& run, std::string_view script,
                        std::string_view wrapper_code) {
  // Torque wants the first 50 bytes to be ASCII, so the user's own comments come later.
  return fmt::format(
      "#!/bin/bash\n"
      "# Written by gpujob to track script.sh, whose directives follow.\n"
      "{}\nrun_folder={}\nscheduler={}\nstreams={}\nset -- {}\n\n{}",
      directive_header(script, run.route.scheduler),
      shell_quote(store::run_folder(run.site_root, run.summary.id)), to_string(run.route.scheduler),
      streams_of(run), shell_join(run.arguments), wrapper_code);
}

}  // namespace gpujob::track
