// The loop that runs the machine to a goal or a limit.
#include <fmt/core.h>

#include <algorithm>

#include "gpu/gpu_parts.h"

namespace warpsim {

// Runs in stretches, each short enough that it cannot pass a limit.
Gpu::Outcome Gpu::Parts::run(const Limits& limits, const Goal& goal) {
  const KernelContext::Use use{context_};
  HangWatch watch{*top};
  outcome_.reset();
  while (!outcome_) {
    const Cycle last = last_cycle(goal);
    if (last <= now) return {};
    if (awaits_steering()) return {End::steering};
    if (last != kNever && last > top->clock.cycle_at(kNever / 2)) refuse_long_run();
    const Time until = std::min(end_of_stretch(limits), top->clock.time_of(last));
    if (outcome_) break;
    bool goal_in_sight = false;
    top->windows.run(until, [&] {
      goal_in_sight = last_cycle(goal) != last || awaits_steering();
      // A host that is about to go on may yet give a spinning warp what it waits for.
      return check(limits, last == kNever && !goal_in_sight ? &watch : nullptr) && !goal_in_sight;
    });
    const bool ran_out = top->windows.next_due() == kNever;
    const bool cut_short = outcome_ || ran_out || goal_in_sight;
    now = std::max(now, top->clock.cycle_at(cut_short ? top->windows.now() : until));
    if (outcome_ || !ran_out || awaits_steering()) continue;
    if (!top->launches.idle()) {
      refuse_idle_scheduler();
      outcome_ = {End::hang, watch.describe_deadlock()};
    } else if (const Cycle end = last_cycle(goal); end != kNever) {
      now = std::max(now, end);
    } else {
      outcome_ = Outcome{};
    }
  }
  settle_all();
  return *outcome_;
}

void Gpu::Parts::settle_all() {
  for (Sm& sm : top->sms) sm.core().settle(now);
  top->launches.collect_counters();
  if (series) series->read(now);
}

void Gpu::Parts::start_series() {
  if (keeps_series && !series && top->launches.first_start() != kNever) {
    series.emplace(config, *top, top->launches.first_start());
  }
}

std::uint64_t Gpu::Parts::issued() const {
  std::uint64_t sum = 0;
  for (Sm& sm : top->sms) sum += sm.core().issued();
  return sum;
}

// No news reaches the host within one full window, so it goes on at the same time wherever
// the windows fall.
Cycle Gpu::Parts::last_cycle(const Goal& goal) const {
  if (goal.ticket == 0) return goal.cycle;
  const Cycle end = top->streams[goal.ticket].end;
  if (end == kNever) return kNever;
  return end +
         top->clock.cycle_at(std::max(top->full_window, from_ns(top->memory.host().sync_latency)));
}

void Gpu::Parts::refuse_long_run() {
  throw InputError{{},
                   "the run has passed 19 minutes of simulated time, which is the most",
                   "look for a long sleep or latency, or stop earlier with --max-cycles"};
}

Time Gpu::Parts::end_of_stretch(const Limits& limits) {
  if (top->launches.idle()) return kNever;  // only transfers and write-backs are left
  const Clock& clock = top->clock;
  if (now >= clock.cycle_at(kNever / 2)) refuse_long_run();
  auto cycles = static_cast<std::uint64_t>(clock.cycle_at(kNever / 2) - now);
  const auto busy = static_cast<std::uint64_t>(top->launches.busy_cycles(now));
  if (busy >= limits.cycles) outcome_ = {End::cycle_limit};
  if (top->launches.active().empty() && !outcome_) {  // no limit comes nearer while none runs
    const Cycle due = clock.cycle_at(top->windows.next_due()) - 1;
    if (due > now) return clock.time_of(due);
  }
  cycles = std::min(cycles, limits.cycles - busy);
  if (limits.instructions == kNoLimit || outcome_)
    return clock.time_of(now + static_cast<Cycle>(cycles));

  const std::uint64_t left = limits.instructions - issued();
  const auto most_in_a_cycle = static_cast<std::uint64_t>(top->sm_count) * top->resources.sub_cores;
  if (left == 0 && warps_want_to_issue()) outcome_ = {End::instruction_limit};
  if (left < most_in_a_cycle && !outcome_) share_last_instructions(left);
  return clock.time_of(
      now + static_cast<Cycle>(std::clamp<std::uint64_t>(left / most_in_a_cycle, 1, cycles)));
}

// No event is pending. If a warp is ready, that is no fault of the program.
void Gpu::Parts::refuse_idle_scheduler() const {
  for (int sm = 0; sm < top->sm_count; ++sm) {
    if (!top->sms[sm].core().has_ready_warp()) continue;
    const Scope root{config};
    const Param<std::string> name{root, "sm.scheduler", {}, Unit::none, {}};
    root.refuse({"sm.scheduler"},
                fmt::format("the warp scheduler '{}' left a ready warp of SM {} waiting for ever",
                            *name, sm),
                "when it picks none and no other warp can move, it must set Choice::ask_again");
  }
}

bool Gpu::Parts::warps_want_to_issue() const {
  return std::any_of(top->sms.begin(), top->sms.end(),
                     [](Sm& sm) { return sm.core().has_instructions(); });
}

// Advances the SMs by one cycle, one after another, so that the count comes out exact.
void Gpu::Parts::share_last_instructions(std::uint64_t left) {
  for (Sm& sm : top->sms) {
    const std::uint64_t before = sm.core().issued();
    sm.core().set_issue_allowance(left);
    sm.alarm().clear();
    sm.alarm().wake_at(sm.advance(top->clock.time_of(now + 1)));
    left -= sm.core().issued() - before;
  }
}

bool Gpu::Parts::check(const Limits& limits, HangWatch* watch) {
  constexpr unsigned kWindowsPerQuestion = 16;
  const Cycle cycle = top->clock.cycle_at(top->windows.now());
  if (top->windows.now() >= kNever / 2) refuse_long_run();
  start_series();
  if (series) series->read_if_due(cycle);
  if (const int sm = top->dispatcher.core().faulted_sm(); sm >= 0) {
    outcome_ = {End::fault, top->sms[sm].core().fault()};
  } else if (std::optional<std::string> livelock =
                 watch != nullptr ? watch->look_for_livelock(cycle) : std::nullopt) {
    outcome_ = {End::hang, std::move(*livelock)};
  } else if (limits.go_on && ++windows_ % kWindowsPerQuestion == 0) {
    now = cycle;
    if (!limits.go_on() && !top->launches.idle()) outcome_ = {End::stopped};
  }
  return !outcome_;
}

}  // namespace warpsim
