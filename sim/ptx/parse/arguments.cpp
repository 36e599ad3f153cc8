// PTX passes arguments through .param memory. Like the hardware, we keep them in registers, so
// ld.param and st.param on them become moves. One whose address is needed has a home in local
// memory.
#include <fmt/core.h>

#include <algorithm>

#include "ptx/parse/parser.h"

namespace warpsim::ptx {
namespace {

// cvt between integers, which extends as `from` says.
Statement make_resize(const Statement& origin, Operand to, Operand from) {
  const Type kind = is_signed(from.type) ? Type::s32 : Type::u32;
  to.type = resized(kind, bytes_of(to.type));
  from.type = resized(kind, bytes_of(from.type));
  return make_statement(origin, fmt::format("cvt.{}.{}", name_of(to.type), name_of(from.type)),
                        {to}, {from});
}

void read_part(Body& body, const Statement& load, const Operand& result, Operand whole, int shift) {
  if (shift > 0) {
    const Operand shifted = body.new_register(whole.type);
    body.statements.push_back(make_statement(load, fmt::format("shr.{}", name_of(whole.type)),
                                             {shifted},
                                             {whole, Operand::of_immediate(shift, Type::u32)}));
    whole = shifted;
  }
  whole.type = load.op.type;
  const bool same_width = bytes_of(result.type) == bytes_of(whole.type);
  body.statements.push_back(
      (same_width ? make_move(load, result, whole) : make_resize(load, result, whole)));
}

void write_part(Body& body, const Statement& store, const Operand& whole, const Operand& value,
                int shift) {
  if (bytes_of(value.type) == bytes_of(whole.type)) {
    body.statements.push_back(make_move(store, whole, value));
    return;
  }
  const Operand widened = body.new_register(whole.type);
  body.statements.push_back(make_resize(store, widened, value));
  body.statements.push_back(
      make_statement(store, fmt::format("bfi.{}", name_of(whole.type)), {whole},
                     {widened, whole, Operand::of_immediate(shift, Type::u32),
                      Operand::of_immediate(bits_of(value.type), Type::u32)}));
}

}  // namespace

Operand new_home(Parser& parser, const Symbol& argument, std::uint32_t alignment) {
  std::vector<Scratch>& scratch = parser.module.scratch;
  const std::uint32_t word = bytes_of(argument.type);
  scratch.push_back(
      {StateSpace::local, std::uint64_t{word} * argument.count, std::max(alignment, word)});
  return {.kind = Operand::Kind::variable,
          .type = Type::u64,
          .index = kFirstScratch + static_cast<std::uint32_t>(scratch.size() - 1)};
}

std::vector<Statement> move_argument(Parser& parser, const Statement& origin, Opcode how,
                                     const Symbol& argument, const Operand& home) {
  parser.expand({.line = origin.line, .column = origin.column}, argument.count, kBytesOfStatement);
  const std::string spelling =
      fmt::format("{}.local.{}", how == Opcode::ld ? "ld" : "st", name_of(argument.type));
  std::vector<Statement> moves;
  for (std::uint32_t i = 0; i < argument.count; ++i) {
    Statement& move = moves.emplace_back(make_statement(origin, spelling, {}, {}));
    move.address = {home, std::int64_t{i} * bytes_of(argument.type)};
    (how == Opcode::ld ? move.results : move.sources)
        .push_back(Operand::of_register(argument.index + i, argument.type));
  }
  return moves;
}

void access_argument(Parser& parser, const Statement& access, const Symbol& argument,
                     const Token& where) {
  if (const auto home = parser.homes.find(argument.index); home != parser.homes.end()) {
    Statement& local = parser.body.statements.emplace_back(access);
    local.op.space = StateSpace::local;
    local.address.base = home->second;
    return;
  }
  const std::int64_t size = bytes_of(access.op.type);
  const std::int64_t whole_size = bytes_of(argument.type);
  std::int64_t offset = access.address.offset;
  if (offset < 0 || offset > argument.count * whole_size - size * access.op.vector ||
      offset % size != 0 || size > whole_size) {
    parser.refuse(where,
                  fmt::format("this access is misaligned or outside '{}'", printable(where.text)));
  }
  for (int i = 0; i < access.op.vector; ++i, offset += size) {
    const auto index = argument.index + static_cast<std::uint32_t>(offset / whole_size);
    const Operand whole = Operand::of_register(index, argument.type);
    const int shift = static_cast<int>(8 * (offset % whole_size));
    if (access.op.opcode == Opcode::ld) {
      read_part(parser.body, access, access.results[i], whole, shift);
    } else {
      write_part(parser.body, access, whole, access.sources[i], shift);
    }
  }
}

}  // namespace warpsim::ptx
