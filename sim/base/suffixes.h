// The units that may follow a number, in configs, expressions and sweeps alike.
#pragma once

#include <span>
#include <string_view>

#include "base/param.h"

namespace warpsim {

struct Suffix {
  std::string_view text;
  Unit unit;
  double scale;  // how many of `unit` it is
};

std::span<const Suffix> all_suffixes();

// Null if there is none. Case matters only in telling bits from bytes.
const Suffix* find_suffix(std::string_view written);

}  // namespace warpsim
