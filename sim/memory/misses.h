// The miss status holding registers (MSHRs) of an L2 or L3 slice: one for each line being filled,
// with a list of the requests that wait for its sectors. All lists share one pool of entries.
#pragma once

#include <utility>

#include "base/link.h"
#include "memory/sectored_cache.h"
#include "memory/slot_pool.h"

namespace warpsim {

class Misses {
 public:
  Misses(int mshrs, int waiting_requests) : mshrs_{mshrs}, waiters_{waiting_requests} {}

  bool can_open() const { return !mshrs_.full(); }
  bool can_wait() const { return !waiters_.full(); }
  bool can_track(CacheLine missed) const {
    return can_wait() && (missed.pending != 0 || can_open());
  }

  // `line` is null if the data is only passing through.
  std::uint16_t open(CacheLine* line) {
    const int mshr = mshrs_.take();
    mshrs_[mshr] = {line, {}};
    return static_cast<std::uint16_t>(mshr);
  }

  // Notes that `sectors` are on their way, and returns the tag that their fill must carry.
  std::uint16_t ask(CacheLine& line, SectorMask sectors) {
    if (line.pending == 0) line.miss = open(&line);
    line.pending |= sectors;
    return line.miss;
  }

  void wait(int mshr, const Packet& request, SectorMask missing, Link<Packet>& replies) {
    const int waiter = waiters_.take();
    waiters_[waiter].request = request;
    waiters_[waiter].replies = &replies;
    waiters_[waiter].missing = missing;
    append(mshrs_[mshr].waiting, waiter);
  }

  // Requests that now have all their sectors become ready. The last fill frees the MSHR.
  void fill(const Packet& fill) {
    const int mshr = fill.tag;
    const SectorMask sectors = fill.sectors;
    Mshr& entry = mshrs_[mshr];
    if (entry.line != nullptr) {
      entry.line->valid |= sectors;
      entry.line->pending &= ~sectors;
    }
    for (int waiter = std::exchange(entry.waiting, {}).first; waiter != kEnd;) {
      const int next = waiters_[waiter].next;
      waiters_[waiter].missing &= ~sectors;
      waiters_[waiter].request.from_dram = fill.from_dram;
      append(waiters_[waiter].missing == 0 ? ready_ : entry.waiting, waiter);
      waiter = next;
    }
    const bool prefetching = entry.line != nullptr && entry.line->pending != 0;
    if (entry.waiting.first == kEnd && !prefetching) mshrs_.give_back(mshr);
  }

  // For the host's caches, one after the other.
  void host_prefetch_mshr(const Packet& fill) const { host_prefetch_line(&mshrs_[fill.tag]); }
  void host_prefetch_waiter(const Packet& fill) const {
    const Mshr& entry = mshrs_[fill.tag];
    host_prefetch_line(entry.line);
    if (entry.waiting.first != kEnd) host_prefetch_object(waiters_[entry.waiting.first]);
  }

  bool has_ready() const { return ready_.first != kEnd; }
  const Packet& next_ready() const { return waiters_[ready_.first].request; }
  Link<Packet>& next_link() const { return *waiters_[ready_.first].replies; }
  void pop_ready() { waiters_.give_back(std::exchange(ready_.first, waiters_[ready_.first].next)); }

 private:
  static constexpr int kEnd = -1;

  struct List {
    int first = kEnd;
    int last = kEnd;
  };
  struct Mshr {
    CacheLine* line;
    List waiting;
  };
  struct Waiter {
    Packet request;
    Link<Packet>* replies;
    int next;
    SectorMask missing;
  };

  void append(List& list, int waiter) {
    waiters_[waiter].next = kEnd;
    (list.first == kEnd ? list.first : waiters_[list.last].next) = waiter;
    list.last = waiter;
  }

  SlotPool<Mshr> mshrs_;
  SlotPool<Waiter> waiters_;
  List ready_;
};

}  // namespace warpsim
