// The SystemC side of a unit: a module, bound through ports to channels. The mechanism inside is a
// plain class that sees only Links, so it is tested without the kernel.
#pragma once

#include <string>
#include <systemc>
#include <vector>

#include "base/link.h"

namespace warpsim {

class Module : public sc_core::sc_module {
 public:
  explicit Module(const sc_core::sc_module_name& name) : sc_module{name} {}

  // Does all the work that falls before `until`, and returns when there is more, counting the
  // messages that wait on its links. The outcome may not depend on where the windows fall.
  virtual Time advance(Time until) = 0;

  // Whether it touches more than its own state and links. Then nothing is advanced beside it.
  virtual bool shares_state() const { return false; }

  // Asks the host's caches for what advance() will need. See kHostPrefetchSteps.
  virtual void host_prefetch(int /*step*/, Time /*until*/) const {}

  Alarm& alarm() { return alarm_; }

  // Modules that share no channel may be advanced at once.
  const std::vector<const sc_core::sc_interface*>& channels() const { return channels_; }
  std::string add_port(const sc_core::sc_interface& channel) {  // returns its name
    channels_.push_back(&channel);
    return "port_" + std::to_string(channels_.size());
  }

 private:
  Alarm alarm_;
  std::vector<const sc_core::sc_interface*> channels_;
};

template <typename Message>
class Channel : public Link<Message>, public virtual sc_core::sc_interface {
 public:
  using Link<Message>::Link;
};

// Make ports inside their module's constructor.
template <typename Message>
class InPort : public sc_core::sc_port<Channel<Message>> {
 public:
  InPort(Module& owner, Channel<Message>& channel)
      : sc_core::sc_port<Channel<Message>>{owner.add_port(channel).c_str()} {
    (*this)(channel);
    channel.set_receiver(owner.alarm());
  }
};

template <typename Message>
class OutPort : public sc_core::sc_port<Channel<Message>> {
 public:
  OutPort(Module& owner, Channel<Message>& channel)
      : sc_core::sc_port<Channel<Message>>{owner.add_port(channel).c_str()} {
    (*this)(channel);
    channel.set_sender(owner.alarm());
  }
};

}  // namespace warpsim
