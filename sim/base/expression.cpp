#include "base/expression.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/expression_slips.h"
#include "base/hash.h"
#include "base/notation.h"
#include "base/units.h"

namespace warpsim {
namespace {

constexpr int kDeepestExpression = 200;

struct BinarySpelling {
  std::string_view text;
  Operator op;
  int precedence;
};

// Longer spellings first.
constexpr std::array<BinarySpelling, 18> kBinaryOperators{{
    {"||", Operator::logical_or, 1},
    {"&&", Operator::logical_and, 2},
    {"==", Operator::equal, 6},
    {"!=", Operator::not_equal, 6},
    {"<=", Operator::less_equal, 7},
    {">=", Operator::greater_equal, 7},
    {"<<", Operator::shift_left, 8},
    {">>", Operator::shift_right, 8},
    {"|", Operator::bit_or, 3},
    {"^", Operator::bit_xor, 4},
    {"&", Operator::bit_and, 5},
    {"<", Operator::less, 7},
    {">", Operator::greater, 7},
    {"+", Operator::add, 9},
    {"-", Operator::subtract, 9},
    {"*", Operator::multiply, 10},
    {"/", Operator::divide, 10},
    {"%", Operator::remainder, 10},
}};

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }

class ExpressionParser {
  using Kind = Expression::Kind;

 public:
  ExpressionParser(std::string_view text, Place start) : text_{text}, start_{std::move(start)} {}

  Expression whole() {
    Expression result = choice(0);
    if (peek() != '\0') fail("an operator", peek() == ',' ? kAdviceOnCommas : "");
    return result;
  }

 private:
  char peek() {
    at_ = std::min(text_.find_first_not_of(" \t\n", at_), text_.size());
    return at_ < text_.size() ? text_[at_] : '\0';
  }
  bool accept(char c) {
    if (peek() != c) return false;
    ++at_;
    return true;
  }
  void expect(char c) {
    if (!accept(c)) fail(fmt::format("'{}'", c));
  }
  Place here() const {
    Place place = start_;
    if (place.column > 0) place.column += static_cast<int>(at_);
    return place;
  }
  [[noreturn]] void fail(const std::string& expected, const char* hint = "") const {
    const std::string found =
        at_ < text_.size() ? "'" + printable(text_.substr(at_), 20) + "'" : "the end";
    throw InputError{
        here(), fmt::format("expected {} in '{}', found {}", expected, printable(text_), found),
        hint};
  }
  void check_depth(int depth) const {
    if (depth <= kDeepestExpression) return;
    throw InputError{here(),
                     fmt::format("expression nested more than {} deep", kDeepestExpression)};
  }

  Expression choice(int depth) {
    Expression condition = binary(1, depth);
    if (!accept('?')) return condition;
    Expression node{.kind = Kind::choice, .place = condition.place};
    node.operands.push_back(std::move(condition));
    node.operands.push_back(choice(depth + 1));
    expect(':');
    node.operands.push_back(choice(depth + 1));
    return node;
  }

  Expression binary(int least_precedence, int depth) {
    Expression left = unary(depth);
    while (peek() != '\0') {
      const auto* found = std::find_if(
          kBinaryOperators.begin(), kBinaryOperators.end(),
          [&](const BinarySpelling& each) { return text_.substr(at_).starts_with(each.text); });
      if (found == kBinaryOperators.end() || found->precedence < least_precedence) break;
      Expression node{.kind = Kind::binary, .place = here(), .op = found->op};
      if (found->op == Operator::bit_xor) warn_of_power(left);
      at_ += found->text.size();
      check_depth(++operators_ / 10);  // a long chain makes a deep tree too
      node.operands.push_back(std::move(left));
      node.operands.push_back(binary(found->precedence + 1, depth + 1));
      look_for_slips(node);
      left = std::move(node);
    }
    return left;
  }

  Expression unary(int depth) {
    check_depth(depth);
    const char c = peek();
    if (accept('+')) return unary(depth + 1);
    if (c != '-' && c != '!' && c != '~') return primary(depth);
    Expression node{.kind = Kind::unary, .place = here()};
    node.op = c == '-' ? Operator::negate : c == '!' ? Operator::logical_not : Operator::complement;
    ++at_;
    node.operands.push_back(unary(depth + 1));
    look_for_slips(node);
    return node;
  }

  Expression primary(int depth) {
    const char c = peek();
    if (accept('(')) {
      Expression inner = choice(depth + 1);
      expect(')');
      return inner;
    }
    if (is_digit(c) || c == '.') return number();
    if (!is_letter(c) && c != '%') fail("a number or a name");
    Expression node{.kind = Kind::name, .place = here()};
    do {
      node.name += text_[at_++];
    } while (at_ < text_.size() && (is_letter(text_[at_]) || is_digit(text_[at_])));
    if (accept('[')) {
      node.kind = Kind::index;
      node.operands.push_back(choice(depth + 1));
      expect(']');
    } else if (accept('(')) {
      node.kind = Kind::call;
      if (accept(')')) return node;
      do {
        node.operands.push_back(choice(depth + 1));
      } while (accept(','));
      expect(')');
    }
    return node;
  }

