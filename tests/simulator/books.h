// What holds of the counters and the time of every run, on every machine.
#pragma once

#include "report/analysis/bounds.h"
#include "report/analysis/capabilities.h"
#include "report/metrics.h"
#include "simulator/runs.h"

namespace warpsim {

// What leaves one level arrives at the next.
inline void check_traffic(const LaunchResult& launch, const Machine& machine) {
  const auto count = [&](const std::string& name) { return launch.counters.at(name); };
  const auto lookups = [&](const std::string& cache) {
    return count(cache + ".sector_hits") + count(cache + ".sector_misses");
  };
  REQUIRE(count("global.load_sectors") + count("local.load_sectors") ==
          lookups("l1") + count("l1.sector_bypasses"));
  if (machine.peaks.l2_bytes > 0) {
    const std::uint64_t from_l1 = count("l1.sector_misses") - count("l1.sector_merges") +
                                  count("l1.sector_bypasses") + count("l1.prefetch_issued");
    REQUIRE(from_l1 >= lookups("l2"));
    REQUIRE(from_l1 <= lookups("l2") + count("host.bytes_read") / 32);  // which has atomics too
  }
  const bool has_l3 = setting(machine, "l3.enabled") > 0;
  if (has_l3) {
    REQUIRE(lookups("l3") == count("l2.fill_sectors"));
    REQUIRE(count("l3.bytes") == 32 * (count("l2.fill_sectors") + count("l2.writeback_sectors")));
  }
  const std::string last = has_l3 ? "l3" : "l2";
  const auto burst = static_cast<std::uint64_t>(setting(machine, "dram.burst_size"));
  REQUIRE(count("dram.bytes_read") >= 32 * count(last + ".fill_sectors"));
  REQUIRE(count("dram.bytes_read") <= burst * count(last + ".fill_sectors"));
  REQUIRE(count("dram.bytes_written") >= 32 * count(last + ".writeback_sectors"));
  REQUIRE(count("dram.bytes_written") <= burst * count(last + ".writeback_sectors"));
  REQUIRE(count("crossbar.requests") == count("crossbar.replies"));
  REQUIRE(count("dram.requests") == count("dram.row_hits") + count("dram.row_misses"));
  REQUIRE(count("dram.row_conflicts") <= count("dram.row_misses"));
}

// The most that can wait for DRAM when a launch ends: in its queues, on links and in outboxes.
inline double backlog_bytes(const Machine& machine) {
  const auto key = [&](const char* name) { return setting(machine, name); };
  const double links = key("dram.channels") * (key("l2.partitions") + 1) + key("l2.slices");
  const double mhz = std::max(key("l2.clock_mhz"), key("dram.clock_mhz"));
  return 128 * key("dram.channels") * (key("dram.read_queue") + key("dram.write_queue")) +
         128 * links * (2e-3 * key("dram.link_latency") * mhz + 5) +
         key("l2.slices") * key("l2.write_back_span");
}

inline void check_rates(const LaunchResult& launch, const Machine& machine) {
  const Peaks& peaks = machine.peaks;
  const double seconds = static_cast<double>(launch.end - launch.start) / machine.clock_mhz / 1e6;
  const auto rate = [&](const std::string& name) {
    return static_cast<double>(launch.counters.at(name)) / seconds;
  };
  REQUIRE(rate("sm.warp_instructions") <= peaks.warp_instructions);
  REQUIRE(rate("sm.flops") - rate("sm.fp64_flops") - rate("sm.fp16_flops") -
              rate("sm.tensor_flops") <=
          peaks.fp32_flops);
  REQUIRE(rate("sm.fp16_flops") <= peaks.fp16_flops);
  std::uint64_t tensor_flops = 0;
  for (const TensorPeak& peak : peaks.tensor) {
    const std::string counter = "sm.tensor.operations." + peak.mode;
    REQUIRE(rate(counter) <= peak.operations);
    if (!peak.integer) tensor_flops += launch.counters.at(counter);
  }
  REQUIRE(tensor_flops == launch.counters.at("sm.tensor_flops"));
  REQUIRE(rate("sm.fp64_flops") <= peaks.fp64_flops);
  REQUIRE(rate("shared.bytes") <= peaks.shared_bytes);
  REQUIRE(rate("l1.bytes") <= peaks.l1_bytes);
  const double last_turns = 256 * setting(machine, "l2.slices");  // which a reply need not await
  REQUIRE(rate("l2.bytes") <= peaks.l2_bytes + last_turns / seconds);
  REQUIRE(rate("dram.bytes_read") + rate("dram.bytes_written") <=
          peaks.dram_bytes + backlog_bytes(machine) / seconds);
  for (const Traffic& level : Metrics{machine, Launches{&launch}}.traffic())
    REQUIRE(level.bytes_per_second <= level.peak);
}

inline void check_books(const Results& results) {
  // Launches that share an SM find each other's prefetches.
  REQUIRE(count_of(results, "l1.prefetch_useful") <= count_of(results, "l1.prefetch_issued"));
  for (const LaunchResult& launch : results.launches) {
    INFO("launch " << &launch - results.launches.data());
    std::uint64_t states = 0;
    std::uint64_t largest = 0;
    for (const auto& counter : launch.counters) {
      if (counter.first.starts_with("stalls.")) states += counter.second;
      largest = std::max(largest, counter.second);
    }
    REQUIRE(largest < std::uint64_t{1} << 48);  // nothing was charged a negative time
    REQUIRE(states == launch.counters.at("sm.warp_cycles"));
    REQUIRE(launch.counters.at("stalls.selected") == launch.counters.at("sm.warp_instructions"));
    if (!launch.complete) continue;
    // A launch's write-backs outlast it, so a run that is cut short leaves some on their way.
    if (!is_partial(results.status)) check_traffic(launch, results.machine);
    check_rates(launch, results.machine);
  }
}

// Of each launch of `timed` and of them all, with the needs that `counted` found.
inline void check_bounds(const Results& counted, const Results& timed) {
  const auto check = [&](const Launches& needs, const Launches& launches) {
    const Bound largest = bounds_of(counted.machine, needs).value().limiter();
    INFO("the bound of " << largest.resource << " for " << needs.size() << " launches from number "
                         << needs[0] - counted.launches.data());
    REQUIRE(largest.time_us <= Metrics(timed.machine, launches).time_us().value() * (1 + 1e-9));
  };
  for (std::size_t i = 0; i < timed.launches.size(); ++i)
    check({&counted.launches.at(i)}, {&timed.launches[i]});
  check(all_launches(counted), all_launches(timed));
}

}  // namespace warpsim
