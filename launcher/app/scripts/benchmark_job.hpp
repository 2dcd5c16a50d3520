#pragma once

#include <set>

#include "app/workspace.hpp"
#include "model/plan.hpp"
#include "script/render.hpp"

// What `script`, `bench` and `sweep` share: which tests run, what they need, and their script.
namespace gpujob::app {

struct BenchmarkChoice {
  Strings names;  // the suites and tests that were asked for
  Strings tests;
  bool needs_gpu = false;
  std::chrono::seconds time_per_gpu{0};
  std::chrono::seconds time_side_by_side{0};  // of the tests that all GPUs run at once
  bool managed = false;
  std::optional<int> burn_seconds;
  Strings network_tests;  // of `tests`
  std::chrono::seconds time_per_all_reduce{0};
  bool all_pairs = false;
  // In a sweep that has jobs on several nodes, their nodes.
  std::optional<std::set<std::string>> spanned;
};

// Each of `suites` is a list of suites or single tests; with none, it is `quick`.
BenchmarkChoice choose_benchmark(const Strings& suites, bool managed,
                                 std::optional<int> burn_seconds);
// Those of a job on so many nodes. A sweep divides them between its two kinds of job.
Strings tests_of_job(const BenchmarkChoice& choice, int nodes, const std::string& nodelist);
// The text of `bench --list`.
std::string describe_benchmarks();
Strings suite_and_test_names();
// The rates and times of each test.
std::map<std::string, Strings> figures_by_test();

// Resolves the request with the benchmark's needs as its defaults.
Plan plan_benchmark(Workspace& workspace, const Site& site, Request request,
                    const BenchmarkChoice& choice);
// What the template `benchmark` uses besides the job's variables. With no `results_folder`, each
// job writes to a folder of its own.
script::Variables benchmark_variables(Workspace& workspace, const Site& site, const Plan& plan,
                                      const BenchmarkChoice& choice,
                                      const std::string& results_folder);
// The files that the script reads, named gpujob-bench/...
std::vector<JobFile> benchmark_sources();

}  // namespace gpujob::app
