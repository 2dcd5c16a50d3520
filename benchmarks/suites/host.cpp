// Triad on the allocated cores. A program of its own, in C++03, that needs no CUDA.
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "harness/program.h"

namespace bench {
namespace {

const size_t kMebibyte = size_t(1) << 20;
const double kScalar = 3;

// Small whole numbers that differ from their neighbours: exact, and an indexing fault shows.
double input_b(size_t i) { return static_cast<double>(i % 8191); }
double input_c(size_t i) { return static_cast<double>(i % 127); }

size_t array_bytes() {
  long cache_bytes = 0;
#ifdef _SC_LEVEL3_CACHE_SIZE
  cache_bytes = std::max(0L, sysconf(_SC_LEVEL3_CACHE_SIZE));
#endif
  return std::min(256 * kMebibyte, std::max(64 * kMebibyte, 4 * static_cast<size_t>(cache_bytes)));
}

struct Team {
  pthread_barrier_t barrier;
  bool finished;
};

struct Worker {
  Team* team;
  size_t length;
  int cpu;  // negative: not pinned
  pthread_t thread;
  bool corrupt;
  size_t wrong;
};

void* work(void* argument) {
  Worker& worker = *static_cast<Worker*>(argument);
  if (worker.cpu >= 0) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(worker.cpu, &one);
    sched_setaffinity(0, sizeof one, &one);
  }
  // Each thread touches its own pages first, which places them on its NUMA node.
  const size_t length = worker.length;
  std::vector<double> answer(length, -1);
  std::vector<double> b(length);
  std::vector<double> c(length);
  for (size_t i = 0; i < length; ++i) {
    b[i] = input_b(i);
    c[i] = input_c(i);
  }
  double* const a = &answer[0];
  for (;;) {
    pthread_barrier_wait(&worker.team->barrier);
    if (worker.team->finished) break;
    for (size_t i = 0; i < length; ++i) a[i] = b[i] + kScalar * c[i];
    pthread_barrier_wait(&worker.team->barrier);
  }
  if (worker.corrupt) a[length / 2] += 1;
  size_t wrong = 0;
  for (size_t i = 0; i < length; ++i) wrong += a[i] != input_b(i) + kScalar * input_c(i);
  worker.wrong = wrong;
  return NULL;
}

struct TimeOnePass {
  Team* team;
  // The clock starts before the workers do: this thread may get no core while they run.
  double operator()() const {
    const double start = now_seconds();
    pthread_barrier_wait(&team->barrier);
    pthread_barrier_wait(&team->barrier);
    return now_seconds() - start;
  }
};

std::vector<int> allowed_cpus() {
  std::vector<int> cpus;
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return cpus;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET(cpu, &allowed)) cpus.push_back(cpu);
  }
  return cpus;
}

std::string check(const std::vector<Worker>& workers) {
  size_t wrong = 0;
  for (size_t w = 0; w < workers.size(); ++w) wrong += workers[w].wrong;
  return wrong == 0 ? "" : "wrong elements: " + to_text(wrong);
}

void measure(const Arguments& arguments, Recorder& recorder) {
  const size_t threads = static_cast<size_t>(std::max(1, arguments.number("--cores", 1)));
  const size_t length = array_bytes() / sizeof(double) / threads;
  // With more CPUs allowed than allocated, some are other jobs': leave the choice to the kernel.
  const std::vector<int> cpus = allowed_cpus();
  const bool pin = cpus.size() == threads;

  Team team = Team();
  pthread_barrier_init(&team.barrier, NULL, static_cast<unsigned>(threads + 1));
  std::vector<Worker> workers(threads);
  for (size_t w = 0; w < threads; ++w) {
    workers[w].team = &team;
    workers[w].length = length;
    workers[w].corrupt = w == 0 && arguments.has("--corrupt");
    workers[w].cpu = pin ? cpus[w] : -1;
    if (pthread_create(&workers[w].thread, NULL, work, &workers[w]) != 0) {
      // The threads already started use this frame, so it must not unwind.
      recorder.failed(Result("triad"), "error", "cannot start " + to_text(threads) + " threads");
      _exit(recorder.exit_status());
    }
  }
  const TimeOnePass one_pass = {&team};
  const Budget budget = {0.02, 0.1, 0.25};
  const Summary seconds = sample_until_quiet(one_pass, budget);
  team.finished = true;
  pthread_barrier_wait(&team.barrier);
  for (size_t w = 0; w < threads; ++w) pthread_join(workers[w].thread, NULL);
  pthread_barrier_destroy(&team.barrier);

  const size_t bytes = threads * length * sizeof(double);
  recorder.checked(
      Result("triad").param("bytes", bytes).param("threads", threads).bandwidth(3 * bytes, seconds),
      check(workers));
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) { return bench::run_program(argc, argv, bench::measure); }
