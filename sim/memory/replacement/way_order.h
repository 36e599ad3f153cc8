// The ways of each set in a queue, from oldest to newest, for policies that evict the oldest.
#pragma once

#include <bit>

#include "base/host_cache.h"
#include "memory/replacement.h"
#include "memory/way_bytes.h"

namespace warpsim {

class WayOrder {
 public:
  explicit WayOrder(const Replacement::Context& cache)
      : ranks_{cache.sets, cache.ways}, newest_{static_cast<std::uint8_t>(cache.ways - 1)} {}

  void host_prefetch(int set) const { host_prefetch_line(ranks_.words(set).data()); }

  void make_newest(int set, int way) {
    const std::uint8_t rank = ranks_.get(set, way);
    if (rank == newest_) return;
    // Every rank above this way's drops by one. Only those keep their high bit in the subtraction.
    const std::uint64_t above = WayBytes::kLowBits * (rank + 1U);
    for (std::uint64_t& word : ranks_.words(set)) {
      word -= (((word | WayBytes::kHighBits) - above) & WayBytes::kHighBits) >> 7;
    }
    ranks_.put(set, way, newest_);
  }

  int oldest(int set, std::uint64_t candidates) const {
    for (std::uint8_t rank = 0;; ++rank) {
      const std::uint64_t ways = ranks_.matching(set, rank) & candidates;
      if (ways != 0) return std::countr_zero(ways);
    }
  }

 private:
  WayBytes ranks_;  // 0 is the oldest
  std::uint8_t newest_;
};

}  // namespace warpsim
