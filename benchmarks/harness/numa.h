// Where a card sits among the node's CPUs. C++03.
#pragma once

#include <sched.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <string>

namespace bench {

// The CPUs of a kernel list such as "0-3,8" that are also in `allowed`.
inline cpu_set_t cpus_in_both(const std::string& list, const cpu_set_t& allowed) {
  cpu_set_t both;
  CPU_ZERO(&both);
  std::istringstream ranges(list);
  for (std::string range; std::getline(ranges, range, ',');) {
    int first = 0;
    int last = 0;
    const int numbers = std::sscanf(range.c_str(), "%d-%d", &first, &last);
    if (numbers < 1) continue;
    if (numbers == 1) last = first;
    for (int cpu = first; cpu <= last && cpu < CPU_SETSIZE; ++cpu) {
      if (CPU_ISSET(cpu, &allowed)) CPU_SET(cpu, &both);
    }
  }
  return both;
}

class NumaPlace {
 public:
  explicit NumaPlace(const std::string& pci_bus_id) {
    const std::string folder = "/sys/bus/pci/devices/" + pci_bus_id;
    const std::string node = first_line(folder + "/numa_node");
    node_ = node.empty() ? -1 : std::atoi(node.c_str());
    cpu_set_t allowed;
    CPU_ZERO(&allowed);
    sched_getaffinity(0, sizeof allowed, &allowed);
    near_cpus_ = cpus_in_both(first_line(folder + "/local_cpulist"), allowed);
  }

  // Negative on a machine that has one node or does not say.
  int node() const { return node_; }
  bool has_near_cpu() const { return CPU_COUNT(&near_cpus_) > 0; }

  // Host memory goes to the node of the thread that allocates it. Stays within the job's CPUs.
  void move_thread_near() const {
    if (has_near_cpu()) sched_setaffinity(0, sizeof near_cpus_, &near_cpus_);
  }

 private:
  static std::string first_line(const std::string& path) {
    std::ifstream file(path.c_str());
    std::string line;
    std::getline(file, line);
    return line;
  }

  int node_;
  cpu_set_t near_cpus_;
};

}  // namespace bench
