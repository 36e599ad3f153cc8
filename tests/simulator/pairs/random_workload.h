// Random kernels, with buffers, launches and transfers that a machine has room for.
#pragma once

#include <string>
#include <vector>

#include "report/results.h"
#include "simulator/pairs/dice.h"

namespace warpsim {

struct RandomWorkload {
  RandomWorkload(Dice dice, const Machine& machine);

  std::string ptx;
  std::string yaml;  // which looks for that in kernels.ptx
  std::vector<std::string> outputs{"own0", "own1", "sums"};
  bool uses_lanes = false;  // so its outputs depend on the size of a warp
  bool polls = false;       // so its count of instructions depends on timing
};

}  // namespace warpsim
