// The most that earlier launches can have left in L2 and L3, worked out without timing them.
#pragma once

#include <algorithm>
#include <cstdint>

#include "memory/packet.h"
#include "report/analysis/capabilities.h"

namespace warpsim {

class L2Leftovers {
 public:
  explicit L2Leftovers(const Machine& machine)
      : room_{static_cast<std::uint64_t>(l2_bytes(machine) + l3_bytes(machine))},
        has_prefetcher_{has_prefetcher(machine, "l1") || has_prefetcher(machine, "l2")},
        widens_misses_{setting(machine, "l2.fetch_size") > kSectorBytes} {}

  void start(const Kernel& kernel) {
    const auto asks_for_more = [](const Instruction& each) { return each.l2_fetch_bytes > 0; };
    fetches_ahead_ = has_prefetcher_ || widens_misses_ ||
                     std::ranges::any_of(kernel.instructions, asks_for_more);
  }

  // Whether a sector that this launch has not touched yet is sure to come from DRAM.
  bool is_cold() const { return bytes_ == 0 && !fetches_ahead_; }

  // Returns the bytes of its input that the launch may have found there. Those are the ones that
  // earlier launches touched, unless any of them fetched ahead.
  std::uint64_t end(std::uint64_t touched_sectors, std::uint64_t inputs_touched_before) {
    const std::uint64_t found =
        has_fetched_ahead_ ? bytes_ : std::min(bytes_, inputs_touched_before * kSectorBytes);
    has_fetched_ahead_ = has_fetched_ahead_ || fetches_ahead_;
    bytes_ += touched_sectors * (fetches_ahead_ ? kLineBytes : kSectorBytes);
    if (has_prefetcher_ || bytes_ > room_) bytes_ = room_;
    return found;
  }

 private:
  std::uint64_t room_;
  bool has_prefetcher_;  // which may fetch anything
  bool widens_misses_;
  bool fetches_ahead_ = false;  // in this launch, a miss may bring more than its sectors
  bool has_fetched_ahead_ = false;
  std::uint64_t bytes_ = 0;
};

}  // namespace warpsim
