// The SM's one path to shared memory, constants and L1. It serves accesses in the order in which
// their sub-cores hand them over: a pass of shared memory, a constant address or a few lines of L1
// in each cycle. An access that L1 refuses, or a constant that misses, holds up those behind it.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "base/ring.h"
#include "sm/coalescer.h"
#include "sm/constant_cache.h"
#include "sm/growing_pool.h"
#include "sm/l1_cache.h"
#include "sm/resources.h"
#include "sm/shared_memory.h"
#include "sm/warp.h"

namespace warpsim {

struct WarpAccess {
  Warp* warp = nullptr;
  const Decoded* instruction = nullptr;
  Cycle issued = 0;
  Cycle unloaded_latency = 0;  // of the farthest level that has served it so far
  std::uint32_t ticket = 0;    // the scoreboard's
  Space space = Space::shared;
  bool idle = false;              // no lane executes it
  std::uint16_t copy_passes = 0;  // of shared memory, in which an asynchronous copy writes
  OrderedAccess* ordered = nullptr;

  bool uses_l1() const { return space == Space::global || space == Space::local; }
  bool is_ordered() const { return space == Space::global && instruction->order != Order::plain; }
  Stall dependent_stall() const {
    return uses_l1() ? Stall::long_scoreboard : Stall::short_scoreboard;
  }
};

class AccessListener {
 public:
  // It has left the queue. It reached the head of the queue in cycle `started`.
  virtual void on_dequeued(const WarpAccess& access, Cycle started, Cycle now) = 0;
  virtual void on_finished(const WarpAccess& access, Cycle result_ready, Cycle now) = 0;
  virtual void on_store_sent(Warp& warp) = 0;

 protected:
  ~AccessListener() = default;
};

class LoadStoreUnit {
 public:
  LoadStoreUnit(const Scope& root, const SmResources& resources, int sm, Link<Packet>& to_l2,
                ConstantCache& constants, AccessListener& listener);

  // The sub-core must have fewer than queue_depth() accesses here. It hands this one over in
  // cycle `turn`, which may be later than its issue.
  void push(const WarpAccess& access, const Record& record, Cycle turn);

  // Counts an access to shared memory, and returns its passes.
  int use_banks(const Decoded& instruction, const Record& record, LaunchSlot launch);

  void set_trips(const UnloadedTrips& trips) { trips_ = trips; }
  WarpAccess& newest() { return queue_[newest_]->access; }

  void tick(Cycle now);
  Cycle next_work() const { return next_; }
  bool waits_for_credit() const { return refused_ && l1_.lacks_credit(); }
  void retry_at(Cycle cycle) { next_ = std::min(next_, cycle); }

  // For the host's caches.
  void host_prefetch_queue(int step, int replies) const;
  void host_prefetch_waiters(const std::vector<L1Cache::Waiter>& waiters) const;
  void host_prefetch_for(int step, const Packet& reply) const;
  bool is_refused() const { return refused_; }

  void on_reply(const Packet& reply, Cycle now);
  void on_constant_fill(Address line, Cycle ready);

  int queue_depth() const { return queue_depth_; }
  L1Cache& l1() { return l1_; }
  const SharedMemory& shared_memory() const { return shared_; }

 private:
  struct Queued {
    WarpAccess access;
    Cycle turn = 0;
    int passes = 0;                 // of the banks, of shared memory or of L1
    std::vector<LineAccess> lines;  // for a constant load, an entry for each address
  };
  // An access that waits for L2.
  struct InFlight {
    WarpAccess access;
    int requests = 0;  // one more while it is still at the head of the queue
  };
  struct Traffic {
    Counter requests;
    Counter sectors;
  };
  static constexpr L1Cache::Waiter kNotInFlight = ~L1Cache::Waiter{0};

  static Traffic declare_traffic(const Scope& scope, const std::string& kind);
  void split_into_lines(Queued& queued, const Record& record);
  void count_global(const Queued& queued, LaneMask lanes, int sectors);
  static void split_into_constants(Queued& queued, const Record& record);
  Address local_base(const Warp& warp) const;

  void serve_constant(const Queued& head, Cycle now);
  void serve_lines(const Queued& head, Cycle now);
  bool serve_line(const Queued& head, Cycle now);  // false if L1 refuses it
  Packet request_for(const WarpAccess& access, const LineAccess& line) const;
  void dequeue(Cycle busy_until, Cycle result_ready, Cycle now);

  Scope scope_;
  Param<int> queue_depth_{scope_,
                          "queue",
                          8,
                          Unit::instructions,
                          "Accesses that each sub-core can have waiting for the load/store unit",
                          between(1, 256)};
  Param<Cycle> unit_interval_{scope_,
                              "unit_interval",
                              1,
                              Unit::cycles,
                              "The least time for which an access holds the SM's load/store unit",
                              between(1, 1e4)};
  Param<int> tags_per_cycle_{scope_.root().child("l1"),
                             "tags_per_cycle",
                             1,
                             Unit::lines,
                             "Lines of one access that L1 can look up in a cycle; those that share "
                             "a bank still take turns",
                             between(1, 64)};
  Counter blocked_cycles_{
      scope_, "blocked_cycles", Unit::cycles,
      "Cycles in which L1 refused a request for want of an MSHR or a crossbar credit"};
  Traffic global_loads_;
  Traffic global_stores_;
  Traffic global_atomics_;
  Traffic local_loads_;
  Traffic local_stores_;
  Counter ideal_sectors_{scope_.root().child("global"), "ideal_sectors", Unit::sectors,
                         "Sectors that global loads, stores and atomics would touch if each one's "
                         "distinct bytes lay together"};
  Counter atomic_conflicts_{
      scope_.root().child("global"), "atomic_conflicts", Unit::operations,
      "Turns beyond the first that lanes of one atomic took because they shared an address"};

  const SmResources& resources_;
  int sm_;
  Clock clock_;
  Coalescer coalescer_;
  SharedMemory shared_;
  L1Cache l1_;
  ConstantCache& constants_;
  AccessListener& listener_;
  UnloadedTrips trips_;

  Ring<std::unique_ptr<Queued>> queue_;  // by turn
  int newest_ = 0;
  Cycle next_ = kNever;
  Cycle free_at_ = 0;

  // The progress of the access at the head.
  std::size_t served_ = 0;
  Cycle started_ = kNever;
  L1Cache::Waiter head_waiter_ = kNotInFlight;
  bool refused_ = false;
  Cycle refused_at_ = 0;
  Address constant_wanted_ = 0;

  GrowingPool<InFlight, L1Cache::Waiter> in_flight_;
};

}  // namespace warpsim
