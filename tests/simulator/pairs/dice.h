// Random choices that are the same on every host.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <vector>

#include "base/hash.h"

namespace warpsim {

// C++ leaves the order of a call's arguments open, so throw once in a statement, or inside braces.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : state_{mix(seed)} {}

  std::uint64_t bits() { return mix(++state_); }
  int between(int least, int most) { return least + static_cast<int>(bits() % (most - least + 1)); }
  bool percent(int chance) { return between(0, 99) < chance; }

  template <typename T>
  T among(const std::vector<T>& choices) {
    return choices[bits() % choices.size()];
  }
  template <typename T>
  T among(std::initializer_list<T> choices) {
    return choices.begin()[bits() % choices.size()];
  }

 private:
  std::uint64_t state_;
};

}  // namespace warpsim
