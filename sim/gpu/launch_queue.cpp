#include "gpu/launch_queue.h"

#include <algorithm>

namespace warpsim {

LaunchQueue::LaunchQueue(Config& config, const TensorDesign& tensor, Footprint& footprint)
    : config_{config},
      tensor_{tensor},
      issue_costs_{Scope{config}.child("sm")},
      footprint_{footprint},
      latency_ns_{Scope{config, "dispatch"},
                  "launch_latency",
                  1000,
                  Unit::ns,
                  "Before each launch starts; reported apart from the kernel's time, as launch_us",
                  between(0, 1e9)},
      latency_{Scope{config}.core_clock().cycle_at(from_ns(latency_ns_))} {
  for (int slot = 0; slot < kLaunchSlots; ++slot)
    free_slots_.push_back(static_cast<LaunchSlot>(slot));
}

QueuedLaunch& LaunchQueue::enqueue(QueuedLaunch launch) {
  launch.running.code = &decoded(launch.running.launch.kernel);
  ++unfinished_;
  ++unfinished_in_[launch.stream];
  any_steered_ = any_steered_ || launch.steering;
  return launches_.emplace_back(std::move(launch));
}

void LaunchQueue::release(QueuedLaunch& launch, Cycle now) {
  launch.ready = now + latency_;
  first_start_ = std::min(first_start_, launch.ready);
  released_[launch.stream] = &launch;
}

const DecodedKernel& LaunchQueue::decoded(const std::shared_ptr<const Kernel>& kernel) {
  return kernels_
      .try_emplace(kernel, *kernel, kernels_.size(), tensor_, Scope{config_}.host_threads(),
                   issue_costs_)
      .first->second;
}

void LaunchQueue::start_ready(Cycle now) {
  for (auto next = released_.begin(); next != released_.end() && !free_slots_.empty();) {
    const auto entry = next++;
    QueuedLaunch& launch = *entry->second;
    if (launch.ready > now || launch.is_undecided()) continue;
    released_.erase(entry);
    const LaunchSlot slot = free_slots_.front();
    free_slots_.pop_front();
    collect(slot);
    slots_[slot] = &launch;
    launch.running.slot = slot;
    launch.running.number = ++started_;
    launch.start = now;
    if (active_.empty()) busy_since_ = now;
    active_.push_back(&launch);
    audience_.tell(&Observer::on_launch_start, event_of(launch, now));
  }
}

LaunchEvent LaunchQueue::event_of(const QueuedLaunch& launch, Cycle now) {
  const RunningLaunch& running = launch.running;
  return {now, running.slot, running.number - 1, launch.stream, running.launch};
}

Cycle LaunchQueue::next_start() const {
  Cycle next = kNever;
  if (free_slots_.empty()) return next;
  for (const auto& [stream, launch] : released_) {
    if (!launch->is_undecided()) next = std::min(next, launch->ready);
  }
  return next;
}

QueuedLaunch* LaunchQueue::find_awaiting() const {
  for (QueuedLaunch* launch : active_) {
    const Steering* steering = launch->steering.get();
    if (steering == nullptr) continue;
    const bool needs_hold = steering->drained != kNever && !steering->hold;
    if (needs_hold || launch->blocks_sent >= steering->pause_at) return launch;
  }
  for (const auto& [stream, launch] : released_) {
    if (launch->is_undecided()) return launch;
  }
  return nullptr;
}

void LaunchQueue::finish(LaunchSlot slot, Cycle now) {
  QueuedLaunch& launch = in_slot(slot);
  launch.end = now;
  audience_.tell(&Observer::on_launch_end, event_of(launch, now));
  footprint_.forget(slot);
  launch.running.launch.blocks.reset();
  free_slots_.push_back(slot);
  std::erase(active_, &launch);
  if (active_.empty()) busy_ += now - busy_since_;
  --unfinished_;
  --unfinished_in_[launch.stream];
}

void LaunchQueue::collect_counters() {
  for (int slot = 0; slot < kLaunchSlots; ++slot) collect(static_cast<LaunchSlot>(slot));
}

Counts LaunchQueue::counters_so_far(const QueuedLaunch& launch) {
  if (slots_[launch.running.slot] == &launch) take_counts(in_slot(launch.running.slot));
  return launch.counts;
}

std::uint64_t LaunchQueue::count_so_far(const std::string& counter,
                                        const std::vector<const std::uint64_t*>& cells) const {
  std::uint64_t sum = collected_.of(counter);
  // A run of many launches keeps every slot in use, and then one pass over the cells does.
  if (std::ranges::count(slots_, nullptr) == 0) {
    for (const std::uint64_t* cell : cells) {
      for (std::size_t slot = 0; slot < kLaunchSlots; ++slot) sum += cell[slot * kCountersPerPage];
    }
    return sum;
  }
  for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
    if (slots_[slot] == nullptr) continue;
    for (const std::uint64_t* cell : cells) sum += cell[slot * kCountersPerPage];
  }
  return sum;
}

void LaunchQueue::collect(LaunchSlot slot) {
  QueuedLaunch* launch = slots_[slot];
  if (launch == nullptr) return;
  take_counts(*launch);
  if (launch->end != kNever) slots_[slot] = nullptr;
}

void LaunchQueue::take_counts(QueuedLaunch& launch) {
  const Counts counts = config_.take_counts(launch.running.slot);
  collected_ += counts;
  launch.counts += counts;
  // A long run mostly repeats a few launches, which then share one copy.
  const auto like = std::ranges::find(recent_counts_, launch.counts);
  if (like != recent_counts_.end()) {
    launch.counts = *like;
  } else {
    recent_counts_[counts_kept_++ % recent_counts_.size()] = launch.counts;
  }
}

}  // namespace warpsim
