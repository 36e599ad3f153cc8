// The keys of the L2 cache, which all its slices share.
#pragma once

#include "base/param.h"
#include "memory/packet.h"

namespace warpsim {

struct L2Settings {
  Scope scope;
  Param<bool> enabled{scope, "enabled", true, Unit::none,
                      "If false, the slices pass every request on to DRAM"};
  Param<std::int64_t> size{scope,
                           "size",
                           256 * kKiB,
                           Unit::bytes,
                           "Capacity of all slices together",
                           between(0, 16 * kGiB)};
  Param<int> slices{
      scope,           "slices", 2, Unit::none, "Independent parts, each with a crossbar port",
      between(1, 1024)};
  Param<int> partitions{
      scope,
      "partitions",
      1,
      Unit::none,
      "Equal groups of slices, each for its own SMs: private with an L3, and else joined by links",
      between(1, 1024)};
  Param<double> link_latency{
      scope,
      "link_latency",
      10,
      Unit::ns,
      "From a slice to a line's home in another partition; the same coming back",
      between(0.1, 1e4)};
  Param<int> interleave{scope,
                        "interleave",
                        kLineBytes,
                        Unit::bytes,
                        "Consecutive bytes that go to one slice and one DRAM channel",
                        power_of_two(kLineBytes, kMiB)};
  Param<double> clock_mhz{
      scope, "clock_mhz", 1000, Unit::mhz, "Clock of the slices and the crossbar", between(1, 1e5)};
  Param<double> latency{
      scope,          "latency", 20, Unit::ns, "From a slice having the data to its reply leaving",
      between(0, 1e7)};
  Param<int> width{scope,
                   "width",
                   32,
                   Unit::bytes_per_cycle,
                   "Data that a slice reads or writes in an L2 cycle",
                   between(1, 2 * kLineBytes)};
  Param<int> atomic_cycles{scope,
                           "atomic_cycles",
                           2,
                           Unit::none,
                           "L2 cycles that each atomic operation on one address takes",
                           between(1, 1e4)};
  Param<int> float_atomic_cycles{
      scope,
      "float_atomic_cycles",
      0,
      Unit::none,
      "Further L2 cycles for a floating-point atomic that needs the sum of the one before it",
      between(0, 1e4)};
  Param<int> atomic_width{scope,
                          "atomic_width",
                          kLineBytes,
                          Unit::bytes,
                          "The part of a line that the atomic unit takes at once",
                          power_of_two(kSectorBytes, kLineBytes)};
  Param<bool> merges_writes{scope, "read_modify_write", false, Unit::none,
                            "Whether a slice reads partly written sectors from its array first, as "
                            "a code over each sector demands"};
  Param<int> fetch_size{scope,
                        "fetch_size",
                        kSectorBytes,
                        Unit::bytes,
                        "The aligned piece of a line that a read fetches when it misses",
                        power_of_two(kSectorBytes, kLineBytes)};
  Param<int> write_back_span{scope,
                             "write_back_span",
                             kLineBytes,
                             Unit::bytes,
                             "The aligned piece of a slice's addresses whose dirty lines are all "
                             "written back when one is evicted",
                             power_of_two(kLineBytes, 4 * kKiB)};
  Param<int> mshrs{scope,
                   "mshrs",
                   32,
                   Unit::lines,
                   "Lines that a slice can be filling at once",
                   between(1, 65536)};
  Param<int> waiting_requests{scope,
                              "waiting_requests",
                              64,
                              Unit::requests,
                              "Requests that can wait in a slice for those fills",
                              between(1, 262144)};
};

}  // namespace warpsim
