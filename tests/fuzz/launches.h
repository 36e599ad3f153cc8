// Uses the launches that a trace of any kind has made.
#pragma once

#include <string>

#include "exec/functional.h"
#include "simulator/run_input.h"

namespace warpsim::fuzz {

// Reads the first records of the first blocks.
inline void drain(const Launch& launch, int warp_size = 32) {
  constexpr std::uint64_t kMostBlocks = 3;
  constexpr std::uint64_t kMostThreads = 1024;  // a machine refuses more
  if (launch.block.count() > kMostThreads) return;
  Launch first = launch;
  first.grid = {static_cast<std::uint32_t>(std::min(launch.grid.count(), kMostBlocks))};
  run_functional(first, {.warp_size = warp_size, .resident_blocks = 2, .max_instructions = 500});
}

inline constexpr const char* kSmallMachine = "sm: {count: 1}";

// The timing model trusts its records, so it must see them too.
inline void time_briefly(const std::string& path, const std::string& machine = kSmallMachine) {
  Simulator simulator{Config::parse(machine), {.max_cycles = 2000, .max_instructions = 300}};
  run_input(simulator, {.input = path});
}

// That is slow, so only some inputs get it.
inline bool is_timed(const std::string& input) { return input.size() % 8 == 0; }

}  // namespace warpsim::fuzz
