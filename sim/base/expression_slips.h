// Warns of integer arithmetic that is valid, but seldom what was meant:
// 1 / 2, i / 1e3, or 1e10 * 1e10.
#pragma once

#include "base/expression.h"

namespace warpsim {

// For each operator as it is parsed. It also sets the node's `is_constant` and `has_exponent`.
void look_for_slips(Expression& node);

}  // namespace warpsim
