// What issuing an instruction sets in motion, and what its completion does to the warp.
#include <algorithm>
#include <cassert>

#include "sm/sm_core.h"

namespace warpsim {

void SmCore::issue(SubCore& sub_core, Warp& warp, Cycle now) {
  if (warp.records.empty()) {
    const Batch batch = warp.stream->next_batch({now, clock_.time_of(now)});
    warp.records.start(batch.records);
    warp.after_batch = batch.next;
  }
  warp.records.read(record_, resources_.warp_size);
  const Decoded& instruction = *warp.next;
  assert(record_.instruction == instruction.index);
  if (record_.retry) return put_off(sub_core, warp, now);

  PipeKind& pipe = pipes_[instruction.pipe];
  ++issued_;
  pipe.issued.add(warp.launch);
  counters_.count(instruction, record_, warp);
  if (instruction.action != Action::compute) {
    if (is_tensor_or_copy(instruction.action)) return issue_tensor_or_copy(sub_core, warp, now);
    if (instruction.pipe == Pipe::load_store) return issue_access(sub_core, warp, instruction, now);
  }

  sub_core.issue(warp, Stall::math_pipe_throttle, now + pipe.interval + instruction.extra_interval,
                 now);
  warp.look_ahead();
  warp.restart();
  if (!instruction.writes.empty()) {
    const Cycle result = now + pipe.latency + instruction.extra_latency;
    warp.scoreboard.set_written(instruction, result, pipe.dependent_stall);
    warp.last_result = std::max(warp.last_result, result);
    if (watch_) watch_->on_result(warp, instruction, now, result);
  }
  if (instruction.action != Action::compute) return issue_control(sub_core, warp, instruction, now);
  sub_core.proceed(warp, now + 1);
}

// The warp was picked, but its instruction cannot issue yet.
[[gnu::noinline]] void SmCore::put_off(SubCore& sub_core, Warp& warp, Cycle now) {
  const Decoded* const tried = warp.next;
  sub_core.withdraw(warp, Stall::lg_throttle, now);
  warp.look_ahead();
  if (warp.next != tried) {  // other lanes run first
    warp.restart();
    return sub_core.hold(warp, Stall::branch_resolving, now + 1);
  }
  const bool waits = warp.block->ordered_in_flight > 0;
  warp.stage = waits ? Stage::retry : Stage::ready;
  sub_core.hold(warp, Stall::long_scoreboard, waits ? kNever : now + 1);
}

void SmCore::issue_access(SubCore& sub_core, Warp& warp, const Decoded& instruction, Cycle now) {
  const bool has_addresses = record_.addresses.form != LaneAddresses::Form::none;
  WarpAccess access{&warp, &instruction, now};
  if (has_addresses) {
    access.space = record_.addresses.space;
    if (!access.uses_l1()) sub_core.note_access_past_l1(instruction);
  }
  access.idle = !has_addresses && (instruction.action != Action::shuffle || record_.executing == 0);
  const bool queues = !access.idle || !skips_idle_accesses_;
  const bool fills_queue = queues && ++sub_core.queued_accesses == load_store_.queue_depth();
  const Cycle interval = pipes_[Pipe::load_store].interval;
  sub_core.issue(warp, access.uses_l1() ? Stall::lg_throttle : Stall::mio_throttle,
                 fills_queue ? kNever : now + (queues ? 1 : interval), now);
  if (queues) {
    if (access.is_ordered()) {
      access.ordered = warp.stream->take_ordered_access();
      ++warp.block->ordered_in_flight;
    }
    ++warp.accesses;
    access.ticket = warp.scoreboard.hold_operands(instruction);
    warp.scoreboard.set_written(instruction, Scoreboard::kUnknownWrite, access.dependent_stall());
    load_store_.push(access, record_, sub_core.take_turn(now, interval));
  }
  const bool acquires = !access.idle && instruction.acquires;
  warp.invalidates_l1 = acquires && access.uses_l1() && !instruction.block_scope;
  warp.look_ahead();
  warp.restart(acquires ? Stage::accesses : Stage::fetch);
  sub_core.proceed(warp, now + 1);
}

[[gnu::noinline]] void SmCore::issue_control(SubCore& sub_core, Warp& warp,
                                             const Decoded& instruction, Cycle now) {
  if (instruction.action == Action::branch) {
    counters_.count_branch(instruction, record_, warp.launch);
    const bool jumps = warp.next != &instruction + 1;
    const Cycle latency = pipes_[Pipe::control].latency + (jumps ? *jump_latency_ : 0);
    warp.chain += latency - 1;
    return sub_core.hold(warp, Stall::branch_resolving, now + latency);
  }
  Block& block = *warp.block;
  switch (record_.executing != 0 ? instruction.action : Action::compute) {
    case Action::barrier:
      warp.stage = Stage::barrier;
      warp.barrier = Barriers::id_of(record_.value);
      warp.barrier_instruction = instruction.index;
      sub_core.hold(warp, Stall::barrier, kNever);
      return arrive(block, true, sub_core.take_turn(now, pipes_[Pipe::load_store].interval));
    case Action::barrier_arrive:
      arrive(block, false, sub_core.take_turn(now, pipes_[Pipe::load_store].interval));
      break;
    case Action::fence:
      warp.restart(instruction.block_scope ? Stage::accesses : Stage::writes);
      warp.invalidates_l1 = !instruction.block_scope;
      break;
    case Action::sleep: {
      const Cycle cycles = clock_.cycle_at(from_ns(record_.value));
      warp.chain += cycles;
      return sub_core.hold(warp, Stall::sleeping, now + 1 + cycles);
    }
    default:
      break;
  }
  sub_core.proceed(warp, now + 1);
}

void SmCore::arrive(Block& block, bool waits, Cycle now) {
  arrivals_counted_ = std::max(arrivals_counted_, now) + barrier_interval_;
  release_barriers(block, block.barriers.arrive(record_.value, waits), arrivals_counted_);
}

void SmCore::release_barriers(Block& block, std::uint32_t barriers, Cycle now) {
  if (barriers == 0) return;
  for (Warp* warp : block.warps) {
    if (warp->stage != Stage::barrier || (barriers >> warp->barrier & 1) == 0) continue;
    warp->restart();
    sub_cores_[warp->sub_core].wake_at(*warp, now + barrier_latency_);
  }
}

void SmCore::on_exited(Warp& warp, Cycle now) {
  release_barriers(*warp.block, warp.block->barriers.warp_exited(), now);
}

void SmCore::on_dequeued(const WarpAccess& access, Cycle started, Cycle now) {
  Warp& warp = *access.warp;
  SubCore& sub_core = sub_cores_[warp.sub_core];
  const PipeKind& pipe = pipes_[Pipe::load_store];
  if (sub_core.queued_accesses-- == load_store_.queue_depth()) {
    sub_core.reopen(Pipe::load_store, now + 1);
  }
  warp.scoreboard.set_read(*access.instruction, access.ticket, started + pipe.latency);
  if (access.uses_l1()) sub_core.on_access_progress(warp, now + 1);  // others finish at once
}

void SmCore::on_finished(const WarpAccess& access, Cycle result_ready, Cycle now) {
  Warp& warp = *access.warp;
  --warp.accesses;
  if (!access.instruction->writes.empty()) {
    const Scoreboard::Source source =
        recent_.add(*access.instruction, result_ready, access.issued + access.unloaded_latency);
    warp.scoreboard.set_written(*access.instruction, result_ready, access.dependent_stall(),
                                source);
    if (watch_) watch_->on_result(warp, *access.instruction, access.issued, result_ready);
    warp.last_result = std::max(warp.last_result, result_ready);
  } else if (access.instruction->action == Action::async_copy && !access.idle) {
    on_copied(access, result_ready, now);
  }
  sub_cores_[warp.sub_core].on_access_progress(warp, now + 1);
  if (!access.is_ordered()) return;

  if (access.ordered != nullptr) access.ordered->complete();
  --warp.block->ordered_in_flight;
  for (Warp* other : warp.block->warps) {
    if (other->stage != Stage::retry) continue;
    other->stage = Stage::ready;
    sub_cores_[other->sub_core].wake_at(*other, now + 1);
  }
}

}  // namespace warpsim
