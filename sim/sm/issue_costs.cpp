#include "sm/issue_costs.h"

#include <algorithm>
#include <array>
#include <optional>

#include "sm/pipes.h"

namespace warpsim {
namespace {

constexpr int kMostRegisterBanks = 8;
constexpr int kOperandSlots = 3;  // so an instruction has as many cycles to read its operands in

bool uses_fp32_lanes(Pipe pipe) { return pipe == Pipe::fp32 || pipe == Pipe::imad; }

bool has_fixed_latency(const Instruction& instruction) {
  const Pipe pipe = instruction.pipe;
  return instruction.action == Action::compute && (uses_fp32_lanes(pipe) || pipe == Pipe::integer ||
                                                   pipe == Pipe::fp16 || pipe == Pipe::uniform);
}

bool has_register(const std::vector<RegisterId>& list, RegisterId reg) {
  return std::ranges::find(list, reg) != list.end();
}

// Each bank reads one register in a cycle, and keeps the last that it read for each operand slot.
class RegisterBanks {
 public:
  explicit RegisterBanks(int banks) : banks_{banks} {}

  // Returns the cycles for which the instruction has to wait.
  int read(std::span<const RegisterId> operands) {
    for (std::size_t slot = 0; slot < operands.size(); ++slot) {
      const int bank = operands[slot] % banks_;
      std::optional<RegisterId>& kept = reused_[bank][slot % kOperandSlots];
      if (kept != operands[slot]) ++backlog_[bank];
      kept = operands[slot];
    }
    const int wait = std::max(0, std::ranges::max(backlog_) - kOperandSlots);
    pass(wait);
    return wait;
  }

  void write(RegisterId reg) {
    for (std::optional<RegisterId>& kept : reused_[reg % banks_]) {
      if (kept == reg) kept.reset();
    }
  }

  void pass(int cycles) {
    for (int& reads : backlog_) reads = std::max(0, reads - cycles);
  }

 private:
  int banks_;
  std::array<int, kMostRegisterBanks> backlog_{};
  std::array<std::array<std::optional<RegisterId>, kOperandSlots>, kMostRegisterBanks> reused_{};
};

}  // namespace

IssueCosts::IssueCosts(const Scope& sm)
    : guard_delay_{Param<int>{sm, "guard_delay", 0, Unit::cycles,
                              "Added to the latency of a predicate that guards an instruction",
                              between(0, 1000)}},
      forward_delay_{Param<int>{
          sm, "forward_delay", 0, Unit::cycles,
          "Added to the latency of FP32, FP16 and integer results that another pipe reads",
          between(0, 1000)}},
      register_banks_{Param<int>{
          sm, "register_banks", 0, Unit::none,
          "Banks of a sub-core's registers, which each read one in a cycle; 0 for no conflicts",
          between(0, kMostRegisterBanks)}},
      load_write_cycles_{Param<int>{
          sm.child("fp32"), "load_write_cycles", 0, Unit::cycles,
          "What the pipe loses for each register that a load writes among its instructions",
          between(0, 64)}},
      imad_on_fp32_{Param<bool>{sm.child("imad"), "on_fp32_lanes", false, Unit::none,
                                "Whether it takes all the FP32 pipe's lanes while it is busy"}},
      conversion_on_sfu_{Param<bool>{sm.child("conversion"), "on_sfu_lanes", false, Unit::none,
                                     "Whether it and the special-function unit are one pipe"}} {
  const PipeKinds pipes{sm};
  fp32_interval_ = static_cast<int>(pipes[Pipe::fp32].interval);
  imad_interval_ = static_cast<int>(pipes[Pipe::imad].interval);
}

std::vector<IssueCost> IssueCosts::of(std::span<const Instruction> code) const {
  std::vector<IssueCost> costs(code.size());
  for (std::size_t i = 0; i < code.size(); ++i) {
    costs[i].occupies = lanes_of(code[i].pipe);
    if (code[i].wide_product) costs[i].interval = imad_interval_;
    if (has_fixed_latency(code[i])) costs[i].latency = result_delay(code.subspan(i));
  }
  if (register_banks_ > 0) add_bank_conflicts(code, costs);
  if (load_write_cycles_ > 0) add_load_writes(code, costs);
  return costs;
}

Pipe IssueCosts::lanes_of(Pipe pipe) const {
  if (pipe == Pipe::imad && imad_on_fp32_) return Pipe::fp32;
  return pipe == Pipe::conversion && conversion_on_sfu_ ? Pipe::sfu : pipe;
}

int IssueCosts::delay_for(Pipe writer, const Instruction& reader, RegisterId result) const {
  if (reader.guarded && reader.reads[0] == result) return guard_delay_;
  const bool stays =
      writer == reader.pipe || (uses_fp32_lanes(writer) && uses_fp32_lanes(reader.pipe));
  return stays ? 0 : forward_delay_;
}

// A result has one latency for all its readers. It is that which holds up the first of them for
// long enough that the others, a cycle apart, are not too soon either.
int IssueCosts::result_delay(std::span<const Instruction> from_writer) const {
  constexpr std::size_t kFarthestReader = 16;
  const Instruction& writer = from_writer.front();
  int delay = 0;
  int past_first = 0;
  if (guard_delay_ == 0 && forward_delay_ == 0) return delay;
  for (const Instruction& later :
       from_writer.subspan(1, std::min(kFarthestReader, from_writer.size() - 1))) {
    bool reads = false;
    for (const RegisterId result : writer.writes) {
      if (!has_register(later.reads, result)) continue;
      reads = true;
      delay = std::max(delay, delay_for(writer.pipe, later, result) - past_first);
    }
    if (reads || past_first > 0) ++past_first;
    if (later.writes == writer.writes) break;
  }
  return delay;
}

// As if one warp issued the code from end to end, as fast as its FP32 lanes allow. Only those lanes
// can want operands faster than the banks give them.
void IssueCosts::add_bank_conflicts(std::span<const Instruction> code,
                                    std::vector<IssueCost>& costs) const {
  RegisterBanks banks{register_banks_};
  for (std::size_t i = 0; i < code.size(); ++i) {
    const Instruction& each = code[i];
    if (each.pipe == Pipe::fp32) {
      costs[i].interval += banks.read(std::span{each.reads}.subspan(each.guarded ? 1 : 0));
    }
    for (const RegisterId result : each.writes) banks.write(result);
    banks.pass(each.pipe == Pipe::fp32 ? fp32_interval_ : 1);
  }
}

// The FP32 instructions that follow a load pay for its registers, one each, up to the next branch.
void IssueCosts::add_load_writes(std::span<const Instruction> code,
                                 std::vector<IssueCost>& costs) const {
  std::size_t unpaid = 0;
  for (std::size_t i = 0; i < code.size(); ++i) {
    if (code[i].action == Action::load) unpaid += code[i].writes.size();
    if (code[i].action == Action::branch) unpaid = 0;
    if (code[i].pipe != Pipe::fp32 || unpaid == 0) continue;
    costs[i].interval += load_write_cycles_;
    --unpaid;
  }
}

}  // namespace warpsim
