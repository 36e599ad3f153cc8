// Calls: their arguments, and the functions that they may reach.
#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <span>

#include "ptx/parse/written_operand.h"

namespace warpsim::ptx {
namespace {

std::vector<WrittenOperand> parse_call_list(Parser& parser) {
  std::vector<WrittenOperand> list;
  parser.tokens.expect("(");
  while (!parser.tokens.accept(")")) {
    if (!list.empty()) parser.tokens.expect(",");
    list.push_back(parse_written_operand(parser));
  }
  return list;
}

// One operand for each of the registers `formals` of `callee`.
std::vector<Operand> bind_call_list(Parser& parser, const std::vector<WrittenOperand>& list,
                                    const Function& callee, bool are_results, const Token& name) {
  const std::vector<std::uint32_t>& formals = are_results ? callee.results : callee.parameters;
  parser.expand(name, formals.size(), kBytesOfOperand);
  std::vector<Operand> operands;
  bool matches = true;
  for (WrittenOperand written : list) {
    const bool is_argument = written.symbol.kind == Symbol::Kind::argument;
    if (is_argument) written.symbol.kind = Symbol::Kind::reg;
    for (std::uint32_t i = 0; i < written.symbol.count; ++i, ++written.symbol.index) {
      matches = matches && operands.size() < formals.size();
      if (!matches) break;
      const Type type = callee.body.registers[formals[operands.size()]];
      matches = !is_argument || bytes_of(type) == bytes_of(written.symbol.type);
      if (!matches) break;
      operands.push_back((are_results ? as_result : as_source)(parser, written, type, Fit::exact));
    }
  }
  if (!matches || operands.size() != formals.size()) {
    parser.refuse(name, fmt::format("this call does not match the declaration of '{}'",
                                    printable(name.text)));
  }
  return operands;
}

// The caller keeps the further arguments in its local memory, and passes their address.
void pass_further_arguments(Parser& parser, const Statement& call, const Function& callee,
                            std::vector<WrittenOperand>& arguments) {
  constexpr std::uint32_t kWidestAlignment = 16;
  std::size_t words = 0;
  for (const WrittenOperand& argument : arguments) words += argument.symbol.count;
  const bool given = !arguments.empty() && arguments.back().symbol.kind == Symbol::Kind::argument &&
                     words - arguments.back().symbol.count + 1 == callee.parameters.size();
  Body& body = parser.body;
  Operand home = Operand::of_immediate(0, Type::u64);
  if (given) {
    home = new_home(parser, arguments.back().symbol, kWidestAlignment);
    std::ranges::move(move_argument(parser, call, Opcode::st, arguments.back().symbol, home),
                      std::back_inserter(body.statements));
    arguments.pop_back();
  }
  const Operand address = body.new_register(Type::b64);
  body.statements.push_back(make_move(call, address, home));
  arguments.push_back(
      {.symbol{.kind = Symbol::Kind::reg, .type = Type::b64, .index = address.index}});
}

// The functions that a call table is initialised with.
std::vector<std::uint32_t> functions_in(const Module& module, const Variable& table) {
  std::vector<std::uint32_t> functions;
  const std::size_t size = std::min(bytes_of(table.type), 8);
  for (std::size_t at = 0; size > 0 && at + size <= table.initial.size(); at += size) {
    std::uint64_t address = 0;
    std::memcpy(&address, &table.initial[at], size);
    const std::uint64_t index = address / function_address(0) - 1;
    if (index < module.functions.size()) functions.push_back(static_cast<std::uint32_t>(index));
  }
  return functions;
}

CallTargets find_call_targets(Parser& parser, const Token& name) {
  const auto labelled = parser.call_targets.find(name.text);
  if (labelled != parser.call_targets.end()) return labelled->second;
  const Symbol table = parser.find(name);
  CallTargets targets;
  if (table.kind == Symbol::Kind::variable && table.index < kFirstScratch) {
    targets.functions = functions_in(parser.module, parser.module.variables[table.index]);
  }
  if (!targets.functions.empty()) return targets;
  parser.tokens.fail(name,
                     fmt::format("'{}' is no .callprototype, .calltargets or table of functions",
                                 printable(name.text)));
}

std::string operand_widths(const std::vector<Operand>& results,
                           std::span<const Operand> parameters) {
  std::string widths;
  for (const Operand& result : results) widths += fmt::format("{:x}", bytes_of(result.type));
  widths += ':';
  for (const Operand& parameter : parameters)
    widths += fmt::format("{:x}", bytes_of(parameter.type));
  return widths;
}

}  // namespace

std::string widths_of(const Function& function) {
  return operand_widths(function.body.operands(function.results),
                        function.body.operands(function.parameters));
}

std::uint64_t take_function_address(const Parser& parser, const Symbol& function) {
  parser.addressed_functions.push_back(function.index);
  return function_address(function.index);
}

Operand address_of_code_or_argument(const Parser& parser, const Symbol& symbol, const Token& name,
                                    std::int64_t offset, Type type) {
  if (symbol.kind == Symbol::Kind::function) {
    return Operand::of_immediate(take_function_address(parser, symbol) + offset, type);
  }
  const auto home = parser.homes.find(symbol.index);
  if (home == parser.homes.end() || (home->second.in_register() && offset != 0)) {
    parser.refuse(name, fmt::format("this use of '{}' is not supported", printable(name.text)));
  }
  Operand address = home->second;
  address.type = type;
  address.value = static_cast<std::uint64_t>(offset);
  return address;
}

void parse_call(Parser& parser, Statement statement) {
  Tokens& tokens = parser.tokens;
  std::vector<WrittenOperand> results;
  std::vector<WrittenOperand> arguments;
  if (tokens.at("(")) {
    results = parse_call_list(parser);
    tokens.expect(",");
  }
  Token name = tokens.expect(Token::Kind::word, "a function");
  const Symbol symbol = parser.find(name);
  statement.through_pointer =
      symbol.kind == Symbol::Kind::reg && is_integer(symbol.type) && bytes_of(symbol.type) >= 4;
  if (!statement.through_pointer && symbol.kind != Symbol::Kind::function) {
    parser.refuse(name,
                  fmt::format("'{}' is neither a function nor a pointer", printable(name.text)));
  }
  bool more = tokens.accept(",");
  if (more && (tokens.at("(") || !statement.through_pointer)) {
    arguments = parse_call_list(parser);
    more = statement.through_pointer && tokens.accept(",");
  }
  CallTargets targets{.functions = {symbol.index}};
  if (statement.through_pointer) {
    if (!more) tokens.fail_expecting("',' and the prototype of a call through a pointer");
    name = tokens.expect(Token::Kind::word, "a prototype");
    targets = find_call_targets(parser, name);
  }
  parser.expand(name, targets.functions.size(), sizeof(std::uint32_t));
  const Function& callee =
      targets.functions.empty() ? targets.prototype : parser.module.functions[targets.functions[0]];
  if (callee.variadic) pass_further_arguments(parser, statement, callee, arguments);
  statement.results = bind_call_list(parser, results, callee, true, name);
  statement.sources = bind_call_list(parser, arguments, callee, false, name);
  if (statement.through_pointer)
    statement.sources.push_back(Operand::of_register(symbol.index, symbol.type));
  statement.callees = std::move(targets.functions);
  parser.body.statements.push_back(std::move(statement));
}

// A pointer may lead to any function of the right signature that has a body and a known address.
void find_callees(Parser& parser) {
  Module& module = parser.module;
  for (const std::uint32_t index : parser.addressed_functions) {
    module.functions[index].address_taken = true;
  }
  std::map<std::string, std::vector<std::uint32_t>> by_widths;
  for (std::uint32_t index = 0; index < module.functions.size(); ++index) {
    const Function& function = module.functions[index];
    if (function.address_taken && function.defined) by_widths[widths_of(function)].push_back(index);
  }
  const auto complete = [&](Body& body) {
    for (Statement& call : body.statements) {
      if (!call.through_pointer) continue;
      const std::vector<std::uint32_t> listed = std::move(call.callees);
      call.callees = by_widths[operand_widths(
          call.results, std::span{call.sources}.first(call.sources.size() - 1))];
      parser.expand({.line = call.line, .column = call.column}, call.callees.size(),
                    sizeof(std::uint32_t));
      if (listed.empty()) continue;
      std::erase_if(call.callees,
                    [&](std::uint32_t index) { return std::ranges::count(listed, index) == 0; });
    }
  };
  for (Entry& entry : module.entries) complete(entry.body);
  for (Function& function : module.functions) complete(function.body);
}

}  // namespace warpsim::ptx
