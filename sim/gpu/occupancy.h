// How many blocks of a launch fit an SM at once, and which resource decides that.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "isa/kernel.h"

namespace warpsim {

class SmResources;

struct Occupancy {
  int blocks_per_sm = 0;
  int warps_per_sm = 0;
  std::string limit;  // "warps", "blocks", "registers" or "shared_memory"
  std::array<std::int64_t, 4> blocks_allowed = {};  // by each of those alone
  std::int64_t carve_out_bytes = 0;  // of l1.size, which become shared memory for those blocks
};

// What one block takes, after rounding up to the units in which the SM hands things out.
struct BlockNeeds {
  int warps = 0;
  std::int64_t registers = 0;
  std::int64_t shared_bytes = 0;
};

BlockNeeds needs_of(const Launch& launch, const SmResources& sm);

// Throws InputError if not even one block fits, or the launch's shape is impossible.
Occupancy occupancy_of(const Launch& launch, const SmResources& sm);

}  // namespace warpsim
