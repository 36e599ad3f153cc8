// What a slice and a channel ask of the host's caches before a window. None of this is part of the
// model.
#include "base/host_cache.h"
#include "memory/dram_channel.h"
#include "memory/l2_slice.h"

namespace warpsim {
namespace {

constexpr int kMostPreviewed = 64;

void prefetch_link(int step, const Link<Packet>& link) {
  step == 0 ? host_prefetch_object(link) : link.host_prefetch_front();
}

}  // namespace

void L2Slice::host_prefetch(int step, Time until) const {
  if (step <= 1) {
    prefetch_link(step, *links_.requests);
    for (const Link<Packet>* link : fills_.links()) prefetch_link(step, *link);
    return;
  }
  int fills = 0;
  for (const Link<Packet>* link : fills_.links()) {
    link->preview(until, kMostPreviewed, [&](const Packet& fill) {
      step == 2 ? misses_.host_prefetch_mshr(fill) : misses_.host_prefetch_waiter(fill);
      ++fills;
    });
  }
  if (!enabled_) return;
  // A slice that is held up takes about as many requests as it gets fills.
  const int requests = stall_ != nullptr ? fills + fills / 2 + 2 : kMostPreviewed;
  links_.requests->preview(until, requests, [&](const Packet& request) {
    const Address key = map_.in_l2(request.line).index;
    step == 2 ? cache_.host_prefetch_set(key) : cache_.host_prefetch_tags(key);
  });
}

void DramChannel::host_prefetch(int step, Time /*until*/) const {
  if (step == 0) return;
  if (step <= 2) {
    for (const Link<Packet>* link : requests_.links()) prefetch_link(step - 1, *link);
  }
  for (const DramQueue* queue : {&reads_, &writes_}) queue->host_prefetch(step);
}

// Step 1 asks for the offers and the banks' lists, and step 2 for what those point to.
void DramQueue::host_prefetch(int step) const {
  if (step == 1) {
    host_prefetch_bytes(offers_.data(), offers_.data() + offers_.size());
    host_prefetch_bytes(waiting_.data(), waiting_.data() + waiting_.size());
  } else if (step == 2) {
    for (const Offer& offer : offers_) host_prefetch_line(offer.request.packet);
  }
}

}  // namespace warpsim
