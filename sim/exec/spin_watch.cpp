#include "exec/spin_watch.h"

#include <bit>

namespace warpsim::exec {

void SpinWatch::look(const RegisterFile& registers, const SimtStack& stack, u64 polls, u64 changes,
                     u64 tick) {
  const auto lane = [&] { return registers.rows.digest_of_lane(std::countr_zero(stack.active())); };
  const bool same_place = note_ != nullptr && note_->polls == polls && note_->stack == stack;
  if (note_ == nullptr) {
    note_ = std::make_unique<State>(State{stack, polls, lane()});
    patience_ = batches_ / 4;
  } else if (same_place && !note_->registers && note_->lane == lane()) {
    note_->registers = registers;
  } else if (same_place && note_->registers == registers) {
    if (!cycles(changes)) proved_at_ = tick;
    repeats_ = true;
    cycles_ = changes == changes_;
    last_round_from_ = seen_at_tick_;
  } else {
    if (batches_ - seen_at_batch_ > patience_ && !cycles(changes)) forget();
    return;
  }
  seen_at_batch_ = batches_;
  seen_at_tick_ = tick;
  changes_ = changes;
}

void SpinWatch::forget() {
  if (note_ == nullptr) return;
  note_.reset();
  repeats_ = false;
  cycles_ = false;
  next_look_ = 2 * batches_;
}

}  // namespace warpsim::exec
