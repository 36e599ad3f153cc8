// What a machine can do, worked out from its keys.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "report/results.h"

namespace warpsim {

// The value of a key that is a number or a truth. 0 if the machine has no such key.
double setting(const Machine& machine, std::string_view key);

// Whether that cache, "l1" or "l2", has a policy that prefetches.
bool has_prefetcher(const Machine& machine, const std::string& cache);

struct PipeName {
  std::string_view key;  // in sm.KEY.interval, and as a resource
  std::string_view title;
};
// All but the tensor pipe, whose rate depends on the product.
inline constexpr std::array<PipeName, 10> kScalarPipes{{{"fp32", "FP32 arithmetic"},
                                                        {"fp64", "FP64 arithmetic"},
                                                        {"fp16", "FP16 arithmetic"},
                                                        {"integer", "integer arithmetic"},
                                                        {"imad", "integer multiplication"},
                                                        {"uniform", "the uniform datapath"},
                                                        {"sfu", "the special-function unit"},
                                                        {"conversion", "the conversion pipe"},
                                                        {"load_store", "the load/store pipe"},
                                                        {"control", "the branch pipe"}}};

double pipe_interval(const Machine& machine, std::string_view pipe);
double lanes_in_sm(const Machine& machine, std::string_view pipe);  // that it serves in a cycle

// The widths of a number format that arithmetic can use.
struct Operand {
  std::string_view name;  // "fp32", or a tensor core's "tf32"
  int stored_bits = 0;
  int significand_bits = 0;  // with the hidden one; all of an integer
};
inline constexpr std::array<Operand, 3> kScalarOperands{
    {{"fp32", 32, 24}, {"fp64", 64, 53}, {"fp16", 16, 11}}};
// FP8 goes by E4M3 and FP6 by E2M3, the wider significand of each pair.
inline constexpr std::array<Operand, 13> kTensorOperands{{{"f16", 16, 11},
                                                          {"bf16", 16, 8},
                                                          {"tf32", 32, 11},
                                                          {"f64", 64, 53},
                                                          {"fp8", 8, 4},
                                                          {"fp6", 8, 4},
                                                          {"int8", 8, 8},
                                                          {"int4", 4, 4},
                                                          {"mxfp8", 8, 4},
                                                          {"mxfp4", 4, 2},
                                                          {"nvfp4", 4, 2},
                                                          {"f32", 32, 24},
                                                          {"fp8fnuz", 8, 4}}};
static_assert(kTensorOperands.size() == kTensorTypeCount);
const Operand& operand_of(const TensorPeak& peak);

// The peak of one kind of arithmetic. A multiply-add is two operations.
struct ArithmeticPeak {
  std::string name;      // "fp32", or a tensor mode such as "f16_f32"
  std::string resource;  // "fp32", "fp64", "fp16" or "tensor"
  double operations = 0;
  Operand operand;
};
std::vector<ArithmeticPeak> arithmetic_peaks(const Machine& machine);  // that it has

// From a load's issue until its result can be used, with nothing else going on, in core cycles.
// Those beyond L1 leave out the few cycles that ports and bursts take.
struct LoadLatencies {
  double shared = 0;
  double l1 = 0;
  double l2 = 0;
  double l3 = 0;    // 0 if there is none
  double dram = 0;  // from an open row, in the SM's own partition
};
LoadLatencies load_latencies(const Machine& machine);

double l2_bytes(const Machine& machine);       // 0 if it is switched off
double l3_bytes(const Machine& machine);       // likewise
double l3_bandwidth(const Machine& machine);   // bytes a second, likewise
double on_chip_bytes(const Machine& machine);  // registers, shared memory and the data caches

}  // namespace warpsim
