// Results with round numbers, from which every figure can be worked out on paper.
#pragma once

#include "report/results.h"

namespace warpsim {

// 2 SMs at 1 GHz, each with 8 warps of 32 lanes.
inline Machine sample_machine() {
  Machine machine{"toy", "A machine for tests"};
  machine.keys = {
      {"sm.count", std::int64_t{2}, Unit::none, "SMs", between(1, 64), std::int64_t{2}},
      {"l2.size", 64 * kKiB, Unit::bytes, "Capacity", between(1024, 1 << 30), 64 * kKiB},
      {"l1.enabled", true, Unit::none, "Whether there is an L1", {}, true},
      {"sm.scheduler", std::string{"gto"}, Unit::none, "One of lrr | gto", {}, std::string{"gto"}}};
  machine.counters = {{"stalls.selected", Unit::warp_cycles, "Issuing an instruction"},
                      {"stalls.barrier", Unit::warp_cycles, "At a barrier"},
                      {"l1.sector_hits", Unit::sectors, "Sectors read that were present"}};
  machine.sm_count = 2;
  machine.warp_size = 32;
  machine.max_warps = 8;
  machine.clock_mhz = 1000;
  machine.peaks = {128e9, 4e9, 2e9, 256e9, 128e9, 64e9, 32e9};
  return machine;
}

// 500 warp instructions, with 24 lanes active in each, and 16 of those with a true predicate.
inline LaunchResult sample_launch(Cycle start = 0, Cycle end = 1000, std::string name = "kernel") {
  LaunchResult launch{std::move(name), {4, 2, 1}, {64, 1, 1}};
  launch.registers = 20;
  launch.shared_bytes = 2048;
  launch.occupancy = {3, 6, "shared_memory"};
  launch.complete = launch.timed = true;
  launch.start = start;
  launch.end = end;
  launch.launch_us = 2;
  launch.counters = {{"sm.warp_instructions", 500}, {"sm.thread_instructions", 8000},
                     {"sm.active_lanes", 12000},    {"sm.flops", 6400},
                     {"sm.warp_cycles", 4000},      {"stalls.selected", 500},
                     {"stalls.barrier", 3500},      {"shared.bytes", 0},
                     {"l1.bytes", 12800},           {"l1.sector_hits", 300},
                     {"l1.sector_misses", 100},     {"l2.bytes", 3200},
                     {"dram.bytes_read", 1000},     {"dram.bytes_written", 600},
                     {"global.load_requests", 50},  {"global.load_sectors", 400}};
  return launch;
}

inline LaunchResult untimed_launch() {
  LaunchResult launch = sample_launch(0, 0);
  launch.timed = false;
  launch.counters = {{"sm.warp_instructions", 70}, {"sm.thread_instructions", 9}, {"sm.flops", 5}};
  return launch;
}

inline Results sample_results(std::vector<LaunchResult> launches = {sample_launch()}) {
  Results results;
  results.input = "work";
  results.machine = sample_machine();
  results.launches = std::move(launches);
  return results;
}

// In its microsecond: dense FP16 at a quarter of its peak, sparse INT8 at half of its own, and FP16
// arithmetic, on top of sample_launch()'s FP32.
inline Results tensor_results() {
  Results results = sample_results();
  Peaks& peaks = results.machine.peaks;
  peaks.fp16_flops = 256e9;
  peaks.tensor = {
      {"f16_f32", 4e12}, {"bf16_f32", 4e12}, {"fp8_f32", 0}, {"int8_s32_sparse", 16e12, true}};
  for (const TensorPeak& peak : peaks.tensor) {
    results.machine.counters.push_back({"sm.tensor.operations." + peak.mode, Unit::operations, ""});
  }
  Counts& counts = results.launches[0].counters;
  counts.set("sm.tensor.operations.f16_f32", 1'000'000);
  counts.set("sm.tensor_flops", 1'000'000);
  counts.set("sm.tensor.operations.int8_s32_sparse", 8'000'000);
  counts.set("sm.fp16_flops", 25'600);
  counts.add("sm.flops", 1'025'600);
  results.checks = {{"c", 64, 64, 0, 0, Check::Accuracy{0.00025, 0.125}}, {"d", 8, 8}};
  return results;
}

}  // namespace warpsim
