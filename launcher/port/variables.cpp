#include <fmt/core.h>

#include "port/move.hpp"
#include "util/escape.hpp"
#include "util/range_lists.hpp"

// A variable gets the new scheduler's name for it. Where there is none, the script sets one of its
// own, and not the old name: by that, MPI and PyTorch would take the job for the old scheduler's.
namespace gpujob::port {
namespace {

using sched::Fact;

const Fact* fact_in(const Move& move, const std::string& variable) {
  return first_that(move.old_traits().porting->facts, [&](const Fact& fact) {
    return one_of(variable, fact.variables) &&
           (fact.when != Fact::When::in_array || move.is_array()) &&
           (fact.when != Fact::When::with_disk || move.wanted.wish(Wish::disk));
  });
}

// Code for what any job can find out, and figures for what the directives fix.
Values facts_of_plan(const Move& move) {
  const Resources& size = move.plan.resources;
  const auto hosts = move.new_traits().porting->list_hosts.front();
  Values facts{{"USER", "$USER"},        {"HOME", "$HOME"},
               {"SHELL", "$SHELL"},      {"LANG", "$LANG"},
               {"PATH", "${PATH}"},      {"NODE", "$(hostname -s)"},
               {"DISK", "$(mktemp -d)"}, {"NODELIST", fmt::format("$({} | paste -sd, -)", hosts)}};
  const auto add = [&](const char* name, std::int64_t figure) {
    facts[name] = std::to_string(figure);
  };
  add("NODES", size.nodes);
  add("TASKS", std::int64_t{size.tasks} * size.nodes);
  add("TASKS_PER_NODE", size.tasks);
  add("CORES", std::int64_t{size.cpus} * size.nodes);
  add("CORES_PER_NODE", size.cpus);
  add("CORES_PER_TASK", size.cpus / size.tasks);
  add("GPUS", std::int64_t{size.gpus} * size.nodes);
  add("GPUS_PER_NODE", size.gpus);
  add("GPUS_PER_TASK", size.gpus / size.tasks);
  if (size.gpus > 0) add("CORES_PER_GPU", size.cpus / size.gpus);
  if (size.memory_mib) add("MEMORY_PER_NODE", *size.memory_mib);
  if (size.memory_mib) add("MEMORY_PER_CORE", *size.memory_mib / size.cpus);
  if (move.wanted.seconds) add("SECONDS", size.seconds);
  if (value_or(move.wanted.threads, 0) > 0) add("THREADS", move.wanted.threads->value);
  if (const auto indices = expand_indices(move.wanted.array.value); !indices.empty()) {
    add("MEMBERS", std::ssize(indices));
    add("FIRST_INDEX", indices.front());
    add("LAST_INDEX", indices.back());
  }
  return facts;
}

// The command that prints what such a file had.
std::string lines_of_file(const Move& move, std::string_view fact) {
  const Resources& size = move.plan.resources;
  const std::string& hosts = move.new_traits().porting->list_hosts.front();
  if (fact == "NODEFILE" && size.tasks == 1) return hosts;
  if (fact == "NODEFILE")
    return fmt::format("{} | awk '{{ for (i = 0; i < {}; i++) print }}'", hosts, size.tasks);
  if (fact != "GPUFILE" || size.nodes > 1) return "";
  return R"sh(echo "$CUDA_VISIBLE_DEVICES" | tr , '\n' | sed "s/^/$(hostname -s)-gpu/")sh";
}

// `lines` is the command that fills a file, if the variable is to name one.
std::string definition(const std::string& name, const std::string& code, const std::string& lines) {
  if (!lines.empty())
    return fmt::format(R"({0}=$(mktemp) && export {0} && {1} > "${0}")", name, lines);
  if (contains(code, "$(") || contains(code, "'"))
    return fmt::format("{0}={1} && export {0}", name, code);
  return fmt::format("export {0}={1}{2}{1}", name, contains(code, "$") ? "\"" : "", code);
}

class Variables {
 public:
  explicit Variables(Move& move)
      : move_(move), rewrite_(move.rewrite), of_plan_(facts_of_plan(move)) {
    for (const Word& word : rewrite_.words()) {
      if (word.text[0] < 'A' || word.text[0] > 'Z' || rewrite_.is_replaced(word) ||
          is_label(word) || sched::starts_directive(trim(rewrite_.code(word.line))))
        continue;
      std::vector<Word>& uses = uses_[word.text];
      if (uses.empty()) in_order_.push_back(word.text);
      uses.push_back(word);
    }
  }

  void run() {
    set_threads();
    for (const std::string& name : in_order_) {
      const Fact* fact = fact_in(move_, name);
      if ((fact || name.starts_with(move_.old_traits().job.variable_prefix)) &&
          !holds_still(name, fact))
        port(name, fact ? fact->name : "");
    }
    pass_on_index();
  }

 private:
  bool is_expanded(const Word& word) const {
    const std::string_view before = rewrite_.before(word);
    return before.ends_with('$') || before.ends_with("${") || before.ends_with("${#") ||
           before.ends_with("${!");
  }

  // As in: echo "NAME is $NAME"
  bool is_label(const Word& word) const {
    const std::string_view before = trim(rewrite_.before(word));
    return (before.starts_with("echo") || before.starts_with("printf")) && !is_expanded(word) &&
           !mentions(before, {"(", "$[", "`", "|", ";", "&"});
  }

  bool is_assigned(const std::string& name) const {
    return uses_.contains(name) && std::ranges::any_of(uses_.at(name), [&](const Word& word) {
             const std::string_view after = rewrite_.after(word);
             return !is_expanded(word) && after.starts_with('=') && !after.starts_with("==");
           });
  }

