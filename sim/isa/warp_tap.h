// A stream that passes on another's records unchanged, and looks at them on the way.
#pragma once

#include "isa/warp_stream.h"

namespace warpsim {

// A tap overrides next_batch(), and takes each batch from source().
class WarpTap : public WarpStream {
 public:
  explicit WarpTap(WarpStream& source) : source_{source} {}

  InstructionIndex first_instruction() override { return source_.first_instruction(); }
  OrderedAccess* take_ordered_access() final { return source_.take_ordered_access(); }
  bool spins() const final { return source_.spins(); }
  LaneMask starved_lanes() const final { return source_.starved_lanes(); }

 protected:
  WarpStream& source() const { return source_; }

 private:
  WarpStream& source_;
};

}  // namespace warpsim
