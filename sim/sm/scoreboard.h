// A warp's scoreboard: for each register, when it will have been written, and when read.
//
// An instruction waits for writes to its sources (RAW) and to its results (WAW), and for reads of
// its results (WAR). Only accesses read late; other instructions read as they issue. NVIDIA's
// compiler encodes these waits in each instruction instead, to much the same effect.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

#include "base/host_cache.h"
#include "sm/decoded_kernel.h"
#include "sm/stalls.h"

namespace warpsim {

class Scoreboard {
 public:
  // A cycle from here up is not known yet: the access is still queued or in flight.
  static constexpr Cycle kUnknown = Cycle{1} << 50;
  static constexpr Cycle kUnknownWrite = kUnknown + (Cycle{1} << 32);  // outlasts any unknown read

  // What a wait is for: a pipe's result, an access's operands, or one of the RecentAccesses.
  using Source = std::uint8_t;
  static constexpr Source kPipe = 0;
  static constexpr Source kOperands = 1;
  static constexpr Source kFirstAccess = 2;

  struct Wait {
    Cycle until = 0;
    Stall reason = Stall::wait;
    Source source = kPipe;
  };

  void reset(std::size_t size) { stamps_.assign(size, 0); }

  void host_prefetch() const {
    constexpr std::size_t kMostEntries = 320;
    host_prefetch_bytes(stamps_.data(), stamps_.data() + std::min(stamps_.size(), kMostEntries));
  }

  // The longest wait among the instruction's registers.
  Wait wait_of(const Decoded& instruction) const {
    std::int64_t latest = 0;
    const std::uint32_t* entry = instruction.waits.data();
    do {
      static_assert(kWaitsAtOnce == 4);
      latest = std::max(
          {latest, stamps_[entry[0]], stamps_[entry[1]], stamps_[entry[2]], stamps_[entry[3]]});
    } while ((entry += kWaitsAtOnce) != std::to_address(instruction.waits.end()));
    return {latest >> (kReasonBits + kSourceBits),
            static_cast<Stall>(latest >> kSourceBits & kReasonMask), static_cast<Source>(latest)};
  }

  void set_written(const Decoded& instruction, Cycle at, Stall reason, Source source = kPipe) {
    for (const std::uint32_t entry : instruction.writes) stamps_[entry] = stamp(at, reason, source);
  }

  // Marks an access's operands as unread. The ticket is for set_read().
  std::uint32_t hold_operands(const Decoded& instruction) {
    ++last_ticket_;
    for (const std::uint32_t entry : instruction.late_reads) stamps_[entry] = held(last_ticket_);
    return last_ticket_;
  }

  // A register that a later access also holds stays held.
  void set_read(const Decoded& instruction, std::uint32_t ticket, Cycle at) {
    for (const std::uint32_t entry : instruction.late_reads) {
      if (stamps_[entry] == held(ticket))
        stamps_[entry] = stamp(at, Stall::short_scoreboard, kOperands);
    }
  }

 private:
  // The reason and the source sit below the cycle, so that one maximum finds all three.
  static constexpr int kSourceBits = 8 * sizeof(Source);
  static constexpr int kReasonBits = 4;
  static constexpr int kReasonMask = (1 << kReasonBits) - 1;
  static_assert(kStallCount <= kReasonMask + 1);
  static std::int64_t stamp(Cycle at, Stall reason, Source source) {
    return (at << kReasonBits | static_cast<int>(reason)) << kSourceBits | source;
  }
  static std::int64_t held(std::uint32_t ticket) {
    return stamp(kUnknown + ticket, Stall::short_scoreboard, kOperands);
  }

  std::vector<std::int64_t> stamps_;
  std::uint32_t last_ticket_ = 0;
};

}  // namespace warpsim
