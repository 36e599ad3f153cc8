// The counter behind each figure of an Interval.
#pragma once

#include <array>

#include "observe/profile.h"

namespace warpsim {

struct SeriesRate {
  const char* counter;
  std::uint64_t Interval::*field;
};

inline constexpr std::array<SeriesRate, 7> kSeriesRates{{
    {"sm.warp_instructions", &Interval::warp_instructions},
    {"sm.flops", &Interval::flops},
    {"shared.bytes", &Interval::shared_bytes},
    {"l1.bytes", &Interval::l1_bytes},
    {"l2.bytes", &Interval::l2_bytes},
    {"dram.bytes_read", &Interval::dram_bytes_read},
    {"dram.bytes_written", &Interval::dram_bytes_written},
}};

}  // namespace warpsim
