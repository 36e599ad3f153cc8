// Hands blocks to SMs as their warps, block places, registers and shared memory allow.
//
// A later launch gets only what an earlier one leaves over. Resources are counted, not placed, so
// there is no fragmentation.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "base/link.h"
#include "gpu/block_scheduler.h"
#include "gpu/streams.h"
#include "sm/resources.h"

namespace warpsim {

class Dispatcher final : Placement {
 public:
  struct SmEnds {
    Link<BlockStart>* blocks;
    Link<SmReport>* reports;
  };

  Dispatcher(const Scope& root, const SmResources& resources, LaunchQueue& launches,
             Streams& streams, std::vector<SmEnds> sms);

  Time advance(Time until);
  void look_again(Cycle now) { next_look_ = std::min(next_look_, now); }  // a Steering has changed
  double rate() const { return rate_; }

  std::uint64_t blocks_done() const { return blocks_done_; }
  int faulted_sm() const { return faulted_sm_; }  // the first to report one, or -1

 private:
  struct SmUse {
    int blocks = 0;
    BlockNeeds used;
    std::int64_t carve_out = 0;
    std::array<int, kLaunchSlots> blocks_of{};
  };

  std::uint64_t block() const override { return next_in_line_->next_block(); }
  LaunchSlot launch() const override { return next_in_line_->running.slot; }
  const Launch& what() const override { return next_in_line_->running.launch; }
  bool fits(int sm) const override;
  int resident_blocks(int sm) const override { return use_[sm].blocks; }

  Cycle next_work() const;
  void take_reports(Cycle now);
  void take_report(int sm, const SmReport& report, Cycle now);
  void dispatch(Cycle now);
  bool end_steered(QueuedLaunch& launch, Cycle now);
  void finish(QueuedLaunch& launch, Cycle now);
  void send_block(int sm, Time now);
  void add_use(int sm, const QueuedLaunch& launch, int blocks);

  Scope scope_;
  Param<double> rate_{scope_,
                      "rate",
                      1,
                      Unit::per_cycle,
                      "Blocks that the dispatcher can start in a cycle",
                      between(1e-4, 1024)};
  Clock clock_;
  Time interval_;
  const SmResources& resources_;
  LaunchQueue& launches_;
  Streams& streams_;
  std::vector<SmEnds> sms_;
  std::vector<SmUse> use_;
  std::unique_ptr<BlockScheduler> scheduler_;

  QueuedLaunch* next_in_line_ = nullptr;  // null while no block can be placed
  Time next_dispatch_ = 0;
  std::vector<int> reporting_;  // the SMs that have a report on its way, in this window
  Time next_report_ = kNever;
  Cycle next_look_ = kNever;
  Cycle done_before_ = 0;
  std::uint64_t blocks_done_ = 0;
  int faulted_sm_ = -1;
};

}  // namespace warpsim
