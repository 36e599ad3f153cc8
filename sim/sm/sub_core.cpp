#include "sm/sub_core.h"

#include <algorithm>
#include <utility>

namespace warpsim {
namespace {

constexpr bool is_slow(Stall reason) {
  return reason == Stall::long_scoreboard || reason == Stall::barrier || reason == Stall::membar ||
         reason == Stall::sleeping || reason == Stall::drain;
}

// A record says which space an access is for, but it is only read at issue.
Stall likely_throttle(const Warp& warp) {
  if (warp.next->pipe != Pipe::load_store) return Stall::math_pipe_throttle;
  const InstructionProfile so_far = warp.block->launch->code->profile_of(warp.next->index);
  return so_far.sectors + so_far.local_sectors > 0 ? Stall::lg_throttle : Stall::mio_throttle;
}

}  // namespace

SubCore::SubCore(const Scope& root, const WarpScheduler::Context& place, const Shared& shared)
    : wake_(place.warps),
      warps_(place.warps),
      arrival_(place.warps),
      scheduler_{make_policy<WarpScheduler>(root.child("sm"), "scheduler", "lrr",
                                            "How a sub-core chooses among its ready warps", place)},
      shared_{shared},
      l0_{root, shared.instructions} {}

void SubCore::start(Warp& warp, std::uint64_t arrival, Cycle now) {
  warps_[warp.sub_core_slot] = &warp;
  arrival_[warp.sub_core_slot] = arrival;
  resident_ |= warp_bit(warp.sub_core_slot);
  warp.since = now;
  warp.stage = Stage::fetch;
  hold(warp, Stall::no_instruction, now);
  scheduler_->on_warp_start(warp.sub_core_slot, now);
}

Warp* SubCore::select(Cycle now) {
  if (next_wake_ <= now) wake_due(now);
  next_ = next_wake_;
  WarpMask ready = 0;
  for (const int pipe : Bits{wanted_pipes_}) {
    if (pipes_[pipe].free_at() <= now) {
      ready |= ready_[pipe];
    } else {
      next_ = std::min(next_, pipes_[pipe].free_at());
    }
  }
  if (ready == 0) return nullptr;
  const Choice choice = scheduler_->pick({ready, resident_, parked_, arrival_, this}, now);
  if (choice.warp != Choice::kNone) return warps_[choice.warp];
  next_ = std::min(next_, std::max(choice.ask_again, now + 1));
  return nullptr;
}

void SubCore::wake_due(Cycle now) {
  WarpMask due = 0;
  next_wake_ = kNever;
  for (const int slot : Bits{timed_}) {
    if (wake_[slot] <= now) {
      due |= warp_bit(slot);
    } else {
      next_wake_ = std::min(next_wake_, wake_[slot]);
    }
  }
  timed_ &= ~due;
  for (const int slot : Bits{due}) {
    charge(*warps_[slot], now);
    proceed(*warps_[slot], now);
  }
}

void SubCore::issue(Warp& warp, Stall throttle, Cycle pipe_free, Cycle now) {
  withdraw(warp, throttle, now);
  warp.since = now + 1;
  ++warp.chain;
  PipeOccupancy& pipe = pipes_[static_cast<int>(warp.next->occupies)];
  if (watch_ != nullptr) watch_->on_issue(warp, pipe, now);
  pipe.occupy(now, pipe_free);
}

void SubCore::withdraw(Warp& warp, Stall throttle, Cycle now) {
  const auto pipe = static_cast<int>(warp.next->occupies);
  if (warp.since < now) charge_ready(warp, throttle, now);
  ready_[pipe] &= ~warp_bit(warp.sub_core_slot);
  if (ready_[pipe] == 0) wanted_pipes_ &= ~(1U << pipe);
  if (wanted_pipes_ != 0) next_ = now + 1;
}

void SubCore::proceed(Warp& warp, Cycle from) {
  if (warp.stage < Stage::fetch && !clear_fence(warp)) return;
  if (warp.next == nullptr) return drain(warp, from);
  const Decoded& next = *warp.next;

  if (warp.stage == Stage::fetch) {
    warp.stage = Stage::constant;
    if (std::exchange(warp.code_line, next.code_line) != next.code_line) {
      const Address end = warp.block->launch->code->end_code_line();
      const Cycle ready = l0_.fetch(next, end, warp.launch, from);
      if (ready > from) return hold(warp, Stall::no_instruction, ready);
    }
  }
  if (warp.stage == Stage::constant) {
    warp.stage = Stage::operands;
    if (next.constant_line != 0 &&
        std::exchange(warp.constant_line, next.constant_line) != next.constant_line) {
      const Cycle ready = shared_.constants.read(next.constant_line, warp.launch, from);
      if (ready > from) return hold(warp, Stall::imc_miss, ready);
    }
  }
  if (warp.stage == Stage::operands) {
    const Scoreboard::Wait wait = warp.scoreboard.wait_of(next);
    if (wait.until >= Scoreboard::kUnknown) return hold(warp, wait.reason, kNever);
    warp.stage = Stage::ready;
    if (wait.until > from) {
      shared_.recent.account(warp, wait);
      return hold(warp, wait.reason, wait.until);
    }
  }
  make_ready(warp, from);
}

[[gnu::noinline]] bool SubCore::clear_fence(Warp& warp) {
  if (warp.accesses > 0 || (warp.stage == Stage::writes && warp.writes > 0)) {
    hold(warp, Stall::membar, kNever);
    return false;
  }
  if (std::exchange(warp.invalidates_l1, false)) shared_.listener.invalidate_l1();
  warp.stage = Stage::fetch;
  return true;
}

void SubCore::make_ready(Warp& warp, Cycle from) {
  const auto pipe = static_cast<int>(warp.next->occupies);
  warp.stall = Stall::not_selected;
  warp.pipe_mark = pipes_[pipe].busy_before(from);
  parked_ &= ~warp_bit(warp.sub_core_slot);
  ready_[pipe] |= warp_bit(warp.sub_core_slot);
  wanted_pipes_ |= 1U << pipe;
  next_ = std::min(next_, std::max(from, pipes_[pipe].free_at()));
}

[[gnu::noinline]] void SubCore::drain(Warp& warp, Cycle from) {
  if (std::exchange(warp.stage, Stage::drain) != Stage::drain) {
    shared_.listener.on_exited(warp, from);
    return hold(warp, Stall::drain, from);  // so that it ends in that cycle, and not before
  }
  if (warp.accesses > 0) return hold(warp, Stall::drain, kNever);
  if (warp.last_result > from) return hold(warp, Stall::drain, warp.last_result);
  warp.stage = Stage::ended;
  resident_ &= ~warp_bit(warp.sub_core_slot);
  shared_.listener.on_ended(warp, from);
}

void SubCore::hold(Warp& warp, Stall reason, Cycle until) {
  warp.stall = reason;
  const WarpMask bit = warp_bit(warp.sub_core_slot);
  parked_ = is_slow(reason) ? parked_ | bit : parked_ & ~bit;
  if (until < kNever) wake_at(warp, until);
}

void SubCore::wake_at(Warp& warp, Cycle cycle) {
  timed_ |= warp_bit(warp.sub_core_slot);
  wake_[warp.sub_core_slot] = cycle;
  next_wake_ = std::min(next_wake_, cycle);
  next_ = std::min(next_, cycle);
}

void SubCore::on_access_progress(Warp& warp, Cycle from) {
  if ((timed_ & warp_bit(warp.sub_core_slot)) != 0) return;
  if (warp.stage == Stage::operands && warp.stall != Stall::imc_miss) {
    const Scoreboard::Wait wait = warp.scoreboard.wait_of(*warp.next);
    if (wait.until >= Scoreboard::kUnknown) return;
    warp.stage = Stage::ready;
    shared_.recent.account(warp, wait);
    wake_at(warp, std::max(wait.until, from));
  } else if (warp.stall == Stall::membar || warp.stage == Stage::drain) {
    if (warp.accesses == 0) wake_at(warp, from);
  }
}

void SubCore::on_line_fill(Address line, Cycle ready) {
  l0_.fill(line, ready);
  for (const int slot : Bits{resident_ & ~timed_}) {
    Warp& warp = *warps_[slot];
    if ((warp.stall == Stall::no_instruction && warp.code_line == line) ||
        (warp.stall == Stall::imc_miss && warp.constant_line == line)) {
      wake_at(warp, ready);
    }
  }
}

void SubCore::reopen(Pipe pipe, Cycle at) {
  const auto index = static_cast<int>(pipe);
  pipes_[index].reopen(at);
  if (ready_[index] != 0) next_ = std::min(next_, pipes_[index].free_at());
}

void SubCore::settle(Cycle now) {
  for (const int slot : Bits{resident_}) {
    Warp& warp = *warps_[slot];
    if (warp.stall != Stall::not_selected) {
      charge(warp, now);
    } else {
      charge_ready(warp, likely_throttle(warp), now);
    }
  }
}

void SubCore::add_open_stalls(Cycle now, StallCycles& stalls) const {
  for (const int slot : Bits{resident_}) {
    const Warp& warp = *warps_[slot];
    Cycle throttled = 0;
    if (warp.stall == Stall::not_selected) {
      throttled = pipes_[static_cast<int>(warp.next->occupies)].busy_before(now) - warp.pipe_mark;
      stalls.of(likely_throttle(warp)) += throttled;
    }
    stalls.of(warp.stall) += now - warp.since - throttled;
  }
}

void SubCore::count_stall(const Warp& warp, Stall state, Cycle cycles) {
  shared_.stalls.add(warp.launch, state, cycles);
  warp.waiting().profile().stalls.of(state) += cycles;
}

void SubCore::charge(Warp& warp, Cycle until) {
  count_stall(warp, warp.stall, until - warp.since);
  if (watch_ != nullptr) watch_->on_stall(warp, warp.stall, warp.since, until);
  warp.since = until;
}

void SubCore::charge_ready(Warp& warp, Stall throttle, Cycle until) {
  const PipeOccupancy& pipe = pipes_[static_cast<int>(warp.next->occupies)];
  const Cycle busy = pipe.busy_before(until);
  const Cycle throttled = busy - std::exchange(warp.pipe_mark, busy);
  count_stall(warp, throttle, throttled);
  count_stall(warp, Stall::not_selected, until - warp.since - throttled);
  if (watch_ != nullptr) watch_->on_ready_wait(warp, throttle, pipe, until);
  warp.since = until;
}

}  // namespace warpsim
