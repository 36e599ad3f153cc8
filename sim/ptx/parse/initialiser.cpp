// The initial value of a .global or .const variable: numbers and addresses in nested braces.
#include <fmt/core.h>

#include <bit>

#include "ptx/parse/parser.h"

namespace warpsim::ptx {
namespace {

constexpr std::uint64_t kLargestInitialiser = 1 << 28;

// Stores `bytes` of an address, from its `first_byte` on.
void parse_pointer(Parser& parser, Variable& variable, std::uint64_t offset, int first_byte,
                   int bytes) {
  Tokens& tokens = parser.tokens;
  const bool generic = tokens.accept("generic");
  if (generic) tokens.expect("(");
  const Token name = tokens.expect(Token::Kind::word, "a number or a variable");
  const Symbol symbol = parser.find(name);
  if (generic) tokens.expect(")");
  const std::int64_t addend = parse_offset(parser);
  if (symbol.kind != Symbol::Kind::variable || symbol.index >= kFirstScratch ||
      (bytes == 4 && (generic || symbol.space != StateSpace::constant))) {
    parser.refuse(name, "this address is not supported in an initialiser");
  }
  variable.pointers.push_back({offset, symbol.index, addend, generic, first_byte, bytes});
}

// A function's address is a number like any other. A variable's is filled in later, and 0 for now.
Constant parse_value(Parser& parser, Variable& variable, std::uint64_t offset, int first_byte,
                     int bytes) {
  if (at_constant(parser)) return parse_constant(parser);
  const auto symbol = parser.symbols.find(parser.tokens.peek().text, parser.body);
  if (symbol && symbol->kind == Symbol::Kind::function) {
    parser.tokens.take();
    return {.bits = take_function_address(parser, *symbol)};
  }
  parse_pointer(parser, variable, offset, first_byte, bytes);
  return {};
}

void parse_element(Parser& parser, Variable& variable, std::uint64_t offset) {
  const Token start = parser.tokens.peek();
  if (offset >= kLargestInitialiser) {
    parser.tokens.fail(start,
                       fmt::format("an initialiser has at most {} bytes", kLargestInitialiser));
  }
  const int bytes = bytes_of(variable.type);
  parser.expand(start, offset - variable.initial.size(), 1);  // the zeros that were left out
  variable.initial.resize(offset + bytes);
  const bool masks = at_constant(parser);
  Constant value = parse_value(parser, variable, offset, 0, bytes);
  if (masks && parser.tokens.accept("(")) {  // 0xff00(x) is the second byte of x
    const int byte = std::countr_zero(value.bits) / 8 % 8;
    if (value.bits != std::uint64_t{0xff} << 8 * byte) {
      parser.tokens.fail(start, "a mask selects one byte, as 0xff00 does");
    }
    const Constant whole = parse_value(parser, variable, offset, byte, 1);
    value = {.bits = bits_as(parser, whole, Type::u64, start) >> 8 * byte & 0xff};
    parser.tokens.expect(")");
  } else if (!masks && bytes != 4 && bytes != 8) {
    parser.tokens.fail(start, fmt::format("an address is no .{}", name_of(variable.type)));
  }
  const bool narrowed = variable.type == Type::f64 && parser.target.doubles_as_floats;
  std::uint64_t bits = bits_as(parser, value, narrowed ? Type::f32 : variable.type, start);
  for (int i = 0; i < bytes; ++i, bits >>= 8)
    variable.initial[offset + i] = static_cast<std::byte>(bits);
}

// Returns how many items the braces held. A size of 0 sets no limit.
std::uint64_t parse_items(Parser& parser, Variable& variable, std::span<const std::uint64_t> shape,
                          std::uint64_t offset) {
  Tokens& tokens = parser.tokens;
  if (shape.empty()) {
    parse_element(parser, variable, offset);
    return 1;
  }
  std::uint64_t stride = bytes_of(variable.type);
  for (const std::uint64_t size : shape.subspan(1)) stride *= size;
  tokens.expect("{");
  std::uint64_t count = 0;
  while (!tokens.accept("}")) {
    if (count > 0) tokens.expect(",");
    if (stride == 0 || (count > 0 && count == shape[0])) {
      tokens.fail(tokens.peek(), fmt::format("too many values for '{}'", printable(variable.name)));
    }
    parse_items(parser, variable, shape.subspan(1), offset + stride * count++);
  }
  return count;
}

}  // namespace

void parse_initialiser(Parser& parser, Declaration& declaration, Variable& variable) {
  std::vector<std::uint64_t> shape = declaration.dimensions;
  if (declaration.vector > 1) shape.push_back(declaration.vector);
  const std::uint64_t count = parse_items(parser, variable, shape, 0);
  if (!shape.empty() && shape[0] == 0) declaration.dimensions[0] = count;
}

}  // namespace warpsim::ptx
