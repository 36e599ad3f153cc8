#include "report/metrics.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "report/analysis/capabilities.h"

namespace warpsim {
namespace {

constexpr std::string_view kStallPrefix = "stalls.";

std::vector<const LaunchResult*> addresses_of(std::span<const LaunchResult> launches) {
  std::vector<const LaunchResult*> addresses;
  addresses.reserve(launches.size());
  for (const LaunchResult& launch : launches) addresses.push_back(&launch);
  return addresses;
}

// The cycles that lie in at least one of the intervals.
Cycle cycles_covered(std::vector<std::pair<Cycle, Cycle>> intervals) {
  std::sort(intervals.begin(), intervals.end());
  Cycle covered = 0;
  Cycle reached = 0;
  for (const auto& [start, end] : intervals) {
    covered += std::max<Cycle>(0, end - std::max(start, reached));
    reached = std::max(reached, end);
  }
  return covered;
}

// Errors are taken to fall the same way, as those of one method do.
std::optional<Sampled> sum_of_samples(const Machine& machine,
                                      const std::vector<const LaunchResult*>& launches,
                                      Cycle cycles) {
  if (std::ranges::none_of(launches,
                           [](const auto* launch) { return launch->sampled.has_value(); }))
    return std::nullopt;
  if (launches.size() == 1) return launches.front()->sampled;
  Sampled sum{.sms = machine.sm_count};
  for (const LaunchResult* launch : launches) {
    if (!launch->timed) continue;
    const Sampled part = launch->sampled.value_or(
        Sampled{0, 1, launch->grid.count(), sum.sms, launch->counters.of("sm.warp_instructions")});
    sum.error += part.error * static_cast<double>(launch->end - launch->start);
    sum.launches += part.launches;
    sum.blocks += part.blocks;
    if (part.blocks > 0) sum.sms = std::min(sum.sms, part.sms);
    sum.warp_instructions += part.warp_instructions;
    sum.outputs_computed = sum.outputs_computed && part.outputs_computed;
  }
  sum.error /= static_cast<double>(std::max<Cycle>(1, cycles));
  return sum;
}

}  // namespace

Figure ratio(Figure part, Figure whole) {
  if (!part || !whole || *whole == 0) return std::nullopt;
  const double quotient = *part / *whole;
  return std::isfinite(quotient) ? Figure{quotient} : std::nullopt;
}

Metrics::Metrics(const Machine& machine, std::span<const LaunchResult> launches)
    : Metrics{machine, addresses_of(launches)} {}

Metrics::Metrics(const Machine& machine, const std::vector<const LaunchResult*>& launches)
    : machine_{&machine}, launches_{launches.size()} {
  // If all are timed, as is usual, counters_ serves for both.
  const bool mixed = !std::ranges::all_of(launches, &LaunchResult::timed);
  std::vector<std::pair<Cycle, Cycle>> intervals;
  for (const LaunchResult* launch : launches) {
    if (launch->timed) {
      intervals.emplace_back(launch->start, launch->end);
      launch_us_ += launch->launch_us;
    }
    (mixed && launch->timed ? timed_counters_ : counters_) += launch->counters;
  }
  if (mixed) counters_ += timed_counters_;
  timed_launches_ = intervals.size();
  cycles_ = cycles_covered(std::move(intervals));
  sampled_ = sum_of_samples(machine, launches, cycles_);
}

std::uint64_t Metrics::count(std::string_view counter) const { return counters_.of(counter); }

std::uint64_t Metrics::stalled(std::string_view state) const {
  return count(std::string{kStallPrefix} += state);
}

CountList Metrics::stalls() const {
  CountList states;
  for (const auto& [name, count] : counters_) {
    if (name.starts_with(kStallPrefix))
      states.emplace_back(std::string_view{name}.substr(kStallPrefix.size()), count);
  }
  return states;
}

CountList Metrics::counters_but_stalls() const {
  CountList list;
  list.reserve(counters_.size());
  for (const auto& [name, count] : counters_) {
    if (!name.starts_with(kStallPrefix)) list.emplace_back(name, count);
  }
  return list;
}

double Metrics::timed_count(std::string_view counter) const {
  return static_cast<double>(
      (timed_launches_ == launches_ ? counters_ : timed_counters_).of(counter));
}

Figure Metrics::time_us() const {
  return timed() ? ratio(static_cast<double>(cycles_), machine_->clock_mhz) : std::nullopt;
}

Figure Metrics::seconds() const { return ratio(time_us(), 1e6); }

Figure Metrics::launch_us() const { return timed() ? Figure{launch_us_} : std::nullopt; }

Figure Metrics::per_cycle(std::string_view counter) const {
  return ratio(timed_count(counter), static_cast<double>(cycles_));
}

Figure Metrics::per_second(std::string_view counter) const {
  return ratio(timed_count(counter), seconds());
}

Figure Metrics::achieved_occupancy() const {
  return ratio(per_cycle("sm.warp_cycles"), machine_->sm_count * machine_->max_warps);
}

Figure Metrics::lane_utilization() const {
  return ratio(timed_count("sm.active_lanes"),
               timed_count("sm.warp_instructions") * machine_->warp_size);
}

Figure Metrics::hit_rate(std::string_view hits, std::string_view misses) const {
  return ratio(timed_count(hits), timed_count(hits) + timed_count(misses));
}

std::vector<Traffic> Metrics::traffic() const {
  const auto level = [&](std::string_view name, const char* title, std::uint64_t bytes, double peak,
                         Figure hits) {
    // A launch does not wait for its last writes and prefetches, so some bytes may move after it.
    Figure rate = ratio(static_cast<double>(bytes), seconds());
    if (rate > peak) rate = peak;
    return Traffic{name, title, bytes, rate, peak, hits};
  };
  const auto bytes = [&](std::string_view counter) {
    return static_cast<std::uint64_t>(timed_count(counter));
  };
  const Peaks& peaks = machine_->peaks;
  std::vector<Traffic> levels{
      level("shared", "Shared", bytes("shared.bytes"), peaks.shared_bytes, std::nullopt),
      level("l1", "L1", bytes("l1.bytes"), peaks.l1_bytes,
            hit_rate("l1.sector_hits", "l1.sector_misses")),
      level("l2", "L2", bytes("l2.bytes"), peaks.l2_bytes,
            hit_rate("l2.sector_hits", "l2.sector_misses")),
  };
  if (const double peak = l3_bandwidth(*machine_); peak > 0) {
    levels.push_back(
        level("l3", "L3", bytes("l3.bytes"), peak, hit_rate("l3.sector_hits", "l3.sector_misses")));
  }
  levels.push_back(level("dram", "DRAM", bytes("dram.bytes_read") + bytes("dram.bytes_written"),
                         peaks.dram_bytes, hit_rate("dram.row_hits", "dram.row_misses")));
  return levels;
}

std::vector<TensorWork> Metrics::tensor_work() const {
  std::vector<TensorWork> work;
  for (const TensorPeak& peak : machine_->peaks.tensor) {
    const std::string counter = "sm.tensor.operations." + peak.mode;
    if (peak.operations == 0 || count(counter) == 0) continue;
    const Figure rate = per_second(counter);
    work.push_back({&peak, count(counter), rate, ratio(rate, peak.operations)});
  }
  return work;
}

Figure Metrics::fp32_flops_per_second() const {
  return ratio(timed_count("sm.flops") - timed_count("sm.fp64_flops") -
                   timed_count("sm.fp16_flops") - timed_count("sm.tensor_flops"),
               seconds());
}

Figure theoretical_occupancy(const Machine& machine, const Occupancy& occupancy) {
  return ratio(occupancy.warps_per_sm, machine.max_warps);
}

}  // namespace warpsim
