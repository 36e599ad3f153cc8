#include "sm/l1_cache.h"

#include <algorithm>
#include <utility>

namespace warpsim {

L1Cache::L1Cache(const Scope& root, std::int64_t bytes, Link<Packet>& to_l2, int sm)
    : scope_{root.child("l1")},
      size_{bytes},
      tags_{scope_, enabled_ ? bytes : 0, 4, Interleave::Scramble::skew},
      caches_{enabled_ && tags_.bytes() > 0},
      to_l2_{to_l2},
      advisers_{CacheAdvisers::make(
          scope_, {CacheLevel::l1, sm, static_cast<int>(tags_.bytes() / kLineBytes)})},
      clock_{root.core_clock()} {
  if (enabled_ && tags_.bytes() != bytes) scope_.use_instead("size", tags_.bytes());
  set_carve_out(0);
}

void L1Cache::set_carve_out(std::int64_t bytes) {
  if (bytes == carve_out_) return;
  carve_out_ = bytes;
  for (Mshr& mshr : mshrs_.all()) {
    if (mshr.asked != 0 && mshr.filling != nullptr)
      std::exchange(mshr.filling, nullptr)->pending = 0;
  }
  tags_.resize(size_ - reserved_ - bytes);
  caches_ = enabled_ && tags_.bytes() > 0;
}

L1Cache::Outcome L1Cache::access(const Packet& request, Use use, Waiter waiter, Time now) {
  Outcome outcome{};
  if (use != Use::bypass && request.access == Access::write) {
    outcome = write(request, use, now);
  } else if (use != Use::bypass && caches_) {
    outcome = read(request, waiter, now);
  } else {
    outcome = bypass(request, waiter, now);
  }
  if (outcome != Outcome::refused) {
    bytes_.add(request.launch, count_sectors(request.sectors) * kSectorBytes);
  }
  return outcome;
}

L1Cache::Outcome L1Cache::read(const Packet& request, Waiter waiter, Time now) {
  CacheLine* line = tags_.touch(request.line, request);
  const CacheLine found = line != nullptr ? *line : CacheLine{};
  const SectorMask pending = found.pending;
  const SectorMask missing = request.sectors & ~found.valid;
  const SectorMask to_fetch = missing & ~pending;
  if (to_fetch != 0 && !can_send(pending == 0, now)) return Outcome::refused;
  if (missing != 0 && pending != 0 && mshrs_[line->miss].waiters() == mshr_merges_) {
    lacks_credit_ = false;
    return Outcome::refused;
  }

  if (line == nullptr) {
    if (advisers_ && advisers_->bypasses(request, clock_.cycle_at(now)))
      return bypass(request, waiter, now);
    // If every way of the set is being filled there is no line, and the data is not kept.
    line = allocate(request, now);
  }
  hits_.add(request.launch, count_sectors(request.sectors & ~missing));
  if (missing == 0) {
    if (advisers_) prefetch_after(request, line, found, now);
    return Outcome::done;
  }
  misses_.add(request.launch, count_sectors(missing));
  if (watch_) watch_->on_miss(request, missing, now);
  merges_.add(request.launch, count_sectors(missing & pending));

  const std::uint16_t mshr = pending != 0 ? line->miss : open_mshr(line);
  if (line != nullptr) {
    line->miss = mshr;
    line->pending |= to_fetch;
  }
  mshrs_[mshr].add({waiter, missing});
  if (to_fetch != 0) send(request, mshr, to_fetch, now);
  if (advisers_) prefetch_after(request, line, found, now);
  return Outcome::waiting;
}

[[gnu::noinline]] void L1Cache::prefetch_after(const Packet& read, const CacheLine* line,
                                               CacheLine found, Time now) {
  for (const Prefetch& wanted :
       advisers_->on_read(read, read.line, line, found, clock_.cycle_at(now))) {
    CacheLine* target = tags_.find(wanted.line);
    const CacheLine held = target != nullptr ? *target : CacheLine{};
    const Packet request = CacheAdvisers::prefetch_request(
        read, wanted.line, wanted.sectors & ~(held.valid | held.pending));
    if (request.sectors == 0) continue;
    if (!can_send(held.pending == 0, now)) {
      target = nullptr;
    } else if (target == nullptr) {
      target = allocate(request, now);
    }
    advisers_->on_prefetch(request, target);
    if (target == nullptr) continue;
    if (held.pending == 0) target->miss = open_mshr(target);
    target->pending |= request.sectors;
    send(request, target->miss, request.sectors, now);
  }
}

L1Cache::Outcome L1Cache::write(const Packet& request, Use use, Time now) {
  if (!can_send(false, now)) return Outcome::refused;
  if (caches_ && use == Use::local) {
    CacheLine* line = tags_.touch(request.line, request);
    if (line == nullptr) line = allocate(request, now);
    if (line != nullptr) line->valid |= request.sectors & ~request.partial;
  }
  send(request, kNoMshr, request.sectors, now);
  return Outcome::done;
}

L1Cache::Outcome L1Cache::bypass(const Packet& request, Waiter waiter, Time now) {
  if (!can_send(true, now)) return Outcome::refused;
  if (request.access == Access::read) {
    bypasses_.add(request.launch, count_sectors(request.sectors));
  } else if (CacheLine* stale = caches_ ? tags_.find(request.line) : nullptr) {
    stale->valid &= ~request.sectors;
  }
  const std::uint16_t mshr = open_mshr(nullptr);
  mshrs_[mshr].add({waiter, request.sectors});
  send(request, mshr, request.sectors, now);
  return Outcome::waiting;
}

const std::vector<L1Cache::Waiter>& L1Cache::on_reply(const Packet& reply) {
  Mshr& mshr = mshrs_[reply.tag];
  if (mshr.filling != nullptr) {
    mshr.filling->valid |= reply.sectors;
    mshr.filling->pending &= ~reply.sectors;
  }
  served_.clear();
  const auto serve = [&](Mshr::Entry& entry) {
    entry.sectors &= ~reply.sectors;
    if (entry.sectors == 0) served_.push_back(entry.waiter);
  };
  if (mshr.first.sectors != 0) serve(mshr.first);
  if (!mshr.later.empty()) {
    std::ranges::for_each(mshr.later, serve);
    std::erase_if(mshr.later, [](const Mshr::Entry& entry) { return entry.sectors == 0; });
  }
  mshr.asked &= ~reply.sectors;
  if (mshr.asked == 0) mshrs_.give_back(reply.tag);
  return served_;
}

CacheLine* L1Cache::allocate(const Packet& request, Time now) {
  const SectoredCache::Allocation allocation = tags_.allocate(request.line, request);
  if (watch_) watch_->on_allocation(request, allocation, now);
  if (advisers_) advisers_->on_allocation(request, allocation);
  return allocation.line;
}

bool L1Cache::can_send(bool needs_mshr, Time now) {
  lacks_credit_ = false;
  if (needs_mshr && !mshrs_.has_room(mshr_count_)) return false;
  lacks_credit_ = !to_l2_.can_send(now);
  return !lacks_credit_;
}

std::uint16_t L1Cache::open_mshr(CacheLine* filling) {
  const std::uint16_t mshr = mshrs_.take();
  mshrs_[mshr].filling = filling;
  return mshr;
}

void L1Cache::send(Packet request, std::uint16_t mshr, SectorMask sectors, Time now) {
  if (mshr != kNoMshr) mshrs_[mshr].asked |= sectors;
  request.tag = mshr;
  request.sectors = sectors;
  to_l2_.send(request, now + tlb_.translate(request));
}

}  // namespace warpsim
