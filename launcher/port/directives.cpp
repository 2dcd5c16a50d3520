#include <fmt/core.h>

#include "port/move.hpp"
#include "sched/directive_lines.hpp"
#include "util/quantity.hpp"

// Each new directive takes the place of the one that it stands for.
namespace gpujob::port {
namespace {

class Header {
 public:
  explicit Header(Move& move) : move_(move), wanted_(move.wanted), rewrite_(move.rewrite) {}

  void run() {
    if (!move_.keeps_site()) drop_what_old_site_asked_for();
    keep_or_mark_leftovers();
    translate_wishes();
    for (const Option& option : move_.keeps_scheduler() ? wanted_.general : sched::Options())
      add(option.line, move_.old_traits().porting->spell(option));
    add_request();
    silence_foreign_lines();
    for (const HeaderLine& line : move_.header) lay_out(line);
    for (const std::string& text : by_line_[0]) rewrite_.put_in_header(0, prefixed(text));
    Findings unused;
    const sched::Asked asked = move_.new_traits().dialect.read_request(
        {move_.to.scheduler, move_.written}, move_.to, unused);
    move_.slots = std::max<std::int64_t>(1, value_or(asked.tasks, 1) / move_.plan.resources.nodes);
  }

 private:
  std::string prefixed(const std::string& text) const {
    return sched::directive_line(move_.to.scheduler, {.as_written = text});
  }

  // Of two with the same option, the first stays.
  void add(int line, const std::string& text) {
    const sched::Options options = sched::read_options(text, move_.to.scheduler);
    for (const Option& option : options) {
      const bool is_forbidden =
          std::ranges::any_of(move_.to.forbidden_directives, [&](const std::string& each) {
            return sched::option_name(each, move_.to.scheduler) == option.name;
          });
      if (is_forbidden)
        return rewrite_.mark(line, "directive",
                             fmt::format("{}: {} rejects a job that has it", text, move_.to.name));
      if (option.name != "-W" && find_option(move_.written, option.name)) return;
    }
    append(move_.written, options);
    by_line_[line].push_back(text);
  }

  void drop_what_old_site_asked_for() {
    Strings texts = move_.from().directives;
    if (move_.job.queue) append(texts, move_.job.queue->directives);
    const sched::Options own = sched::read_options(join(texts, " "), move_.from().scheduler);
    std::erase_if(wanted_.general, [&](const Option& option) {
      const Option* its = find_option(own, option.name);
      return its && its->value == option.value &&
             (!move_.keeps_scheduler() || tell_of_dropping(option));
    });
    std::erase_if(wanted_.left, [&](const sched::Leftover& left) {
      return find_option(own, left.option.name) && tell_of_dropping(left.option);
    });
  }

  bool tell_of_dropping(const Option& option) {
    rewrite_.note(option.line, "site",
                  fmt::format("{} is what {} asks of its jobs, and is left out",
                              move_.old_traits().porting->spell(option), move_.from().name));
    return true;
  }

  void keep_or_mark_leftovers() {
    const sched::Options known = sched::site_options(move_.to);
    for (const sched::Leftover& left : wanted_.left) {
      const Option& option = left.option;
      if (move_.keeps_scheduler() && !option.name.empty()) {
        const bool is_known = move_.keeps_site() ||
                              (find_option(known, option.name) && option.name != "constraint") ||
                              (option.name == "qos" && find_qos(move_.to.policy, option.value));
        if (left.is_of_site && is_known) add(option.line, left.text);
        if (!left.is_of_site || is_known) continue;
      }
      const std::string why =
          !left.why.empty() ? left.why
          : left.is_of_site
              ? fmt::format("nothing like it is known of {}", move_.to.name)
              : fmt::format("it has no translation for {}", display_name(move_.to.scheduler));
      rewrite_.mark(option.line, "directive", fmt::format("{}: {}", left.text, why),
                    left.is_of_site && !move_.knows_old_site
                        ? "if the old site has a site file, name it with --from"
                        : "");
    }
  }

