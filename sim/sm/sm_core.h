// A streaming multiprocessor: its blocks, its sub-cores, and the units that they share.
// This is the mechanism alone; sm.h makes a SystemC module of it.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "isa/hang.h"
#include "sm/async_copies.h"
#include "sm/issue_counters.h"
#include "sm/load_store_unit.h"
#include "sm/scheduler_news.h"
#include "sm/sub_core.h"
#include "sm/tensor_counters.h"

namespace warpsim {

struct SmLinks {
  Link<BlockStart>& blocks;
  Link<SmReport>& reports;
  Link<Packet>& requests;
  Link<Packet>& replies;
};

class SmCore final : AccessListener, WarpListener {
 public:
  SmCore(const Scope& root, int index, const SmLinks& links);
  SmCore(const SmCore&) = delete;
  SmCore& operator=(const SmCore&) = delete;

  // Runs the cycles that start before `until`, and returns when it next has work.
  Time advance(Time until);

  void host_prefetch(int step, Time until) const;

  // Warp instructions so far, and for the user's run limit, how many more it may issue.
  std::uint64_t issued() const { return issued_; }
  void set_issue_allowance(std::uint64_t more) { issue_limit_ = issued_ + more; }
  bool has_instructions() const;
  bool has_ready_warp() const;

  // Charges resident warps up to `now`, where a run stops early.
  void settle(Cycle now);

  // Adds the cycles before `now` that its warps have not been charged yet.
  void add_open_stalls(Cycle now, StallCycles& stalls) const;

  // These two come before the first block.
  void set_trips(const UnloadedTrips& trips) { load_store_.set_trips(trips); }
  void watch(const Audience& everyone);

  // After a fault the SM does nothing more.
  const std::string& fault() const { return fault_; }

  // Adds the resident warps, if all of them spin or wait at a barrier; else returns false.
  // `fingerprint` changes when one of those at a barrier has moved.
  bool find_stuck(std::vector<StuckWarp>& stuck, std::uint64_t& fingerprint) const;

  const PipeKinds& pipes() const { return pipes_; }
  int shared_bytes_per_cycle() const { return load_store_.shared_memory().bytes_per_cycle(); }

 private:
  // sm_core.cpp: a cycle, and what comes and goes on the links.
  Cycle next_work(Cycle earliest);
  void look_at_links();
  void tick(Cycle now);
  void tick_load_store(Cycle now);
  void take_arrivals(Cycle now);
  void take_reply(const Packet& reply, Cycle now);
  void start_block(const BlockStart& start, Cycle now);
  void start_launch(const RunningLaunch& launch);
  BlockEvent event_of(const Block& block, Cycle now) const;
  void on_ended(Warp& warp, Cycle now) override;
  void on_store_sent(Warp& warp) override;
  void on_store_acknowledged(const Packet& reply, Cycle now);

  // issue.cpp: what each kind of instruction does to its warp.
  void issue(SubCore& sub_core, Warp& warp, Cycle now);
  void put_off(SubCore& sub_core, Warp& warp, Cycle now);
  void issue_access(SubCore& sub_core, Warp& warp, const Decoded& instruction, Cycle now);
  void issue_control(SubCore& sub_core, Warp& warp, const Decoded& instruction, Cycle now);
  void arrive(Block& block, bool waits, Cycle now);
  void release_barriers(Block& block, std::uint32_t barriers, Cycle now);
  void on_exited(Warp& warp, Cycle now) override;
  void invalidate_l1() override { load_store_.l1().invalidate(); }
  void on_dequeued(const WarpAccess& access, Cycle started, Cycle now) override;
  void on_finished(const WarpAccess& access, Cycle result_ready, Cycle now) override;

  // issue_tensor.cpp: the same for matrix instructions and asynchronous copies.
  void issue_tensor_or_copy(SubCore& sub_core, Warp& warp, Cycle now);
  void issue_product(SubCore& sub_core, Warp& warp, const Decoded& instruction, Cycle now);
  void issue_copy(SubCore& sub_core, Warp& warp, const Decoded& instruction, Cycle now);
  void issue_group(SubCore& sub_core, Warp& warp, Action action, Cycle now);
  CopyGroups& copies_of(const Warp& warp);
  void on_copied(const WarpAccess& access, Cycle ready, Cycle now);

  // A launch's stores that L2 has not acknowledged.
  struct Stores {
    int in_flight = 0;
    bool awaited = false;  // by the dispatcher
  };

  Scope scope_;
  int index_;
  SmLinks links_;
  Clock clock_;
  SmResources resources_;
  Param<Cycle> barrier_latency_{
      scope_,
      "barrier_latency",
      2,
      Unit::cycles,
      "From counting the last warp's arrival at a barrier until all can issue again",
      between(1, 1e6)};
  Param<Cycle> barrier_interval_{
      scope_,
      "barrier_interval",
      0,
      Unit::cycles,
      "What the SM takes to count each warp that arrives at a barrier, one after another",
      between(0, 1e4)};
  Param<Cycle> jump_latency_{scope_.child("control"),
                             "jump_latency",
                             0,
                             Unit::cycles,
                             "Added to a branch's latency when its warp goes on elsewhere",
                             between(0, 1e6)};
  Param<bool> skips_idle_accesses_{scope_.child("load_store"), "skips_idle", true, Unit::none,
                                   "Whether an access that no lane executes ends at issue, or "
                                   "takes a cycle of the load/store unit"};
  Param<Cycle> product_drain_{
      scope_.child("tensor"),
      "drain",
      0,
      Unit::cycles,
      "The least time from a product's leaving the multipliers until its result can be used",
      between(0, 1e6)};
  Cycle arrivals_counted_ = 0;
  Counter warp_cycles_{scope_, "warp_cycles", Unit::warp_cycles,
                       "Cycles for which warps were resident: the sum of all stalls"};
  Counter blocks_run_{scope_, "blocks", Unit::blocks, "Blocks started"};
  Counter warps_run_{scope_, "warps", Unit::warps, "Warps started"};
  StallCounters stalls_;
  IssueCounters counters_;
  PipeKinds pipes_;
  L1InstructionCache instructions_;
  ConstantCache constants_;
  LoadStoreUnit load_store_;
  std::vector<SubCore> sub_cores_;

  Cycle done_before_ = 0;
  Cycle next_arrival_ = kNever;       // on its links
  std::unique_ptr<WarpWatch> watch_;  // null if nobody watches its warps
  Record record_;                     // of the instruction that is issuing
  std::uint64_t issued_ = 0;
  std::uint64_t issue_limit_ = ~std::uint64_t{0};
  std::vector<Warp> warps_;  // these two are empty until the first block comes
  std::vector<Block> blocks_;
  std::uint64_t warps_started_ = 0;
  std::array<std::uint64_t, kLaunchSlots> launch_seen_{};
  std::array<Stores, kLaunchSlots> stores_{};
  std::deque<SmReport> reports_;  // at most one for each block and launch
  std::string fault_;

  TensorCounters tensor_counters_{scope_};
  Counter async_copies_{scope_, "async_copies", Unit::requests,
                        "Warp instructions that copy from global to shared memory; each also "
                        "counts as a global load, if it reads, and as a shared store"};
  std::vector<CopyGroups> copy_groups_;  // by warp slot; empty until the first is needed

  Audience audience_;
  SchedulerNews scheduler_news_{sub_cores_};
  RecentAccesses recent_;
};

}  // namespace warpsim
