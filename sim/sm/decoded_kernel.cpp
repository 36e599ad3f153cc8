#include "sm/decoded_kernel.h"

#include <algorithm>

#include "memory/packet.h"
#include "sm/tensor_design.h"

namespace warpsim {
namespace {

// Far above any buffer. Each kernel has room for the longest code, then its constant bank.
constexpr Address kCodeRegion = Address{1} << 60;
constexpr Address kCodeSpan = Address{kNoInstruction + 1} * kInstructionBytes;
constexpr Address kKernelSpan = 2 * kCodeSpan;

// Numbers entries in the order of their first use, so that a scoreboard is small.
class EntryNumbers {
 public:
  enum Part : std::uint8_t { kWrite, kReads };

  std::uint32_t of(RegisterId name, Part part) {
    const std::size_t index = 2 * std::size_t{name} + part;
    if (index >= numbers_.size()) numbers_.resize(index + 1);
    if (numbers_[index] == 0) numbers_[index] = count_++;
    return numbers_[index];
  }
  std::vector<std::uint32_t> of(const std::vector<RegisterId>& registers, Part part) {
    std::vector<std::uint32_t> entries;
    entries.reserve(registers.size());
    for (const RegisterId each : registers) entries.push_back(of(each, part));
    return entries;
  }
  std::uint32_t count() const { return count_; }

 private:
  std::vector<std::uint32_t> numbers_;
  std::uint32_t count_ = 1;
};

}  // namespace

DecodedKernel::DecodedKernel(const Kernel& kernel, std::uint64_t number, const TensorDesign& tensor,
                             int host_threads, const IssueCosts& issue_costs)
    : tallies_(kernel.instructions.size() * host_threads),
      lane_tallies_(host_threads),
      first_code_line_{(kCodeRegion + number * kKernelSpan) / kLineBytes},
      end_code_line_{first_code_line_},
      constant_bank_{kCodeRegion + number * kKernelSpan + kCodeSpan} {
  std::size_t most_entries = 0;
  std::vector<bool> read_late(std::size_t{1} << (8 * sizeof(RegisterId)));
  for (const Instruction& each : kernel.instructions) {
    most_entries += 2 * each.reads.size() + 3 * each.writes.size() + kWaitsAtOnce;
    if (each.pipe != Pipe::load_store) continue;
    for (const RegisterId source : each.reads) read_late[source] = true;
  }
  entries_.reserve(most_entries);  // so that the spans stay valid

  EntryNumbers numbers;
  using enum EntryNumbers::Part;
  const std::vector<IssueCost> costs = issue_costs.of(kernel.instructions);
  for (const Instruction& each : kernel.instructions) {
    const IssueCost& cost = costs[instructions_.size()];
    std::vector<std::uint32_t> waits = numbers.of(each.reads, kWrite);  // RAW
    for (const RegisterId result : each.writes) {
      waits.push_back(numbers.of(result, kWrite));                         // WAW
      if (read_late[result]) waits.push_back(numbers.of(result, kReads));  // WAR
    }
    const Decoded& decoded = instructions_.emplace_back(Decoded{
        .index = static_cast<InstructionIndex>(instructions_.size()),
        .action = each.action,
        .pipe = each.pipe,
        .occupies = cost.occupies,
        .order = each.order,
        .skips_l1 = each.skips_l1,
        .block_scope = each.block_scope,
        .releases = each.order == Order::release || each.order == Order::acquire_release,
        .acquires = each.order == Order::acquire || each.order == Order::acquire_release,
        .adds_floats = each.adds_floats,
        .access_bytes = static_cast<std::uint8_t>(each.access_bytes),
        .l2_fetch_sectors = static_cast<std::uint8_t>(each.l2_fetch_bytes / kSectorBytes),
        .extra_latency = cost.latency,
        .extra_interval = cost.interval,
        .flops = static_cast<std::uint32_t>(each.flops),
        .tallies = &tallies_[instructions_.size() * host_threads],
        .code_line = first_code_line_ + each.address / kLineBytes,
        .constant_line = each.constant ? (constant_bank_ + *each.constant) / kLineBytes : 0,
        .waits = keep(std::move(waits), true),
        .writes = keep(numbers.of(each.writes, kWrite)),
        .late_reads = each.pipe == Pipe::load_store ? keep(numbers.of(each.reads, kReads))
                                                    : ScoreboardEntries{},
    });
    end_code_line_ = std::max(end_code_line_, decoded.code_line + 1);
    if (!each.matrix) continue;
    matrix_costs_.resize(decoded.index);
    matrix_costs_.push_back(tensor.cost_of(*each.matrix));
  }
  scoreboard_size_ = numbers.count();
}

InstructionProfile DecodedKernel::profile_of(InstructionIndex index) const {
  InstructionProfile sum;
  for (const InstructionTally& tally :
       std::span{instructions_[index].tallies, lane_tallies_.size()}) {
    sum += tally;
  }
  return sum;
}

std::vector<InstructionProfile> DecodedKernel::profile() const {
  std::vector<InstructionProfile> all(instructions_.size());
  for (const Decoded& each : instructions_) all[each.index] = profile_of(each.index);
  return all;
}

std::vector<std::uint64_t> DecodedKernel::issues_by_lanes(int warp_size) const {
  std::vector<std::uint64_t> sums(warp_size + 1);
  for (const LaneTally& tally : lane_tallies_) {
    for (std::size_t lanes = 0; lanes < sums.size(); ++lanes) sums[lanes] += tally.issues[lanes];
  }
  return sums;
}

ScoreboardEntries DecodedKernel::keep(std::vector<std::uint32_t> entries, bool in_groups) {
  std::sort(entries.begin(), entries.end());
  entries.erase(std::unique(entries.begin(), entries.end()), entries.end());
  while (in_groups && (entries.empty() || entries.size() % kWaitsAtOnce != 0)) {
    entries.insert(entries.begin(), 0);
  }
  entries_.insert(entries_.end(), entries.begin(), entries.end());
  return ScoreboardEntries{entries_}.last(entries.size());
}

}  // namespace warpsim