  Expression number() {
    Expression node{.place = here()};
    const std::size_t first = at_;
    const bool hexadecimal = text_.substr(at_, 2) == "0x" || text_.substr(at_, 2) == "0X";
    for (; at_ < text_.size(); ++at_) {
      const char c = text_[at_];
      const bool signs_exponent =
          (c == '-' || c == '+') && !hexadecimal && (text_[at_ - 1] | 0x20) == 'e';
      if (!is_digit(c) && !is_letter(c) && c != '.' && !signs_exponent) break;
    }
    const std::string_view digits = text_.substr(first, at_ - first);
    const auto size = size_from(first, node.place);
    const auto real = size ? static_cast<double>(*size) : parse_real(digits);
    if (!real) throw InputError{node.place, fmt::format("'{}' is no number", printable(digits))};
    if (digits.size() > 1 && digits[0] == '0' && is_digit(digits[1])) {
      throw InputError{node.place, fmt::format("'{}' would be octal in C", printable(digits)),
                       digits.size() == 3 ? "drop the leading zero, or group digits with '_'"
                                          : "drop the leading zero"};
    }
    const auto integer = size ? size : parse_integer(digits);
    const bool has_point = !size && digits.find('.') != std::string_view::npos;
    node.kind = integer && !has_point ? Kind::integer : Kind::real;
    node.integer = integer.value_or(0);
    node.real = *real;
    node.is_constant = node.kind == Kind::integer;
    node.has_exponent =
        node.is_constant && !hexadecimal && !size && digits.find_first_of("eE") != digits.npos;
    return node;
  }

  // Takes "72MiB" or "72 MiB", of which the first word has been taken.
  std::optional<std::int64_t> size_from(std::size_t first, const Place& place) {
    std::size_t end = std::min(text_.find_first_not_of(" \t", at_), text_.size());
    while (end < text_.size() && is_letter(text_[end])) ++end;
    if (!is_letter(text_[end - 1])) end = at_;
    if (!is_letter(text_[end - 1])) return std::nullopt;
    const auto size = parse_size(text_.substr(first, end - first), place);
    if (size) at_ = end;
    return size;
  }

  // 2^20 is 22.
  void warn_of_power(const Expression& left) const {
    const bool is_product = left.kind == Kind::binary && left.op == Operator::multiply;
    const Expression& base = is_product ? left.operands[1] : left;
    const std::string_view before = text_.substr(0, at_);
    if (base.kind != Kind::integer || !((base.integer == 2 && before.ends_with('2')) ||
                                        (base.integer == 10 && before.ends_with("10")))) {
      return;
    }
    warn_at(here(), "'^' is exclusive or, as in C; write a power as 1 << 20 or 1e6");
  }

  std::string_view text_;
  Place start_;
  std::size_t at_ = 0;
  int operators_ = 0;
};

std::int64_t evaluate_name(const Expression& node, const Variables& variables) {
  if (const auto found = variables.find(node.name); found != variables.end()) return found->second;
  std::vector<std::string> known;
  for (const auto& variable : variables) known.push_back(variable.first);
  throw InputError{node.place, fmt::format("unknown name '{}'", printable(node.name)),
                   did_you_mean(node.name, known)};
}

std::int64_t evaluate_call(const Expression& node, const Variables& variables) {
  const std::vector<std::string> known{"hash", "abs", "min", "max"};
  if (std::find(known.begin(), known.end(), node.name) == known.end()) {
    throw InputError{node.place, fmt::format("unknown function '{}'", printable(node.name)),
                     did_you_mean(node.name, known)};
  }
  const std::size_t count = node.name == "min" || node.name == "max" ? 2 : 1;
  if (node.operands.size() != count) {
    throw InputError{node.place, fmt::format("{} takes {}", node.name,
                                             count == 1 ? "one argument" : "two arguments")};
  }
  const std::int64_t a = evaluate(node.operands[0], variables);
  if (node.name == "hash") return user_hash(a);
  if (node.name == "abs") return a < 0 ? apply(Operator::negate, a, 0) : a;
  const std::int64_t b = evaluate(node.operands[1], variables);
  return node.name == "min" ? std::min(a, b) : std::max(a, b);
}

std::int64_t evaluate_binary(const Expression& node, const Variables& variables) {
  const std::int64_t a = evaluate(node.operands[0], variables);
  if (node.op == Operator::logical_and && a == 0) return 0;
  if (node.op == Operator::logical_or && a != 0) return 1;
  const std::int64_t b = evaluate(node.operands[1], variables);
  if (b == 0 && (node.op == Operator::divide || node.op == Operator::remainder)) {
    throw InputError{node.place, "division by zero"};
  }
  return apply(node.op, a, b);
}

}  // namespace

Expression parse_expression(std::string_view text, const Place& place) {
  return ExpressionParser{text, place}.whole();
}

std::int64_t evaluate(const Expression& expression, const Variables& variables) {
  const auto operand = [&](int index) { return evaluate(expression.operands[index], variables); };
  switch (expression.kind) {
    case Expression::Kind::integer:
      return expression.integer;
    case Expression::Kind::real:
      if (const auto whole = parse_integer(fmt::format("{}", expression.real))) return *whole;
      throw InputError{expression.place,
                       fmt::format("expected a 64-bit whole number, found {}", expression.real)};
    case Expression::Kind::name:
      return evaluate_name(expression, variables);
    case Expression::Kind::call:
      return evaluate_call(expression, variables);
    case Expression::Kind::unary:
      return apply(expression.op, operand(0), 0);
    case Expression::Kind::binary:
      return evaluate_binary(expression, variables);
    case Expression::Kind::choice:
      return operand(operand(0) != 0 ? 1 : 2);
    case Expression::Kind::index:
      break;
  }
  throw InputError{expression.place,
                   fmt::format("'{}' cannot be indexed here", printable(expression.name))};
}

}  // namespace warpsim
