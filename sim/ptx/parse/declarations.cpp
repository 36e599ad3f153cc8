// Declarations of registers and variables.
#include <fmt/core.h>

#include <bit>

#include "base/units.h"
#include "ptx/parse/parser.h"
#include "ptx/words.h"

namespace warpsim::ptx {
namespace {

constexpr std::uint64_t kLargestVariable = std::uint64_t{1} << 40;
constexpr std::uint64_t kMostNumberedVariables = 1 << 10;
constexpr std::uint64_t kLargestArgument = 1 << 16;

void parse_attributes(Parser& parser, Declaration& declaration) {
  Tokens& tokens = parser.tokens;
  bool of_pointee = false;  // in ".ptr .global .align 16", the alignment is not the parameter's
  bool typed = false;
  while (tokens.at(Token::Kind::directive)) {
    const Token token = tokens.peek();
    const Type type = type_named(token.text.substr(1));
    if (tokens.accept(".align")) {
      const auto alignment = parse_count(parser, "an alignment", 1, 1 << 16);
      if (!std::has_single_bit(alignment)) tokens.fail(token, "an alignment is a power of two");
      if (!of_pointee) declaration.alignment = static_cast<std::uint32_t>(alignment);
    } else if (tokens.accept(".attribute")) {  // .managed, which changes nothing here
      tokens.skip_to(")");
      while (tokens.at(")")) tokens.take();
    } else if (tokens.accept(".v2") || tokens.accept(".v4")) {
      declaration.vector = token.text[2] - '0';
    } else if (can_be_declared(type) || has_word(".texref|.samplerref|.surfref", token.text)) {
      tokens.take();
      declaration.type = type;
      typed = true;
    } else if (tokens.at(".ptr") ||
               (of_pointee && has_word(".global|.shared|.const|.local", token.text))) {
      tokens.take();
      of_pointee = true;
    } else {
      std::string known = ".align|.v2|.v4|.ptr";
      for (const auto name : kTypeNames) {
        if (can_be_declared(type_named(name))) (known += "|.") += name;
      }
      parser.fail_on_directive(known);
    }
  }
  if (!typed) tokens.fail_expecting("a type such as .b32");
  const std::uint32_t natural = declaration.vector * bytes_of(declaration.type);
  declaration.alignment = std::max({declaration.alignment, natural, 1U});
}

void parse_name_and_shape(Parser& parser, Declaration& declaration) {
  Tokens& tokens = parser.tokens;
  declaration.name = tokens.expect(Token::Kind::word, "a name");
  declaration.dimensions.clear();
  std::uint64_t elements = 1;
  while (tokens.accept("[")) {
    if (declaration.dimensions.size() == kDeepestNesting) tokens.fail_expecting("fewer dimensions");
    const bool open = declaration.dimensions.empty() && tokens.at("]");
    const std::uint64_t size =
        open ? 0 : parse_count(parser, "an array's size", 0, kLargestVariable / elements);
    declaration.dimensions.push_back(size);
    elements *= std::max<std::uint64_t>(size, 1);
    tokens.expect("]");
  }
}

// Without its index.
Symbol register_of(const Parser& parser, const Declaration& declaration) {
  Symbol symbol{.kind = Symbol::Kind::reg, .type = declaration.type, .count = declaration.vector};
  if (symbol.type == Type::f64 && parser.target.doubles_as_floats) symbol.type = Type::f32;
  if (symbol.type == Type::b128) {
    symbol.type = Type::b64;
    symbol.count *= 2;
  }
  return symbol;
}

Symbol variable_of(const Declaration& declaration, StateSpace space, std::uint32_t index) {
  return {.kind = Symbol::Kind::variable,
          .type = declaration.type,
          .space = space,
          .index = index,
          .count = declaration.vector};
}

void declare_register(Parser& parser, const Declaration& declaration) {
  Tokens& tokens = parser.tokens;
  const bool in_body = parser.symbols.depth() > 1;
  if (!tokens.accept("<")) {
    if (in_body) declare_in_registers(parser, declaration, false);
    if (!in_body) parser.declare(declaration.name, {});
    return;
  }
  const auto count = static_cast<std::uint32_t>(parse_count(parser, "a count", 0, 1U << 31));
  tokens.expect(">");
  const Token& name = declaration.name;
  if (!parser.symbols.declare_registers(name.text, count, register_of(parser, declaration))) {
    tokens.fail(name, fmt::format("'{}' is declared twice", printable(name.text)));
  }
}

Symbol define_scratch(Parser& parser, const Declaration& declaration, StateSpace space,
                      bool external) {
  std::vector<Scratch>& scratch = parser.module.scratch;
  const auto index = kFirstScratch + static_cast<std::uint32_t>(scratch.size());
  const bool dynamic = external && space == StateSpace::shared;
  scratch.push_back({space, declaration.bytes(), declaration.alignment, dynamic});
  return variable_of(declaration, space, index);
}

void define_variable(Parser& parser, Declaration& declaration, StateSpace space) {
  std::vector<Variable>& variables = parser.module.variables;
  const auto count = static_cast<std::uint32_t>(variables.size());
  const std::uint32_t index = link_name(parser, declaration.name, Symbol::Kind::variable, count);
  if (parser.linkage == Linkage::none) {
    parser.declare(declaration.name, variable_of(declaration, space, index));
  } else {  // it may have been declared .extern
    parser.symbols.declare(declaration.name.text, variable_of(declaration, space, index));
  }
  const bool defines =
      parser.linkage != Linkage::external && takes_definition(parser, declaration.name);
  if (index == count) {
    variables.emplace_back();
  } else if (variables[index].space != space) {
    parser.tokens.fail(declaration.name,
                       fmt::format("'{}' is in another state space in an earlier unit",
                                   printable(declaration.name.text)));
  } else if (!defines) {
    if (parser.tokens.at("=")) parser.tokens.skip_to(";");
    return;
  }
  Variable& variable = (variables[index] = Variable{.name = std::string{declaration.name.text},
                                                    .space = space,
                                                    .type = declaration.type,
                                                    .alignment = declaration.alignment,
                                                    .line = declaration.name.line});
  try {
    if (parser.tokens.accept("=")) parse_initialiser(parser, declaration, variable);
  } catch (const Unsupported&) {
    parser.tokens.skip_to(";");
    parser.symbols.declare(declaration.name.text, {});
    variable.initial.clear();
    variable.pointers.clear();
  }
  variable.bytes = declaration.bytes();
}

// "name<3>" is name0, name1 and name2.
void define_numbered(Parser& parser, const Declaration& family, StateSpace space) {
  const std::uint64_t count =
      parse_count(parser, "a count of variables", 0, kMostNumberedVariables);
  parser.tokens.expect(">");
  parser.expand(family.name, count, kBytesOfStatement + 2 * family.name.text.size());
  for (std::uint64_t i = 0; i < count; ++i) {
    Declaration one = family;
    one.name.text = parser.made_names.emplace_back(fmt::format("{}{}", family.name.text, i));
    if (space == StateSpace::shared || space == StateSpace::local) {
      parser.declare(one.name, define_scratch(parser, one, space, false));
    } else {
      define_variable(parser, one, space);
    }
  }
}

}  // namespace

std::uint64_t Declaration::bytes() const {
  std::uint64_t total = std::uint64_t{vector} * bytes_of(type);
  for (const std::uint64_t size : dimensions) total *= size;
  return total;
}

Declaration parse_declaration(Parser& parser) {
  Declaration declaration;
  parse_attributes(parser, declaration);
  parse_name_and_shape(parser, declaration);
  return declaration;
}

Symbol declare_in_registers(Parser& parser, const Declaration& declaration, bool is_param) {
  Symbol symbol = register_of(parser, declaration);
  symbol.index = static_cast<std::uint32_t>(parser.body.registers.size());
  if (is_param) {
    if (declaration.bytes() > kLargestArgument) {
      parser.tokens.fail(declaration.name,
                         fmt::format("an argument has at most {} bytes", kLargestArgument));
    }
    symbol.kind = Symbol::Kind::argument;
    symbol.type = declaration.alignment >= 8 ? Type::b64 : Type::b32;
    symbol.count = static_cast<std::uint32_t>(
        divide_up<std::uint64_t>(declaration.bytes(), bytes_of(symbol.type)));
    parser.expand(declaration.name, symbol.count, kBytesOfOperand);
  } else if (!declaration.dimensions.empty()) {
    parser.tokens.fail(declaration.name, "a register cannot be an array",
                       "write name<4> for four registers, or use .local");
  }
  parser.body.registers.insert(parser.body.registers.end(), symbol.count, symbol.type);
  parser.declare(declaration.name, symbol);
  return symbol;
}

bool parse_variables(Parser& parser, bool external) {
  Tokens& tokens = parser.tokens;
  const bool in_body = parser.symbols.depth() > 1;
  const std::string_view word = tokens.peek().text;
  if (!has_word(".global|.const|.shared|.local|.tex|.reg", word) &&
      !(in_body && word == ".param")) {
    return false;
  }
  if (word == ".param" && parser.entry != nullptr && parser.target.version < 14) {
    parse_kernel_parameter(parser, *parser.entry);  // which then stood in the kernel's body
    tokens.expect(";");
    return true;
  }
  Operation named;
  apply_modifier(tokens.take().text.substr(1), named);
  const StateSpace space = named.space;
  if (space == StateSpace::constant && tokens.accept("[")) {  // one of PTX 1's banks
    parse_count(parser, "a constant bank", 0, 10);
    tokens.expect("]");
  }

  for (Declaration declaration = parse_declaration(parser);;
       parse_name_and_shape(parser, declaration)) {
    if (word == ".reg") {
      declare_register(parser, declaration);
    } else if (space == StateSpace::param) {
      declare_in_registers(parser, declaration, true);
    } else if (tokens.accept("<")) {
      define_numbered(parser, declaration, space);
    } else if (space == StateSpace::shared || space == StateSpace::local) {
      parser.declare(declaration.name, define_scratch(parser, declaration, space, external));
    } else if ((external && parser.linkage == Linkage::none) || declaration.type == Type::none ||
               word == ".tex") {
      parser.declare(declaration.name, {});
      tokens.skip_to(";");
    } else {
      define_variable(parser, declaration, space);
    }
    if (!tokens.accept(",")) break;
  }
  tokens.expect(";");
  return true;
}

}  // namespace warpsim::ptx
