#include "exec/functional.h"

#include <vector>

#include "isa/barriers.h"
#include "isa/hang.h"

namespace warpsim {
namespace {

// A block keeps its turn for many rounds of its warps, as its state is then in the host's caches.
// Most blocks end within one turn. One that may be polling gives way sooner.
constexpr int kRoundsInTurn = 1024;
constexpr int kPollingCostsRounds = 64;

class FunctionalMachine {
 public:
  FunctionalMachine(const Launch& launch, const FunctionalOptions& options)
      : launch_{launch}, options_{options} {
    for (const Instruction& instruction : launch.kernel->instructions) {
      const bool waits = instruction.action > Action::branch && instruction.action < Action::exit;
      summaries_.push_back({instruction.flops, waits || instruction.order != Order::plain,
                            instruction.action == Action::async_copy});
    }
  }

  FunctionalRun run() {
    try {
      while (going() && run_.blocks_done < launch_.grid.count()) {
        for (std::size_t slot = 0; going() && is_of_use(slot); ++slot) give_turns(slot);
        if (going()) look_for_hang();
      }
    } catch (const Fault& fault) {
      run_.end = FunctionalRun::End::fault;
      run_.error = fault.what();
    }
    return run_;
  }

 private:
  static constexpr int kNoBarrier = -1;

  struct Summary {
    int flops = 0;
    bool synchronises = false;
    bool has_two_records = false;
  };
  struct ResidentWarp {
    RecordReader reader;
    InstructionIndex last = 0;
    int barrier = kNoBarrier;  // that it waits at
    bool ended = false;
  };
  struct ResidentBlock {
    std::unique_ptr<BlockStream> stream;  // null in a free slot
    std::uint64_t index = 0;
    std::vector<ResidentWarp> warps;
    int running = 0;
    Barriers barriers;
  };

  bool going() const { return run_.end == FunctionalRun::End::done; }
  bool blocks_wait() const { return next_block_ < launch_.grid.count(); }
  bool is_of_use(std::size_t slot) const {
    return slot < slots_.size() ||
           (blocks_wait() && (slot == 0 || slot < options_.resident_blocks));
  }

  // To the block in a slot, and to the next ones there for as long as each ends within its turn.
  void give_turns(std::size_t slot) {
    if (slot == slots_.size()) slots_.emplace_back();
    ResidentBlock& block = slots_[slot];
    while (going() && (block.stream != nullptr || blocks_wait())) {
      if (block.stream == nullptr) start(block);
      const int turn = options_.side_by_side ? 1 : kRoundsInTurn;
      for (int rounds = 0; rounds < turn && block.running > 0 && going();) {
        rounds += run_round(block);
      }
      if (block.running > 0) return;
      block.stream.reset();
      ++run_.blocks_done;
    }
  }

  void start(ResidentBlock& block) {
    block.index = next_block_++;
    block.stream =
        launch_.blocks->start_block(block.index, static_cast<int>(block.index % options_.sm_count));
    block.running = launch_.warps_per_block(options_.warp_size);
    block.warps.assign(block.running, {});
    block.barriers = {block.running, options_.warp_size};
  }

  // A batch for each warp that can run. Returns how much of the turn that used.
  int run_round(ResidentBlock& block) {
    polled_ = false;
    bool any_ran = false;
    for (int warp = 0; warp < static_cast<int>(block.warps.size()) && going(); ++warp) {
      if (block.warps[warp].ended || block.warps[warp].barrier != kNoBarrier) continue;
      run_batch(block, block.warps[warp], block.stream->warp(warp));
      any_ran = true;
    }
    return !any_ran ? kRoundsInTurn : polled_ ? kPollingCostsRounds : 1;
  }

  void run_batch(ResidentBlock& block, ResidentWarp& warp, WarpStream& stream) {
    if (!may_go_on()) return;
    // There is no time here, so clocks count instructions, at one a nanosecond.
    const auto count = static_cast<Cycle>(run_.warp_instructions);
    const Batch batch =
        stream.next_batch({count, (count + slept_ns_) % (kNever / from_ns(1)) * from_ns(1)});
    if (!issue(block, warp, stream, batch)) {
      run_.end = FunctionalRun::End::stopped;
      return;
    }
    if (batch.next != kNoInstruction) return;
    warp.ended = true;
    --block.running;
    release(block, block.barriers.warp_exited());
  }

