#include "trace/accelsim/launch_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

namespace warpsim::accelsim {
namespace {

constexpr std::size_t kBlocksBeforeCheck = 64;

std::optional<std::string> sort_and_find_repeat(std::vector<SpooledBlock>& blocks,
                                                const Dim3& grid) {
  std::ranges::sort(blocks, {}, &SpooledBlock::index);
  const auto twice = std::ranges::adjacent_find(blocks, {}, &SpooledBlock::index);
  if (twice == blocks.end()) return std::nullopt;
  return fmt::format("block {} is in this trace twice", format_index(twice->index, grid));
}

}  // namespace

LaunchReader::LaunchReader(const Header& header, Code& code, std::shared_ptr<Spool> spool)
    : header_{header},
      code_{code},
      spool_{std::move(spool)},
      warps_per_block_{Launch{.block = header.block}.warps_per_block(kTraceLanes)} {}

std::uint64_t LaunchReader::index_of(const Dim3& block) const {
  const Dim3& grid = header_.grid;
  if (block.x >= grid.x || block.y >= grid.y || block.z >= grid.z) {
    throw BadLine{fmt::format("block {},{},{} lies outside the grid of {} x {} x {}", block.x,
                              block.y, block.z, grid.x, grid.y, grid.z)};
  }
  return (std::uint64_t{block.z} * grid.y + block.y) * grid.x + block.x;
}

WarpReader& LaunchReader::warp_of(OpenBlock& block, std::uint64_t warp) {
  if (std::cmp_greater_equal(warp, warps_per_block_)) {
    throw BadLine{fmt::format("a block of {} threads has no warp {}", header_.block.count(), warp)};
  }
  const auto number = static_cast<int>(warp);
  return block.warps.try_emplace(number, header_, code_, *spool_, number, block.batches)
      .first->second;
}

void LaunchReader::close(OpenBlock& block) {
  for (auto& warp : block.warps) warp.second.flush();
  if (std::ssize(block.warps) < warps_per_block_) {
    remarks_.insert("a block lacks some of its warps, which run no instructions");
  }
  if (block.batches.empty()) return;
  blocks_.push_back(spool_block(*spool_, block.index, block.batches));
  // Not only at the end, which a compressed file that repeats itself may never reach.
  if (blocks_.size() < kBlocksBeforeCheck || !std::has_single_bit(blocks_.size())) return;
  if (const auto repeat = sort_and_find_repeat(blocks_, header_.grid)) throw BadLine{*repeat};
}

Launch LaunchReader::finish(const Place& place) {
  if (blocks_.empty()) throw InputError{place, "this trace has no instructions"};
  if (const auto repeat = sort_and_find_repeat(blocks_, header_.grid)) {
    throw InputError{place, *repeat};
  }
  Launch launch{.kernel = code_.kernel(),
                .grid = header_.grid,
                .block = header_.block,
                .dynamic_shared_bytes = header_.shared_bytes,
                .place = place};
  if (blocks_.size() < header_.grid.count()) {
    launch.grid = {static_cast<std::uint32_t>(blocks_.size())};
    remarks_.insert(fmt::format("only {} of the grid's {} blocks are traced, and only those run",
                                blocks_.size(), header_.grid.count()));
  }
  blocks_.shrink_to_fit();
  launch.blocks = replay_blocks(spool_, std::move(blocks_), warps_per_block_);
  return launch;
}

LineOwner read_owner(Words& words) {
  LineOwner owner;
  for (std::uint32_t* part : {&owner.block.x, &owner.block.y, &owner.block.z}) {
    *part = words.count("a block's x, y and z", UINT32_MAX);
  }
  owner.warp = words.count("a warp's number", UINT32_MAX);
  return owner;
}

}  // namespace warpsim::accelsim