  // Under the same scheduler, a variable may yet come from the site, or from an option that has
  // gone.
  bool holds_still(const std::string& name, const Fact* fact) const {
    if (!move_.keeps_scheduler()) return false;
    if (!fact) return true;
    if (fact->when >= Fact::When::from_site) return move_.keeps_site();
    const std::string option = replace_all(lower(cut(name, '_').second), "_", "-");
    return fact->name != "NODEFILE" && fact->name != "THREADS" &&
           (!move_.job.option(option) || find_option(move_.written, option));
  }

  // Empty if the new job cannot know it.
  std::string code_for(std::string_view fact) const {
    const Option* folder = move_.wanted.wish(Wish::submit_folder);
    if (fact == "THREADS" && !of_plan_.contains(fact)) fact = "CORES_PER_NODE";
    if (fact == "NODEFILE" && move_.slots != move_.plan.resources.tasks) return "";
    const Fact* known = first_that(move_.new_traits().porting->facts, [&](const Fact& each) {
      return each.name == fact && !each.code.empty() &&
             (each.when != Fact::When::in_array || move_.is_array());
    });
    if (known && fact == "SUBMIT_DIR" && folder)
      return (folder->value.starts_with('/') ? "" : std::string(known->code) + "/") +
             shell_quote(folder->value);
    const auto figure = of_plan_.find(fact);
    return known ? std::string(known->code) : figure != of_plan_.end() ? figure->second : "";
  }

  void port(const std::string& name, std::string_view fact) {
    const std::vector<Word>& uses = uses_.at(name);
    const std::string code = code_for(fact);
    const std::string lines = code.empty() ? lines_of_file(move_, fact) : "";
    const bool is_own = is_assigned(name);
    const bool is_never_read =
        uses.front().column == 0 && (uses.size() == 1 || uses[1].line > uses[0].line);
    const bool is_prefixed = name.starts_with(move_.old_traits().job.variable_prefix);
    if (code == "$" + name || (is_own && (is_never_read || !is_prefixed || (code + lines).empty())))
      return;
    if (code.empty() && lines.empty()) return mark_uses(name, fact);
    if (fact == "ID" && move_.is_array()) mark_cutting_of_index(uses);
    std::string now = code.starts_with('$') ? code.substr(1) : "";
    if (is_own || !is_name(now)) {
      now = is_own ? name : unused_name(fact);
      move_.set_up(uses.front().line, "variable", definition(now, code, lines),
                   fmt::format("{} has no ${} of that form", move_.to.name, name));
      if (!move_.takes_setup()) return;
    }
    for (const Word& word : uses) rewrite_.replace(word, now);
  }

  std::string unused_name(std::string_view fact) const {
    std::string name = fmt::format("JOB_{}", fact);
    while (uses_.contains(name)) name += "_";
    return name;
  }

  void mark_uses(const std::string& name, std::string_view fact) {
    for (const Word& word : uses_.at(name)) {
      // An unknown name may be a file's or a job's.
      if (fact.empty() && !is_expanded(word) && !mentions(rewrite_.before(word), {"((", "env"}))
        continue;
      rewrite_.mark(word.line, "variable",
                    fmt::format("${} has no {} under {}", name,
                                fact.empty() ? "known counterpart" : "counterpart in this job",
                                display_name(move_.to.scheduler)));
    }
  }

  // 12[3].server has the array's number in it, and a plain number has not.
  void mark_cutting_of_index(const std::vector<Word>& uses) {
    for (const Word& word : uses) {
      if (!contains(rewrite_.after(word), "[")) continue;
      rewrite_.mark(word.line, "variable",
                    fmt::format("a member's id no longer has the array's number; that is {}",
                                code_for("ARRAY_NUMBER")));
    }
  }

  void set_threads() {
    const std::string name = "OMP_NUM_THREADS";
    const sched::AskedCount& threads = move_.wanted.threads;
    const bool was_counted_on =
        threads && !move_.keeps_scheduler() && uses_.contains(name) && !is_assigned(name);
    if (value_or(threads, 0) == 0 && !was_counted_on) return;
    move_.set_up(threads->line, "variable", fmt::format("export {}={}", name, code_for("THREADS")),
                 fmt::format("{} set ${}", display_name(move_.from().scheduler), name));
  }

  // A script that never reads the index leaves that to its program.
  void pass_on_index() {
    const std::string old(move_.old_traits().job.variables[sched::kArrayIndex]);
    const auto is_index = [&](const std::string& name) {
      const Fact* fact = fact_in(move_, name);
      return fact && fact->name == "INDEX";
    };
    if (!move_.is_array() || move_.keeps_scheduler() || std::ranges::any_of(in_order_, is_index))
      return;
    move_.set_up(move_.wanted.array.line, "variable",
                 fmt::format("export {}={}", old, code_for("INDEX")),
                 "the program may read the array's index by its old name");
  }

  Move& move_;
  Rewrite& rewrite_;
  const Values of_plan_;
  std::map<std::string, std::vector<Word>> uses_;
  Strings in_order_;
};

}  // namespace

bool uses_slots(const Move& move) {
  return std::ranges::any_of(move.rewrite.words(), [&](const Word& word) {
    const std::string text = "_" + lower(word.text) + "_";
    const Fact* fact = contains(word.text, "_") ? fact_in(move, word.text) : nullptr;
    return mentions(text, {"_mpi", "mpi_", "mpich", "mvapich"}) ||
           one_of(word.text, "aprun ibrun orterun charmrun horovodrun") ||
           (fact && one_of(fact->name, "NODEFILE TASKS TASKS_PER_NODE"));
  });
}

void port_variables(Move& move) { Variables(move).run(); }

}  // namespace gpujob::port
