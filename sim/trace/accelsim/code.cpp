#include "trace/accelsim/code.h"

#include <fmt/core.h>

#include "trace/accelsim/decode.h"

namespace warpsim::accelsim {

InstructionIndex Code::look_up(Words& words, std::uint32_t address, int source_line) {
  constexpr std::size_t kLongestSpelling = 256;
  constexpr InstructionIndex kMostInstructions = 1 << 18;  // 4 MiB of machine code
  const std::string_view before = words.rest();
  const Spelled spelled = read_spelled(words);
  const std::string_view text = Words{before.substr(0, before.size() - words.rest().size())}.rest();
  std::string key = fmt::format("{} {} {}", address, source_line, text);
  if (const auto found = indexes_.find(key); found != indexes_.end()) return found->second;

  const auto index = static_cast<InstructionIndex>(known_.size());
  if (index == kMostInstructions) {
    throw BadLine{fmt::format("a kernel has at most {} different instructions", kMostInstructions)};
  }
  if (spelled.opcode.size() > kLongestSpelling) throw BadLine{"this opcode is too long"};
  const Opcode& row = find_opcode(spelled.opcode);
  Instruction instruction = decode(row, spelled);
  instruction.address = address;
  instruction.text = fmt::format("{:04x}  {}", address, instruction.text);
  if (source_line > 0) {
    kernel_->files = {"(source)"};  // the trace does not name it
    instruction.source = {0, source_line};
  }
  if (row.quirk == Quirk::no_address) {
    remarks_.insert("texture and surface accesses have no addresses, so none reaches a cache");
  }
  known_.push_back({address, source_line, std::string{text}, &row, instruction.access_bytes});
  kernel_->instructions.push_back(std::move(instruction));
  indexes_.emplace(std::move(key), index);
  return index;
}

}  // namespace warpsim::accelsim
