#pragma once

#include "results/results.hpp"

// What a GPU's facts say about it, for the rules that weigh them.
namespace gpujob::results {

// As in sm_86; 0 if it is not known.
int architecture(const Device& gpu);
// With another process, or through MPS.
bool is_shared(const Device& gpu);
bool has_lowered_power_limit(const Device& gpu);
// Its speeds can be held against other readings: it was whole, alone and not built for debugging.
// Ask only once it has been judged.
bool has_telling_speeds(const Device& gpu);
// The job had no core on the card's NUMA node.
bool is_far_from_cores(const Device& gpu);
// The values of a curve such as "sm_clock_over_time", of that burn or else of both.
std::vector<double> burn_curve(const Device& gpu, std::string_view metric,
                               std::string_view test = {});

// A rate that depends on the card alone, and so repeats closely.
bool is_steady_rate(const Result& result);
// Between the card and pinned host memory, which the rest of the node can slow down.
bool is_host_copy(const Result& result);

// For a speed that is this share of what it should be, noise allowed for.
Verdict speed_verdict(double attained, const Device& gpu, const Result& result);
constexpr double kTooNoisy = 0.05;

// What a vendor asks for: "UUID GPU-..., serial number 1650..., PCI address ..., VBIOS unknown".
std::string describe_identity(const Device& gpu);

}  // namespace gpujob::results
