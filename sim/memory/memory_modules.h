// The SystemC shells round the mechanisms of the memory system.
#pragma once

#include <deque>
#include <vector>

#include "base/module.h"
#include "memory/crossbar.h"
#include "memory/host/host_link.h"

namespace warpsim {

using PacketChannels = std::vector<Channel<Packet>*>;

// The SystemC shell of a slice or a DRAM channel, and of the crossbar that carries replies.
template <typename Mechanism>
class MemoryModule : public Module {
 public:
  template <typename... Arguments>
  MemoryModule(const sc_core::sc_module_name& name, const PacketChannels& inputs,
               const PacketChannels& outputs, const Arguments&... arguments)
      : Module{name}, mechanism_{arguments...} {
    for (Channel<Packet>* channel : inputs) inputs_.emplace_back(*this, *channel);
    for (Channel<Packet>* channel : outputs) outputs_.emplace_back(*this, *channel);
  }

  Time advance(Time until) override { return mechanism_.advance(until); }
  void host_prefetch(int step, Time until) const override {
    if (step == 0) host_prefetch_object(mechanism_);
    if constexpr (requires { mechanism_.host_prefetch(step, until); })
      mechanism_.host_prefetch(step, until);
  }
  Mechanism& mechanism() { return mechanism_; }

 private:
  Mechanism mechanism_;
  std::deque<InPort<Packet>> inputs_;
  std::deque<OutPort<Packet>> outputs_;
};

// The shells of these two have ports for other messages as well.
class RequestCrossbarModule final : public MemoryModule<Crossbar> {
 public:
  template <typename... Arguments>
  RequestCrossbarModule(const sc_core::sc_module_name& name, Channel<Address>& uses,
                        const Arguments&... arguments)
      : MemoryModule{name, arguments...}, uses_{*this, uses} {}

 private:
  OutPort<Address> uses_;
};

struct HostChannels {
  Channel<TransferOrder> orders;
  Channel<TransferReport> reports;
  Channel<Packet> replays;
  Channel<Address> uses;
};

class HostLinkModule final : public MemoryModule<HostLink> {
 public:
  template <typename... Arguments>
  HostLinkModule(const sc_core::sc_module_name& name, HostChannels& channels,
                 const Arguments&... arguments)
      : MemoryModule{name, arguments...},
        orders_{*this, channels.orders},
        reports_{*this, channels.reports},
        replays_{*this, channels.replays},
        uses_{*this, channels.uses} {}

  bool shares_state() const override { return true; }  // the page table, and the values it copies

 private:
  InPort<TransferOrder> orders_;
  OutPort<TransferReport> reports_;
  OutPort<Packet> replays_;
  InPort<Address> uses_;
};

}  // namespace warpsim
