// The order in which a pointer chase visits its slots.
#pragma once

#include <numeric>
#include <utility>
#include <vector>

#include "harness/random.h"

namespace bench {

// next[i] follows i. Sattolo's shuffle: one cycle through every slot, so no chase falls into a
// short loop that a cache could hold.
inline std::vector<unsigned> random_cycle(size_t slots) {
  std::vector<unsigned> next(slots);
  std::iota(next.begin(), next.end(), 0U);
  for (size_t end = slots; end > 1; --end)
    std::swap(next[end - 1], next[random_bits(1, end) % (end - 1)]);
  return next;
}

inline unsigned slot_after(const std::vector<unsigned>& next, size_t steps) {
  unsigned slot = 0;
  for (size_t step = 0; step < steps % next.size(); ++step) slot = next[slot];
  return slot;
}

}  // namespace bench
