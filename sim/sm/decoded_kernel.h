// A kernel's instructions in the compact form that the issue stage reads. All SMs share one.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "base/host_thread.h"
#include "isa/kernel.h"
#include "observe/profile.h"
#include "sm/issue_costs.h"
#include "sm/shared_memory.h"

namespace warpsim {

// Entries of a warp's scoreboard: one for a register's write, and one for its reads if an access
// makes any. Entry 0 is always clear, and fills a list of waits up to whole groups.
using ScoreboardEntries = std::span<const std::uint32_t>;
inline constexpr std::size_t kWaitsAtOnce = 4;

// What one host thread has counted, for all its SMs and launches.
struct alignas(64) InstructionTally : InstructionProfile {
  std::unique_ptr<SharedMemory::LastOffsets> last_offsets;  // once it has used shared memory
};
struct alignas(64) LaneTally {
  std::array<std::uint64_t, kMaxWarpSize + 1> issues{};  // by active lanes
};

struct Decoded {
  InstructionIndex index = 0;
  Action action = Action::compute;
  Pipe pipe = Pipe::integer;
  Pipe occupies = Pipe::integer;  // this and the two extras are its IssueCost
  Order order = Order::plain;
  bool skips_l1 = false;
  bool block_scope = false;
  bool releases = false;
  bool acquires = false;
  bool adds_floats = false;
  std::uint8_t access_bytes = 0;
  std::uint8_t l2_fetch_sectors = 0;
  std::uint16_t extra_latency = 0;
  std::uint32_t extra_interval = 0;
  std::uint32_t flops = 0;
  InstructionTally* tallies = nullptr;  // by host thread
  Address code_line = 0;
  Address constant_line = 0;  // 0 if no operand comes from the constant bank
  ScoreboardEntries waits;    // all that must be clear before it issues
  ScoreboardEntries writes;
  ScoreboardEntries late_reads;  // of an access, which reads its operands after it has issued

  InstructionProfile& profile() const { return tallies[host_thread]; }
};

// What one matrix_multiply takes.
struct MatrixCost {
  Cycle busy = 0;                    // of the multipliers
  Cycle chain = 0;                   // of the steps along k
  std::int64_t lane_operations = 0;  // a lane's share
  std::size_t mode = 0;              // in tensor_modes()
};

class TensorDesign;

class DecodedKernel {
 public:
  // `number` gives each kernel addresses of its own for its code and its constant bank.
  DecodedKernel(const Kernel& kernel, std::uint64_t number, const TensorDesign& tensor,
                int host_threads = 1, const IssueCosts& issue_costs = {});
  DecodedKernel(const DecodedKernel&) = delete;
  DecodedKernel& operator=(const DecodedKernel&) = delete;

  const Decoded* instructions() const { return instructions_.data(); }
  const MatrixCost& matrix_cost(InstructionIndex index) const { return matrix_costs_[index]; }
  std::size_t scoreboard_size() const { return scoreboard_size_; }
  Address first_code_line() const { return first_code_line_; }
  Address end_code_line() const { return end_code_line_; }
  Address constant_bank() const { return constant_bank_; }

  // What the SMs have counted so far. Nothing in the model reads it to decide a cycle.
  InstructionProfile profile_of(InstructionIndex index) const;
  std::vector<InstructionProfile> profile() const;
  std::vector<std::uint64_t> issues_by_lanes(int warp_size) const;
  LaneTally* lane_tallies() const { return lane_tallies_.data(); }  // by host thread

 private:
  ScoreboardEntries keep(std::vector<std::uint32_t> entries, bool in_groups = false);

  std::vector<Decoded> instructions_;
  std::vector<MatrixCost> matrix_costs_;  // by instruction, up to the last that has one
  std::vector<std::uint32_t> entries_;
  std::vector<InstructionTally> tallies_;
  mutable std::vector<LaneTally> lane_tallies_;
  std::size_t scoreboard_size_ = 0;
  Address first_code_line_;
  Address end_code_line_;
  Address constant_bank_;
};

}  // namespace warpsim
