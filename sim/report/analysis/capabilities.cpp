#include "report/analysis/capabilities.h"

#include <fmt/core.h>

#include <algorithm>

namespace warpsim {

double setting(const Machine& machine, std::string_view key) {
  const KeyInfo* found = machine.find_key(key);
  if (found == nullptr) return 0;
  if (const auto* whole = std::get_if<std::int64_t>(&found->value)) {
    return static_cast<double>(*whole);
  }
  if (const auto* truth = std::get_if<bool>(&found->value)) return *truth ? 1 : 0;
  const auto* real = std::get_if<double>(&found->value);
  return real != nullptr ? *real : 0;
}

bool has_prefetcher(const Machine& machine, const std::string& cache) {
  const KeyInfo* key = machine.find_key(cache + ".prefetch");
  return key != nullptr && key->value != Value{std::string{"none"}};
}

double pipe_interval(const Machine& machine, std::string_view pipe) {
  return std::max(1.0, setting(machine, fmt::format("sm.{}.interval", pipe)));
}

double lanes_in_sm(const Machine& machine, std::string_view pipe) {
  return setting(machine, "sm.sub_cores") * machine.warp_size / pipe_interval(machine, pipe);
}

const Operand& operand_of(const TensorPeak& peak) {
  const std::string_view type = std::string_view{peak.mode}.substr(0, peak.mode.find('_'));
  return kTensorOperands.at(std::ranges::find(kTensorOperands, type, &Operand::name) -
                            kTensorOperands.begin());
}

std::vector<ArithmeticPeak> arithmetic_peaks(const Machine& machine) {
  const Peaks& peaks = machine.peaks;
  std::vector<ArithmeticPeak> all{{"fp32", "fp32", peaks.fp32_flops, kScalarOperands[0]},
                                  {"fp64", "fp64", peaks.fp64_flops, kScalarOperands[1]},
                                  {"fp16", "fp16", peaks.fp16_flops, kScalarOperands[2]}};
  for (const TensorPeak& peak : peaks.tensor) {
    if (peak.operations > 0)
      all.push_back({peak.mode, "tensor", peak.operations, operand_of(peak)});
  }
  return all;
}

LoadLatencies load_latencies(const Machine& machine) {
  const auto cycles = [&](std::string_view key) {
    return setting(machine, key) * machine.clock_mhz / 1e3;
  };
  LoadLatencies latencies;
  latencies.shared = setting(machine, "shared.latency");
  latencies.l1 = setting(machine, "l1.latency");
  latencies.l2 = latencies.l1 + 4 * cycles("crossbar.link_latency") + cycles("l2.latency");
  if (l3_bytes(machine) > 0) {
    latencies.l3 = latencies.l2 + 2 * cycles("dram.link_latency") + cycles("l3.latency");
  }
  latencies.dram = std::max(latencies.l2, latencies.l3) + 2 * cycles("dram.link_latency") +
                   cycles("dram.latency") + cycles("dram.t_cl");
  return latencies;
}

double l2_bytes(const Machine& machine) {
  return setting(machine, "l2.enabled") * setting(machine, "l2.size");
}

double l3_bytes(const Machine& machine) {
  return setting(machine, "l3.enabled") * setting(machine, "l3.size");
}

double l3_bandwidth(const Machine& machine) {
  return setting(machine, "l3.enabled") * setting(machine, "l3.width") *
         setting(machine, "dram.channels") * setting(machine, "l2.clock_mhz") * 1e6;
}

double on_chip_bytes(const Machine& machine) {
  return machine.sm_count * (4 * setting(machine, "sm.registers") + setting(machine, "l1.size")) +
         l2_bytes(machine) + l3_bytes(machine);
}

}  // namespace warpsim
