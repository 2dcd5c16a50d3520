// The links that a node has, and the bus bandwidth that they should give.
#pragma once

#include <glob.h>

#include <cstdlib>
#include <functional>

#include "harness/fields.h"
#include "harness/nvml.h"
#include "harness/peaks.h"
#include "network/meeting.h"

namespace bench {

struct Links {
  std::string text;  // empty if none was found
  double peak_gbs;   // in one direction
  // Of the peak, from published results of nccl-tests; docs/network.md names them.
  double usual_share;
};

// The active ports that the GPUs can use, which is at most one each. A ring gives every port the
// same load, so the slowest sets the pace.
inline Links adapter_links(const std::string& sysfs, size_t gpus) {
  std::vector<std::pair<double, std::string>> ports;
  glob_t found = {};
  glob((sysfs + "/class/infiniband/*/ports/*").c_str(), 0, nullptr, &found);
  for (size_t i = 0; i < found.gl_pathc; ++i) {
    const std::string port = found.gl_pathv[i];
    if (read_text(port + "/state").find("ACTIVE") == std::string::npos) continue;
    const bool is_ethernet = read_text(port + "/link_layer").rfind("Ethernet", 0) == 0;
    ports.emplace_back(std::atof(read_text(port + "/rate").c_str()),
                       is_ethernet ? "RoCE" : "InfiniBand");
  }
  globfree(&found);
  if (ports.empty()) return Links();
  std::sort(ports.rbegin(), ports.rend());
  const size_t used = std::min(ports.size(), gpus);
  const std::pair<double, std::string>& slowest = ports[used - 1];
  return {to_text(used) + " x " + to_text(slowest.first) + " Gb/s " + slowest.second,
          static_cast<double>(used) * slowest.first / 8, 0.9};
}

// `architecture` is as in sm_61.
inline double nvlink_gbs(int architecture) {
  if (architecture == 60) return 20;
  if (architecture == 86) return 14.06;
  return architecture < 100 ? 25 : 50;
}

struct CardLinks {
  Links nvlink;
  Links pcie;
  bool admits_two_processes;
};

// Those of the card that has least.
inline CardLinks card_links(const std::string& addresses, int architecture) {
  const int most_nvlinks = 36;
  CardLinks least = {Links(), Links(), true};
  std::istringstream list(addresses);
  bool is_first = true;
  for (std::string address; std::getline(list, address, ','); is_first = false) {
    const Nvml nvml(address);
    int active = 0;
    for (int link = 0; link < most_nvlinks; ++link)
      active += nvml.read("nvmlDeviceGetNvLinkState", link) > 0 ? 1 : 0;
    const int generation = nvml.pcie_generation_max();
    const int width = nvml.pcie_width_max();
    const Links nvlink = {to_text(active) + " x NVLink", active * nvlink_gbs(architecture), 0.78};
    const Links pcie = {"PCIe " + to_text(generation) + " x" + to_text(width),
                        pcie_peak_gbs(generation, width), 0.38};
    if (is_first || nvlink.peak_gbs < least.nvlink.peak_gbs) least.nvlink = nvlink;
    if (is_first || pcie.peak_gbs < least.pcie.peak_gbs) least.pcie = pcie;
    if (nvml.read("nvmlDeviceGetComputeMode") > 0) least.admits_two_processes = false;
  }
  if (least.pcie.peak_gbs == 0) least.pcie = Links();
  return least;
}

}  // namespace bench
