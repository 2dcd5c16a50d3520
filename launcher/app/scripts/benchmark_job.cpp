#include "app/scripts/benchmark_job.hpp"

#include <fmt/core.h>

#include "app/files.hpp"
#include "config/document.hpp"
#include "plan/resolve.hpp"
#include "sched/traits.hpp"

namespace gpujob::app {
namespace {

config::YamlNode test_list() { return config::parse_document(embedded("benchmarks/tests.yaml")); }

Strings tests_named(const config::YamlNode& list, const std::string& name) {
  if (const config::YamlNode& suite = list["suites"][name]) return suite.texts();
  for (const config::YamlNode& test : list["tests"].children) {
    if (test["name"].text == name) return {name};
  }
  throw Error(fmt::format("there is no suite or test named \"{}\"", name),
              suggest(name, suite_and_test_names()));
}

// Enough for each all-reduce to hang, which takes twice its time, and for a node to come late.
std::chrono::seconds network_time(const Plan& plan, const BenchmarkChoice& choice) {
  constexpr int kSharedSteps = 7;  // three to meet, three rounds of pairs, and one of all nodes
  const int nodes = plan.resources.nodes;
  const int own = has(choice.tests, "allreduce") ? 2 : 0;
  const int shared = nodes > 1 ? kSharedSteps : 0;
  return choice.time_per_all_reduce * (2 * (own + shared) + (choice.all_pairs ? nodes / 2 : 0));
}

std::chrono::seconds estimate_time(const Plan& plan, const BenchmarkChoice& choice) {
  constexpr std::chrono::minutes kStart{2};
  constexpr std::chrono::seconds kBuildPerTest{30};
  constexpr int kFirstQuickSm = 70;  // the tests' times are those of the slowest cards
  if (choice.spanned && plan.resources.nodes > 1) return kStart + network_time(plan, choice);
  const std::vector<int>& cards = plan.build.architectures;
  const int speed = !cards.empty() && cards.front() >= kFirstQuickSm ? 2 : 1;
  const auto tests =
      choice.time_side_by_side + choice.time_per_gpu * std::max(1, plan.resources.gpus);
  const auto burns = std::chrono::seconds{choice.burn_seconds.value_or(0)} *
                     std::ranges::count_if(choice.tests, [](const std::string& test) {
                       return test.ends_with("burn");
                     });
  return std::chrono::ceil<std::chrono::minutes>(kStart + kBuildPerTest * std::ssize(choice.tests) +
                                                 tests / speed + burns +
                                                 network_time(plan, choice));
}

// Each GPU has a process of its own, with a thread that waits for it and one that feeds the
// network.
void make_room_for_ranks(Workspace& workspace, const Site& site, Request& request) {
  constexpr std::int64_t kMibPerRank = 2048;
  JobDefaults& defaults = request.defaults;
  defaults.all_gpus = true;
  if (site.software.contains("nccl")) defaults.modules = site.software.at("nccl");
  const int gpus = plan::resolve(site, request, workspace.catalogue()).resources.gpus;
  defaults.cpus = std::max(defaults.cpus, 2 * gpus);
  defaults.memory_mib = std::max(defaults.memory_mib.value_or(0), kMibPerRank * gpus);
}

Strings expectations(const Plan& plan) {
  Strings words;
  for (const NodeType& type : plan.node_types) {
    if (type.gpu && !has(words, type.gpu->family))
      append(words, {"--expect-gpu", type.gpu->family});
  }
  const auto& driver = plan.node_types.front().driver;
  const bool one_driver = std::ranges::all_of(
      plan.node_types, [&](const NodeType& type) { return type.driver == driver; });
  if (driver && one_driver) append(words, {"--expect-driver", driver->text});
  if (const auto& cuda = plan.build.toolchain.cuda) append(words, {"--expect-cuda", cuda->text});
  return words;
}

}  // namespace

Strings suite_and_test_names() {
  const config::YamlNode list = test_list();

  Strings names = mapped(list["suites"].children, &config::YamlNode::key);
  for (const config::YamlNode& test : list["tests"].children) names.push_back(test["name"].text);
  return names;
}

std::map<std::string, Strings> figures_by_test() {
  const config::YamlNode list = test_list();
  std::map<std::string, Strings> figures;
  for (const config::YamlNode& test : list["tests"].children) {
    if (test["figures"]) figures[test["name"].text] = test["figures"].texts();
  }
  return figures;
}

BenchmarkChoice choose_benchmark(const Strings& suites, bool managed,
                                 std::optional<int> burn_seconds) {
  const config::YamlNode list = test_list();

  Strings wanted;
  Strings names = split_words(lower(join(suites, ",")), ",");
  if (names.empty()) names = {"quick"};
  for (const std::string& name : names) {
    append(wanted, tests_named(list, name));
  }
  BenchmarkChoice choice{.names = names, .managed = managed, .burn_seconds = burn_seconds};
  for (const config::YamlNode& test : list["tests"].children) {
    if (!has(wanted, test["name"].text)) continue;
    choice.tests.push_back(test["name"].text);
    choice.needs_gpu = choice.needs_gpu || test["gpu"].is_true();
    const std::chrono::seconds time{parse_integer(test["seconds"].text).value()};
    if (test["network"].is_true()) {
      choice.network_tests.push_back(test["name"].text);
      choice.time_per_all_reduce = std::max(choice.time_per_all_reduce, time);
      continue;
    }
    (test["side_by_side"].is_true() ? choice.time_side_by_side : choice.time_per_gpu) += time;
  }
  return choice;
}

Strings tests_of_job(const BenchmarkChoice& choice, int nodes, const std::string& nodelist) {
  if (!choice.spanned) return choice.tests;
  // Across two nodes, the all-reduce is their pair.
  if (nodes == 2 && has(choice.tests, "pairs")) return {"pairs"};
  if (nodes > 1) return choice.network_tests;
  Strings tests = choice.tests;
  if (choice.spanned->contains(nodelist)) std::erase(tests, "pairs");
  return tests;
}

std::string describe_benchmarks() {
  const config::YamlNode list = test_list();

  std::vector<Strings> rows{{"Tests:"}};
  for (const config::YamlNode& test : list["tests"].children) {
    rows.push_back({"  " + test["name"].text, test["summary"].text});
  }
  append(rows, {Strings{""}, Strings{"Suites:"}});
  for (const config::YamlNode& suite : list["suites"].children) {
    rows.push_back({"  " + suite.key, join(suite.texts(), ", ")});
  }
  return align_columns(rows);
}

Plan plan_benchmark(Workspace& workspace, const Site& site, Request request,
                    const BenchmarkChoice& choice) {
  request.defaults = {.cpus = 4,
                      .memory_mib = choice.needs_gpu ? 4096 : 2048,
                      .needs_cuda = choice.needs_gpu,
                      .finds_architecture = true};
  if (request.options.name.empty()) request.options.name = "bench";
  // One process measures all of a node's GPUs.
  if (request.tasks > 1 && sched::traits(site.scheduler).allocation.steps_inherit_task_share &&
      plan::resolve(site, request, workspace.catalogue()).resources.nodes > 1) {
    workspace.notices.note("the benchmark is one task on each node, so --ntasks only adds cores");
    if (!request.cpus && request.tasks > request.defaults.cpus) request.cpus = request.tasks;
    request.tasks.reset();
  }
  if (!choice.network_tests.empty()) make_room_for_ranks(workspace, site, request);
  // Time and memory follow from the cards that the job gets, which only a plan can tell.
  const Plan draft = plan::resolve(site, request, workspace.catalogue());
  request.defaults.seconds = estimate_time(draft, choice).count();
  constexpr std::int64_t kMibPerGpu = 1536;  // each has a process, with libraries and pinned memory
  if (choice.needs_gpu)
    request.defaults.memory_mib =
        std::max(*request.defaults.memory_mib, kMibPerGpu * draft.resources.gpus);
  // A long burn must not be cut to a queue's limit in silence.
  if (choice.burn_seconds && !request.seconds) request.seconds = request.defaults.seconds;
  return plan::resolve(site, request, workspace.catalogue());
}

script::Variables benchmark_variables(Workspace& workspace, const Site& site, const Plan& plan,
                                      const BenchmarkChoice& choice,
                                      const std::string& results_folder) {
  const bool find_gpus = !site.has_scheduler() && plan.resources.gpus > 0;
  const int nodes = plan.resources.nodes;
  const Strings tests = tests_of_job(choice, nodes, plan.options.nodelist);
  const bool uses_nccl = has(tests, "allreduce") || has(tests, "pairs");
  // By itself, this suite is shorter than its tests.
  const bool is_triage = choice.names == Strings{"triage"};
  Strings options{"--tests", join(is_triage ? choice.names : tests, ","), "--gpus",
                  find_gpus ? "auto" : std::to_string(plan.resources.gpus)};
  if (!results_folder.empty()) append(options, {"--results", results_folder});
  if (uses_nccl && !site.nccl.empty()) append(options, {"--nccl", site.nccl});
  if (choice.all_pairs && nodes > 1) options.emplace_back("--all-pairs");
  if (choice.spanned && nodes > 1) options.emplace_back("--only-across");
  if (choice.managed) options.emplace_back("--managed");
  if (choice.burn_seconds)
    append(options, {"--burn-seconds", std::to_string(*choice.burn_seconds)});
  const auto& cuda = plan.build.toolchain.cuda;
  const Toolkit* toolkit = cuda ? find_toolkit(workspace.catalogue(), *cuda) : nullptr;
  if (toolkit != nullptr && toolkit->newest_cxx < 11) options.emplace_back("--legacy");
  return {{"benchmark_options", options},
          {"expectations", expectations(plan)},
          {"nodes_meet", uses_nccl && nodes > 1}};
}

std::vector<JobFile> benchmark_sources() {
  return mapped(embedded_folder("benchmarks"), [](const NamedText& file) {
    return JobFile{"gpujob-bench/" + file.name, file.text};
  });
}

}  // namespace gpujob::app
