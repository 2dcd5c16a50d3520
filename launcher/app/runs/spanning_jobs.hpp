#pragma once

#include "app/runs/benchmark_group.hpp"

namespace gpujob::app {

// Adds to a sweep the jobs that take several like nodes at once, for the tests of the links between
// them. Each has as many as the queue allows, up to `most_nodes`.
void add_spanning_jobs(Workspace& workspace, BenchmarkGroup& sweep, std::optional<int> most_nodes);

}  // namespace gpujob::app
