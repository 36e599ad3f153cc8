// An SM as a SystemC module.
#pragma once

#include "base/module.h"
#include "sm/sm_core.h"

namespace warpsim {

class Sm final : public Module {
 public:
  struct Channels {
    Channel<BlockStart>& blocks;
    Channel<SmReport>& reports;
    Channel<Packet>& requests;
    Channel<Packet>& replies;
  };

  Sm(const sc_core::sc_module_name& name, const Scope& root, int index, const Channels& channels)
      : Module{name},
        blocks_{*this, channels.blocks},
        reports_{*this, channels.reports},
        requests_{*this, channels.requests},
        replies_{*this, channels.replies},
        core_{
            root, index, {channels.blocks, channels.reports, channels.requests, channels.replies}} {
  }

  Time advance(Time until) override { return core_.advance(until); }
  void host_prefetch(int step, Time until) const override { core_.host_prefetch(step, until); }
  SmCore& core() { return core_; }

 private:
  InPort<BlockStart> blocks_;
  OutPort<SmReport> reports_;
  OutPort<Packet> requests_;
  InPort<Packet> replies_;
  SmCore core_;
};

}  // namespace warpsim
