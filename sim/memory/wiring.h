// What stands behind MemorySystem: its modules, and the channels that join them.
#pragma once

#include <deque>

#include "memory/dram_channel.h"
#include "memory/l2_slice.h"
#include "memory/l3_slice.h"
#include "memory/memory_modules.h"
#include "memory/memory_system.h"
#include "memory/warming.h"

namespace warpsim {

// The channels that a unit shares with its neighbours on one side.
struct ChannelPairs {
  void add(Channel<Packet>* request, Channel<Packet>* reply) {
    requests.push_back(request);
    replies.push_back(reply);
  }

  PacketChannels requests;
  PacketChannels replies;
};

struct MemorySystem::Parts {
  Parts(const Scope& root, int sm_count, Footprint* footprint, Time dispatch_latency);

  Channel<Packet>* add_channel(double latency_ns, double pipeline_ns, double packets_per_us,
                               int queue);
  int count_host_ports() const;
  void add_crossbars();
  void add_host_link();
  double peak_dram_bandwidth() const;
  ChannelPairs add_link_to_dram();
  void join_peers();
  void add_slice(int index);
  ChannelPairs add_l3_slice(int index);
  void settle_l2_size(std::int64_t slice_bytes) const;

  CrossbarSettings crossbar;
  L2Settings l2;
  L3Settings l3;
  DramSettings dram;
  HostSettings host;
  AddressMap map;

  std::deque<Channel<Packet>> channels;
  ChannelPairs sm_side;                  // of the crossbar
  ChannelPairs slice_side;               // of the crossbar
  ChannelPairs host_side;                // of the crossbar
  std::vector<ChannelPairs> dram_sides;  // by channel: its links to the level above
  std::vector<ChannelPairs> peer_sides;  // by slice: those on which it asks its peers
  HostChannels host_channels;
  PageTable page_table{host, count_host_ports(), host_channels.uses};
  std::vector<std::unique_ptr<Module>> modules;
  Crossbar* request_crossbar = nullptr;
  HostLink* host_link = nullptr;
  std::vector<L2Slice*> slices;
  CacheWarmer warmer{map, static_cast<std::uint8_t>(l2.fetch_size / kSectorBytes),
                     l2.write_back_span / kLineBytes};
  std::vector<const DramChannel*> controllers;
  std::uint64_t l2_bytes = 0;
};

}  // namespace warpsim
