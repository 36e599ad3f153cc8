#include "memory/crossbar.h"

namespace warpsim {

Crossbar::Crossbar(const CrossbarSettings& settings, Carries carries, Clock clock,
                   const AddressMap& map, const PacketLinks& inputs, const PacketLinks& outputs)
    : requests_{carries == Carries::requests},
      clock_{clock},
      map_{map},
      input_path_{requests_ ? settings.sm_port_width : settings.slice_port_width},
      output_path_{requests_ ? settings.slice_port_width : settings.sm_port_width},
      calendar_{clock.cycle_at(from_ns(settings.link_latency)), static_cast<int>(inputs.size())},
      packets_{settings.scope, requests_ ? "requests" : "replies", Unit::requests,
               requests_ ? "Packets from SMs to slices" : "Packets from slices to SMs"},
      wait_cycles_{settings.scope, requests_ ? "request_wait_cycles" : "reply_wait_cycles",
                   Unit::cycles, "L2 cycles that such packets waited for a port, summed"} {
  for (Link<Packet>* link : inputs) inputs_.push_back({link});
  for (Link<Packet>* link : outputs) outputs_.push_back({link});
}

void Crossbar::consult(PageTable& table, int first_port) {
  page_table_ = &table;
  paged_lines_ = (kEndOfBuffers - kHostRegion) / kLineBytes;
  first_port_ = first_port;
  inputs_.back().counts = 0;
}

void Crossbar::show_to(Footprint* footprint, int slices) {
  for (int slice = 0; slice < slices; ++slice) outputs_[slice].footprint = footprint;
}

[[gnu::flatten]] Time Crossbar::advance(Time until) {
  calendar_.open(clock_.cycle_at(until));
  int source = 0;
  for (const Input& input : inputs_) {
    if (input.link->next_arrival() != kNever) {
      input.link->host_prefetch_front();
      book(source);
    }
    ++source;
  }
  return clock_.time_of(calendar_.run([this](Cycle now, int port) { serve(now, port); }));
}

void Crossbar::book(int source) {
  const Input& input = inputs_[source];
  Time ready = input.link->next_arrival();
  if (input.waits_for != kNobody) {
    const Output& output = outputs_[input.waits_for];
    if (output.first_in_line != source) return;
    ready = output.link->next_credit();
  }
  calendar_.book(std::max(clock_.cycle_at(ready), input.free), source);
}

void Crossbar::serve(Cycle now, int source) {
  Input& input = inputs_[source];
  if (input.waits_for != kNobody) {
    Output& output = outputs_[std::exchange(input.waits_for, kNobody)];
    forward(now, input, output);
    output.first_in_line = std::exchange(input.behind, kNobody);
    if (output.first_in_line != kNobody) {
      inputs_[output.first_in_line].free = now + 1;
      book(output.first_in_line);
    }
  } else {
    const Packet& packet = input.link->front();
    int destination = requests_ ? map_.slice_for(packet) : packet.sm;
    if (packet.line - kHostRegion / kLineBytes < paged_lines_) [[unlikely]] {
      destination = look_up_page(now, source);
      if (destination == kNobody) return book(source);
    }
    Output& output = outputs_[destination];
    if (output.first_in_line == kNobody && output.link->can_send(clock_.time_of(now))) {
      forward(now, input, output);
    } else {
      join_line(source, destination);
    }
  }
  book(source);
}

// Returns the output, or kNobody if there is nothing to send on in this cycle.
[[gnu::noinline]] int Crossbar::look_up_page(Cycle now, int source) {
  Input& input = inputs_[source];
  const Packet& packet = input.link->front();
  const int route = page_table_->route(packet, &input == &inputs_.back(), clock_.time_of(now));
  if (route >= 0) return first_port_ + route;
  if (route == PageTable::kToL2) return map_.slice_for(packet);
  if (route == PageTable::kTaken) input.link->pop(clock_.time_of(now));
  input.free = now + 1;
  return kNobody;
}

void Crossbar::join_line(int source, int destination) {
  Output& output = outputs_[destination];
  if (output.first_in_line == kNobody) {
    output.first_in_line = source;
  } else {
    inputs_[output.last_in_line].behind = source;
  }
  output.last_in_line = source;
  inputs_[source].waits_for = destination;
}

void Crossbar::forward(Cycle now, Input& input, Output& output) {
  const Packet& packet = input.link->front();
  const int sectors = requests_ ? request_sectors(packet) : reply_sectors(packet);
  const Cycle departure = std::max(now, output.free);
  input.free = now + input_path_.cycles(sectors);
  output.free = departure + output_path_.cycles(sectors);
  packets_.add(packet.launch, input.counts);
  wait_cycles_.add(packet.launch, departure - clock_.cycle_at(input.link->next_arrival()));
  if (output.footprint != nullptr) {
    output.footprint->touch(packet);
    if (tap_) [[unlikely]]
      tap_(packet);
  }
  output.link->send(packet, clock_.time_of(departure));
  input.link->pop(clock_.time_of(now));
}

}  // namespace warpsim
