// Turns the phrases of phrases.h into lines of PTX, and declares the registers that they use.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "simulator/pairs/dice.h"

namespace warpsim {

class PtxWriter {
 public:
  using Names = std::map<char, std::string>;  // what $x stands for

  explicit PtxWriter(Dice& dice) : dice_{dice}, words_{dice.among({3, 6, 12, 36})} {}

  // Returns `names`, with those that the phrase made for itself.
  Names write(std::string_view phrase, Names names = {});

  void fill_variables();  // with values that differ from thread to thread
  void hash_variables();  // into %hash
  std::string new_label() { return "L" + std::to_string(made_++); }
  std::string text() const;

 private:
  std::string expand(std::string_view phrase, Names& names);
  std::string name_for(char letter, Names& names);

  static constexpr int kOthers = 3;  // variables of each type but the 32-bit one
  Dice& dice_;
  int words_;
  int made_ = 0;
  std::string registers_;
  std::string body_;
};

}  // namespace warpsim
