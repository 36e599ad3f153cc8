#include "gpu/gpu_module.h"

#include <string>

#include "gpu/limits.h"

namespace warpsim {

DispatcherModule::DispatcherModule(const sc_core::sc_module_name& name, const Scope& root,
                                   const SmResources& resources, LaunchQueue& launches,
                                   Streams& streams, MemorySystem& memory,
                                   std::deque<DispatchChannels>& channels)
    : Module{name},
      transfer_orders_{*this, memory.transfer_orders()},
      transfer_reports_{*this, memory.transfer_reports()},
      core_{root, resources, launches, streams, bind_ports(channels)} {}

std::vector<Dispatcher::SmEnds> DispatcherModule::bind_ports(
    std::deque<DispatchChannels>& channels) {
  std::vector<Dispatcher::SmEnds> ends;
  for (DispatchChannels& sm : channels) {
    blocks_.emplace_back(*this, sm.blocks);
    reports_.emplace_back(*this, sm.reports);
    ends.push_back({&sm.blocks, &sm.reports});
  }
  return ends;
}

GpuModule::GpuModule(const sc_core::sc_module_name& name, Config& config,
                     std::uint64_t window_cycles)
    : sc_module{name},
      root_{config},
      launches{config, tensor, footprint},
      windows{"windows", all_modules(), full_window,
              clock.time_of(static_cast<Cycle>(
                  std::clamp<std::uint64_t>(window_cycles, 1, clock.cycle_at(full_window)))),
              root_.host_threads()} {
  for (Sm& sm : sms) sm.core().set_trips(memory.unloaded_trips());
}

std::deque<DispatchChannels> GpuModule::make_channels() const {
  std::deque<DispatchChannels> channels;
  for (int sm = 0; sm < sm_count; ++sm)
    channels.emplace_back(clock.time_of(dispatch_latency_), resources.max_blocks);
  return channels;
}

std::deque<Sm> GpuModule::make_sms() {
  std::deque<Sm> made;
  for (int sm = 0; sm < sm_count; ++sm) {
    made.emplace_back(("sm" + std::to_string(sm)).c_str(), root_, sm,
                      Sm::Channels{channels_[sm].blocks, channels_[sm].reports, memory.requests(sm),
                                   memory.replies(sm)});
    if (sm == 0) check_size_of_sms(root_, sm_count, resources);
  }
  return made;
}

std::vector<Module*> GpuModule::all_modules() {
  std::vector<Module*> modules{&dispatcher};
  for (Sm& sm : sms) modules.push_back(&sm);
  for (Module* module : memory.modules()) modules.push_back(module);
  return modules;
}

}  // namespace warpsim
