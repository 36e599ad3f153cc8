// The figures that follow from the counters of one launch, or of several together.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "report/results.h"

namespace warpsim {

// Empty where nothing was timed or there is nothing to divide by, so never NaN or infinite.
using Figure = std::optional<double>;
Figure ratio(Figure part, Figure whole);

using CountList = std::vector<std::pair<std::string_view, std::uint64_t>>;  // in order of name

// A level of the memory hierarchy, and what it exchanges with the level nearer the core.
struct Traffic {
  std::string_view level;  // "shared", "l1", "l2", "l3" or "dram"
  const char* title = "";
  std::uint64_t bytes = 0;
  Figure bytes_per_second;
  double peak = 0;  // bytes a second
  Figure hit_rate;  // of sectors read; for DRAM, of the row buffers
};

// What the tensor cores did in one mode, counting the operations that sparsity skips.
struct TensorWork {
  const TensorPeak* peak = nullptr;
  std::uint64_t operations = 0;
  Figure per_second;
  Figure share;  // of the peak
};

// Counts add. Rates are worked out from the timed launches alone, and overlapping time counts once.
class Metrics {
 public:
  Metrics(const Machine& machine, std::span<const LaunchResult> launches);
  Metrics(const Machine& machine, const std::vector<const LaunchResult*>& launches);

  std::size_t launches() const { return launches_; }
  std::size_t timed_launches() const { return timed_launches_; }
  bool timed() const { return timed_launches_ > 0; }
  const std::optional<Sampled>& sampled() const { return sampled_; }  // empty if none was

  std::uint64_t count(std::string_view counter) const;  // 0 if there is no such counter
  double timed_count(std::string_view counter) const;   // in the timed launches alone
  std::uint64_t stalled(std::string_view state) const;
  const Counts& counters() const { return counters_; }
  CountList counters_but_stalls() const;
  CountList stalls() const;  // by state, without "stalls."

  Cycle cycles() const { return cycles_; }
  Figure time_us() const;
  Figure launch_us() const;
  Figure per_cycle(std::string_view counter) const;
  Figure per_second(std::string_view counter) const;

  Figure achieved_occupancy() const;  // resident warps, as a share of all the GPU's warp slots
  Figure lane_utilization() const;    // active lanes, as a share of the issued instructions' lanes
  std::vector<Traffic> traffic() const;  // with L3 only if the machine has one

  std::vector<TensorWork> tensor_work() const;  // of the modes that were used
  Figure fp32_flops_per_second() const;         // outside the tensor cores

 private:
  Figure seconds() const;
  Figure hit_rate(std::string_view hits, std::string_view misses) const;

  const Machine* machine_;
  std::size_t launches_ = 0;
  std::size_t timed_launches_ = 0;
  Cycle cycles_ = 0;
  double launch_us_ = 0;
  Counts counters_;
  Counts timed_counters_;
  std::optional<Sampled> sampled_;
};

// The warps that can be resident, as a share of an SM's warp slots.
Figure theoretical_occupancy(const Machine& machine, const Occupancy& occupancy);

}  // namespace warpsim
