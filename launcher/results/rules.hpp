#pragma once

#include <span>

#include "results/results.hpp"

// The rules behind judge_runs(). Each adds evidence to the devices that it blames or clears.
namespace gpujob::results {

// What a run set out to measure on a node.
struct Intent {
  bool is_known = false;
  Strings host_tests;
  Strings gpu_tests;
  std::optional<double> gpus;  // none: whichever it found
};

// A node of one run.
struct Node {
  Run* run = nullptr;
  Device* host = nullptr;
  std::span<Device> gpus;
  Intent intent;
};

inline bool uses_all_gpus(std::string_view test) {
  return test == "topology" || test == "montecarlo";
}

// A card by itself.
void judge_card(Device& gpu, const Node& node);
void judge_clock_and_throttling(Device& gpu);
void judge_host_link(Device& gpu);
void judge_driver_readings(Device& gpu);

// What is missing.
Intent intent_of(const Run& run, const Device& host);
void judge_completeness(const Node& node);
std::vector<Absence> find_absences(const Run& run);
// Of a node that this run should have had results of.
Absence absence_from(const RunSummary& run, const std::string& node);

// A node by itself.
void judge_node(const Node& node);
bool has_lost_gpus(const Node& node);
// A copy from this GPU to another, whose faults are the pair's.
bool is_of_a_pair(const Result& result, const Device& gpu);

// The nodes of one sweep or run, against each other.
void judge_pairs(const std::vector<Node>& nodes);
void judge_speeds_among_like(const std::vector<Node>& nodes);
void judge_settings_among_like(const std::vector<Node>& nodes);
void judge_network(const std::vector<Node>& nodes);
// The first few nodes that `pairs` has paired it with.
Strings partners_of(const Device& host);

// How far a counter rose during the tests; 0 unless it was read both before and after them.
inline double growth_of(const Device& device, const std::string& key) {
  const auto before = device.facts.number(key + "_before");
  const auto after = device.facts.number(key);
  return before && after ? *after - *before : 0;
}

// The middle value, or the higher of two: of two cards, the faster is the standard.
inline double upper_median(std::vector<double> values) {
  std::ranges::sort(values);
  return values.at(values.size() / 2);
}

}  // namespace gpujob::results
