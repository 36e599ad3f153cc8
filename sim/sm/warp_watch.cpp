#include "sm/warp_watch.h"

#include <algorithm>

namespace warpsim {

WarpEvent WarpWatch::event_of(const Warp& warp, const Decoded& instruction, Cycle cycle) const {
  const Block& block = *warp.block;
  return {cycle,
          warp.launch,
          {sm_, warp.slot},
          block.index,
          warp.in_block,
          instruction.index,
          block.launch->launch.kernel->instructions[instruction.index]};
}

[[gnu::noinline]] void WarpWatch::on_issue(const Warp& warp, const PipeOccupancy& pipe, Cycle now) {
  keep_busy_span(warp, pipe);
  const WarpEvent event = event_of(warp, *warp.next, now);
  audience_.tell(&Observer::on_issue, {event, issuing_});
  if (warp.next->action != Action::branch) return;
  audience_.tell(&Observer::on_branch, {event, issuing_.active, issuing_.executing});
}

[[gnu::noinline]] void WarpWatch::on_result(const Warp& warp, const Decoded& instruction,
                                            Cycle issued, Cycle ready) const {
  audience_.tell(&Observer::on_result, {event_of(warp, instruction, issued), ready});
}

[[gnu::noinline]] void WarpWatch::on_stall(const Warp& warp, Stall state, Cycle start,
                                           Cycle end) const {
  if (start >= end) return;
  audience_.tell(&Observer::on_stall, {event_of(warp, warp.waiting(), start), end, state});
}

std::deque<WarpWatch::Span>& WarpWatch::busy_spans(const Warp& warp) {
  return busy_[warp.sub_core * kPipeCount + static_cast<int>(warp.next->occupies)];
}

void WarpWatch::keep_busy_span(const Warp& warp, const PipeOccupancy& before) {
  constexpr std::size_t kSpansBetweenSweeps = 256;
  if (before.busy_from() >= before.free_at()) return;
  std::deque<Span>& spans = busy_spans(warp);
  spans.push_back({before.busy_from(), before.free_at()});
  if (spans.size() % kSpansBetweenSweeps != 0) return;
  Cycle needed_from = warp.since;
  for (const Warp& other : warps_) {
    if (other.stage == Stage::ready && other.stall == Stall::not_selected) {
      needed_from = std::min(needed_from, other.since);
    }
  }
  while (!spans.empty() && spans.front().end <= needed_from) spans.pop_front();
}

[[gnu::noinline]] void WarpWatch::on_ready_wait(const Warp& warp, Stall throttle,
                                                const PipeOccupancy& pipe, Cycle end) {
  Cycle told = warp.since;
  const auto tell_through = [&](const Span& busy) {
    const Cycle from = std::clamp(busy.start, told, end);
    const Cycle to = std::clamp(busy.end, from, end);
    on_stall(warp, Stall::not_selected, told, from);
    on_stall(warp, throttle, from, to);
    told = to;
  };
  const std::deque<Span>& spans = busy_spans(warp);
  std::for_each(std::ranges::upper_bound(spans, told, {}, &Span::end), spans.end(), tell_through);
  tell_through({pipe.busy_from(), pipe.free_at()});
  on_stall(warp, Stall::not_selected, told, end);
}

}  // namespace warpsim
