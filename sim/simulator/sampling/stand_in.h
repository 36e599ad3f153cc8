// A share of the machine that times some blocks of a launch, in place of the whole.
//
// On the whole machine, other SMs have fetched some of what a block reads. So here only as many
// sectors may miss as a share would wait for there. The others are put in the cache just before
// they reach it.
#pragma once

#include <memory>
#include <vector>

#include "simulator/sampling/machine_share.h"
#include "simulator/sampling/miss_census.h"

namespace warpsim::sampling {

struct ShareRun {
  Survey::Findings findings;
  Counts counts;
  LatencyChains chains;
  KernelProfile profile;
  Cycle cycles = 0;
  Cycle full_cycles = 0;  // until its last block started; from its second wave, if it has four
  std::uint64_t full_instructions = 0;  // in those
  Warmed pushed_out;                    // by what was put in the cache; it took no time
};

// The share may miss at once for `advance` sectors read, as a launch does while its caches are
// cold, and makes up for that over the sectors that it is `expected` to read.
struct Reading {
  double expected = 0;
  double advance = 0;
};

// Throws Halt.
ShareRun run_on_share(const Context& context, Survey& survey, const MachineShare& share,
                      Survey::Request request, MissRates rates, Reading reading);

}  // namespace warpsim::sampling
