// What an SM asks of the host's caches before a window. None of this is part of the model.
//
//   step 0  the SM itself, and its links
//   step 1  its sub-cores, the queue of accesses, and the first reply
//   step 2  the warps that are likely to move, their accesses' lines, and the replies' MSHRs
//   step 3  those warps' scoreboards and records, and the tags of L1
#include <algorithm>
#include <span>
#include <utility>

#include "base/host_cache.h"
#include "sm/sm_core.h"

namespace warpsim {
namespace {

constexpr int kMostRepliesPreviewed = 64;

template <typename T>
void host_prefetch_items(const std::vector<T>& items) {
  host_prefetch_bytes(items.data(), items.data() + items.size());
}

void host_prefetch_warp(int step, const Warp& warp) {
  if (step == 2) return host_prefetch_object(warp);
  warp.records.host_prefetch();
  warp.scoreboard.host_prefetch();
}

}  // namespace

void SmCore::host_prefetch(int step, Time until) const {
  if (step == 0) {
    host_prefetch_bytes(this, &recent_);
    host_prefetch_object(links_.requests);
    host_prefetch_object(links_.replies);
    return host_prefetch_line(&links_.blocks);
  }
  int replies = 0;
  if (step == 1) {
    host_prefetch_items(sub_cores_);
    links_.replies.host_prefetch_front();
  } else {
    int last_warp = -1;
    links_.replies.preview(until, kMostRepliesPreviewed, [&](const Packet& reply) {
      if (reply.access == Access::fetch) return;
      ++replies;
      load_store_.host_prefetch_for(step, reply);
      if (std::exchange(last_warp, reply.warp) != reply.warp)
        host_prefetch_warp(step, warps_[reply.warp]);
    });
    const Cycle end = clock_.cycle_at(until);
    for (const SubCore& each : sub_cores_) each.host_prefetch(step, end, !load_store_.is_refused());
  }
  load_store_.host_prefetch_queue(step, replies);
}

void SubCore::host_prefetch(int step, Cycle end, bool accesses_move) const {
  WarpMask likely = next_wake_ < end ? timed_ : 0;
  for (const int pipe : Bits{wanted_pipes_}) {
    if (accesses_move || pipes_[pipe].free_at() < end) likely |= ready_[pipe];
  }
  if (step == 2 && resident_ != 0) {
    host_prefetch_items(wake_);
    host_prefetch_items(arrival_);
    host_prefetch_line(scheduler_.get());
  }
  for (const int slot : Bits{likely}) host_prefetch_warp(step, *warps_[slot]);
}

// While L1 refuses accesses, each reply lets about one go on.
void LoadStoreUnit::host_prefetch_queue(int step, int replies) const {
  constexpr std::size_t kMostLines = 8;
  const int count = refused_ ? std::min(queue_.size(), 2 + replies) : queue_.size();
  if (step > 1) l1_.host_prefetch_free_mshrs(step, std::size_t{2} * count + 2);
  for (int i = 0; i < count; ++i) {
    const Queued& queued = *queue_[i];
    if (step == 1) {
      host_prefetch_object(queued);
      continue;
    }
    host_prefetch_warp(step, *queued.access.warp);
    if (!queued.access.uses_l1()) continue;
    const std::span lines =
        std::span{queued.lines}.first(std::min(queued.lines.size(), kMostLines));
    if (step == 2) {
      host_prefetch_bytes(lines.data(), lines.data() + lines.size());
    } else {
      for (const LineAccess& line : lines) l1_.host_prefetch_set(line.line);
    }
  }
}

void LoadStoreUnit::host_prefetch_for(int step, const Packet& reply) const {
  if (L1Cache::is_plain_store(reply)) return;
  if (step == 2) return l1_.host_prefetch_mshr(reply);
  if (const L1Cache::Waiter* waiter = l1_.host_prefetch_fill(reply))
    host_prefetch_object(in_flight_[*waiter]);
}

// Only the first waiter of a line is fetched before the window. This overlaps the others' misses.
void LoadStoreUnit::host_prefetch_waiters(const std::vector<L1Cache::Waiter>& waiters) const {
  for (const L1Cache::Waiter waiter : waiters) host_prefetch_object(in_flight_[waiter]);
  for (const L1Cache::Waiter waiter : waiters)
    host_prefetch_object(*in_flight_[waiter].access.warp);
}

void L1Cache::host_prefetch_mshr(const Packet& reply) const {
  host_prefetch_line(&mshrs_[reply.tag]);
}

const L1Cache::Waiter* L1Cache::host_prefetch_fill(const Packet& reply) const {
  const Mshr& mshr = mshrs_[reply.tag];
  host_prefetch_line(mshr.filling);
  host_prefetch_items(mshr.later);
  return mshr.first.sectors != 0 ? &mshr.first.waiter : nullptr;
}

void L1Cache::host_prefetch_free_mshrs(int step, std::size_t count) const {
  const std::span next = mshrs_.coming(count);
  if (step == 2) return host_prefetch_line(next.data());
  for (const std::uint16_t mshr : next) host_prefetch_line(&mshrs_[mshr]);
}

void L1Cache::host_prefetch_set(Address line) const {
  if (caches_) tags_.host_prefetch_set(line);
}

}  // namespace warpsim
