// What a write-back cache fetches and cleans. The timed slices and the warmer both follow these.
#pragma once

#include <algorithm>
#include <utility>

#include "memory/sectored_cache.h"

namespace warpsim {

// A sector that a write covers wholly is not read first.
inline SectorMask sectors_needed(const Packet& request) {
  return request.access == Access::write ? request.sectors & request.partial : request.sectors;
}

// What to ask the next level for. A read fetches at least `fetch_sectors` around each that misses.
inline SectorMask sectors_to_ask(const Packet& request, CacheLine found,
                                 std::uint8_t fetch_sectors = 0) {
  const std::uint8_t widened =
      std::max<std::uint8_t>(request.fetch_sectors, modifies(request.access) ? 0 : fetch_sectors);
  const SectorMask missing = sectors_needed(request) & ~found.valid;
  return sectors_to_fetch({.fetch_sectors = widened}, missing) & ~found.valid & ~found.pending;
}

// Calls write(key, sectors) for the dirty lines among the `span` around an evicted one. They share
// its DRAM row, which is now opened once for all of them. They stay in the cache.
template <typename Write>
void clean_neighbours(SectoredCache& cache, Address evicted, int span, Write write) {
  for (int other = 1; other < span; ++other) {
    CacheLine* const line = cache.find(evicted ^ other);
    if (line == nullptr || line->dirty == 0 || line->pending != 0) continue;
    write(evicted ^ other, std::exchange(line->dirty, 0));
  }
}

}  // namespace warpsim
