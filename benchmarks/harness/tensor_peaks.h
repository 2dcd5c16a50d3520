// Looks a card up in tensor-peaks.csv.
#pragma once

#include <fstream>
#include <sstream>
#include <string>

#include "harness/peaks.h"

namespace bench {

// Operations per cycle and SM; zero where they are not known.
struct TensorPeaks {
  int fp16;
  int bf16;
  int tf32;
  int fp64;
  bool beyond_portable;  // only the generation's own instructions reach them
};

inline TensorPeaks find_tensor_peaks(const std::string& path, int architecture,
                                     const std::string& name) {
  std::ifstream table(path);
  for (std::string line; std::getline(table, line);) {
    std::istringstream row(line);
    TensorPeaks peaks = {};
    int sm = 0;
    char comma = 0;
    std::string words;
    std::string portable;
    std::getline(row >> sm >> comma >> std::ws, words, ',');
    row >> peaks.fp16 >> comma >> peaks.bf16 >> comma >> peaks.tf32 >> comma >> peaks.fp64 >>
        comma >> portable;
    peaks.beyond_portable = portable == "no";
    if (row && sm == architecture && (words == "*" || has_word(name, words))) return peaks;
  }
  return {};
}

inline double tensor_peak_gflops(int sms, int operations_per_sm, double clock_mhz) {
  return clock_mhz / 1e3 * sms * operations_per_sm;
}

}  // namespace bench
