// Runs chosen blocks of one launch by value, and counts their work. That costs a fraction of timing
// them, and tells which blocks differ.
#pragma once

#include <functional>
#include <limits>
#include <span>
#include <vector>

#include "memory/packet.h"
#include "simulator/sampling/context.h"
#include "simulator/sampling/kernel_traits.h"
#include "simulator/sampling/tapes.h"
#include "simulator/sampling/work.h"

namespace warpsim::sampling {

// What one global access asks of one line.
struct LineUse {
  Address line = 0;
  std::uint16_t sm = 0;
  std::uint16_t step = 0;  // counts its warp's accesses, and wraps
  Access access = Access::read;
  SectorMask sectors = 0;
  SectorMask partial = 0;

  Packet packet() const {
    return {.line = line, .sm = sm, .access = access, .sectors = sectors, .partial = partial};
  }
};

using Blocks = std::vector<std::uint64_t>;  // their indexes in the grid
Blocks blocks_between(std::uint64_t first, std::uint64_t end);

// One from each of `count` equal stretches, at a scrambled place, so no period hides from them.
Blocks blocks_spread(std::uint64_t first, std::uint64_t end, std::uint64_t count);

class Survey {
 public:
  struct Request {
    Blocks blocks;
    bool taped = false;         // so that they can still be timed
    bool side_by_side = false;  // in waves as the machine would, and else one after another
    double most_effort = std::numeric_limits<double>::infinity();  // it stops soon after that
    std::function<void(std::span<const LineUse>)> on_lines = {};   // called after each batch
  };
  struct Findings {
    Work work;
    std::vector<double> efforts;  // of each block
    bool whole = false;           // they all ended
    bool failed = false;          // a taped block faulted or hung: timing it will tell
  };
  // The sectors from the lowest to the highest that each instruction has touched, each once.
  struct Extents {
    double read = 0;
    double written = 0;
    double either = 0;
  };

  Survey(const Context& context, const KernelTraits& traits, const Launch& launch,
         int blocks_per_sm);

  const Launch& launch() const { return launch_; }  // whose blocks come from tapes()
  Tapes& tapes() { return *tapes_; }
  std::uint64_t blocks() const { return launch_.grid.count(); }
  std::uint64_t wave() const { return wave_; }  // the blocks that the machine holds at once

  Findings run(const Request& request);  // throws Halt

  // A launch of the request's blocks alone, for another machine to run. It counts into `findings`.
  Launch tap(const Request& request, Findings& findings);

  Extents extents() const;

 private:
  class Tap;
  struct Span {
    Address lowest = ~Address{0};  // lines
    Address highest = 0;
  };

  const Context& context_;
  const KernelTraits& traits_;
  std::shared_ptr<Tapes> tapes_;
  Launch launch_;
  std::uint64_t wave_;
  std::vector<Span> spans_;  // by instruction
};

}  // namespace warpsim::sampling
