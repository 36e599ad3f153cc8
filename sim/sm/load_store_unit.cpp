#include "sm/load_store_unit.h"

#include <algorithm>
#include <utility>

namespace warpsim {

LoadStoreUnit::LoadStoreUnit(const Scope& root, const SmResources& resources, int sm,
                             Link<Packet>& to_l2, ConstantCache& constants,
                             AccessListener& listener)
    : scope_{root.child("sm.load_store")},
      global_loads_{declare_traffic(root.child("global"), "load")},
      global_stores_{declare_traffic(root.child("global"), "store")},
      global_atomics_{declare_traffic(root.child("global"), "atomic")},
      local_loads_{declare_traffic(root.child("local"), "load")},
      local_stores_{declare_traffic(root.child("local"), "store")},
      resources_{resources},
      sm_{sm},
      clock_{root.core_clock()},
      coalescer_{resources.warp_size},
      shared_{root, resources.warp_size},
      l1_{root, resources.l1_bytes, to_l2, sm},
      constants_{constants},
      listener_{listener},
      queue_{queue_depth_ * resources.sub_cores} {}

LoadStoreUnit::Traffic LoadStoreUnit::declare_traffic(const Scope& scope, const std::string& kind) {
  return {{scope, kind + "_requests", Unit::requests,
           "Warp instructions that are " + kind + "s in this space"},
          {scope, kind + "_sectors", Unit::sectors, "Sectors that those " + kind + "s touch"}};
}

void LoadStoreUnit::push(const WarpAccess& access, const Record& record, Cycle turn) {
  newest_ = queue_.size();
  std::unique_ptr<Queued>& place = queue_.push();
  if (place == nullptr) place = std::make_unique<Queued>();
  Queued& queued = *place;
  for (; newest_ > 0 && queue_[newest_ - 1]->turn > turn; --newest_)
    std::swap(queue_[newest_ - 1], queue_[newest_]);
  if (newest_ == 0) next_ = std::max(turn, free_at_);
  queued.access = access;
  queued.turn = turn;
  const Decoded& instruction = *access.instruction;
  queued.access.unloaded_latency = shared_.latency(1);
  if (instruction.action == Action::shuffle || access.idle) {
    queued.passes = 1;
  } else if (access.space == Space::shared) {
    queued.passes = use_banks(instruction, record, access.warp->launch);
  } else if (access.space == Space::constant) {
    queued.access.unloaded_latency = constants_.latency();
    split_into_constants(queued, record);
  } else {
    queued.access.unloaded_latency = l1_.latency();
    split_into_lines(queued, record);
  }
}

int LoadStoreUnit::use_banks(const Decoded& instruction, const Record& record, LaunchSlot launch) {
  InstructionTally& profile = instruction.tallies[host_thread];
  if (!profile.last_offsets) profile.last_offsets = std::make_unique<SharedMemory::LastOffsets>();
  const SharedMemory::Cost cost =
      shared_.access(instruction.action, record.addresses, record.executing,
                     instruction.access_bytes, launch, profile.last_offsets.get());
  ++profile.shared_requests;
  profile.wavefronts += cost.passes;
  profile.bank_conflicts += cost.conflicts;
  profile.atomic_conflicts += cost.repeats;
  return cost.passes;
}

void LoadStoreUnit::split_into_lines(Queued& queued, const Record& record) {
  const WarpAccess& access = queued.access;
  const Action action = access.instruction->action;
  const int bytes = access.instruction->access_bytes;
  Traffic* traffic = action == Action::store ? &global_stores_ : &global_loads_;
  if (access.space == Space::local) {
    coalescer_.local(record.addresses, record.executing, bytes, local_base(*access.warp),
                     queued.lines);
    traffic = action == Action::load ? &local_loads_ : &local_stores_;
  } else if (access.is_ordered()) {
    Coalescer::by_lane(record.addresses, record.executing, bytes, queued.lines);
    if (action == Action::atomic) {
      Coalescer::count_rounds(record.addresses, queued.lines);
      traffic = &global_atomics_;
    }
  } else {
    Coalescer::global(record.addresses, record.executing, bytes, queued.lines);
  }
  const bool may_conflict = tags_per_cycle_ > 1 && queued.lines.size() > 1;
  queued.passes = may_conflict ? Coalescer::bank_passes(queued.lines) : 1;
  int sectors = 0;
  for (const LineAccess& line : queued.lines) sectors += count_sectors(line.sectors);
  traffic->requests.add(access.warp->launch);
  traffic->sectors.add(access.warp->launch, sectors);
  if (access.space == Space::global) return count_global(queued, record.executing, sectors);
  access.instruction->profile().local_sectors += sectors;
}

void LoadStoreUnit::count_global(const Queued& queued, LaneMask lanes, int sectors) {
  const Decoded& instruction = *queued.access.instruction;
  const LaunchSlot launch = queued.access.warp->launch;
  const int ideal =
      sectors == 1 ? 1 : Coalescer::ideal_sectors(queued.lines, lanes, instruction.access_bytes);
  InstructionProfile& profile = instruction.profile();
  ++profile.global_requests;
  profile.sectors += sectors;
  profile.ideal_sectors += ideal;
  ideal_sectors_.add(launch, ideal);
  if (instruction.action != Action::atomic) return;
  for (const LineAccess& line : queued.lines) {
    profile.atomic_conflicts += line.rounds - 1;
    atomic_conflicts_.add(launch, line.rounds - 1);
  }
}

// The constant cache broadcasts one address at a time.
void LoadStoreUnit::split_into_constants(Queued& queued, const Record& record) {
  const Address bank = queued.access.warp->block->launch->code->constant_bank();
  queued.lines.clear();
  for (LaneMask left = record.executing; left != 0;) {
    const Address offset = record.addresses.of(*Bits{left});
    for (const int lane : Bits{left}) {
      if (record.addresses.of(lane) == offset) left &= ~(LaneMask{1} << lane);
    }
    queued.lines.push_back({(bank + static_cast<std::uint32_t>(offset)) / kLineBytes});
  }
}

// Local memory belongs to the warp's slot, so later warps reuse the same lines.
Address LoadStoreUnit::local_base(const Warp& warp) const {
  constexpr Address kUndeclaredBytes = 512 * kKiB + 4;  // CUDA's limit, and no power of two
  const std::uint32_t declared = warp.block->launch->launch.kernel->local_bytes;
  const Address thread_bytes = declared > 0 ? round_up<Address>(declared, 4) : kUndeclaredBytes;
  const Address warp_bytes = round_up<Address>(thread_bytes * resources_.warp_size, kLineBytes);
  return kLocalRegion + (static_cast<Address>(sm_) * resources_.max_warps + warp.slot) * warp_bytes;
}

void LoadStoreUnit::tick(Cycle now) {
  const Queued& head = *queue_.front();
  started_ = std::min(started_, now);
  if (head.access.uses_l1()) {
    serve_lines(head, now);
  } else if (head.access.space == Space::constant) {
    serve_constant(head, now);
  } else if (head.access.instruction->action == Action::shuffle || head.access.idle) {
    dequeue(now + 1, now + shared_.latency(1), now);
  } else {
    dequeue(now + std::max<Cycle>(head.passes, unit_interval_), now + shared_.latency(head.passes),
            now);
  }
}

void LoadStoreUnit::serve_constant(const Queued& head, Cycle now) {
  if (std::exchange(constant_wanted_, 0) == 0) {
    const Address line = head.lines[served_].line;
    next_ = constants_.read(line, head.access.warp->launch, now);
    if (next_ > now) {
      constant_wanted_ = line;
      return;
    }
  }
  next_ = now + 1;
  if (++served_ == head.lines.size()) dequeue(now + 1, now + constants_.latency(), now);
}

void LoadStoreUnit::on_constant_fill(Address line, Cycle ready) {
  if (line == constant_wanted_) retry_at(ready);
}

void LoadStoreUnit::serve_lines(const Queued& head, Cycle now) {
  const std::size_t end = std::min(served_ + tags_per_cycle_, head.lines.size());
  for (; served_ < end; ++served_) {
    if (!serve_line(head, now)) return;
  }
  next_ = now + 1;
  if (served_ < head.lines.size()) return;
  const Cycle last_pass = std::max(now, started_ + head.passes - 1);
  const Cycle least = std::max<Cycle>(unit_interval_, head.access.copy_passes);
  dequeue(std::max(last_pass + 1, started_ + least), last_pass + l1_.latency(), now);
}

bool LoadStoreUnit::serve_line(const Queued& head, Cycle now) {
  const WarpAccess& access = head.access;
  const Packet request = request_for(access, head.lines[served_]);
  const bool bypasses =
      access.is_ordered() || (access.instruction->skips_l1 && request.access == Access::read);
  const L1Cache::Use use = bypasses                       ? L1Cache::Use::bypass
                           : access.space == Space::local ? L1Cache::Use::local
                                                          : L1Cache::Use::cached;
  const L1Cache::Waiter waiter = head_waiter_ != kNotInFlight ? head_waiter_ : in_flight_.next();
  const L1Cache::Outcome outcome = l1_.access(request, use, waiter, clock_.time_of(now));

  if (refused_) blocked_cycles_.add(request.launch, now - refused_at_);
  refused_ = outcome == L1Cache::Outcome::refused;
  if (refused_) {
    refused_at_ = now;
    next_ = kNever;
    return false;
  }
  if (outcome == L1Cache::Outcome::waiting) {
    if (head_waiter_ == kNotInFlight) {
      head_waiter_ = in_flight_.take();
      in_flight_[waiter].access = access;
      in_flight_[waiter].requests = 2;  // this one, and the queue's hold on it
    } else {
      ++in_flight_[waiter].requests;
    }
  } else if (request.access == Access::write) {
    listener_.on_store_sent(*access.warp);
  }
  return true;
}

Packet LoadStoreUnit::request_for(const WarpAccess& access, const LineAccess& line) const {
  const Decoded& instruction = *access.instruction;
  const bool reads = instruction.action == Action::load || instruction.action == Action::async_copy;
  Access kind = reads ? Access::read : Access::write;
  if (instruction.action == Action::atomic && access.space == Space::global) {
    kind = instruction.writes.empty() ? Access::reduction : Access::atomic;
  }
  return {.line = line.line,
          .ordered = access.ordered,
          .lanes = line.lanes,
          .instruction = instruction.index,
          .sm = static_cast<std::uint16_t>(sm_),
          .warp = access.warp->slot,
          .launch = access.warp->launch,
          .access = kind,
          .sectors = line.sectors,
          .partial = kind == Access::write ? line.partial_sectors() : SectorMask{0},
          .rounds = line.rounds,
          .adds_floats = instruction.adds_floats,
          .is_ordered = access.is_ordered(),
          .fetch_sectors = instruction.l2_fetch_sectors};
}

void LoadStoreUnit::dequeue(Cycle busy_until, Cycle result_ready, Cycle now) {
  const WarpAccess access = queue_.front()->access;
  queue_.pop();
  served_ = 0;
  free_at_ = busy_until;
  next_ = queue_.empty() ? kNever : std::max(busy_until, queue_.front()->turn);
  listener_.on_dequeued(access, std::exchange(started_, kNever), now);
  if (const L1Cache::Waiter waiter = std::exchange(head_waiter_, kNotInFlight);
      waiter != kNotInFlight) {
    if (--in_flight_[waiter].requests > 0) return;
    in_flight_.give_back(waiter);
  }
  listener_.on_finished(access, result_ready, now);
}

void LoadStoreUnit::on_reply(const Packet& reply, Cycle now) {
  const Cycle unloaded = l1_.latency() + (reply.from_dram ? trips_.dram : trips_.l2);
  const std::vector<L1Cache::Waiter>& served = l1_.on_reply(reply);
  if (served.size() > 1) host_prefetch_waiters(served);
  for (const L1Cache::Waiter waiter : served) {
    Cycle& latency = in_flight_[waiter].access.unloaded_latency;
    latency = std::max(latency, unloaded);
    if (--in_flight_[waiter].requests > 0) continue;
    in_flight_.give_back(waiter);
    listener_.on_finished(in_flight_[waiter].access, now + l1_.latency(), now);
  }
  if (refused_) retry_at(now);
}

}  // namespace warpsim
