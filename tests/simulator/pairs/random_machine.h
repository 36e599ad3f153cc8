// A random machine, drawn from the declarations of the keys, so that a new key or policy joins in.
#pragma once

#include <map>
#include <string>

#include "base/error.h"
#include "simulator/pairs/dice.h"

namespace warpsim {

class RandomMachine {
 public:
  explicit RandomMachine(Dice& dice);

  std::string yaml() const;

  // Puts a key that `refusal` blames back to its default. Returns false if it blames none of ours.
  bool relent(const InputError& refusal);

 private:
  std::map<std::string, std::string> settings_;
};

}  // namespace warpsim
