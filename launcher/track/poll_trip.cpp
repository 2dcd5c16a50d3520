#include "track/poll_trip.hpp"

#include <fmt/core.h>

#include "store/run_store.hpp"
#include "track/submit_trip.hpp"
#include "track/wrapper.hpp"
#include "util/shell.hpp"

namespace gpujob::track {
namespace {

constexpr std::int64_t kBytesPerTrip = std::int64_t{64} << 20;

std::string define(std::string_view function, const std::string& code) {
  return fmt::format("{}() {{ eval {}; }}\n", function, shell_quote(code));
}

std::string scheduler_code(const std::vector<PolledRun>& runs, std::int64_t now) {
  const Route& route = runs.front().record.route;
  std::vector<sched::JobRef> jobs;
  std::string ids;
  for (const PolledRun& run : runs) {
    jobs.push_back(job_ref(run.record, now));
    const std::string_view token = token_of(run.record.job_name);
    if (!token.empty()) ids += fmt::format(" [{}]={}", token, shell_quote(jobs.back().id));
  }
  const sched::Backend& backend = sched::backend_for(route.scheduler);
  std::string queue_query = backend.queue_query(jobs);
  if (!route.machine.empty()) {
    queue_query = fmt::format("[[ $(uname -n) == {} ]] || fail_with {} || exit\n{}",
                              shell_quote(route.machine),
                              shell_quote("the job was started on " + route.machine), queue_query);
  }
  return fmt::format("declare -A job_ids=({})\n{}{}ask_scheduler\n", ids,
                     define("queue_query", queue_query),
                     define("history_query", backend.history_query(jobs)));
}

std::string watch_code(const std::vector<PolledRun>& runs, const PollOrder& order) {
  std::int64_t log_bytes = 0;
  std::size_t markers = 0;
  for (const PolledRun& run : runs) {
    markers += run.known_markers;
    for (const auto& [path, size] : run.at_home) log_bytes += path.starts_with("log") ? size : 0;
  }
  const bool watches_logs = order.with_logs && !runs_in_place(runs.front().record.route);
  return fmt::format("watch_folders {} {:.3f} {} {}", order.watch / order.tick,
                     std::chrono::duration<double>(order.tick).count(), markers,
                     watches_logs ? std::to_string(log_bytes) : "");
}

// A run's last files come in the trip that sees its exit marker, or else in the one after its end.
std::string copy_code(const PolledRun& polled, std::size_t index, bool with_logs) {
  const RunRecord& run = polled.record;
  const bool in_place = runs_in_place(run.route);
  if (is_finished(run) || (in_place && run.outputs.empty())) return {};
  Strings logs{"send_files", std::to_string(index),
               store::work_folder(run.site_root, run.summary.group)};
  for (const auto& [path, size] : polled.at_home) {
    logs.push_back(fmt::format("have:{}:{}", size, path));
  }
  if (!in_place) logs.emplace_back("logs");
  Strings all = logs;
  if (!in_place) all.emplace_back("results");
  for (const std::string& pattern : run.outputs) all.push_back("output:" + pattern);
  all.emplace_back("all");

  if (is_over(run.summary.state)) return shell_join(all) + "\n";
  return fmt::format("if [[ -e ${{folders[{}]}}/exit ]]; then {}; else {}; fi\n", index,
                     shell_join(all), with_logs ? shell_join(logs) : ":");
}

std::optional<std::size_t> read_index(std::string_view word, std::size_t count) {
  const std::optional<std::int64_t> index = parse_integer(word);
  if (!index || *index < 0 || static_cast<std::size_t>(*index) >= count) return std::nullopt;
  return static_cast<std::size_t>(*index);
}

// "INDEX started[.MEMBER] JOB TIME [SIZE]" or "INDEX exit[.MEMBER] STATUS TIME ENDING". A marker
// that is anything else, as on a full disk, counts as not written.
void read_marker(const Strings& words, Observation& seen) {
  constexpr std::int64_t kLatestTime = 100'000'000'000;
  if (words.size() < 4) return;
  const std::string_view name = std::string_view(words[1]).substr(0, words[1].find('.'));
  const std::int64_t time = parse_integer(words[3]).value_or(-1);
  if (time < 0 || time > kLatestTime) return;
  const std::string last = words.size() > 4 ? words[4] : "";
  const std::int64_t status = parse_integer(words[2]).value_or(-1);
  if (name == "started") {
    seen.starts.push_back({.job_id = words[2], .time = time, .array_size = parse_integer(last)});
  } else if (name == "exit" && status >= 0 && status <= 255 &&
             (last == "exited" || last == "signalled")) {
    seen.exits.push_back(
        {.status = static_cast<int>(status), .time = time, .signalled = last == "signalled"});
  }
  seen.is_array = seen.is_array || name != words[1];
}

void read_markers(std::string_view text, PollReply& reply) {
  for (const std::string& line : split_lines(text)) {
    const Strings words = split_words(line);
    const auto index = words.empty() ? std::nullopt : read_index(words[0], reply.seen.size());
    if (!index) continue;
    ++reply.marker_counts[*index];
    read_marker(words, reply.seen[*index]);
  }
}

// Ids are used again, so a job is known by its token. Only in the live queue, and only if its name
// has none, is it known by its id: a user or a site may rename a job.
void match_jobs(const std::vector<PolledRun>& runs, const std::vector<sched::JobStatus>& queue,
                const std::vector<sched::JobStatus>& history, PollReply& reply) {
  using Index = std::map<std::string_view, std::vector<sched::JobStatus>>;
  Index by_token;
  Index by_id;
  Index past_by_token;
  for (const sched::JobStatus& job : queue) {
    const std::string_view token = token_of(job.name);
    (token.empty() ? by_id[job.id] : by_token[token]).push_back(job);
  }
  for (const sched::JobStatus& job : history) {
    // Accounting can show a job as running for ever, if it missed the end.
    if (job.phase >= sched::JobPhase::exited) past_by_token[token_of(job.name)].push_back(job);
  }
  past_by_token.erase("");
  by_id.erase("");
  for (std::size_t index = 0; index < runs.size(); ++index) {
    const RunRecord& run = runs[index].record;
    const std::string_view token = token_of(run.job_name);
    const auto& listed = by_token.contains(token) ? by_token[token] : by_id[run.summary.job_id];
    reply.seen[index].jobs = listed.empty() ? past_by_token[token] : listed;
  }
}

void read_scheduler(const std::vector<PolledRun>& runs, const std::vector<Part>& parts,
                    PollReply& reply) {
  const sched::Reply* queue = find_part(parts, "queue");
  if (queue == nullptr) return;
  reply.scheduler_asked = true;
  for (Observation& seen : reply.seen) seen.scheduler_asked = true;
  const sched::Backend& backend = sched::backend_for(runs.front().record.route.scheduler);
  const auto listed = backend.read_queue(*queue);
  if (!listed) {
    reply.scheduler_fault = sched::complaint(*queue);
    return;
  }
  const sched::Reply* history = find_part(parts, "history");
  match_jobs(runs, *listed,
             history != nullptr ? backend.read_history(*history) : std::vector<sched::JobStatus>{},
             reply);
}

// "file INDEX OFFSET PATH". The offset must be where the copy at home ends.
void read_file(const Strings& words, std::size_t index, const PolledRun& run, Part& part,
               PollReply& reply) {
  if (words.size() < 4 || part.reply.status != 0) return;
  const std::string path = join(Strings(words.begin() + 3, words.end()), " ");
  const auto known = run.at_home.find(path);
  const std::int64_t offset = known == run.at_home.end() ? 0 : known->second;
  if (!store::is_copyable(path) || parse_integer(words[2]) != offset) return;
  reply.files.push_back({index, offset, path, std::move(part.reply.out)});
}

}  // namespace

sched::JobRef job_ref(const RunRecord& run, std::int64_t now) {
  return {.id = run.summary.job_id,
          .name = run.job_name,
          .cluster = run.cluster,
          .age_seconds = std::max<std::int64_t>(now - run.summary.created, 0)};
}

std::string poll_script(const std::vector<PolledRun>& runs, const PollOrder& order,
                        std::int64_t now) {
  Strings folders;
  std::string claims;
  std::string copies;
  for (std::size_t index = 0; index < runs.size(); ++index) {
    const RunRecord& run = runs[index].record;
    folders.push_back(store::run_folder(run.site_root, run.summary.id));
    if (run.summary.job_id.empty()) {
      claims += fmt::format("part 'claim {}' {} {}\n", index,
                            run.cancel_requested ? "withdraw" : "show_claim",
                            shell_quote(claim_path(run)));
    }
    copies += copy_code(runs[index], index, order.with_logs);
  }
  // The markers come after the queue, so that a job which ends meanwhile is not missed.
  return fmt::format(
      "export LC_ALL=C\nfolders=({})\nbudget={}\nif ! {}; then\n{}\nfi\n"
      "{}part markers list_markers\n{}",
      shell_join(folders), kBytesPerTrip, watch_code(runs, order),
      order.ask_scheduler ? scheduler_code(runs, now) : ":", claims, copies);
}

PollReply read_poll(const std::vector<PolledRun>& runs, std::vector<Part> parts) {
  PollReply reply{.seen = std::vector<Observation>(runs.size()),
                  .marker_counts = std::vector<std::size_t>(runs.size()),
                  .all_sent = std::vector<bool>(runs.size()),
                  .more_to_send = find_part(parts, "more") != nullptr};
  for (Part& part : parts) {
    const Strings words = split(part.name, ' ');
    const auto index = words.size() < 2 ? std::nullopt : read_index(words[1], runs.size());
    if (!index) continue;
    if (words[0] == "claim") reply.seen[*index] = read_claim(runs[*index].record, part.reply);
    if (words[0] == "file") read_file(words, *index, runs[*index], part, reply);
    if (words[0] == "sent") reply.all_sent[*index] = true;
  }
  if (const sched::Reply* markers = find_part(parts, "markers")) read_markers(markers->out, reply);
  read_scheduler(runs, parts, reply);
  return reply;
}

}  // namespace gpujob::track
