// Names, and the errors that all parts of the parser raise.
#include "ptx/parse/parser.h"

#include <fmt/core.h>

#include "ptx/words.h"

namespace warpsim::ptx {

Symbol Parser::find(const Token& name) {
  if (const auto symbol = symbols.find(name.text, body)) return *symbol;

  // An element of a vector register: v.x
  std::string_view element = name.text;
  auto vector = symbols.find(take_word(element, '.'), body);
  const int position = word_position("x|y|z|w|r|g|b|a", element);
  if (vector && vector->kind == Symbol::Kind::reg && position >= 0 && vector->count > 1 &&
      static_cast<std::uint32_t>(position % 4) < vector->count) {
    vector->index += position % 4;
    vector->count = 1;
    return *vector;
  }
  tokens.fail(name, fmt::format("'{}' is not declared", printable(name.text)),
              did_you_mean(name.text, symbols.names()));
}

void Parser::declare(const Token& name, const Symbol& symbol) {
  const bool in_module = symbols.depth() == 1;  // where .extern may come before the definition
  const auto earlier = in_module ? symbols.find(name.text, body) : std::nullopt;
  const bool repeats = earlier && (earlier->kind == Symbol::Kind::unsupported);
  if (!symbols.declare(name.text, symbol) && !repeats) {
    tokens.fail(name, fmt::format("'{}' is declared twice", printable(name.text)));
  }
}

Token Parser::take_modifiers(Token name) {
  if (!tokens.at(Token::Kind::directive) || tokens.peek().line != name.line) return name;
  std::string& whole = made_names.emplace_back(name.text);
  while (tokens.at(Token::Kind::directive)) whole += tokens.take().text;
  name.text = whole;
  return name;
}

void Parser::refuse(const Token& token, std::string message) const {
  throw Unsupported{tokens.place(token), std::move(message)};
}

void Parser::expand(const Token& token, std::uint64_t count, std::uint64_t bytes_each) {
  if (count > room_to_expand / bytes_each) {
    tokens.fail(token, "the file expands to far more than its own size",
                "look for huge arguments, jump tables, name<N> variables or gaps in initialisers");
  }
  room_to_expand -= count * bytes_each;
}

void Parser::fail_on_directive(std::string_view known) const {
  const Token& token = tokens.peek();
  if (token.kind != Token::Kind::directive) tokens.fail_expecting("a directive");
  const auto words = split_words(known, '|');
  tokens.fail(token, fmt::format("unexpected directive '{}'", printable(token.text)),
              did_you_mean(token.text, {words.begin(), words.end()}));
}

}  // namespace warpsim::ptx