  void translate_wishes() {
    sched::Portable job = wanted_;
    const sched::Portable by_site = move_.asked_by_new_site();
    if (move_.keeps_scheduler()) {
      std::erase_if(job.wishes, [](const auto& wish) { return wish.first != Wish::disk; });
    } else if (const Option* inherits = by_site.wish(Wish::inherits); !inherits->name.empty()) {
      if (job.wishes[Wish::inherits].value != inherits->value)
        rewrite_.note(job.wishes[Wish::inherits].line, "site",
                      fmt::format("{} asks for {}, which decides what the job inherits",
                                  move_.to.name, inherits->name));
      job.wishes.erase(Wish::inherits);
    }
    if (move_.plan.queue.whole_nodes) job.wishes.erase(Wish::exclusive);
    for (const Finding& note : wanted_.notes) {
      if (note.rule == "resources" || !move_.keeps_scheduler())
        rewrite_.note(note.line, note.rule, note.message);
    }
    for (const sched::Translation& each :
         move_.new_traits().porting->write(job, move_.to.scheduler)) {
      if (!each.refusal.empty())
        rewrite_.mark(each.wish.line, "directive", each.wish.name + ": " + each.refusal);
      if (!each.directive.empty()) add(each.wish.line, each.directive);
      if (!each.note.empty()) rewrite_.note(each.wish.line, "directive", each.note);
    }
    if (const Option* after = job.wish(Wish::dependency)) {
      rewrite_.note(
          after->line, "directive",
          "the dependency keeps its numbers, which must be those of jobs on " + move_.to.name);
    }
  }

  int line_of(Topic topic) const {
    const auto line = [](const auto& amount) { return amount ? amount->line : 0; };
    const std::map<Topic, int> lines{
        {Topic::account, wanted_.account.line},    {Topic::queue, wanted_.queue.line},
        {Topic::nodes, line(wanted_.nodes)},       {Topic::tasks, line(wanted_.tasks)},
        {Topic::cpus, line(wanted_.cores)},        {Topic::gpus, line(wanted_.gpus)},
        {Topic::memory, line(wanted_.memory_mib)}, {Topic::time, line(wanted_.seconds)},
        {Topic::array, wanted_.array.line}};
    if (lines.contains(topic) && lines.at(topic) > 0) return lines.at(topic);
    if (topic < Topic::nodes || topic > Topic::memory) return 0;
    return wanted_.nodes ? wanted_.nodes->line : std::max(line(wanted_.tasks), line(wanted_.cores));
  }

  // A site whose GPUs are asked for in the usual way can also give each task its own.
  Site site_for_writing() {
    Site site = move_.to;
    const Resources& size = move_.plan.resources;
    const sched::AskedCount& each = wanted_.gpus_of_task;
    if (!each || each->value == size.gpus) return site;
    const bool can_bind = move_.keeps_scheduler() && each->value * size.tasks == size.gpus &&
                          (site.gpu_request == GpuRequest::standard ||
                           site.gpu_request == GpuRequest::gpus_per_task || move_.keeps_site());
    if (can_bind) {
      site.gpu_request = GpuRequest::gpus_per_task;
    } else {
      rewrite_.mark(
          each->line, "resources", "each task had GPUs of its own, and now sees all of its node's",
          "let each rank choose by its local rank, as `gpujob script --template mpi` does");
    }
    return site;
  }

  // An amount that stays keeps its spelling too.
  std::string text_of(const sched::Directive& directive) const {
    if (!directive.as_written.empty()) return directive.as_written;
    std::string text = join(directive.words, " ");
    const Resources& size = move_.plan.resources;
    const sched::Asked& asked = move_.job.asked;
    const bool stays =
        (directive.topic == Topic::time && value_or(asked.seconds, 0) == size.seconds) ||
        (directive.topic == Topic::memory &&
         value_or(asked.memory_mib_per_node, 0) == size.memory_mib && wanted_.memory_mib &&
         wanted_.memory_mib->per == sched::Amount::Per::node);
    const Option* old = stays && move_.keeps_scheduler()
                            ? move_.job.option(sched::option_name(text, move_.to.scheduler))
                            : nullptr;
    return old ? move_.old_traits().porting->spell(*old) : text;
  }

