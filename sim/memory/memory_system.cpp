#include "memory/memory_system.h"

#include "memory/wiring.h"

namespace warpsim {

MemorySystem::MemorySystem(const Scope& root, int sm_count, Footprint* footprint,
                           Time dispatch_latency)
    : parts_{std::make_unique<Parts>(root, sm_count, footprint, dispatch_latency)} {}

MemorySystem::~MemorySystem() = default;

Channel<Packet>& MemorySystem::requests(int sm) { return *parts_->sm_side.requests[sm]; }
Channel<Packet>& MemorySystem::replies(int sm) { return *parts_->sm_side.replies[sm]; }

Channel<TransferOrder>& MemorySystem::transfer_orders() { return parts_->host_channels.orders; }
Channel<TransferReport>& MemorySystem::transfer_reports() { return parts_->host_channels.reports; }
const HostSettings& MemorySystem::host() const { return parts_->host; }
const CacheWarmer& MemorySystem::warmer() const { return parts_->warmer; }
void MemorySystem::tap_requests(std::function<void(const Packet&)> tap) {
  parts_->request_crossbar->tap(std::move(tap));
}
PageDriver& MemorySystem::page_driver() { return parts_->host_link->driver(); }

// Until there is such a buffer, no address is special, so a trace may use any.
void MemorySystem::add_buffer(Address start, std::uint64_t bytes) {
  if (parts_->host.integrated) return;
  parts_->request_crossbar->consult(parts_->page_table, parts_->l2.slices);
  if (residence_of(start) == Residence::managed) page_driver().pages().add_buffer(start, bytes);
}

std::vector<Module*> MemorySystem::modules() {
  std::vector<Module*> modules;
  modules.reserve(parts_->modules.size());
  for (const auto& module : parts_->modules) modules.push_back(module.get());
  return modules;
}

Time MemorySystem::shortest_link() const {
  const double ns = std::min(*parts_->crossbar.link_latency, *parts_->dram.link_latency);
  return from_ns(parts_->map.peers() > 0 ? std::min(ns, *parts_->l2.link_latency) : ns);
}

std::uint64_t MemorySystem::capacity_bytes() const { return *parts_->dram.size; }

std::uint64_t MemorySystem::l2_bytes() const { return parts_->l2_bytes; }

// Four crossings of a crossbar link, two of a link to L3 and to DRAM, and a row that is open.
UnloadedTrips MemorySystem::unloaded_trips() const {
  const DramSettings& dram = parts_->dram;
  const double l2_ns = 4 * parts_->crossbar.link_latency + parts_->l2.latency;
  const double l3_ns = parts_->l3.enabled ? 2 * dram.link_latency + parts_->l3.latency : 0;
  const double dram_ns = l2_ns + l3_ns + 2 * dram.link_latency + dram.latency + dram.device.t_cl;
  const Time period = dram.scope.core_clock().period();
  return {from_ns(l2_ns) / period, from_ns(dram_ns) / period};
}

void MemorySystem::watch(const Audience& everyone) {
  for (L2Slice* slice : parts_->slices) slice->watch(everyone);
}

std::vector<std::vector<DramBankUse>> MemorySystem::bank_use() const {
  std::vector<std::vector<DramBankUse>> use;
  use.reserve(parts_->controllers.size());
  for (const DramChannel* channel : parts_->controllers) use.push_back(channel->bank_use());
  return use;
}

double MemorySystem::peak_l2_bandwidth() const {
  const L2Settings& l2 = parts_->l2;
  return l2.enabled ? l2.clock_mhz * 1e6 * l2.slices * l2.width : 0;
}

double MemorySystem::peak_dram_bandwidth() const { return parts_->peak_dram_bandwidth(); }

}  // namespace warpsim
