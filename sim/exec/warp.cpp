#include "exec/warp.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "exec/block.h"
#include "exec/grid.h"

namespace warpsim::exec {
namespace {

// grid.sync() finds its workspace through %envreg, and traps if there is none.
std::string describe_trap(const Grid& grid) {
  const bool reads = std::ranges::any_of(grid.kernel.uniforms, [](const ptx::Operand& uniform) {
    return uniform.kind == ptx::Operand::Kind::special && uniform.special == ptx::Special::envreg;
  });
  const bool unset = std::ranges::all_of(grid.environment, [](u32 word) { return word == 0; });
  return std::string{"the program ran a trap instruction"} +
         (reads && unset ? ". If it calls grid.sync(), it needs a cooperative launch "
                           "(cudaLaunchCooperativeKernel), and this is none"
                         : "");
}

// Longer batches run faster, but thousands of warps each hold one. A batch ends at the top of a
// loop if it can, so that a warp that spins starts its batches in the same state.
constexpr std::size_t kUsualBatchWords = 384;
constexpr std::size_t kMostBatchWords = 640;

}  // namespace

Warp::Warp(Grid& grid, Block& block, int index) : grid_{grid}, block_{block}, index_{index} {
  values_.width = grid.kernel.width;
  values_.warp_size = grid.warp_size;
  values_.banks[kLaunchBank] = grid.launch_rows.row(0);
  values_.banks[kThreadBank] = grid.thread_rows.row(std::size_t{kThreadRows} * index);
  values_.banks[kBlockBank] = block.rows.row(0);
}

void Warp::start() {
  const auto threads_left = static_cast<int>(grid_.block_shape.count()) - index_ * grid_.warp_size;
  stack_ = SimtStack{first_lanes(std::min(threads_left, grid_.warp_size))};
  writer_.restart();
  values_.shared = block_.shared.data();
  local_.clear();
  last_tick_ = 0;
  barrier_tick_ = 0;
  at_barrier_ = false;
  futile_turns_ = 0;
  watch_ = {};
  polls_.clear();
  starved_ = 0;
}

Batch Warp::next_batch(IssueTime now) {
  begin_batch();
  const Op* const ops = grid_.kernel.ops.data();
  while (true) {
    if (awaited_.empty()) {
      if (!stack_.changed()) run_usual();
    } else if (awaits_result(stack_.pc())) {
      retry();
      break;
    }
    if (writer_.words().size() >= kMostBatchWords) break;
    const Op& op = ops[stack_.pc()];
    if (stack_.diverged()) {
      const Meeting meeting = meet(op);
      if (meeting == Meeting::ends_batch) break;
      if (meeting == Meeting::later) continue;
    }
    const LaneMask lanes = stack_.active() & values_.predicate(op.guard);
    const bool polls = op.polls && op.kind != Op::Kind::branch && stack_.diverged();
    if (!(polls ? poll(op, lanes, now) : step(op, lanes, now))) break;
  }
  return {writer_.words(), stack_.done() ? kNoInstruction : stack_.pc()};
}

void Warp::begin_batch() {
  // Thousands of warps have run since its last batch. After a long one, it will use most registers.
  if (registers_ != nullptr && 2 * writer_.words().size() >= grid_.kernel.register_rows()) {
    registers_->rows.host_prefetch();
  }
  if (Workbench& bench = grid_.bench(); bench.releases != grid_.memory.releases()) {
    bench.releases = grid_.memory.releases();
    for (AccessPattern& pattern : bench.patterns) pattern.lanes = 0;
  }
  writer_.clear();
  last_tick_ = ++block_.tick;
  if (registers_ == nullptr) {
    registers_ = grid_.take_registers();
    values_.banks[kRegisterBank] = registers_->rows.row(0);
    values_.predicates = registers_->predicates.data();
  }
  if (std::exchange(at_barrier_, false)) barrier_tick_ = last_tick_;
  if (!voters_.empty()) block_.end_reduction(reducing_at_);
  // A result on its way is state that the registers do not show.
  if (watch_.due() && awaited_.empty()) {
    watch_.look(*registers_, stack_, polls_.digest(), grid_.memory.changes(), last_tick_);
  }
}

// The hot loop. It runs until a guard is false in some lane, the path joins another, or an
// instruction needs more than to compute, or to make a plain access in its pattern.
void Warp::run_usual() {
  const LaneMask active = stack_.active();
  const SimtStack::Pc join = stack_.join();
  const bool may_transfer = block_.deferred == 0 && !watch_.repeats();
  AccessPattern* const patterns = grid_.bench().patterns.data();
  SimtStack::Pc pc = stack_.pc();
  for (const Op* op = &grid_.kernel.ops[pc]; pc != join && writer_.words().size() < kMostBatchWords;
       ++op, ++pc) {
    if ((active & ~values_.predicate(op->guard)) != 0) break;
    if (op->kind == Op::Kind::compute || (op->kind == Op::Kind::exchange && !stack_.diverged())) {
      op->run(values_, *op, active);
      writer_.add(pc, active);
      continue;
    }
    if (op->transfer == nullptr || op->order != Order::plain || !may_transfer) break;
    AccessPattern& pattern = patterns[op->pattern];
    if (!op->transfer(values_, *op, active, pattern)) break;
    writer_.add(pc, active, pattern.addresses, values_.warp_size);
    if (op->stores) grid_.memory.note_change();
  }
  stack_.jump(pc);
}

bool Warp::step(const Op& op, LaneMask lanes, IssueTime now) {
  if (op.kind == Op::Kind::branch) return branch(op, lanes);
  if (op.kind == Op::Kind::copy) return copy(op, lanes);
  if (lanes == 0) {
    finish(lanes);
    return true;
  }
  switch (op.kind) {
    case Op::Kind::access:
      return access(op, lanes);
    case Op::Kind::matrix:
      return matrix(op, lanes);
    case Op::Kind::copy_group:
      finish(lanes, op.statement->sources.empty() ? 0 : *values_.row(op.sources[0]));
      return true;
    case Op::Kind::barrier:
      return barrier(op, lanes);
    case Op::Kind::exit:
      return exit(lanes);
    case Op::Kind::trap:
      return fault(
          std::countr_zero(lanes), [&] { return describe_trap(grid_); }, FaultKind::trap);
    case Op::Kind::call:
      return call(op, lanes);
    case Op::Kind::ret:
      return ret(op, lanes);
    case Op::Kind::stack_allocate:
      return allocate_on_stack(op, lanes);
    case Op::Kind::runtime:
      return call_runtime(op, lanes);
    case Op::Kind::fence:
      finish(lanes);
      return false;
    case Op::Kind::sleep: {
      constexpr u32 kLongestSleep = 1'000'000;  // nanoseconds
      u32 longest = 0;
      for (const int lane : Bits{lanes})
        longest = std::max(longest, values_.row(op.sources[0])[lane]);
      finish(lanes, std::min(longest, kLongestSleep));
      return false;
    }
    case Op::Kind::clock:
      if (!batch_is_empty()) return false;
      block_.rows.fill_pair(kClock, now.cycle);
      block_.rows.fill_pair(kTimer, now.time / from_ns(1));
      watch_.forget();
      [[fallthrough]];
    default:
      op.run(values_, op, lanes);
      finish(lanes);
      return true;
  }
}

bool Warp::branch(const Op& op, LaneMask lanes) {
  const SimtStack::Pc pc = stack_.pc();
  const ptx::Statement& statement = *op.statement;
  if (is_usual(lanes)) {
    writer_.add(pc, lanes);
    stack_.jump(statement.target);
  } else {
    Record record = record_of(lanes);
    stack_.branch(lanes, statement.target, pc + 1, statement.join);
    add(record);
  }
  if (op.polls) end_turn(statement.target, pc, lanes);
  return stack_.pc() > pc || writer_.words().size() < kUsualBatchWords;
}

bool Warp::exit(LaneMask lanes) {
  Record record = record_of(lanes);
  stack_.exit(lanes, stack_.pc() + 1);
  add(record);
  if (stack_.done()) {
    grid_.bench().register_files.give_back(std::move(registers_));
    watch_.forget();
    grid_.memory.note_change();  // barriers no longer wait for it
  }
  return false;
}

// A retry is alone in its batch, so what it waits for cannot have returned by the time it issues.
bool Warp::retry() {
  if (batch_is_empty()) {
    Record record = record_of(stack_.active());
    record.retry = true;
    writer_.add(record, values_.warp_size);
  }
  return false;
}

Record Warp::record_of(LaneMask lanes) const {
  return {.instruction = stack_.pc(), .active = stack_.active(), .executing = lanes};
}

void Warp::add(Record& record) {
  if (stack_.changed()) {
    const SimtStack::Changes changes = stack_.take_changes();
    record.pushes = changes.pushes;
    record.pops = changes.pops;
  }
  writer_.add(record, values_.warp_size);
}

void Warp::finish(LaneMask lanes, u32 value) {
  Record record = record_of(lanes);
  record.value = value;
  add(record);
  stack_.jump(record.instruction + 1);
}

u64 Warp::thread_of(int lane) const { return static_cast<u64>(index_) * grid_.warp_size + lane; }

void Warp::throw_fault(int lane, const std::string& text, FaultKind kind) const {
  wait_for_earlier_modules();
  grid_.runtime.fault = kind;
  throw Fault{describe_thread(lane) + ": " + text};
}

std::string Warp::describe_thread(int lane) const {
  const Kernel& kernel = *grid_.kernel.lowered.kernel;
  return fmt::format("{}: kernel '{}', block {}, thread {}", kernel.where(stack_.pc()),
                     printable(kernel.name), format_index(block_.index, grid_.shape),
                     format_index(thread_of(lane), grid_.block_shape));
}

bool Warp::spins() const {
  const u64 changes = grid_.memory.changes();
  if (!watch_.cycles(changes)) return false;
  // What it stored on its way round may yet turn out to change memory.
  if (!in_flight_.empty() && in_flight_.front()->tick < watch_.proved_at()) return false;
  if (barrier_tick_ < watch_.last_round_from()) return true;
  // Its barriers may be what lets another warp get on.
  return std::all_of(block_.warps.begin(), block_.warps.end(), [&](const Warp& other) {
    return other.stack_.done() || other.watch_.cycles(changes) ||
           other.last_tick_ < watch_.last_round_from();
  });
}

}  // namespace warpsim::exec
