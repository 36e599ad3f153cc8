// The calls that the host makes of a device: each goes to the timed machine, is kept to be computed
// by value, or is left out, as --functional and --launches say.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "simulator/device.h"
#include "simulator/tensor_check.h"

namespace warpsim {

Address Simulator::Device::allocate(const std::string& name, std::uint64_t bytes,
                                    const Place& place, Residence residence, std::byte* storage) {
  const Address start = memory_->allocate(name, bytes, place, residence, storage);
  has_callers_storage_ = has_callers_storage_ || storage != nullptr;
  if (residence != Residence::device) add_buffer(start, bytes);
  return start;
}

void Simulator::Device::release(Address buffer) {
  memory_->release(buffer);
  if (residence_of(buffer) != Residence::device) remove_buffer(buffer);
}

void Simulator::Device::add_buffer(Address start, std::uint64_t bytes) {
  record({.kind = HostStep::Kind::allocate, .address = start, .amount = bytes});
  gpu_.add_buffer(start, bytes);
  pages_placed_ = false;
}

void Simulator::Device::remove_buffer(Address start) {
  record({.kind = HostStep::Kind::release, .address = start});
  gpu_.remove_buffer(start);
}

std::uint64_t Simulator::Device::free_bytes() const {
  const std::uint64_t free = memory_->capacity_bytes() - memory_->allocated_bytes();
  return free - std::min(free, replayed_bytes_);
}

// Of anything but a launch: from the start, or from the first timed launch on.
bool Simulator::Device::timing() const {
  const std::uint64_t first = options_.first_timed_launch;
  return !options_.functional && (first == 0 || jobs_.size() > first);
}

// Refuses a ticket that has not been given out.
std::vector<Ticket> Simulator::Device::timed_tickets(std::span<const Ticket> tickets) const {
  std::vector<Ticket> timed;
  for (const Ticket ticket : tickets) {
    if (ticket > entries_.size()) {
      throw InputError{
          {}, fmt::format("there is no ticket {} yet: the last is {}", ticket, entries_.size())};
    }
    if (ticket > 0) timed.push_back(entries_[ticket - 1].timed);
  }
  return timed;
}

Ticket Simulator::Device::add_entry(Entry entry) {
  any_timed_ = any_timed_ || entry.timed != 0;
  entries_.push_back(std::move(entry));
  return entries_.size();
}

Occupancy Simulator::Device::occupancy(const Launch& launch) const {
  check_tensor_use(launch, machine_, gpu_.tensor());
  return occupancy_of(launch, gpu_.resources());
}

Ticket Simulator::Device::enqueue(Launch launch, int stream, std::span<const Ticket> after) {
  const Occupancy fit = occupancy(launch);
  const std::vector<Ticket> timed_after = timed_tickets(after);
  if (jobs_.size() >= options_.end_launch) {
    launches_left_out_ = true;
    return add_entry({});
  }
  LaunchResult result{.name = launch.kernel->name,
                      .grid = launch.grid,
                      .block = launch.block,
                      .stream = stream,
                      .registers = launch.kernel->registers,
                      .shared_bytes = launch.kernel->shared_bytes + launch.dynamic_shared_bytes,
                      .occupancy = fit,
                      .timed = !options_.functional && jobs_.size() >= options_.first_timed_launch,
                      .registers_from = programs_.empty() ? "trace" : registers_.label()};
  blocks_ += launch.grid.count();
  record({HostStep::Kind::launch, stream, {after.begin(), after.end()}});
  if (recorder_) launch = recorder_->tap(std::move(launch), stream);
  if (result.timed) {
    Launch kept = options_.sample ? launch : Launch{};
    const Ticket timed =
        gpu_.enqueue(std::move(launch), stream, timed_after, Gpu::Steered{options_.sample});
    jobs_.push_back({std::move(kept), std::move(result), gpu_.command(timed).launch});
    if (options_.sample) steered_jobs_[jobs_.back().timed] = &jobs_.back();
    last_reader_ = timed;
    return add_entry({.timed = timed});
  }
  // Which managed pages it touches is not followed, so it is taken to touch them all.
  if (!options_.functional && !std::exchange(pages_placed_, true)) {
    gpu_.set_free_bytes(free_bytes());
    gpu_.place_all_pages();
  }
  jobs_.push_back({std::move(launch), std::move(result)});
  return add_entry({.by_value = true, .launch = &jobs_.back()});
}

Ticket Simulator::Device::enqueue(Transfer transfer, int stream, std::span<const Ticket> after) {
  const std::vector<Ticket> timed_after = timed_tickets(after);
  if (launches_left_out_) return add_entry({});
  record({HostStep::Kind::transfer,
          stream,
          {after.begin(), after.end()},
          transfer.to,
          transfer.bytes,
          transfer.from,
          transfer.kind,
          transfer.pinned});
  if (!timing()) {
    place_by_value(transfer);
    return add_entry({.by_value = true, .move_values = std::move(transfer.move_values)});
  }
  const bool reads =
      transfer.kind != Transfer::Kind::to_device && transfer.kind != Transfer::Kind::fill;
  transfers_.push_back({gpu_.enqueue(std::move(transfer), stream, timed_after), stream});
  if (reads) last_reader_ = transfers_.back().ticket;
  return add_entry({.timed = transfers_.back().ticket});
}

// So that the first timed launch finds managed pages where a whole run would have left them.
void Simulator::Device::place_by_value(const Transfer& transfer) {
  using Kind = Transfer::Kind;
  const Address pages = transfer.moves_pages() ? transfer.pages() : transfer.to;
  if (options_.functional || residence_of(pages) != Residence::managed) return;
  const bool on_host = transfer.kind == Kind::to_host || transfer.kind == Kind::within_host ||
                       transfer.kind == Kind::prefetch_to_host || transfer.kind == Kind::host_touch;
  gpu_.set_free_bytes(free_bytes());
  gpu_.place_pages(pages, transfer.bytes, !on_host);
  pages_placed_ = false;
}

Ticket Simulator::Device::mark(int stream, std::span<const Ticket> after) {
  const std::vector<Ticket> timed_after = timed_tickets(after);
  if (launches_left_out_) return add_entry({});
  record({HostStep::Kind::mark, stream, {after.begin(), after.end()}});
  if (!timing()) return add_entry({.by_value = true});
  return add_entry({.timed = gpu_.mark(stream, timed_after)});
}

Status Simulator::Device::wait(Ticket ticket) {
  const std::vector<Ticket> timed = timed_tickets({&ticket, 1});
  record({.kind = HostStep::Kind::wait, .after = {ticket}});
  if (timed.empty() || timed[0] == 0) return run(ticket, std::nullopt);
  return run(ticket, Gpu::Goal{.ticket = timed[0]});
}

Status Simulator::Device::pause(Time duration) {
  duration = std::clamp<Time>(duration, 0, kNever - 1);
  record({.kind = HostStep::Kind::pause, .amount = static_cast<std::uint64_t>(duration)});
  if (!timing()) return run(entries_.size(), std::nullopt);
  return run(0, Gpu::Goal{.cycle = gpu_.now() + clock_.cycle_at(duration)});
}

Status Simulator::Device::synchronize() {
  record({.kind = HostStep::Kind::synchronize});
  return run(0, Gpu::Goal{});
}

void Simulator::Device::host_touched(Address address, std::uint64_t bytes) {
  if (residence_of(address) != Residence::managed) return;
  bytes = std::min(bytes, kEndOfBuffers - address);
  record({.kind = HostStep::Kind::touch, .address = address, .amount = bytes});
  if (status_ != Status::ok || launches_left_out_ || !gpu_.host_would_fault(address, bytes)) return;
  const Transfer touch{.kind = Transfer::Kind::host_touch, .to = address, .bytes = bytes};
  if (!timing()) return place_by_value(touch);
  transfers_.push_back({gpu_.enqueue(touch, std::nullopt, {}), 0});
  run(0, Gpu::Goal{.ticket = transfers_.back().ticket});
}

std::optional<Time> Simulator::Device::finished_at(Ticket ticket) const {
  if (ticket <= done_by_value_) return 0;
  const Ticket timed = timed_tickets({&ticket, 1})[0];
  if (timed == 0 || gpu_.command(timed).end == kNever) return std::nullopt;
  return clock_.time_of(gpu_.command(timed).end);
}

}  // namespace warpsim
