#include "cli/runs/log_echo.hpp"

#include "cli/console.hpp"
#include "cli/files.hpp"
#include "store/disk.hpp"
#include "store/run_store.hpp"

namespace gpujob::cli {
namespace {

constexpr std::size_t kBlockBytes = std::size_t{1} << 20;

// A progress bar's carriage returns become lines, as nothing may move the cursor.
std::string as_plain_text(std::string_view text) {
  return printable(replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n"));
}

// "3" for log.3 and log.3.err; empty for a job that is no array.
std::string member_of(const std::string& path) {
  const Strings words = split(path.substr(path.rfind('/') + 1), '.');
  return words.size() > 1 && parse_integer(words[1]) ? words[1] : "";
}

}  // namespace

LogEcho::LogEcho(const std::vector<RunRecord>& runs, Echo echo) : echo_(echo) {
  if (echo == Echo::none) return;
  for (const RunRecord& run : runs) run_ids_.push_back(run.summary.id);
}

void LogEcho::print_news() { print_all(false); }
void LogEcho::print_rest() { print_all(true); }

void LogEcho::print_all(bool to_the_end) {
  const store::RunStore store(state_folder());
  for (const std::string& id : run_ids_) {
    for (const std::string& path : store.log_files(id)) {
      const std::string member = member_of(path);
      const bool needs_heading = run_ids_.size() > 1 || !member.empty();
      const std::string heading =
          "==> " + id + (member.empty() ? "" : ", member " + member) + " <==";
      print_file(path, needs_heading ? heading : "", to_the_end);
    }
  }
}

void LogEcho::print_file(const std::string& path, const std::string& heading, bool to_the_end) {
  const bool is_errors = path.ends_with(".err") || path.ends_with(".scheduler");
  const Stream stream = echo_ == Echo::program && is_errors ? Stream::err : Stream::out;
  // A program's own output may be data on its way into a file.
  const bool as_it_is = echo_ == Echo::program && stream == Stream::out && !is_terminal(stream);
  std::int64_t& offset = printed_[path];
  while (true) {
    std::string text = store::read_from(path, offset, kBlockBytes).value_or("");
    const std::size_t lines_end = text.rfind('\n') + 1;
    if (text.size() == kBlockBytes ? lines_end > 0 : !to_the_end) text.resize(lines_end);
    if (text.empty()) return;
    if (!heading.empty() && heading != last_heading_) {
      print(heading + "\n", echo_ == Echo::program ? Stream::err : Stream::out);
    }
    last_heading_ = heading;
    print(as_it_is ? text : as_plain_text(text), stream);
    offset += std::ssize(text);
  }
}

std::string end_of_logs(const std::string& run_id) {
  const store::RunStore store(state_folder());
  std::string text;
  for (const auto& [path, size] : store.copied_sizes(run_id)) {
    if (!path.starts_with("log") || text.size() > 4 * kBlockBytes) continue;
    const std::int64_t start = std::max<std::int64_t>(size - std::int64_t{kBlockBytes}, 0);
    text += store::read_from(store.folder(run_id) + "/" + path, start, kBlockBytes).value_or("");
    if (!text.empty() && !text.ends_with('\n')) text += '\n';
  }
  return text;
}

}  // namespace gpujob::cli
