// How long a launch's blocks are, before any of them has ended.
#pragma once

#include <cstdint>

#include "isa/kernel.h"
#include "report/results.h"

namespace warpsim {

// Runs the middle block by value and counts its warp instructions, up to about half a second's
// worth. A block changes memory, so this happens in a forked copy of the process: no buffer may be
// mapped shared. Gives 0 for a trace, for a kernel that may wait for others, and on any failure.
std::uint64_t rehearse_a_block(const Launch& launch, const Machine& machine);

}  // namespace warpsim
