// Samples a run of launches of one kernel in one shape. Each runs by value first, so it is its work
// that decides whether it is like those that were timed, and not its looks.
#pragma once

#include <vector>

#include "simulator/sampling/projection.h"
#include "simulator/sampling/references.h"
#include "simulator/sampling/survey.h"

namespace warpsim::sampling {

// A launch that was skipped. There may be a hundred thousand, so its counters are made on demand.
struct Likeness {
  const QueuedLaunch* model = nullptr;
  double cycles = 0;
  double error = 0;
  double instructions = 0;
  double thread_instructions = 0;
  double flops = 0;

  Projection projection() const;
};

class LikeLaunches {
 public:
  enum class Verdict { skipped, timed, too_large };

  explicit LikeLaunches(const Context& context);

  // Counts a launch. Returns whether there have been enough, and so much simulating, to sample it.
  bool count_launch();

  // Unless it is skipped, its blocks are left on the survey's tapes. Throws Halt.
  Verdict consider(const QueuedLaunch& launch, Survey& survey, Likeness& likeness);

 private:
  void measure();

  const Context& context_;
  References references_;
  std::vector<const QueuedLaunch*> models_;  // by reference
  std::size_t measured_ = 0;
  std::uint64_t launches_ = 0;
  std::uint64_t next_try_ = 0;     // after one that was too large
  std::uint64_t cold_blocks_ = 0;  // of the models that were passed over
  double scatter_ = 0;
  std::size_t scatter_of_ = 0;  // how many had been measured when that was worked out
};

}  // namespace warpsim::sampling
