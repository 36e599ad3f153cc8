// Needs over capabilities: the least time that each resource allows. docs/bounds.md says why each
// is a true bound.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "report/results.h"

namespace warpsim {

using Launches = std::vector<const LaunchResult*>;

struct Bound {
  std::string resource;  // as the results spell it: "fp32", "dram", "latency"
  std::string title;     // for people: "DRAM bandwidth"
  double need = 0;
  std::string unit;       // of the need, in the plural: "bytes", "instructions"
  double capability = 0;  // of those in a second
  double time_us = 0;
};

// The bytes that a level exchanges with the one nearer the core.
struct Movement {
  std::string level;                   // "l1", "l2" or "dram"
  std::uint64_t needed = 0;            // had to move
  std::optional<std::uint64_t> moved;  // did move, if that is known
};

struct Bounds {
  std::vector<Bound> resources;  // always the same ones in the same order, needed or not
  std::vector<Movement> traffic;
  double distinct_bytes = 0;  // each sector once for reading and once for writing

  const Bound& limiter() const;  // the largest; of equals, the first
  const Bound& operator[](std::string_view resource) const;
  std::vector<const Bound*> largest_first() const;  // without those that take no time
};

Launches all_launches(const Results& results);

// Of launches together. Those whose needs were not counted are left out, and if none is left there
// are no bounds.
std::optional<Bounds> bounds_of(const Machine& machine, const Launches& launches);

}  // namespace warpsim
