// C's expressions, as workloads and traces write them.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace warpsim {

// clang-format off
enum class Operator {
  negate, logical_not, complement,
  multiply, divide, remainder, add, subtract, shift_left, shift_right,
  less, less_equal, greater, greater_equal, equal, not_equal,
  bit_and, bit_xor, bit_or, logical_and, logical_or,
};
// clang-format on

struct Expression {
  enum class Kind { integer, real, name, call, index, unary, binary, choice };

  Kind kind = Kind::integer;
  Place place;
  Operator op = Operator::add;  // of a unary or binary node
  bool is_constant = false;     // made of integer literals alone, and `integer` is its value
  bool has_exponent = false;    // some integer in it is written like 1e3
  std::int64_t integer = 0;
  double real = 0;
  std::string name;  // of `name`, `name(operands)` or `name[operand]`; may start with '%'
  std::vector<Expression> operands;  // a choice is `0 ? 1 : 2`
};

using Variables = std::map<std::string, std::int64_t, std::less<>>;

// `place` is where `text` starts. A literal with a whole value and no '.' is an integer: 1e6.
Expression parse_expression(std::string_view text, const Place& place);

// In 64-bit integers that wrap. The functions are hash(x), min(a, b), max(a, b) and abs(x).
std::int64_t evaluate(const Expression& expression, const Variables& variables);

// One operator, for evaluators of other shapes. A unary one ignores `b`; dividing by 0 gives 0.
constexpr std::int64_t apply(Operator op, std::int64_t a, std::int64_t b) {
  const auto x = static_cast<std::uint64_t>(a);
  const auto y = static_cast<std::uint64_t>(b);
  const auto wrap = [](std::uint64_t value) { return static_cast<std::int64_t>(value); };
  // clang-format off
  switch (op) {
    case Operator::negate:        return wrap(0 - x);
    case Operator::logical_not:   return a == 0;
    case Operator::complement:    return ~a;
    case Operator::multiply:      return wrap(x * y);
    case Operator::divide:        return b == 0 ? 0 : b == -1 ? wrap(0 - x) : a / b;
    case Operator::remainder:     return b == 0 || b == -1 ? 0 : a % b;
    case Operator::add:           return wrap(x + y);
    case Operator::subtract:      return wrap(x - y);
    case Operator::shift_left:    return y > 63 ? 0 : wrap(x << y);
    case Operator::shift_right:   return a >> (y > 63 ? 63 : y);
    case Operator::less:          return a < b;
    case Operator::less_equal:    return a <= b;
    case Operator::greater:       return a > b;
    case Operator::greater_equal: return a >= b;
    case Operator::equal:         return a == b;
    case Operator::not_equal:     return a != b;
    case Operator::bit_and:       return a & b;
    case Operator::bit_xor:       return a ^ b;
    case Operator::bit_or:        return a | b;
    case Operator::logical_and:   return a != 0 && b != 0;
    case Operator::logical_or:    return a != 0 || b != 0;
  }
  // clang-format on
  return 0;
}

}  // namespace warpsim
