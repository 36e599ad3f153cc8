// A warp that runs ahead of the timing model, a batch at a time. warp.cpp has its control flow, and
// each warp_*.cpp one kind of instruction: warp_sync.cpp how divergent lanes wait for each other,
// warp_polls.cpp when they take turns, warp_memory.cpp loads, stores and atomics, and so on.
//
// A batch ends after a barrier, fence, acquire, sleep or exit. It ends before whatever must take
// effect as it issues: a clock read, an ordered access to shared memory, a fault, or an instruction
// that has to wait for an ordered global access. Those are deferred, and the warp runs on.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "exec/device_printf.h"
#include "exec/device_runtime.h"
#include "exec/generic_address.h"
#include "exec/lane_access.h"
#include "exec/poll_watch.h"
#include "exec/spin_watch.h"
#include "isa/simt_stack.h"
#include "isa/warp_stream.h"

namespace warpsim::exec {

class Block;
class Grid;
class Warp;

// An ordered global access, from when its warp runs past it until it is back from L2.
struct DeferredAccess final : OrderedAccess {
  void commit(LaneMask lanes) override;
  void complete() override;

  Warp* warp = nullptr;
  InstructionIndex instruction = 0;
  u64 tick = 0;      // of its batch
  u64 releases = 0;  // of buffers, until then
  LaneAccess access;
};

// Lanes that execute one instruction.
struct Party {
  const Op* op = nullptr;
  LaneMask lanes = 0;
};

class Warp final : public WarpStream {
 public:
  Warp(Grid& grid, Block& block, int index);
  void start();  // as a warp of a new block

  InstructionIndex first_instruction() override { return 0; }
  Batch next_batch(IssueTime now) override;
  OrderedAccess* take_ordered_access() override;
  bool spins() const override;
  LaneMask starved_lanes() const override { return starved_; }

  bool ended() const { return stack_.done() && in_flight_.empty(); }

  // Gives it the result of the `bar.red` that it waits at, if that is on barrier `id`.
  void end_reduction(int id, u32 ayes, u32 voters);

 private:
  friend struct DeferredAccess;

  // Each of these runs the instruction at the top of the stack and records it, unless the batch
  // must end first. It returns whether the batch may go on.
  bool step(const Op& op, LaneMask lanes, IssueTime now);
  bool branch(const Op& op, LaneMask lanes);
  bool barrier(const Op& op, LaneMask lanes);
  bool exit(LaneMask lanes);
  bool access(const Op& op, LaneMask lanes);
  bool access_by_lane(const Op& op, LaneMask lanes, const AccessPattern* pattern);
  bool prefetch(const Op& op, LaneMask lanes);
  bool fetch_texels(const Op& op, LaneMask lanes);
  bool use_mbarrier(const Op& op, LaneMask lanes);
  bool matrix(const Op& op, LaneMask lanes);
  bool move_matrices(const Op& op, LaneMask lanes);
  bool copy(const Op& op, LaneMask lanes);
  bool call(const Op& op, LaneMask lanes);
  bool ret(const Op& op, LaneMask lanes);
  bool allocate_on_stack(const Op& op, LaneMask lanes);
  bool overflow(int lane);
  bool poll(const Op& op, LaneMask lanes, IssueTime now);
  bool call_runtime(const Op& op, LaneMask lanes);
  bool retry();
  template <typename Text>
  bool fault(int lane, Text text, FaultKind kind = FaultKind::other) {
    if (batch_is_empty()) throw_fault(lane, text(), kind);
    return false;
  }

  // Before an instruction of a divergent warp. With `later`, another instruction is now on top.
  enum class Meeting { complete, later, ends_batch };
  Meeting meet(const Op& op);
  Meeting wait_for(LaneMask missing);
  LaneMask awaited_lanes(const Party& party) const;
  LaneMask find_parties(std::vector<Party>& parties, LaneMask& present) const;
  void vote(const Party& party);

  void begin_batch();
  bool batch_is_empty() const { return writer_.words().empty(); }
  bool is_usual(LaneMask lanes) const { return lanes == stack_.active() && !stack_.changed(); }
  void run_usual();
  Record record_of(LaneMask lanes) const;
  void add(Record& record);
  void finish(LaneMask lanes, u32 value = 0);  // records the instruction and moves to the next
  [[noreturn]] void throw_fault(int lane, const std::string& text,
                                FaultKind kind = FaultKind::other) const;
  u64 thread_of(int lane) const;  // in its block

  ByteReader reader_of(int lane);
  int print(int lane, Address format, Address arguments);
  void print_assertion(int lane, Address claim, Address file, u64 line, Address function);
  Address allocate(u64 bytes, u64 alignment);
  void release(int lane, Address block);

  void note_polled_values(const Op& op, LaneMask lanes);
  void end_turn(SimtStack::Pc start, SimtStack::Pc end, LaneMask lanes);

  bool learn(const Op& op, LaneMask lanes, AccessPattern& pattern) const;
  bool place_each_lane(LaneAccess& access, LaneMask lanes, const u32* bytes = nullptr);
  bool place_stray_load(LaneAccess& access, int lane, SpaceAddress at);
  struct LanePlaces;
  bool find_places(const Op& op, LaneMask lanes, Space space, LanePlaces& places,
                   const u32* bytes = nullptr);
  void add_access(LaneMask lanes, const LaneAddresses& addresses);
  void finish_reading(LaneMask lanes, Space space, const Address* addresses);
  Region region_near(SpaceAddress at) const;
  std::byte* local_data(Address address, int lane);
  std::string describe_thread(int lane) const;
  std::string describe_bad_access(const Op& op, SpaceAddress at) const;
  std::string hint_for_bad_access(const Op& op, SpaceAddress at) const;
  bool must_wait(const LaneAccess& access) const;
  bool awaits_result(InstructionIndex instruction) const;
  void defer(LaneAccess& access);
  void retire(DeferredAccess& deferred);

  Grid& grid_;
  Block& block_;
  int index_;
  WarpValues values_;
  SimtStack stack_;
  int futile_turns_ = 0;  // paths tried in a row while every lane was blocked
  RecordWriter writer_;
  std::unique_ptr<RegisterFile> registers_;  // from its first batch until it exits
  std::vector<std::byte> local_;             // as far as it has been touched

  // Ticks count the batches of the whole block.
  u64 last_tick_ = 0;
  u64 barrier_tick_ = 0;  // when it last went on from a barrier
  bool at_barrier_ = false;
  std::vector<Party> voters_;  // at a `bar.red`
  int reducing_at_ = 0;        // its barrier

  std::vector<std::unique_ptr<DeferredAccess>> in_flight_;  // oldest first
  std::size_t untaken_ = 0;                                 // the newest of those
  std::vector<RegisterId> awaited_;                         // that they will write
  SpinWatch watch_;
  PollWatch polls_;
  LaneMask starved_ = 0;
};

}  // namespace warpsim::exec
