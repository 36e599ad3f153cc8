// One launch of a kernel: the values that all its blocks share, and pools of their state.
#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <vector>

#include "base/host_thread.h"
#include "exec/block.h"
#include "exec/decoded_kernel.h"

namespace warpsim::exec {

// The .const variables and the addresses of the .global ones.
struct ModuleData {
  std::vector<std::byte> constants;  // from ptx::kFirstConstantOffset
  std::vector<Address> addresses;    // for each of Module::variables
};

struct GridSetup {
  std::shared_ptr<const void> owner;  // of `kernel` and `module`
  const DecodedKernel& kernel;
  ModuleData& module;
  DeviceMemory& memory;
  DeviceRuntime& runtime;
  const Reconvergence* reconvergence = nullptr;
  int warp_size = 32;
  int sm_count = 1;
  u64 id = 0;  // %gridid
  Dim3 shape;
  Dim3 block_shape;
  u32 dynamic_shared_bytes = 0;
  std::vector<std::byte> parameters;
  std::array<std::uint32_t, 32> environment{};  // %envreg0 to %envreg31
};

// `index` counts with x fastest.
Dim3 coordinates_of(u64 index, const Dim3& shape);

// What the warps of a launch take turns at. Each host thread has its own.
struct Workbench {
  std::vector<AccessPattern> patterns;  // for each access
  u64 releases = 0;                     // of buffers, when those were last forgotten
  LaneAccess access_in_hand;
  std::unique_ptr<TensorTile> tile_in_hand;  // once there has been a matrix product
  Pool<Block> blocks;
  Pool<RegisterFile> register_files;
  Pool<DeferredAccess> deferred_accesses;
};

class Grid final : public BlockSource, public GridSetup, public std::enable_shared_from_this<Grid> {
 public:
  explicit Grid(GridSetup setup) : GridSetup{std::move(setup)} {}

  std::unique_ptr<BlockStream> start_block(u64 index, int sm) override;

  int warps_per_block() const {
    return static_cast<int>(divide_up<u64>(block_shape.count(), warp_size));
  }
  u64 shared_bytes() const {
    return u64{kernel.lowered.kernel->shared_bytes} + dynamic_shared_bytes;
  }
  Region constants_near(Address address);
  std::unique_ptr<RegisterFile> take_registers();  // all zero

  // While blocks run.
  Workbench& bench() {
    Workbench* const own = benches_[host_thread].get();
    return own != nullptr ? *own : make_bench();
  }

  Rows launch_rows;  // kLaunchBank
  Rows thread_rows;  // kThreadBank, for one warp after another

 private:
  class RunningBlock;

  Workbench& make_bench();
  void count_start();
  void fill_launch_rows();
  void fill_thread_rows();
  u64 parameters_end() const;
  u64 value_of(const ptx::Operand& uniform);
  void end_block(std::unique_ptr<Block> block);

  std::vector<std::unique_ptr<Workbench>> benches_;
  std::mutex mutex_;  // over the counts, and what the first and last block do
  u64 running_ = 0;
  u64 started_ = 0;
};

}  // namespace warpsim::exec
