// Some of a machine's SMs, with their share of the block rate, the caches and DRAM.
#pragma once

#include "base/config.h"
#include "report/results.h"

namespace warpsim::sampling {

struct MachineShare {
  int sms = 1;
  double part = 1;  // of all SMs
  int partitions = 1;
  int slices = 1;
  int channels = 1;

  // Slices and channels come in whole numbers, and their clocks make up for the rounding.
  double l2_speed = 1;
  double dram_speed = 1;
  double mismatch = 0;  // how far those are from 1

  double cache_part = 1;  // of the last level's capacity
  double dram_times = 1;  // it has so many times its part of DRAM's bandwidth
};

// Of `least_sms` or up to half as many again, the number that needs the least rounding.
MachineShare choose_share(const Machine& machine, int least_sms);

// For fetches that all SMs wait for together, of which a share would else bear the whole cost.
void widen_dram(MachineShare& share, const Machine& machine, double times);

Config config_of(const MachineShare& share, const Machine& machine);

}  // namespace warpsim::sampling
