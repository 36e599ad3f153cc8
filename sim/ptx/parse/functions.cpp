// A .func and what else has its signature: a .callprototype and an .alias.
#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "ptx/parse/parser.h"
#include "ptx/passes/edits.h"

namespace warpsim::ptx {
namespace {

struct Formal {
  Declaration declaration;
  bool is_param = false;  // or else a .reg
  bool is_result = false;
  Symbol symbol;
};

struct WrittenSignature {
  Token name;
  std::vector<Formal> formals;
};

void parse_formals(Parser& parser, bool are_results, std::vector<Formal>& formals) {
  parse_bracketed(parser.tokens, [&] {
    const bool is_param = !parser.tokens.accept(".reg");
    if (is_param) parser.tokens.expect(".param");
    formals.push_back({parse_declaration(parser), is_param, are_results});
  });
}

WrittenSignature parse_signature(Parser& parser) {
  WrittenSignature signature;
  if (parser.tokens.accept(".attribute")) {  // .unified, which is for several devices
    parser.tokens.skip_to(")");
    while (parser.tokens.at(")")) parser.tokens.take();
  }
  parse_formals(parser, true, signature.formals);
  signature.name = parser.tokens.expect(Token::Kind::word, "the function's name");
  parse_formals(parser, false, signature.formals);
  return signature;
}

// Gives each formal its registers in parser.body. An array of no size takes only an address.
Function declare_formals(Parser& parser, WrittenSignature& signature) {
  Function function{.name = std::string{signature.name.text}, .line = signature.name.line};
  for (Formal& formal : signature.formals) {
    Declaration declaration = formal.declaration;
    function.variadic = formal.is_param && !formal.is_result && declaration.bytes() == 0 &&
                        &formal == &signature.formals.back();
    if (function.variadic) declaration = {declaration.name, Type::b64, 8};
    const bool unnamed = declaration.name.text == "_";
    if (unnamed) parser.symbols.open_scope();
    formal.symbol = declare_in_registers(parser, declaration, formal.is_param);
    if (unnamed) parser.symbols.close_scope();
    for (std::uint32_t part = 0; part < formal.symbol.count; ++part) {
      (formal.is_result ? function.results : function.parameters)
          .push_back(formal.symbol.index + part);
    }
  }
  function.body = parser.body;
  return function;
}

// Returns its index, which a prototype before it may have settled.
std::uint32_t declare_function(Parser& parser, const Token& name) {
  const auto earlier = parser.symbols.find(name.text, parser.body);
  const bool declared = earlier && earlier->kind == Symbol::Kind::function;
  const auto count = static_cast<std::uint32_t>(parser.module.functions.size());
  const std::uint32_t index =
      link_name(parser, name, Symbol::Kind::function, declared ? earlier->index : count);
  if (declared) return earlier->index;
  if (index == count) parser.module.functions.emplace_back();
  parser.declare(name, {.kind = Symbol::Kind::function, .index = index});
  return index;
}

// Looks through the body ahead for the names that it uses other than in ld.param, st.param or call.
std::set<std::string_view> names_with_addresses(Tokens ahead, const std::vector<Formal>& formals) {
  std::set<std::string_view> found;
  bool by_value = false;
  for (int depth = 0; (depth > 0 || ahead.at("{")) && !ahead.at(Token::Kind::end);) {
    const std::string_view text = ahead.take().text;
    depth += text == "{" ? 1 : text == "}" ? -1 : 0;
    by_value = text != ";" && (by_value || text == "call" || text == "call.uni" ||
                               text.starts_with("ld.param") || text.starts_with("st.param"));
    const auto names_it = [&](const Formal& formal) {
      return formal.is_param && formal.declaration.name.text == text;
    };
    if (!by_value && std::ranges::any_of(formals, names_it)) found.insert(text);
  }
  return found;
}

// A parameter or result whose address is taken lives in local memory.
void parse_function_body(Parser& parser, const WrittenSignature& signature, bool variadic) {
  const auto addressed = names_with_addresses(parser.tokens, signature.formals);
  std::vector<std::pair<Symbol, Operand>> results;
  for (const Formal& formal : signature.formals) {
    const Symbol& symbol = formal.symbol;
    if (variadic && &formal == &signature.formals.back()) {
      parser.homes[symbol.index] = Operand::of_register(symbol.index, Type::u64);
    } else if (symbol.count > 0 && addressed.contains(formal.declaration.name.text)) {
      const Operand home = new_home(parser, symbol, formal.declaration.alignment);
      parser.homes[symbol.index] = home;
      if (formal.is_result) {
        results.emplace_back(symbol, home);
      } else {
        std::ranges::move(
            move_argument(parser, {.line = signature.name.line}, Opcode::st, symbol, home),
            std::back_inserter(parser.body.statements));
      }
    }
  }
  parse_body(parser, false);

  Edits edits{parser.body};
  for (Statement& statement : parser.body.statements) {
    // Older versions of clang read a parameter through its address with ld.param.
    if (!parser.homes.empty() && statement.spelling.starts_with("ld.param.") &&
        statement.address.base) {
      statement.op.space = StateSpace::local;
    }
    if (statement.op.opcode != Opcode::ret) continue;
    for (const auto& [symbol, home] : results) {
      for (Statement& load : move_argument(parser, statement, Opcode::ld, symbol, home)) {
        edits.insert_before(statement, std::move(load));
      }
    }
  }
  edits.apply();
  parser.homes.clear();
}

std::uint32_t scratch_count(const Parser& parser) {
  return static_cast<std::uint32_t>(parser.module.scratch.size());
}

}  // namespace

void parse_function(Parser& parser) {
  WrittenSignature signature = parse_signature(parser);
  const Token& name = signature.name;
  const std::uint32_t index = declare_function(parser, name);
  parser.symbols.open_scope();
  Function function = declare_formals(parser, signature);
  Entry unused;
  parse_tuning(parser, unused);
  const bool may_lack_semicolon = parser.target.version < 30;
  function.defined = !parser.tokens.accept(";") && (!may_lack_semicolon || parser.tokens.at("{"));
  Function& known = parser.module.functions[index];
  if (function.defined && !takes_definition(parser, name)) {
    skip_body(parser.tokens);
    function.defined = false;
  }
  if (function.defined && parser.linkage == Linkage::visible)
    known.defined = false;  // it was .weak
  if (known.defined && function.defined) {
    parser.tokens.fail(name, fmt::format("function '{}' is defined twice", printable(name.text)));
  }
  if (!known.name.empty() && widths_of(known) != widths_of(function)) {
    parser.tokens.fail(name,
                       fmt::format("'{}' does not match its prototype", printable(name.text)));
  }
  if (!known.defined) known = function;  // before the body, which may call it
  if (function.defined) {
    known.first_scratch = scratch_count(parser);
    parse_function_body(parser, signature, function.variadic);
    known.end_scratch = scratch_count(parser);
    known.body = std::move(parser.body);
  }
  parser.body = {};
  parser.symbols.close_scope();
}

Function parse_prototype(Parser& parser) {
  WrittenSignature signature = parse_signature(parser);
  Body callers = std::exchange(parser.body, {});
  parser.symbols.open_scope();
  Function prototype = declare_formals(parser, signature);
  parser.symbols.close_scope();
  parser.body = std::move(callers);
  parser.tokens.skip_to(";");  // .noreturn
  return prototype;
}

std::uint32_t parse_function_name(Parser& parser) {
  const Token name = parser.tokens.expect(Token::Kind::word, "a function");
  const Symbol symbol = parser.find(name);
  if (symbol.kind != Symbol::Kind::function) {
    parser.tokens.fail(name, fmt::format("'{}' is not a function", printable(name.text)));
  }
  return symbol.index;
}

// Calls that came before it go through a body that passes them on.
void parse_alias(Parser& parser) {
  const Token name = parser.tokens.peek();
  Function& alias = parser.module.functions[parse_function_name(parser)];
  parser.tokens.expect(",");
  const std::uint32_t meant = parse_function_name(parser);
  parser.tokens.expect(";");
  const Function& function = parser.module.functions[meant];
  if (alias.defined || &alias == &function || widths_of(alias) != widths_of(function)) {
    parser.tokens.fail(name,
                       fmt::format("'{}' cannot be an alias of '{}'", printable(name.text),
                                   printable(function.name)),
                       "an alias has no body, and the prototype of the other function");
  }
  const Statement origin{.line = name.line, .column = name.column};
  Body& body = alias.body;
  body.statements = {
      make_statement(origin, "call", body.operands(alias.results), body.operands(alias.parameters)),
      make_statement(origin, "ret", {}, {})};
  body.statements[0].callees = {meant};
  alias.defined = true;
  parser.symbols.declare(name.text, {.kind = Symbol::Kind::function, .index = meant});
}

}  // namespace warpsim::ptx
