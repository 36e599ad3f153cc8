// Launches from their enqueueing to their end: the launch latency, and the counter slots.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <memory>
#include <vector>

#include "base/config.h"
#include "gpu/occupancy.h"
#include "gpu/steering.h"
#include "isa/host.h"
#include "memory/footprint.h"
#include "observe/audience.h"
#include "sm/messages.h"
#include "sm/tensor_design.h"

namespace warpsim {

struct QueuedLaunch {
  RunningLaunch running;
  int stream = 0;
  Ticket ticket = 0;
  Occupancy occupancy;
  BlockNeeds needs;

  std::uint64_t blocks_sent = 0;
  std::uint64_t blocks_done = 0;
  int stores_awaited = 0;  // SMs that will still report stores_done
  Cycle ready = kNever;
  Cycle start = kNever;
  Cycle end = kNever;
  Counts counts;  // up to date when the machine has stopped
  LatencyChains chains;
  std::unique_ptr<Steering> steering;  // null if it simply runs every block

  bool has_block_to_send() const {
    return steering ? !steering->ranges.empty() : blocks_sent < running.launch.grid.count();
  }
  std::uint64_t next_block() const {
    return steering ? steering->ranges.front().first : blocks_sent;
  }
  bool is_undecided() const { return steering && steering->is_undecided; }
};

class LaunchQueue {
 public:
  LaunchQueue(Config& config, const TensorDesign& tensor, Footprint& footprint);

  // The reference stays valid.
  QueuedLaunch& enqueue(QueuedLaunch launch);

  // Nothing holds it back any more, but for the launch latency.
  void release(QueuedLaunch& launch, Cycle now);
  Cycle first_start() const { return first_start_; }  // kNever until one is released

  void start_ready(Cycle now);
  Cycle next_start() const;
  void finish(LaunchSlot slot, Cycle now);

  const std::vector<QueuedLaunch*>& active() const { return active_; }  // oldest first
  QueuedLaunch& in_slot(LaunchSlot slot) { return *slots_[slot]; }
  bool idle() const { return unfinished_ == 0; }

  // The launch for which the machine has to stop, if there is one: see Steering.
  QueuedLaunch* awaiting_steering() const { return any_steered_ ? find_awaiting() : nullptr; }
  bool has_company(const QueuedLaunch& launch) const {  // an unfinished one in another stream
    return unfinished_in_.at(launch.stream) < unfinished_;
  }

  // Cycles before `now` in which some launch was running.
  Cycle busy_cycles(Cycle now) const { return busy_ + (active_.empty() ? 0 : now - busy_since_); }
  double launch_latency_ns() const { return latency_ns_; }

  // Write-backs may outlast their launch, so counts are taken late: when the machine has stopped,
  // or when a slot is used again.
  void collect_counters();
  Counts counters_so_far(const QueuedLaunch& launch);  // at any time after its start

  // A counter's sum over all launches, at any time. `cells` are from Config::cells_of().
  std::uint64_t count_so_far(const std::string& counter,
                             const std::vector<const std::uint64_t*>& cells) const;

  void watch(const Audience& everyone) { audience_ = everyone; }

 private:
  QueuedLaunch* find_awaiting() const;
  void collect(LaunchSlot slot);
  void take_counts(QueuedLaunch& launch);
  static LaunchEvent event_of(const QueuedLaunch& launch, Cycle now);
  const DecodedKernel& decoded(const std::shared_ptr<const Kernel>& kernel);

  Config& config_;
  const TensorDesign& tensor_;
  IssueCosts issue_costs_;
  Footprint& footprint_;
  Audience audience_;
  Counts collected_;  // every counter, from all launches
  std::array<Counts, 8> recent_counts_;
  std::size_t counts_kept_ = 0;
  Param<double> latency_ns_;
  Cycle latency_;
  std::deque<QueuedLaunch> launches_;
  std::map<int, QueuedLaunch*> released_;  // and not yet started, by stream
  std::vector<QueuedLaunch*> active_;
  std::array<QueuedLaunch*, kLaunchSlots> slots_{};
  std::deque<LaunchSlot> free_slots_;  // longest free first
  std::map<std::shared_ptr<const Kernel>, DecodedKernel> kernels_;
  std::uint64_t started_ = 0;
  std::uint64_t unfinished_ = 0;
  std::map<int, std::uint64_t> unfinished_in_;  // by stream
  bool any_steered_ = false;
  Cycle first_start_ = kNever;
  Cycle busy_ = 0;
  Cycle busy_since_ = 0;
};

}  // namespace warpsim
