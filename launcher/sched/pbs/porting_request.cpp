#include <fmt/core.h>

#include "sched/pbs/lists.hpp"
#include "sched/pbs/porting.hpp"
#include "util/quantity.hpp"

namespace gpujob::sched {
namespace {

using Per = Amount::Per;

constexpr std::string_view kCountedKeys = "ppn ncpus gpus ngpus mpiprocs mem";
// The names that sites give the resource which picks a kind of card.
constexpr std::string_view kCardResources = "gpu_type gputype gpu_model accelerator_model";

class QsubRequest {
 public:
  QsubRequest(const Directives& directives, const Asked& asked, Portable& job)
      : options_(directives.options), asked_(asked), job_(job) {
    chunks_ = find_option(options_, find_option(options_, "select") ? "select" : "nodes");
    if (directives.dialect == Scheduler::pbspro) job_.threads = Count{};
  }

  Options run() {
    job_.seconds = asked_.seconds;
    if (chunks_) read_chunks(*chunks_);
    Options others;
    for (const Option& option : options_) {
      const bool is_overruled =
          find_option(options_, option.name) != &option && option.name != "-W";
      if (!is_overruled && !read(option)) others.push_back(option);
    }
    return others;
  }

 private:
  void leave(const std::string& text, int line, std::string why) {
    job_.left.push_back({{"", "", line}, text, std::move(why)});
  }

  void read_chunks(const Option& option) {
    const std::vector<Chunk> chunks = chunks_of(option);
    const auto differs = [&](const Chunk& chunk) {
      return std::ranges::any_of(split_words(kCountedKeys), [&](const std::string& key) {
        return chunk.text(key) != chunks.front().text(key);
      });
    };
    if (std::ranges::any_of(chunks, differs)) {
      leave(spell_qsub_option(option), option.line,
            "its parts differ; each node now gets the most of any");
    }
    // With place=pack, the chunks are parts of one node.
    const bool is_packed = contains(value_of(options_, "place"), "pack");
    const auto amount = [&](const AskedCount& each,
                            const AskedCount& all) -> std::optional<Amount> {
      if (!each) return std::nullopt;
      return Amount{is_packed ? value_or(all, 1) : each->value, Per::node, option.line};
    };
    job_.nodes = Count{is_packed ? 1 : value_or(asked_.nodes, 1), option.line};
    job_.tasks = amount(asked_.tasks_per_node, asked_.tasks);
    job_.cores = amount(asked_.cores_per_node, asked_.cores);
    job_.gpus = amount(asked_.gpus_per_node, asked_.gpus);
    job_.tasks_are_cores = option.name == "nodes";
    for (const Chunk& chunk : chunks) read_fields(chunk, option.line, is_packed ? chunk.count : 1);
    if (!job_.tasks_are_cores && job_.nodes->value > 1 &&
        !contains(value_of(options_, "place"), "scatter")) {
      job_.notes.push_back({option.line, Severity::note, "resources",
                            "chunks could share a node, and each now has a node of its own"});
    }
  }

  void read_fields(const Chunk& chunk, int line, std::int64_t on_one_node) {
    if (!chunk.host.empty()) leave(chunk.host, line, "it names a node of the old site");
    for (const std::string& word : chunk.properties) {
      if (one_of(word, "shared default exclusive exclusive_process exclusive_thread")) {
        job_.notes.push_back({line, Severity::note, "resources",
                              fmt::format("the GPU mode :{} is left to the site", word)});
      } else {
        job_.features.push_back({":" + word, word, line});
      }
    }
    for (const auto& [key, value] : chunk.keys) {
      const std::string text = fmt::format("{}={}", key, value);
      const auto mib = parse_size_mib(value);
      if (key == "mem" && mib) {
        const std::int64_t most =
            std::max(job_.memory_mib.value_or(Amount()).value, *mib * on_one_node);
        job_.memory_mib = Amount{most, Per::node, line};
      } else if (key == "ompthreads" && parse_count(value)) {
        job_.threads = Count{parse_count(value).value_or(0), line};
      } else if (!one_of(key, kCountedKeys) || key == "mem") {
        job_.features.push_back({":" + text, one_of(key, kCardResources) ? value : text, line});
      }
    }
  }

  bool read_amount(const Option& option) {
    const auto count = parse_count(option.value);
    const auto mib = made_of(option.value, kDigits) ? std::nullopt : parse_size_mib(option.value);
    const bool has_memory = find_option(options_, "mem") || find_option(options_, "pmem");
    if (one_of(option.name, "ncpus procs") && count && !chunks_) {
      job_.tasks = job_.cores = Amount{*count, Per::job, option.line};
      job_.tasks_are_cores = true;
    } else if (option.name == "ngpus" && count && !chunks_) {
      job_.gpus = Amount{*count, Per::job, option.line};
    } else if (mib && !job_.memory_mib &&
               (one_of(option.name, "mem pmem") ||
                (one_of(option.name, "vmem pvmem") && !has_memory))) {
      job_.memory_mib = Amount{*mib, option.name[0] == 'p' ? Per::core : Per::job, option.line};
      if (!has_memory) {
        job_.notes.push_back({option.line, Severity::note, "resources",
                              "the limit on virtual memory becomes a request for real memory"});
      }
    } else {
      return false;
    }
    return true;
  }

  bool read(const Option& option) {
    const Option written{spell_qsub_option(option), option.value, option.line};
    // Moab's partition, like a queue, only says where on the old site the job runs.
    if (option.name == "-q" || (option.name == "partition" && !find_option(options_, "-q"))) {
      job_.queue = written;
    } else if (option.name == "-A" || (option.name == "-P" && !find_option(options_, "-A"))) {
      job_.account = written;
    } else if (one_of(option.name, "-t -J")) {
      job_.array = written;
    } else if (one_of(option.name, kCardResources) || option.name == "feature") {
      for (const std::string& word : split_words(option.value, ":"))
        job_.features.push_back({fmt::format("-l {}={}", option.name, word), word, option.line});
    } else {
      return &option == chunks_ || option.name == "walltime" || read_amount(option);
    }
    return true;
  }

  const Options& options_;
  const Asked& asked_;
  Portable& job_;
  const Option* chunks_ = nullptr;
};

}  // namespace

Options read_qsub_request(const Directives& directives, const Asked& asked, Portable& job) {
  return QsubRequest(directives, asked, job).run();
}

}  // namespace gpujob::sched
