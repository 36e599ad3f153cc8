#include "gpu/dispatcher.h"

#include <algorithm>

namespace warpsim {

Dispatcher::Dispatcher(const Scope& root, const SmResources& resources, LaunchQueue& launches,
                       Streams& streams, std::vector<SmEnds> sms)
    : scope_{root.child("dispatch")},
      clock_{root.core_clock()},
      interval_{static_cast<Time>(static_cast<double>(clock_.period()) / rate_)},
      resources_{resources},
      launches_{launches},
      streams_{streams},
      sms_{std::move(sms)},
      use_(sms_.size()),
      scheduler_{make_policy<BlockScheduler>(scope_, "scheduler", "round_robin",
                                             "Which SM gets the next block",
                                             {static_cast<int>(sms_.size())})} {}

Time Dispatcher::advance(Time until) {
  next_report_ = streams_.next_report();
  reporting_.clear();
  for (const SmEnds& sm : sms_) {
    if (sm.reports->next_arrival() == kNever) continue;
    reporting_.push_back(static_cast<int>(&sm - sms_.data()));
    next_report_ = std::min(next_report_, sm.reports->next_arrival());
  }
  const Cycle end = clock_.cycle_at(until);
  Cycle now = next_work();
  for (; now < end; now = next_work()) {
    if (next_report_ <= clock_.time_of(now)) take_reports(now);
    launches_.start_ready(now);
    dispatch(now);
    done_before_ = now + 1;
  }
  return clock_.time_of(now);
}

Cycle Dispatcher::next_work() const {
  Cycle next = std::min({launches_.next_start(), clock_.cycle_at(next_report_), next_look_});
  if (next_in_line_ != nullptr) next = std::min(next, next_dispatch_ / clock_.period());
  return std::max(next, done_before_);
}

void Dispatcher::take_reports(Cycle now) {
  const Time time = clock_.time_of(now);
  streams_.take_reports(now);
  next_report_ = streams_.next_report();
  for (const int sm : reporting_) {
    Link<SmReport>& link = *sms_[sm].reports;
    for (; link.has_arrived(time); link.pop(time)) take_report(sm, link.front(), now);
    next_report_ = std::min(next_report_, link.next_arrival());
  }
}

void Dispatcher::take_report(int sm, const SmReport& report, Cycle now) {
  if (report.kind == SmReport::Kind::fault) {
    if (faulted_sm_ < 0) faulted_sm_ = sm;
    return;
  }
  QueuedLaunch& launch = launches_.in_slot(report.launch);
  if (report.kind == SmReport::Kind::stores_done) {
    --launch.stores_awaited;
  } else {
    if (report.kind == SmReport::Kind::block_done_with_stores) ++launch.stores_awaited;
    add_use(sm, launch, -1);
    ++launch.blocks_done;
    const auto chain = static_cast<std::uint64_t>(report.chain);
    launch.chains = {std::max(launch.chains.longest, chain), launch.chains.sum + chain};
    ++blocks_done_;
  }
  if (launch.blocks_done == launch.running.launch.grid.count() && launch.stores_awaited == 0 &&
      !launch.steering) {
    finish(launch, now);
  }
}

void Dispatcher::finish(QueuedLaunch& launch, Cycle now) {
  launches_.finish(launch.running.slot, now);
  streams_.finish(launch.ticket, now);
}

// Of one that has no block to send. Returns whether it has ended.
bool Dispatcher::end_steered(QueuedLaunch& launch, Cycle now) {
  Steering& steering = *launch.steering;
  if (!steering.is_closed || launch.blocks_done < launch.blocks_sent || launch.stores_awaited > 0)
    return false;
  steering.drained = std::min(steering.drained, now);
  if (!steering.hold) return false;
  const Cycle end = steering.drained + *steering.hold;
  if (now < end) {
    next_look_ = std::min(end, clock_.cycle_at(kNever / 2) + 1);  // where a run is refused
    return false;
  }
  finish(launch, now);
  return true;
}

void Dispatcher::dispatch(Cycle now) {
  const Time time = clock_.time_of(now);
  next_look_ = kNever;
  for (QueuedLaunch* launch : launches_.active()) {
    next_in_line_ = launch;
    while (launch->has_block_to_send()) {
      if (next_dispatch_ >= clock_.time_of(now + 1)) return;
      const int sm = scheduler_->pick(*this);
      if (sm == BlockScheduler::kWait) {
        next_in_line_ = nullptr;
        return;
      }
      send_block(sm, time);
    }
    if (!launch->steering) continue;
    if (end_steered(*launch, now)) next_look_ = now + 1;  // at those behind it
    break;
  }
  next_in_line_ = nullptr;
}

bool Dispatcher::fits(int sm) const {
  const SmUse& use = use_[sm];
  const BlockNeeds& needs = next_in_line_->needs;
  if (use.blocks == 0) return true;
  return use.blocks_of[next_in_line_->running.slot] < next_in_line_->occupancy.blocks_per_sm &&
         use.blocks < resources_.max_blocks &&
         use.used.warps + needs.warps <= resources_.max_warps &&
         use.used.registers + needs.registers <= resources_.registers &&
         use.used.shared_bytes + needs.shared_bytes <= use.carve_out;
}

// The link has a slot for each block that an SM can hold, so there is always a credit.
void Dispatcher::send_block(int sm, Time now) {
  QueuedLaunch& launch = *next_in_line_;
  SmUse& use = use_[sm];
  if (use.blocks == 0) {
    // As CUDA's driver does, it allows for all the blocks that fit, however few the grid has.
    use.carve_out = launch.occupancy.carve_out_bytes;
  }
  add_use(sm, launch, 1);
  sms_[sm].blocks->send({&launch.running, launch.next_block(), use.carve_out}, now);
  if (Steering* steering = launch.steering.get()) {
    const std::uint64_t wave = sms_.size() * launch.occupancy.blocks_per_sm;
    if (launch.blocks_sent % wave == 0) steering->wave_starts.push_back(clock_.cycle_at(now));
    auto& ranges = steering->ranges;
    if (++ranges.front().first == ranges.front().second) ranges.erase(ranges.begin());
  }
  ++launch.blocks_sent;
  next_dispatch_ = std::max(next_dispatch_, now) + interval_;
}

void Dispatcher::add_use(int sm, const QueuedLaunch& launch, int blocks) {
  SmUse& use = use_[sm];
  use.blocks += blocks;
  use.blocks_of[launch.running.slot] += blocks;
  use.used.warps += blocks * launch.needs.warps;
  use.used.registers += blocks * launch.needs.registers;
  use.used.shared_bytes += blocks * launch.needs.shared_bytes;
}

}  // namespace warpsim
