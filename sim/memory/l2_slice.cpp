#include "memory/l2_slice.h"

#include "isa/warp_stream.h"
#include "memory/fill_rules.h"

namespace warpsim {

L2Slice::L2Slice(const L2Settings& settings, const AddressMap& map, int index, const Links& links)
    : scope_{settings.scope},
      enabled_{settings.enabled},
      index_{map.owner(index)},
      first_channel_{map.first_channel(index_)},
      map_{map},
      clock_{settings.clock_mhz},
      latency_{from_ns(settings.latency)},
      atomic_unit_{settings.atomic_cycles, settings.float_atomic_cycles, settings.atomic_width},
      merges_writes_{settings.merges_writes},
      fetch_sectors_{static_cast<std::uint8_t>(settings.fetch_size / kSectorBytes)},
      write_back_lines_{settings.write_back_span / kLineBytes},
      data_path_{settings.width},
      links_{links},
      fills_{links.from_dram},
      cache_{scope_, settings.size / settings.slices, 8},
      misses_{settings.mshrs, settings.waiting_requests},
      advisers_{CacheAdvisers::make(
          scope_, {CacheLevel::l2, index, static_cast<int>(cache_.bytes() / kLineBytes)})} {
  if (links.peers.empty()) return;
  PacketLinks requests;
  PacketLinks replies;
  for (const PeerLinks& peer : links.peers) {
    requests.push_back(peer.is_asked);
    replies.push_back(peer.hears);
  }
  peers_ = std::make_unique<Peers>(Peers{MergedLinks{requests}, MergedLinks{replies},
                                         Misses{settings.mshrs, settings.waiting_requests}});
}

[[gnu::flatten]] Time L2Slice::advance(Time until) {
  const Cycle end = clock_.cycle_at(until);
  fills_.look();
  if (peers_) return advance_with_peers(end);
  for (;;) {
    const Cycle now = next_work();
    if (now >= end) return clock_.time_of(now);
    finish_misses(now);
    if (now >= free_ && links_.requests->has_arrived(clock_.time_of(now))) {
      take_request(now,
                   [&](const Packet& request) { return serve(request, *links_.replies, now); });
    }
    next_cycle_ = now + 1;
  }
}

void L2Slice::finish_misses(Cycle now) {
  const Time time = clock_.time_of(now);
  if (fills_.next_arrival() <= time) {
    misses_.fill(fills_.front());
    fills_.pop(time);
  }
  if (misses_.has_ready() && misses_.next_link().can_send(time)) {
    reply(misses_.next_ready(), misses_.next_link(), now);
    misses_.pop_ready();
  }
  send_to_dram(time);
}

// A request that is stalled on MSHRs or on DRAM needs no wake-up: only other work can free it.
Cycle L2Slice::next_work() const {
  Time next = fills_.next_arrival();
  if (stall_ == nullptr) {
    next = std::min(next, std::max(links_.requests->next_arrival(), clock_.time_of(free_)));
  }
  if (misses_.has_ready()) next = std::min(next, misses_.next_link().next_credit());
  if (stall_ == &reply_stalls_) next = std::min(next, links_.replies->next_credit());
  if (!outbox_.empty()) next = std::min(next, outbox_.front().link->next_credit());
  return std::max(clock_.cycle_at(next), next_cycle_);
}

Counter* L2Slice::serve(const Packet& request, Link<Packet>& replies, Cycle now) {
  Counter* stall = enabled_ ? look_up(request, replies, now) : pass_through(request, replies, now);
  if (stall != nullptr) return stall;
  if (request.ordered != nullptr) request.ordered->commit(request.lanes);
  occupy(request, is_for_sm(request, replies), now);
  return nullptr;
}

void L2Slice::occupy(const Packet& request, bool for_sm, Cycle now) {
  const int sectors = request_sectors(request) + reply_sectors(request);
  const Cycle atomic_cycles = atomic_unit_.take(request, now);
  Cycle array_cycles = data_path_.cycles(sectors);
  if (merges_writes_ && request.partial != 0)
    array_cycles += data_path_.cycles(count_sectors(request.partial));
  free_ = now + std::max(array_cycles, atomic_cycles);
  if (enabled_ && for_sm) bytes_.add(request.launch, sectors * kSectorBytes);
  if (atomic_cycles > 0) {
    atomic_rounds_.add(request.launch, request.rounds);
    atomic_busy_.add(request.launch, atomic_cycles);
  }
}

void L2Slice::count_read(const Packet& request, SectorMask missing, bool for_sm, Cycle now) {
  if (request.access != Access::read) return;
  (for_sm ? hits_ : far_hits_).add(request.launch, count_sectors(request.sectors & ~missing));
  if (!for_sm) return;
  sector_misses_.add(request.launch, count_sectors(missing));
  if (watch_) watch_->on_miss(request, missing, clock_.time_of(now));
}

Counter* L2Slice::look_up(const Packet& request, Link<Packet>& replies, Cycle now) {
  const Address key = map_.in_l2(request.line).index;
  CacheLine* line = cache_.touch(key, request);
  const CacheLine found = line != nullptr ? *line : CacheLine{};
  const SectorMask needed = sectors_needed(request);
  const SectorMask missing = needed & ~found.valid;
  const SectorMask unasked = sectors_to_ask(request, found, fetch_sectors_);

  if (missing != 0 && !misses_.can_track(found)) return &mshr_stalls_;
  if ((unasked != 0 || line == nullptr) && !outbox_.empty()) return &dram_stalls_;

  SectoredCache::Allocation allocation;
  if (line == nullptr) {
    if (advisers_ && request.access == Access::read && advisers_->bypasses(request, now)) {
      return go_past(request, replies, now);
    }
    allocation = cache_.allocate(key, request);
    line = allocation.line;
    if (line == nullptr) {
      return &replies == links_.replies ? &mshr_stalls_ : go_past(request, replies, now);
    }
  }
  count_read(request, missing, is_for_sm(request, replies), now);
  note_allocation(request, allocation, now);
  fill_and_write_back(key, *line, unasked, allocation, request);

  if (modifies(request.access)) {
    line->valid |= request.sectors & ~needed;
    line->dirty |= request.sectors;
    written_.add(request.launch, count_sectors(request.sectors));
  }
  if (missing == 0) {
    reply(request, replies, now);
  } else {
    misses_.wait(line->miss, request, missing, replies);
  }
  if (advisers_ && request.access == Access::read) prefetch_after(request, key, line, found, now);
  return nullptr;
}

[[gnu::noinline]] Counter* L2Slice::go_past(const Packet& request, Link<Packet>& replies,
                                            Cycle now) {
  Counter* stall = pass_through(request, replies, now);
  if (stall != nullptr) return stall;
  count_read(request, request.sectors, is_for_sm(request, replies), now);
  written_.add(request.launch, request_sectors(request));
  return nullptr;
}

[[gnu::noinline]] void L2Slice::prefetch_after(const Packet& read, Address key,
                                               const CacheLine* line, CacheLine found, Cycle now) {
  for (const Prefetch& wanted : advisers_->on_read(read, key, line, found, now)) {
    CacheLine* target = cache_.find(wanted.line);
    const CacheLine held = target != nullptr ? *target : CacheLine{};
    const Packet request = CacheAdvisers::prefetch_request(
        read, map_.line_at(index_, wanted.line), wanted.sectors & ~(held.valid | held.pending));
    if (request.sectors == 0) continue;
    send_to_dram(clock_.time_of(now));
    SectoredCache::Allocation allocation;
    if (!outbox_.empty() || (held.pending == 0 && !misses_.can_open())) {
      target = nullptr;
    } else if (target == nullptr) {
      allocation = cache_.allocate(wanted.line, request);
      note_allocation(request, allocation, now);
      target = allocation.line;
    }
    advisers_->on_prefetch(request, target);
    if (target != nullptr)
      fill_and_write_back(wanted.line, *target, request.sectors, allocation, request);
  }
}

void L2Slice::note_allocation(const Packet& request, const SectoredCache::Allocation& allocation,
                              Cycle now) {
  if (watch_) watch_->on_allocation(request, allocation, clock_.time_of(now));
  if (advisers_) advisers_->on_allocation(request, allocation);
}

void L2Slice::fill_and_write_back(Address key, CacheLine& line, SectorMask sectors,
                                  const SectoredCache::Allocation& allocation,
                                  const Packet& cause) {
  if (sectors != 0) read_dram(key, sectors, misses_.ask(line, sectors), cause);
  if (allocation.evicted_dirty == 0) return;
  const auto write = [&](Address victim, SectorMask dirty) { write_dram(victim, dirty, cause); };
  write(allocation.evicted, allocation.evicted_dirty);
  clean_neighbours(cache_, allocation.evicted, write_back_lines_, write);
}

// With no cache, a write goes to DRAM under a byte mask, and an atomic is a read and a write.
Counter* L2Slice::pass_through(const Packet& request, Link<Packet>& replies, Cycle now) {
  const bool reads = request.access != Access::write;
  if (reads && !(misses_.can_open() && misses_.can_wait())) return &mshr_stalls_;
  if (!outbox_.empty()) return &dram_stalls_;

  const Address key = map_.in_l2(request.line).index;
  if (reads) {
    const std::uint16_t mshr = misses_.open(nullptr);
    misses_.wait(mshr, request, request.sectors, replies);
    read_dram(key, request.sectors, mshr, request);
  } else {
    reply(request, replies, now);
  }
  if (modifies(request.access)) write_dram(key, request.sectors, request);
  return nullptr;
}

void L2Slice::reply(const Packet& request, Link<Packet>& replies, Cycle now) {
  replies.send(request, clock_.time_of(now + atomic_unit_.cycles(request)) + latency_);
}

void L2Slice::read_dram(Address key, SectorMask sectors, std::uint16_t mshr, const Packet& cause) {
  Packet& packet = address_dram(key, cause);
  packet.access = Access::read;
  packet.sectors = sectors;
  packet.tag = mshr;
  packet.from_dram = true;  // unless L3 has it
  fetched_.add(cause.launch, count_sectors(sectors));
}

void L2Slice::write_dram(Address key, SectorMask sectors, const Packet& cause) {
  Packet& packet = address_dram(key, cause);
  packet.access = Access::write;
  packet.sectors = sectors;
  written_back_.add(cause.launch, count_sectors(sectors));
}

// The packet keeps the launch, warp and instruction of its cause, for DRAM schedulers to see.
Packet& L2Slice::address_dram(Address key, const Packet& cause) {
  const Interleave::Place place = map_.in_dram(index_, key);
  DramAccess& access = outbox_.push();
  access = {links_.to_dram[place.unit - first_channel_], cause};
  access.packet.line = place.index;
  access.packet.ordered = nullptr;
  return access.packet;
}

void L2Slice::send_to_dram(Time now) {
  for (; !outbox_.empty() && outbox_.front().link->can_send(now); outbox_.pop()) {
    outbox_.front().link->send(outbox_.front().packet, now);
  }
}

}  // namespace warpsim
