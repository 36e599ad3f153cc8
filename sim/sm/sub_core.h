// A sub-core's issue stage: which of its warps can issue, why the others cannot, and which one
// does.
//
// A stalled warp is never polled. It sleeps until a known cycle, or until the SM wakes it, and its
// stall is charged when it wakes. At most one instruction issues in a cycle, in program order.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <set>
#include <utility>
#include <vector>

#include "sm/constant_cache.h"
#include "sm/l0_instruction_cache.h"
#include "sm/latency_chain.h"
#include "sm/pipes.h"
#include "sm/warp.h"
#include "sm/warp_scheduler.h"
#include "sm/warp_watch.h"

namespace warpsim {

// What a sub-core needs of its SM.
class WarpListener {
 public:
  virtual void on_exited(Warp& warp, Cycle now) = 0;
  virtual void on_ended(Warp& warp, Cycle now) = 0;  // its results are in, too
  virtual void invalidate_l1() = 0;

 protected:
  ~WarpListener() = default;
};

class SubCore final : WarpDetails {
 public:
  struct Shared {
    StallCounters& stalls;
    L1InstructionCache& instructions;
    ConstantCache& constants;
    WarpListener& listener;
    const RecentAccesses& recent;
  };

  SubCore(const Scope& root, const WarpScheduler::Context& place, const Shared& shared);

  void start(Warp& warp, std::uint64_t arrival, Cycle now);

  // The warp that issues in this cycle, if any. Then call issue().
  Warp* select(Cycle now);

  // Charges the warp's wait, and holds its pipe until `pipe_free`.
  void issue(Warp& warp, Stall throttle, Cycle pipe_free, Cycle now);

  // Takes a ready warp out of the running without an issue.
  void withdraw(Warp& warp, Stall throttle, Cycle now);

  // Takes the warp through its stages from cycle `from`, until it is ready or has to wait.
  void proceed(Warp& warp, Cycle from);

  // The warp goes on from its stage in cycle `until`. With kNever it waits for wake_at().
  void hold(Warp& warp, Stall reason, Cycle until);
  void wake_at(Warp& warp, Cycle cycle);

  // One of the warp's accesses has made progress, which may end its wait from cycle `from`.
  void on_access_progress(Warp& warp, Cycle from);
  void on_line_fill(Address line, Cycle ready);
  void reopen(Pipe pipe, Cycle at);

  // Charges every warp's state up to `now`, where a run stops early.
  void settle(Cycle now);

  // Adds the cycles before `now` that have not been charged yet, and changes nothing.
  void add_open_stalls(Cycle now, StallCycles& stalls) const;
  void watch(WarpWatch* watch) { watch_ = watch; }

  // For what the scheduler learns. After news of L1 it is asked again in the next cycle.
  void note_access_past_l1(const Decoded& instruction) {
    if (asked_about_loads_) remember_past_l1(instruction);
  }
  bool watches_l1() const { return scheduler_->watches_l1(); }
  void on_l1_miss(int slot, const CacheEvent& miss);
  void on_l1_eviction(int owner, const EvictionEvent& eviction);

  void host_prefetch(int step, Cycle end, bool accesses_move) const;

  bool has_ready_warp() const { return wanted_pipes_ != 0; }
  Cycle next_work() const { return next_; }
  L0InstructionCache& l0() { return l0_; }

  // Accesses and barriers leave in order, `interval` apart. Returns when this one does.
  Cycle take_turn(Cycle now, Cycle interval) {
    const Cycle turn = std::max(now, next_turn_);
    next_turn_ = turn + interval;
    return turn;
  }

  int queued_accesses = 0;  // in the load/store unit

 private:
  WarpInfo info(int slot) const override;
  WarpMask loading(WarpMask among) override;
  void remember_past_l1(const Decoded& instruction);

  void wake_due(Cycle now);
  bool clear_fence(Warp& warp);
  void make_ready(Warp& warp, Cycle from);
  void drain(Warp& warp, Cycle from);
  void count_stall(const Warp& warp, Stall state, Cycle cycles);
  void charge(Warp& warp, Cycle until);
  void charge_ready(Warp& warp, Stall throttle, Cycle until);

  Cycle next_ = kNever;
  Cycle next_wake_ = kNever;
  Cycle next_turn_ = 0;
  WarpMask timed_ = 0;  // held until a known cycle
  WarpMask resident_ = 0;
  WarpMask parked_ = 0;
  std::uint32_t wanted_pipes_ = 0;            // a bit for each pipe that has ready warps
  std::array<WarpMask, kPipeCount> ready_{};  // by the pipe that they need
  std::array<PipeOccupancy, kPipeCount> pipes_{};
  std::vector<Cycle> wake_;
  std::vector<Warp*> warps_;
  std::vector<std::uint64_t> arrival_;
  std::unique_ptr<WarpScheduler> scheduler_;
  Shared shared_;
  WarpWatch* watch_ = nullptr;
  bool asked_about_loads_ = false;
  L0InstructionCache l0_;
  std::set<std::pair<Address, InstructionIndex>> past_l1_;  // no two kernels share a code line
};

}  // namespace warpsim