  // Counts a batch's records and acts on them. Returns false if it stops short, at the limit.
  [[gnu::noinline]] bool issue(ResidentBlock& block, ResidentWarp& warp, WarpStream& stream,
                               const Batch& batch) {
    const Summary* const summaries = summaries_.data();
    const int warp_size = options_.warp_size;
    RecordReader reader = warp.reader;
    std::uint64_t allowed = options_.max_instructions - run_.warp_instructions;
    std::uint64_t all_threads = 0;
    std::uint64_t flops = 0;
    LaneMask counted = 0;
    std::uint64_t threads = 0;
    InstructionIndex last = warp.last;
    for (reader.start(batch.records); !reader.empty() && allowed > 0;) {
      Record record;
      reader.read(record, warp_size);
      last = record.instruction;
      if (record.retry) continue;
      if (record.executing != counted) [[unlikely]] {
        threads = count_lanes(counted = record.executing);
      }
      const Summary summary = summaries[record.instruction];
      --allowed;
      all_threads += threads;
      flops += threads * summary.flops;
      if (summary.has_two_records) reader.read(record, warp_size);
      if (summary.synchronises && threads > 0) {
        const bool global = record.addresses.form != LaneAddresses::Form::none &&
                            record.addresses.space == Space::global;
        warp.last = last;
        take_effect(block, warp, stream, record.value, global ? record.executing : 0);
      }
    }
    run_.warp_instructions = options_.max_instructions - allowed;
    run_.thread_instructions += all_threads;
    run_.flops += flops;
    warp.last = last;
    warp.reader = reader;
    return reader.empty();
  }

  bool may_go_on() {
    if (run_.warp_instructions >= next_question_) {
      next_question_ = run_.warp_instructions + options_.instructions_between_questions;
      if (options_.go_on && !options_.go_on(run_)) run_.end = FunctionalRun::End::stopped;
    }
    if (run_.warp_instructions == options_.max_instructions) run_.end = FunctionalRun::End::stopped;
    return going();
  }

  // Of the warp's last instruction.
  [[gnu::noinline]] void take_effect(ResidentBlock& block, ResidentWarp& warp, WarpStream& stream,
                                     std::uint32_t value, LaneMask global_lanes) {
    const Instruction& instruction = launch_.kernel->instructions[warp.last];
    if (instruction.action == Action::barrier || instruction.action == Action::barrier_arrive) {
      const bool waits = instruction.action == Action::barrier;
      if (waits) warp.barrier = Barriers::id_of(value);
      release(block, block.barriers.arrive(value, waits));
    } else if (instruction.action == Action::sleep) {
      slept_ns_ += value;
    } else if (global_lanes != 0) {
      polled_ = polled_ || !instruction.writes.empty();
      if (OrderedAccess* access = stream.take_ordered_access()) {
        access->commit(global_lanes);
        access->complete();
      }
    }
  }

  static void release(ResidentBlock& block, std::uint32_t barriers) {
    if (barriers == 0) return;
    for (ResidentWarp& warp : block.warps) {
      if (warp.barrier != kNoBarrier && (barriers >> warp.barrier & 1) != 0)
        warp.barrier = kNoBarrier;
    }
  }

  // Every slot has had its turn, so no further block can start.
  void look_for_hang() {
    std::vector<StuckWarp> stuck;
    for (ResidentBlock& block : slots_) {
      for (int index = 0; block.stream != nullptr && index < static_cast<int>(block.warps.size());
           ++index) {
        const ResidentWarp& warp = block.warps[index];
        if (warp.ended) continue;
        const bool waits = warp.barrier != kNoBarrier;
        if (!waits && !block.stream->warp(index).spins()) return;
        stuck.push_back({&launch_, block.index, index, warp.last,
                         waits ? block.barriers.describe(warp.barrier) : "",
                         waits ? 0 : block.stream->warp(index).starved_lanes()});
      }
    }
    if (stuck.empty()) return;
    run_.end = FunctionalRun::End::hang;
    run_.error = describe_hang(std::move(stuck));
  }

  const Launch& launch_;
  const FunctionalOptions& options_;
  std::vector<Summary> summaries_;  // of each instruction
  FunctionalRun run_;
  std::vector<ResidentBlock> slots_;
  std::uint64_t next_block_ = 0;
  std::uint64_t next_question_ = options_.instructions_between_questions;
  std::int64_t slept_ns_ = 0;
  bool polled_ = false;
};

}  // namespace

FunctionalRun run_functional(const Launch& launch, const FunctionalOptions& options) {
  return FunctionalMachine{launch, options}.run();
}

}  // namespace warpsim
