// The sectors that each launch touches, counted once each: the bytes that had to move.
//
// It looks at the requests bound for L2. L1 is empty at a launch and writes through, so every
// sector comes by. Code, constants and local memory are left out.
#pragma once

#include <array>
#include <memory>
#include <unordered_map>

#include "base/param.h"
#include "memory/packet.h"

namespace warpsim {

class Footprint {
 public:
  explicit Footprint(const Scope& root) : scope_{root.child("footprint")} {}

  void touch(const Packet& request);
  void forget(LaunchSlot launch) {
    pages_[launch] = Pages{};
    recent_ = {};
  }

 private:
  static constexpr Address kPageLines = 256;
  // A launch is followed over 32 GiB. Beyond that it is undercounted, so bounds stay bounds.
  static constexpr std::size_t kMostPages = 1 << 20;
  using Lines = std::array<std::uint8_t, kPageLines>;  // the sectors read, and above them written

  // A stream leaves all the lines of a page alike, and then one byte does for them.
  struct Page {
    std::unique_ptr<Lines> lines;
    std::uint8_t every_line = 0;  // if there are no `lines`

    Lines& unfold();
    void fold_if_alike();
  };
  using Pages = std::unordered_map<Address, Page>;
  struct Recent {
    Page* page = nullptr;
    Lines* lines = nullptr;
    Address number = 0;
    LaunchSlot launch = 0;
  };

  Scope scope_;
  Counter read_{scope_, "read_sectors", Unit::sectors,
                "Distinct global sectors that a launch read, by loads or atomics"};
  Counter written_{scope_, "written_sectors", Unit::sectors,
                   "Distinct global sectors that a launch wrote, by stores or atomics"};
  Counter input_{scope_, "input_sectors", Unit::sectors,
                 "Those read before the launch had written to them"};
  std::array<Pages, kLaunchSlots> pages_;
  std::array<Recent, 251> recent_{};  // saves searching; a prime, so that aligned buffers spread
};

}  // namespace warpsim
