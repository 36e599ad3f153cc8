// Finds out whether a warp has come back to an earlier state. Now and then, ever more rarely, it
// notes the state, and compares the next few batches with the note (Brent's cycle search).
//
// At first the note holds only a digest of one lane, since a busy warp changes that. If the digest
// recurs, the registers are copied, and only their recurring counts as proof.
#pragma once

#include <memory>
#include <optional>

#include "exec/storage.h"
#include "isa/simt_stack.h"

namespace warpsim::exec {

class SpinWatch {
 public:
  // Counts a batch, and says whether to look() before it runs.
  bool due() { return ++batches_ >= next_look_; }

  // `polls` is PollWatch::digest(), `changes` is that of device memory, and `tick` the block's
  // count of batches.
  void look(const RegisterFile& registers, const SimtStack& stack, u64 polls, u64 changes,
            u64 tick);

  // The note says nothing of the future, as the warp has read a clock or ended.
  void forget();

  // The state has recurred, so it is worth checking whether stores change anything.
  bool repeats() const { return repeats_; }

  // The warp has gone once round a loop, and memory is as it was before that.
  bool cycles(u64 changes) const { return cycles_ && changes == changes_; }
  u64 proved_at() const { return proved_at_; }              // the tick when that first held
  u64 last_round_from() const { return last_round_from_; }  // the tick when the last round began

 private:
  struct State {
    SimtStack stack;
    u64 polls;
    u64 lane;
    std::optional<RegisterFile> registers;
  };
  static constexpr u64 kFirstLook = 48;

  u64 batches_ = 0;
  u64 next_look_ = kFirstLook;
  bool repeats_ = false;
  bool cycles_ = false;
  std::unique_ptr<State> note_;
  u64 patience_ = 0;  // batches to wait for the state to recur
  u64 seen_at_batch_ = 0;
  u64 seen_at_tick_ = 0;
  u64 changes_ = 0;
  u64 proved_at_ = 0;
  u64 last_round_from_ = 0;
};

}  // namespace warpsim::exec
