// What an instruction costs beyond its pipe's latency and interval. That follows from its
// neighbours in the code, so it is worked out once for a kernel, as NVIDIA's assembler does when it
// gives each instruction a count of cycles to stall.
//
// The register file is that of Huerta et al., MICRO 2025. The loss of the reuse cache when another
// warp issues is left out.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/param.h"
#include "isa/instruction.h"

namespace warpsim {

struct IssueCost {
  Pipe occupies = Pipe::integer;  // its own pipe, or the one whose lanes that uses
  std::uint16_t latency = 0;      // these two are added to its own pipe's
  std::uint32_t interval = 0;
};

class IssueCosts {
 public:
  IssueCosts() = default;  // nothing costs more, and each pipe has its own lanes
  explicit IssueCosts(const Scope& sm);

  std::vector<IssueCost> of(std::span<const Instruction> code) const;

 private:
  Pipe lanes_of(Pipe pipe) const;
  int delay_for(Pipe writer, const Instruction& reader, RegisterId result) const;
  int result_delay(std::span<const Instruction> from_writer) const;
  void add_bank_conflicts(std::span<const Instruction> code, std::vector<IssueCost>& costs) const;
  void add_load_writes(std::span<const Instruction> code, std::vector<IssueCost>& costs) const;

  int guard_delay_ = 0;
  int forward_delay_ = 0;
  int register_banks_ = 0;
  int load_write_cycles_ = 0;
  bool imad_on_fp32_ = false;
  bool conversion_on_sfu_ = false;
  int fp32_interval_ = 1;
  int imad_interval_ = 0;
};

}  // namespace warpsim
