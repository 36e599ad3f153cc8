#include "memory/wiring.h"

#include <fmt/core.h>

#include <cmath>

namespace warpsim {
namespace {

PacketLinks links_of(const PacketChannels& channels) { return {channels.begin(), channels.end()}; }

Partitions partitions_of(const L2Settings& l2, const L3Settings& l3) {
  if (l2.slices % l2.partitions != 0) {
    l2.scope.refuse(
        {"l2.partitions", "l2.slices"},
        fmt::format("{} slices of L2 do not make {} equal partitions", *l2.slices, *l2.partitions),
        "make l2.slices a multiple of l2.partitions, or set l2.partitions to 1");
  }
  return l2.enabled ? Partitions{l2.partitions, l3.enabled} : Partitions{};
}

}  // namespace

MemorySystem::Parts::Parts(const Scope& root, int sm_count, Footprint* footprint,
                           Time dispatch_latency)
    : crossbar{root.child("crossbar")},
      l2{root.child("l2")},
      l3{root.child("l3")},
      dram{root.child("dram")},
      host{root.child("host")},
      map{l2.slices, dram.channels, l2.interleave, SectoredCache::declare_hashed(l2.scope),
          partitions_of(l2, l3)},
      dram_sides(dram.channels),
      host_channels{{dispatch_latency, kUnbounded},
                    {dispatch_latency, kUnbounded},
                    {from_ns(crossbar.link_latency), kUnbounded},
                    {from_ns(crossbar.link_latency), kUnbounded}} {
  const double link_ns = crossbar.link_latency;
  for (int sm = 0; sm < sm_count; ++sm) {
    Channel<Packet>* requests = add_channel(link_ns, 0, l2.clock_mhz, crossbar.queue);
    sm_side.add(requests, add_channel(link_ns, 0, l2.clock_mhz, crossbar.queue));
  }
  for (int slice = 0; slice < l2.slices; ++slice) {
    Channel<Packet>* requests = add_channel(link_ns, 0, l2.clock_mhz, crossbar.queue);
    slice_side.add(requests, add_channel(link_ns, l2.latency, l2.clock_mhz, crossbar.queue));
  }
  const int ports = count_host_ports();
  for (int port = 0; port < ports; ++port) {
    Channel<Packet>* requests = add_channel(link_ns, 0, l2.clock_mhz, crossbar.queue);
    host_side.add(requests,
                  &channels.emplace_back(from_ns(link_ns), divide_up(*host.requests, ports)));
  }
  add_crossbars();
  request_crossbar->show_to(footprint, l2.slices);
  join_peers();
  for (int slice = 0; slice < l2.slices; ++slice) add_slice(slice);
  if (!l3.enabled) L3Slice{l3, Clock{l2.clock_mhz}, 0, 1, {}};  // declares its keys and counters
  for (int index = 0; l3.enabled && index < dram.channels; ++index) {
    dram_sides[index] = add_l3_slice(index);
  }
  for (int index = 0; index < dram.channels; ++index) {
    const ChannelPairs& side = dram_sides[index];
    auto channel = std::make_unique<MemoryModule<DramChannel>>(
        fmt::format("dram_channel_{}", index).c_str(), side.requests, side.replies, dram,
        links_of(side.requests), links_of(side.replies));
    controllers.push_back(&channel->mechanism());
    modules.push_back(std::move(channel));
  }
  add_host_link();
}

// A slot is taken from when a packet enters the pipeline before the link until its credit is back.
// There are enough for the full rate, up to a limit that only absurd latencies reach.
Channel<Packet>* MemorySystem::Parts::add_channel(double latency_ns, double pipeline_ns,
                                                  double packets_per_us, int queue) {
  constexpr double kMostInFlight = 65536;
  const double in_flight = (2 * latency_ns + pipeline_ns) * packets_per_us / 1e3;
  return &channels.emplace_back(from_ns(latency_ns),
                                static_cast<int>(std::min(in_flight, kMostInFlight)) + 1 + queue);
}

int MemorySystem::Parts::count_host_ports() const {
  constexpr double kMostPorts = 64;
  const double port_gb_per_s = crossbar.slice_port_width * l2.clock_mhz / 1e3;
  const double link_gb_per_s = std::max(*host.to_device_bandwidth, *host.to_host_bandwidth);
  return static_cast<int>(std::min(std::ceil(link_gb_per_s / port_gb_per_s), kMostPorts));
}

void MemorySystem::Parts::add_crossbars() {
  PacketChannels sources = sm_side.requests;
  sources.push_back(&host_channels.replays);
  ChannelPairs far_side = slice_side;
  for (std::size_t port = 0; port < host_side.requests.size(); ++port) {
    far_side.add(host_side.requests[port], host_side.replies[port]);
  }
  const Clock clock{l2.clock_mhz};
  auto requests = std::make_unique<RequestCrossbarModule>(
      "request_crossbar", host_channels.uses, sources, far_side.requests, crossbar,
      Crossbar::Carries::requests, clock, map, links_of(sources), links_of(far_side.requests));
  request_crossbar = &requests->mechanism();
  modules.push_back(std::move(requests));
  modules.push_back(std::make_unique<MemoryModule<Crossbar>>(
      "reply_crossbar", far_side.replies, sm_side.replies, crossbar, Crossbar::Carries::replies,
      clock, map, links_of(far_side.replies), links_of(sm_side.replies)));
}

void MemorySystem::Parts::add_host_link() {
  const HostLink::Links links{&host_channels.orders,        &host_channels.reports,
                              links_of(host_side.requests), links_of(host_side.replies),
                              &host_channels.replays,       &host_channels.uses};
  auto module =
      std::make_unique<HostLinkModule>("host_link", host_channels, host_side.requests,
                                       host_side.replies, host, peak_dram_bandwidth() / 1e9, links);
  host_link = &module->mechanism();
  modules.push_back(std::move(module));
}

double MemorySystem::Parts::peak_dram_bandwidth() const {
  const DramDeviceSettings& device = dram.device;
  return device.clock_mhz * 1e6 / device.t_ccd_s * device.burst_size * dram.channels;
}

ChannelPairs MemorySystem::Parts::add_link_to_dram() {
  const DramDeviceSettings& device = dram.device;
  const double bursts_per_us = device.clock_mhz / device.t_ccd_s;
  const double read_ns =
      dram.latency + device.t_rp + device.t_rcd + device.t_cl +
      1e3 * kSectorsPerLine * std::max(*device.t_ccd_s, *device.t_ccd_l) / device.clock().mhz();
  Channel<Packet>* requests = add_channel(dram.link_latency, 0, bursts_per_us, 2);
  return {{requests}, {add_channel(dram.link_latency, read_ns, bursts_per_us, 2)}};
}

void MemorySystem::Parts::join_peers() {
  constexpr int kMostPeerLinks = 16384;
  if (l2.slices * map.peers() > kMostPeerLinks) {
    l2.scope.refuse(
        {"l2.partitions", "l2.slices"},
        fmt::format("{} slices of L2 in {} partitions need {} links, and the most is {}",
                    *l2.slices, *l2.partitions, l2.slices * map.peers(), kMostPeerLinks),
        "each slice has a link to every other partition");
  }
  peer_sides.resize(l2.slices);
  for (ChannelPairs& side : peer_sides) {
    for (int peer = 0; peer < map.peers(); ++peer) {
      Channel<Packet>* requests = add_channel(l2.link_latency, 0, l2.clock_mhz, crossbar.queue);
      side.add(requests, add_channel(l2.link_latency, l2.latency, l2.clock_mhz, crossbar.queue));
    }
  }
}

// Returns its link to the channel.
ChannelPairs MemorySystem::Parts::add_l3_slice(int index) {
  constexpr int kMostMshrs = 16384;
  const ChannelPairs& above = dram_sides[index];
  ChannelPairs below = add_link_to_dram();
  const double trip_ns = 4 * dram.link_latency + dram.latency + dram.device.t_rp +
                         dram.device.t_rcd + dram.device.t_cl;
  const double in_flight = trip_ns * dram.device.clock_mhz / dram.device.t_ccd_s / 1e3;
  const int mshrs = dram.read_queue + static_cast<int>(std::min<double>(in_flight, kMostMshrs));
  const L3Slice::Links links{links_of(above.requests), links_of(above.replies), below.requests[0],
                             below.replies[0]};
  ChannelPairs ports = above;
  ports.add(below.replies[0], below.requests[0]);
  auto slice = std::make_unique<MemoryModule<L3Slice>>(
      fmt::format("l3_slice_{}", index).c_str(), ports.requests, ports.replies, l3,
      Clock{l2.clock_mhz}, l3.size / dram.channels, mshrs, links);
  const std::int64_t bytes = slice->mechanism().bytes();
  if (bytes == 0) {
    l3.scope.refuse({"l3.size", "l3.ways", "l3.enabled", "dram.channels"},
                    fmt::format("an L3 of {} is less than one set for each of {} DRAM channels",
                                format_bytes(*l3.size), *dram.channels),
                    "raise l3.size, lower l3.ways, or set l3.enabled to false");
  }
  if (index == 0 && bytes * dram.channels != l3.size) {
    l3.scope.use_instead("size", bytes * dram.channels);
  }
  l2_bytes += bytes;
  warmer.l3.push_back(&slice->mechanism().tags());
  modules.push_back(std::move(slice));
  return below;
}

void MemorySystem::Parts::add_slice(int index) {
  ChannelPairs below;
  const int owner = map.owner(index);
  for (int channel = map.first_channel(owner); channel <= map.last_channel(owner); ++channel) {
    const ChannelPairs link =
        l3.enabled ? ChannelPairs{{add_channel(dram.link_latency, 0, l2.clock_mhz, 2)},
                                  {add_channel(dram.link_latency, l3.latency, l2.clock_mhz, 2)}}
                   : add_link_to_dram();
    below.add(link.requests[0], link.replies[0]);
    dram_sides[channel].add(link.requests[0], link.replies[0]);
  }
  L2Slice::Links links{slice_side.requests[index], slice_side.replies[index],
                       links_of(below.requests), links_of(below.replies)};
  for (int number = 0; number < map.peers(); ++number) {
    const int peer = map.peer(index, number);
    const int back = map.peer_number(peer, index);
    const ChannelPairs& ours = peer_sides[index];
    const ChannelPairs& theirs = peer_sides[peer];
    links.peers.push_back(
        {ours.requests[number], ours.replies[number], theirs.requests[back], theirs.replies[back]});
    below.add(ours.requests[number], ours.replies[number]);
    below.add(theirs.replies[back], theirs.requests[back]);
  }
  below.replies.push_back(slice_side.requests[index]);
  below.requests.push_back(slice_side.replies[index]);
  auto slice =
      std::make_unique<MemoryModule<L2Slice>>(fmt::format("l2_slice_{}", index).c_str(),
                                              below.replies, below.requests, l2, map, index, links);
  if (index == 0) settle_l2_size(slice->mechanism().bytes());
  if (l2.enabled) l2_bytes += slice->mechanism().bytes();
  slices.push_back(&slice->mechanism());
  if (l2.enabled) warmer.l2.push_back(&slice->mechanism().tags());
  modules.push_back(std::move(slice));
}

void MemorySystem::Parts::settle_l2_size(std::int64_t slice_bytes) const {
  if (l2.enabled && slice_bytes == 0) {
    l2.scope.refuse({"l2.size", "l2.slices", "l2.ways"},
                    fmt::format("an L2 of {} is less than one set in each of its {} slices",
                                format_bytes(*l2.size), *l2.slices),
                    "raise l2.size, lower l2.ways or l2.slices, or set l2.enabled to false");
  }
  if (slice_bytes * l2.slices != l2.size) l2.scope.use_instead("size", slice_bytes * l2.slices);
}

}  // namespace warpsim
