// A random kernel in PTX that has no race, so the design fixes its outputs.
//
// Its parameters are (table, own, sums, turns). It only reads `table`. Each thread has kOwnWords of
// `own`, and as many of shared and of local memory. It reads those of its block's other threads
// only between two barriers, where none writes. All blocks change `sums`, by operations that
// commute.
#pragma once

#include <string>

#include "simulator/pairs/dice.h"

namespace warpsim {

inline constexpr int kTableWords = 4096;
inline constexpr int kOwnWords = 8;
inline constexpr int kSumWords = 1024;

struct KernelShape {
  std::string name;
  int threads = 1;             // in a block
  bool uses_lanes = false;     // may shuffle and vote, so its outputs depend on the size of a warp
  bool uses_products = false;  // may multiply INT8 matrices
};

std::string random_kernel(Dice& dice, const KernelShape& shape);
std::string ptx_before_kernels(Dice& dice);

}  // namespace warpsim
