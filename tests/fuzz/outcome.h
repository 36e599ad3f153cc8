#pragma once

#include "fuzz/target.h"
#include "support/catch.h"

namespace warpsim::fuzz {

// The InputError that a target gives, or "no error".
inline std::string outcome(const std::string& target, const std::string& input) {
  return error_of([&] { targets().at(target).run(input); });
}

}  // namespace warpsim::fuzz
