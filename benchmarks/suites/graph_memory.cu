// How allocations inside CUDA graphs reuse addresses and memory, and what a graph saves in
// launches.
#include <memory>
#include <set>

#include "compat/graphs.h"
#include "harness/patterns.cuh"
#include "kernels/counter.cuh"

namespace bench {
namespace {

using Word = unsigned long long;
const int kAllocations = 8;

class Graph : NonCopyable {
 public:
  // Records what `work` queues on `stream`.
  Graph(cudaStream_t stream, const Work& work) {
    CUDA_CHECK(compat::begin_capture(stream));
    work();
    CUDA_CHECK(compat::end_capture(stream, &graph_));
  }
  ~Graph() { compat::destroy_graph(graph_); }
  void launch(cudaStream_t stream) const { CUDA_CHECK(compat::launch_graph(graph_, stream)); }

 private:
  compat::GraphExec graph_ = nullptr;
};

// Queues allocations that each write a pattern of their own, wait, and read it back. Memory that
// was handed out twice at once shows as wrong words.
class CheckedAllocations {
 public:
  CheckedAllocations(Session& session, size_t bytes) : session_(session), bytes_(bytes), wrong_(1) {
    CUDA_CHECK(compat::trim_graph_memory(session.card.ordinal));
    wrong_.clear();
  }

  void* allocate_and_use(cudaStream_t stream) {
    void* memory = nullptr;
    CUDA_CHECK(compat::allocate_async(&memory, bytes_, stream));
    Word* const words = static_cast<Word*>(memory);
    const size_t size = bytes_ / sizeof(Word);
    const Equals<RandomWords> own = {RandomWords{++allocations_}};
    fill_kernel<<<pattern_blocks(size), kPatternThreads, 0, stream>>>(words, size, own.pattern);
    hold_stream(session_.card, 0.02, stream);
    if (session_.arguments.has("--corrupt"))
      CUDA_CHECK(cudaMemsetAsync(words, 0, sizeof(Word), stream));
    count_wrong_kernel<<<pattern_blocks(size), kPatternThreads, 0, stream>>>(words, size, own,
                                                                             wrong_.data());
    check_launch();
    return memory;
  }

  void record(Result result) const {
    CUDA_CHECK(cudaDeviceSynchronize());
    session_.recorder.checked(
        result.param("allocations", kAllocations).param("bytes", bytes_),
        wrong_elements(wrong_.download()[0], allocations_ * bytes_ / sizeof(Word)));
  }

 private:
  Session& session_;
  const size_t bytes_;
  const Array<unsigned> wrong_;
  unsigned allocations_ = 0;
};

void measure_address_reuse(Session& session, size_t bytes) {
  CheckedAllocations allocations(session, bytes);
  const Stream stream;
  std::set<void*> addresses;
  const Graph graph(stream, [&] {
    for (int i = 0; i < kAllocations; ++i) {
      void* const memory = allocations.allocate_and_use(stream);
      addresses.insert(memory);
      CUDA_CHECK(compat::free_async(memory, stream));
    }
  });
  graph.launch(stream);
  allocations.record(Result("addresses_in_one_graph").value(addresses.size(), "addresses"));
}

enum class Lifetime { kFreedInGraph, kLeftAllocated };

void measure_footprint(Session& session, const char* metric, size_t bytes, int stream_count,
                       Lifetime lifetime) {
  CheckedAllocations allocations(session, bytes);
  const std::vector<Stream> streams(stream_count);
  std::vector<std::unique_ptr<Graph>> graphs;
  graphs.reserve(kAllocations);
  std::vector<void*> left_allocated;
  for (int i = 0; i < kAllocations; ++i) {
    graphs.emplace_back(new Graph(streams[0], [&] {
      void* const memory = allocations.allocate_and_use(streams[0]);
      if (lifetime == Lifetime::kLeftAllocated) return left_allocated.push_back(memory);
      CUDA_CHECK(compat::free_async(memory, streams[0]));
    }));
  }
  for (int i = 0; i < kAllocations; ++i) graphs[i]->launch(streams[i % stream_count]);
  unsigned long long held_bytes = 0;
  CUDA_CHECK(compat::graph_memory_bytes(session.card.ordinal, &held_bytes));
  allocations.record(Result(metric).value(static_cast<double>(held_bytes) / kMebibyte, "MiB"));
  for (void* memory : left_allocated) CUDA_CHECK(cudaFree(memory));
}

void measure_launches(Session& session) {
  const unsigned kernels = 100;
  const Stream stream;
  const auto measure = [&](const char* metric, const LaunchCounter& counter,
                           const Work& launch_all) {
    unsigned launches = 0;
    const Summary seconds = session.time_on_host([&] {
      launch_all();
      launches += kernels;
    });
    session.recorder.checked(
        Result(metric).param("kernels", kernels).median(seconds, 1e6 / kernels, "us"),
        counter.check(session, launches));
  };
  const auto queue_kernels = [&](const LaunchCounter& counter) {
    for (unsigned i = 0; i < kernels; ++i) counter.launch(stream);
  };

  const LaunchCounter in_stream;
  measure("launch_in_stream", in_stream, [&] { queue_kernels(in_stream); });
  const LaunchCounter in_graph;
  const Graph graph(stream, [&] { queue_kernels(in_graph); });
  measure("launch_in_graph", in_graph, [&] { graph.launch(stream); });
}

}  // namespace

void run_test(Session& session) {
  if (!compat::has_graphs()) throw Unsupported("needs CUDA 10.1 or newer");
  measure_launches(session);
  if (!compat::has_graph_memory(session.card.ordinal)) {
    return session.recorder.skipped(Result("footprint"),
                                    "needs CUDA 11.4 and a card with memory pools");
  }
  const size_t bytes = session.fit(64 * kMebibyte, kAllocations);
  measure_address_reuse(session, bytes);
  measure_footprint(session, "footprint_one_stream", bytes, 1, Lifetime::kFreedInGraph);
  measure_footprint(session, "footprint_many_streams", bytes, kAllocations,
                    Lifetime::kFreedInGraph);
  measure_footprint(session, "footprint_unfreed", bytes, 1, Lifetime::kLeftAllocated);
}

}  // namespace bench