  void add_request() {
    for (const sched::Directive& directive : sched::directives(site_for_writing(), move_.plan)) {
      const std::string text = text_of(directive);
      if (directive.topic == Topic::output) continue;
      if (directive.topic == Topic::time && !wanted_.seconds) {
        const std::string name = sched::option_name(text, move_.to.scheduler);
        if (find_option(move_.written, name)) continue;
        const bool is_needed = sched::is_required(move_.to, name);
        rewrite_.note(0, "resources",
                      is_needed
                          ? fmt::format("{} needs a time limit, so the job asks for {}",
                                        move_.to.name, describe_time(move_.plan.resources.seconds))
                          : fmt::format("the script sets no time limit, so {}'s default applies",
                                        move_.to.name));
        if (!is_needed) continue;
      }
      add(line_of(directive.topic), text);
    }
  }

  // What was a comment must not become a directive.
  void silence_foreign_lines() {
    const sched::Traits& traits = move_.new_traits();
    if (traits.family == move_.old_traits().family) return;
    const Strings& lines = move_.job.lines;
    for (const auto& line : sched::directive_lines(lines, {}, move_.to.scheduler)) {
      if (line.ignored != sched::Ignored::no) continue;
      rewrite_.erase(line.line);
      rewrite_.mark(
          line.line, "directive",
          fmt::format("{}: it was a comment, and would count now", trim(lines[line.line - 1])));
    }
    const std::string_view prefix = traits.dialect.translated_prefix;
    if (!prefix.empty() &&
        std::any_of(lines.begin() + move_.header.back().last_line, lines.end(),
                    [&](const std::string& line) { return line.starts_with(prefix); }))
      add(0, std::string(traits.porting->disregard));
  }

  // A line whose options all stay is left as it is, and what else belongs there goes above it.
  bool keep(const HeaderLine& line, const Strings& texts) {
    const auto is_among = [](const Option& option, const sched::Options& options) {
      return std::ranges::any_of(options, [&](const Option& other) {
        return other.name == option.name && other.value == option.value;
      });
    };
    const sched::Options now = sched::read_options(join(texts, " "), move_.to.scheduler);
    if (move_.old_traits().family != move_.new_traits().family || !line.fault.empty() ||
        line.options.empty() || !std::ranges::all_of(line.options, [&](const Option& option) {
          return is_among(option, now);
        }))
      return false;
    for (const std::string& text : texts) {
      const sched::Options options = sched::read_options(text, move_.to.scheduler);
      if (options.empty() || !is_among(options.front(), line.options))
        rewrite_.put_in_header(line.line, prefixed(text));
    }
    return true;
  }

  void lay_out(const HeaderLine& line) {
    Strings texts = by_line_[line.line];
    if (keep(line, texts)) return;
    for (int each = line.line; each <= line.last_line; ++each) rewrite_.erase(each);
    for (const Option& option : line.fault.empty() ? line.options : sched::Options()) {
      const Option* last = move_.job.option(option.name);
      if (last->value != option.value && option.name != "-W" && !move_.job.option("hetjob")) {
        rewrite_.note(line.line, "directive",
                      fmt::format("{} had no effect beside line {}, and is left out",
                                  move_.old_traits().porting->spell(option), last->line));
      }
    }
    if (!line.fault.empty()) {
      rewrite_.mark(line.line, "directive", fmt::format("{}: {}", line.text, line.fault),
                    "mend it in the old script, and port that again");
    }
    texts = mapped(texts, [&](const std::string& text) { return prefixed(text); });
    const std::string comment(trim(line.comment));
    if (texts.empty() && !comment.empty()) {
      texts.push_back((sched::starts_directive(comment) ? "#" : "") + comment);
    } else if (!comment.empty()) {
      texts.front() += (line.comment.starts_with('#') ? " " : "") + line.comment;
    }
    for (std::string& text : texts) rewrite_.put_in_header(line.line, std::move(text));
  }

  Move& move_;
  sched::Portable& wanted_;
  Rewrite& rewrite_;
  std::map<int, Strings> by_line_;  // 0: those that stand for none
};

}  // namespace

void port_directives(Move& move) { Header(move).run(); }

}  // namespace gpujob::port
