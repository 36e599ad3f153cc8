// How a slice works with its peers: the slices in its place in the other partitions of L2.
//
// Every line has its home in one of them. For any other line a slice keeps a clean copy, which it
// fills from the home. Writes, atomics and ordered loads go on to the home in the order they came,
// and take effect only there. A copy outlives a write: it is taken to be updated, at no cost.
//
// Peers wait for each other, so a request from one must never wait for what a copy holds. Copies
// have MSHRs of their own, and such a request goes past a set whose lines are all being filled.
#include "memory/fill_rules.h"
#include "memory/l2_slice.h"

namespace warpsim {

[[gnu::noinline]] Time L2Slice::advance_with_peers(Cycle end) {
  peers_->requests.look();
  peers_->replies.look();
  for (;;) {
    const Cycle now = std::min(next_work(), next_work_with_peers());
    if (now >= end) return clock_.time_of(now);
    const Time time = clock_.time_of(now);
    finish_misses(now);
    take_reply_of_peer(time);
    const bool sm_goes_first = peers_->overtakings >= Peers::kMostOvertakings;
    if (sm_goes_first) take_request_of_sm(now);
    if (now >= free_ && peers_->requests.next_arrival() <= time) take_request_of_peer(now);
    if (!sm_goes_first) take_request_of_sm(now);
    next_cycle_ = now + 1;
  }
}

void L2Slice::take_request_of_sm(Cycle now) {
  if (now < free_ || !links_.requests->has_arrived(clock_.time_of(now))) return;
  take_request(now, [&](const Packet& request) { return route(request, now); });
  if (stall_ == nullptr) peers_->overtakings = 0;
}

Cycle L2Slice::next_work_with_peers() const {
  const Peers& peers = *peers_;
  Time next = peers.replies.next_arrival();
  if (next != kNever && !may_be_copied(peers.replies.front())) {
    next = std::max(next, links_.replies->next_credit());
  }
  if (peers.misses.has_ready()) next = std::min(next, links_.replies->next_credit());
  if (stall_ == &far_stalls_) next = std::min(next, peers.full_request_link->next_credit());
  if (peers.full_reply_link != nullptr && free_ < next_cycle_) {
    next = std::min(next, peers.full_reply_link->next_credit());
  }
  if (!peers.stalled) {
    next = std::min(next, std::max(peers.requests.next_arrival(), clock_.time_of(free_)));
  }
  // What a stalled request waits for may have come while the other kind had the array.
  if ((peers.stalled || stall_ != nullptr) && free_ >= next_cycle_) {
    next = std::min(next, clock_.time_of(free_));
  }
  return std::max(clock_.cycle_at(next), next_cycle_);
}

void L2Slice::take_reply_of_peer(Time now) {
  Peers& peers = *peers_;
  if (peers.replies.next_arrival() <= now) {
    const Packet& reply = peers.replies.front();
    if (may_be_copied(reply)) {
      peers.misses.fill(reply);
      peers.replies.pop(now);
    } else if (links_.replies->can_send(now)) {
      links_.replies->send(reply, now + latency_);
      peers.replies.pop(now);
    }
  }
  if (peers.misses.has_ready() && links_.replies->can_send(now)) {
    links_.replies->send(peers.misses.next_ready(), now + latency_);
    peers.misses.pop_ready();
  }
}

void L2Slice::take_request_of_peer(Cycle now) {
  Peers& peers = *peers_;
  const Time time = clock_.time_of(now);
  const Packet& request = peers.requests.front();
  Link<Packet>& replies = *links_.peers[peers.requests.source()].answers;
  peers.full_reply_link = replies.can_send(time) ? nullptr : &replies;
  peers.stalled = peers.full_reply_link != nullptr || serve(request, replies, now) != nullptr;
  if (peers.stalled) return;
  if (links_.requests->has_arrived(time)) ++peers.overtakings;
  far_sectors_.add(request.launch, request_sectors(request) + reply_sectors(request));
  peers.requests.pop(time);
  send_to_dram(time);
}

Counter* L2Slice::route(const Packet& request, Cycle now) {
  const Interleave::Place home = map_.in_l2(request.line);
  if (home.unit == index_) return serve(request, *links_.replies, now);
  const int peer = map_.peer_number(index_, home.unit);
  Link<Packet>& to_home = *links_.peers[peer].asks;
  peers_->full_request_link = &to_home;
  if (may_be_copied(request)) {
    Counter* stall = read_copy(request, map_.key_of_copy(index_, home), to_home, now);
    if (stall == nullptr) occupy(request, true, now);
    return stall;
  }
  if (!to_home.can_send(clock_.time_of(now))) return &far_stalls_;
  to_home.send(request, clock_.time_of(now));
  free_ = now + data_path_.cycles(request_sectors(request));
  return nullptr;
}

Counter* L2Slice::read_copy(const Packet& request, Address key, Link<Packet>& to_home, Cycle now) {
  const Time time = clock_.time_of(now);
  CacheLine* line = cache_.touch(key, request);
  const CacheLine found = line != nullptr ? *line : CacheLine{};
  const SectorMask missing = request.sectors & ~found.valid;
  const SectorMask unasked = sectors_to_ask(request, found);
  if (missing != 0 && !peers_->misses.can_track(found)) return &mshr_stalls_;
  if (unasked != 0 && !to_home.can_send(time)) return &far_stalls_;

  if (line == nullptr) {
    if (!outbox_.empty()) return &dram_stalls_;
    const SectoredCache::Allocation allocation = cache_.allocate(key, request);
    line = allocation.line;
    if (line == nullptr) return &mshr_stalls_;
    note_allocation(request, allocation, now);
    fill_and_write_back(key, *line, 0, allocation, request);
  }
  if (unasked != 0) {
    Packet fill = request;
    fill.sectors = unasked;
    fill.tag = peers_->misses.ask(*line, unasked);
    to_home.send(fill, time);
  }
  count_read(request, missing, true, now);
  if (missing == 0) {
    reply(request, *links_.replies, now);
  } else {
    peers_->misses.wait(line->miss, request, missing, *links_.replies);
  }
  return nullptr;
}

}  // namespace warpsim
