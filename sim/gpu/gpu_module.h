// The top SystemC module: makes every other module, and the channels between them.
#pragma once

#include <deque>
#include <vector>

#include "base/windows.h"
#include "gpu/dispatcher.h"
#include "memory/memory_system.h"
#include "sm/sm.h"

namespace warpsim {

struct DispatchChannels {
  DispatchChannels(Time latency, int max_blocks)
      : blocks{latency, max_blocks}, reports{latency, 2 * (max_blocks + kLaunchSlots)} {}

  Channel<BlockStart> blocks;
  Channel<SmReport> reports;
};

class DispatcherModule final : public Module {
 public:
  DispatcherModule(const sc_core::sc_module_name& name, const Scope& root,
                   const SmResources& resources, LaunchQueue& launches, Streams& streams,
                   MemorySystem& memory, std::deque<DispatchChannels>& channels);

  Time advance(Time until) override { return core_.advance(until); }
  bool shares_state() const override { return true; }  // the launches and their counters
  Dispatcher& core() { return core_; }

 private:
  std::vector<Dispatcher::SmEnds> bind_ports(std::deque<DispatchChannels>& channels);

  std::deque<OutPort<BlockStart>> blocks_;
  std::deque<InPort<SmReport>> reports_;
  OutPort<TransferOrder> transfer_orders_;
  InPort<TransferReport> transfer_reports_;
  Dispatcher core_;
};

class GpuModule final : public sc_core::sc_module {
  Scope root_;

 public:
  GpuModule(const sc_core::sc_module_name& name, Config& config, std::uint64_t window_cycles);

  Param<int> sm_count{root_,           "sm.count", 4, Unit::none, "Streaming multiprocessors",
                      between(1, 4096)};
  Clock clock = root_.core_clock();
  SmResources resources{root_};
  TensorDesign tensor{root_};
  Footprint footprint{root_};
  LaunchQueue launches;

 private:
  std::deque<DispatchChannels> make_channels() const;
  std::deque<Sm> make_sms();
  std::vector<Module*> all_modules();

  Param<Cycle> dispatch_latency_{root_,
                                 "dispatch.latency",
                                 10,
                                 Unit::cycles,
                                 "Each way between the dispatcher and an SM",
                                 between(1, 1e6)};
  std::deque<DispatchChannels> channels_ = make_channels();

 public:
  MemorySystem memory{root_, sm_count, &footprint, clock.time_of(dispatch_latency_)};
  Streams streams{launches, clock, memory.transfer_orders(), memory.transfer_reports()};
  DispatcherModule dispatcher{"dispatcher", root_, resources, launches, streams, memory, channels_};
  std::deque<Sm> sms = make_sms();
  Time full_window = std::min(clock.time_of(dispatch_latency_), memory.shortest_link());
  WindowLoop windows;
};

}  // namespace warpsim
