#include "driver/device_properties.h"

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstring>

#include "exec/device_memory.h"
#include "report/analysis/capabilities.h"

namespace warpsim::driver {
namespace {

constexpr int kLastAttribute = 147;
constexpr std::size_t kNameBytes = 256;
constexpr std::size_t kIdentityBytes = 28;  // uuid, luid and luidDeviceNodeMask

// The fields of cudaDeviceProp after those, each as the attribute whose value it has. All that
// follow them are 0.
struct PropertyField {
  int attribute;
  std::size_t bytes = sizeof(int);
  bool in_13 = true;
};
constexpr PropertyField wide(int attribute) { return {attribute, sizeof(std::size_t)}; }
constexpr PropertyField only_12(int attribute) { return {attribute, sizeof(int), false}; }

// clang-format off
constexpr PropertyField kPropertyFields[] = {
    wide(kTotalGlobalMemory), wide(8), {12}, {10}, wide(11), {1}, {2}, {3}, {4}, {5}, {6}, {7},
    only_12(13), wide(9), {75}, {76}, wide(14), wide(51), only_12(15), {16}, only_12(17), {18}, {19},
    only_12(20),
    // Textures, then surfaces.
    {21}, {77}, only_12(69), {22}, {23}, {73}, {74}, {70}, {71}, {72}, {45}, {46}, {24}, {25}, {26},
    {47}, {48}, {49}, {52}, {42}, {43}, {27}, {28}, {29}, {53}, {54},
    {55}, {56}, {57}, {58}, {59}, {60}, {61}, {62}, {63}, {64}, {65}, {66}, {67}, {68}, wide(30),
    // From concurrentKernels to memoryPoolsSupported.
    {31}, {32}, {33}, {34}, {50}, {35}, {40}, {41}, only_12(36), {37}, {38}, {108}, {39}, {78}, {79},
    {80}, wide(81), {82}, {83}, {84}, {85}, {86}, only_12(87), {88}, {89}, {90}, {91}, {95},
    only_12(96), wide(97), {100}, {101}, {106}, {109}, wide(111), {99}, {112}, {113}, {114}, {115},
};
// clang-format on

}  // namespace

DeviceProperties::DeviceProperties(const Machine& machine) : name_{machine.name} {
  const auto key = [&](std::string_view name) { return std::llround(setting(machine, name)); };
  const std::int64_t threads = key("sm.max_block_threads");
  const std::int64_t shared = key("shared.size") - key("shared.reserved");
  // Programs take the peak bandwidth to be twice the memory clock times the bus.
  const std::int64_t bus_bits = key("dram.channels") * key("dram.channel_bits");
  const double memory_khz = machine.peaks.dram_bytes * 8 / static_cast<double>(bus_bits) / 2e3;
  values_ = {
      {kTotalGlobalMemory, key("dram.size")},
      {kMaxThreadsPerBlock, threads},
      {kMaxBlockDimX, threads},
      {kMaxBlockDimX + 1, threads},
      {kMaxBlockDimX + 2, std::min<std::int64_t>(threads, 64)},
      {kMaxGridDimX, INT_MAX},
      {kMaxGridDimX + 1, 65535},
      {kMaxGridDimX + 2, 65535},
      {kMaxSharedPerBlock, std::min(shared, 48 * kKiB)},
      {9, 64 * kKiB},  // TotalConstantMemory
      {10, machine.warp_size},
      {11, INT_MAX},  // MaxPitch
      {12, key("sm.registers")},
      {13, std::llround(machine.clock_mhz * 1e3)},
      {kTextureAlignment, kBufferAlignment},
      {15, 1},  // GpuOverlap
      {16, machine.sm_count},
      {19, 1},                         // CanMapHostMemory
      {21, 1 << 17},                   // MaxTexture1DWidth
      {30, kBufferAlignment},          // SurfaceAlignment
      {31, 1},                         // ConcurrentKernels
      {33, 1},                         // PciBusId
      {36, std::llround(memory_khz)},  // MemoryClockRate
      {37, bus_bits},
      {38, key("l2.enabled") * key("l2.size")},
      {39, machine.max_warps * machine.warp_size},
      {40, key("host.copy_engines")},
      {41, 1},   // UnifiedAddressing
      {51, 32},  // TexturePitchAlignment
      {kMaxTexture1DLinearWidth, 1 << 28},
      {75, machine.compute_capability / 10},
      {76, machine.compute_capability % 10},
      {79, key("l1.enabled")},  // GlobalL1CacheSupported
      {80, key("l1.enabled")},  // LocalL1CacheSupported
      {81, key("shared.size")},
      {82, key("sm.registers")},
      {83, 1},  // ManagedMemory
      {87, std::llround(machine.peaks.fp32_flops / machine.peaks.fp64_flops)},
      {89, 1},  // ConcurrentManagedAccess
      {95, 1},  // CooperativeLaunch
      {kMaxSharedPerBlockOptin, shared},
      {99, 1},  // HostRegisterSupported
      {106, key("sm.max_blocks")},
      {111, key("shared.reserved")},
      {115, 1},  // MemoryPoolsSupported
  };
}

bool DeviceProperties::is_attribute(int attribute) {
  return attribute >= 1 && attribute <= kLastAttribute;
}

std::int64_t DeviceProperties::operator[](int attribute) const {
  const auto found = values_.find(attribute);
  return found != values_.end() ? found->second : 0;
}

std::vector<std::byte> DeviceProperties::structure(std::uint32_t release) const {
  std::vector<std::byte> bytes(release == 12 ? 1032 : 1008);
  std::memcpy(bytes.data(), name_.data(), std::min(name_.size(), kNameBytes - 1));
  std::size_t at = kNameBytes + kIdentityBytes;
  for (const PropertyField& field : kPropertyFields) {
    if (release != 12 && !field.in_13) continue;
    std::int64_t value = (*this)[field.attribute];
    if (field.bytes == sizeof(int)) value = std::min<std::int64_t>(value, INT_MAX);
    at = round_up(at, field.bytes);
    std::memcpy(&bytes[at], &value, field.bytes);
    at += field.bytes;
  }
  return bytes;
}

}  // namespace warpsim::driver
