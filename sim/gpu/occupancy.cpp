#include "gpu/occupancy.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "sm/resources.h"

namespace warpsim {
namespace {

[[noreturn]] void refuse_launch(const Launch& launch, const std::string& why,
                                const std::string& hint = {}) {
  throw InputError{launch.place,
                   fmt::format("cannot launch '{}': {}", printable(launch.kernel->name), why),
                   hint};
}

void check_shape(const Launch& launch, const SmResources& sm) {
  constexpr std::uint32_t kWidestGrid = 0x7fffffff;  // CUDA's limits
  constexpr std::uint32_t kTallestGrid = 0xffff;
  const Dim3& grid = launch.grid;
  const Dim3& block = launch.block;
  if (std::min({grid.x, grid.y, grid.z, block.x, block.y, block.z}) == 0) {
    refuse_launch(launch, "a dimension of its grid or block is 0");
  }
  if (grid.x > kWidestGrid || std::max(grid.y, grid.z) > kTallestGrid) {
    refuse_launch(launch,
                  fmt::format("its grid is {} x {} x {}, and the most is {} x {} x {}", grid.x,
                              grid.y, grid.z, kWidestGrid, kTallestGrid, kTallestGrid));
  }
  const double threads = 1.0 * block.x * block.y * block.z;
  if (threads > sm.max_block_threads) {
    refuse_launch(launch, fmt::format("a block has {} threads, and sm.max_block_threads is {}",
                                      threads, *sm.max_block_threads));
  }
  if (launch.kernel->registers > sm.max_thread_registers) {
    refuse_launch(launch,
                  fmt::format("a thread needs {} registers, and sm.max_thread_registers is {}",
                              launch.kernel->registers, *sm.max_thread_registers));
  }
}

}  // namespace

BlockNeeds needs_of(const Launch& launch, const SmResources& sm) {
  int warps = launch.warps_per_block(sm.warp_size);
  if (sm.fold_blocks) warps = std::min(warps, *sm.max_warps);
  const std::int64_t warp_registers = std::int64_t{launch.kernel->registers} * sm.warp_size;
  const std::int64_t shared =
      sm.shared_reserved + launch.kernel->shared_bytes + launch.dynamic_shared_bytes;
  return {warps, warps * round_up<std::int64_t>(warp_registers, sm.register_unit),
          round_up(shared, *sm.shared_unit)};
}

Occupancy occupancy_of(const Launch& launch, const SmResources& sm) {
  check_shape(launch, sm);
  const BlockNeeds needs = needs_of(launch, sm);
  // A warp's registers all lie in its sub-core's part of the file.
  const std::int64_t warp_registers = needs.registers / needs.warps;
  const std::int64_t warps_by_registers =
      warp_registers > 0 ? sm.registers / sm.sub_cores / warp_registers * sm.sub_cores : kNever;

  struct Limit {
    std::int64_t blocks;
    const char* name;
  };
  const std::array limits{
      Limit{sm.max_warps / needs.warps, "warps"},
      Limit{sm.max_blocks, "blocks"},
      Limit{warps_by_registers / needs.warps, "registers"},
      Limit{needs.shared_bytes > 0 ? sm.shared_bytes() / needs.shared_bytes : kNever,
            "shared_memory"},
  };
  if (limits[0].blocks == 0) {
    refuse_launch(
        launch,
        fmt::format("a block has {} warps, and sm.max_warps is {}", needs.warps, *sm.max_warps),
        "use smaller blocks, or set sm.fold_blocks");
  }
  if (limits[2].blocks == 0) {
    refuse_launch(
        launch,
        fmt::format(
            "a block has {} warps of {} registers, and sm.registers ({}) holds {} such warps",
            needs.warps, warp_registers, *sm.registers, warps_by_registers),
        needs.registers <= sm.registers
            ? fmt::format("use smaller blocks or fewer registers: sm.sub_cores splits them {} ways",
                          *sm.sub_cores)
            : "use smaller blocks or fewer registers");
  }
  if (limits[3].blocks == 0) {
    refuse_launch(launch,
                  fmt::format("a block needs {} bytes of shared memory, and shared.size is {}",
                              needs.shared_bytes, sm.shared_bytes()),
                  sm.shared_reserved > 0
                      ? fmt::format("{} of those are shared.reserved", *sm.shared_reserved)
                      : "");
  }
  const Limit& least =
      *std::min_element(limits.begin(), limits.end(),
                        [](const Limit& a, const Limit& b) { return a.blocks < b.blocks; });
  const auto blocks = static_cast<int>(least.blocks);
  return {blocks,
          blocks * needs.warps,
          least.name,
          {limits[0].blocks, limits[1].blocks, limits[2].blocks, limits[3].blocks},
          sm.carve_out_for(blocks * needs.shared_bytes)};
}

}  // namespace warpsim
