#include "base/expression_slips.h"

#include <fmt/core.h>

#include "base/notation.h"

namespace warpsim {
namespace {

void look_at_division(const Expression& node, const Expression& a, const Expression& b) {
  if (a.kind == Expression::Kind::real || !b.is_constant || b.integer == 0) return;
  if (a.is_constant && apply(Operator::remainder, a.integer, b.integer) == 0) return;
  const bool has_exponent = b.has_exponent || (a.is_constant && a.has_exponent);
  if (!has_exponent && !(a.is_constant && node.integer == 0)) return;
  const std::string slip = fmt::format(
      "dividing an integer by {0} drops the fraction; write {0}.0 to keep that", b.integer);
  warn_at(node.place, !has_exponent ? slip
                                    : "a number such as 1e3 is an integer here, so " + slip +
                                          ", or plain digits if not");
}

}  // namespace

void look_for_slips(Expression& node) {
  const Expression& a = node.operands.front();
  const Expression& b = node.operands.back();
  node.is_constant = a.is_constant && b.is_constant;
  node.has_exponent = a.has_exponent || b.has_exponent;
  if (node.is_constant) node.integer = apply(node.op, a.integer, b.integer);
  if (node.op == Operator::divide) look_at_division(node, a, b);
  if (std::int64_t product = 0; node.op == Operator::multiply && node.is_constant &&
                                __builtin_mul_overflow(a.integer, b.integer, &product)) {
    warn_at(node.place, fmt::format("this product overflows 64 bits, and wraps to {}", product));
  }
}

}  // namespace warpsim
