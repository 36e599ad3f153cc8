// A warp's loads, stores and atomics: where they point, whether they may, and when they take
// effect.
#include <algorithm>
#include <bit>

#include "exec/block.h"
#include "exec/grid.h"
#include "exec/warp.h"

namespace warpsim::exec {
namespace {

constexpr Space kAllSpaces[] = {Space::global, Space::shared, Space::local, Space::constant};

// Each holds its operands, so a batch may not make many.
constexpr std::size_t kMostDeferredInBatch = 8;

// The lanes' local memories are interleaved in pieces that hold the widest access.
constexpr std::size_t kLocalPieceBytes = 32;

bool acquires(Order order) { return order == Order::acquire || order == Order::acquire_release; }

}  // namespace

bool Warp::access(const Op& op, LaneMask lanes) {
  if (op.parts != nullptr) op.parts[0].run(values_, op.parts[0], lanes);  // makes the base
  if (op.order != Order::plain && op.space == ptx::StateSpace::shared && !batch_is_empty()) {
    return false;
  }
  if (op.transfer == nullptr) {
    const Opcode opcode = op.statement->op.opcode;
    if (opcode == Opcode::prefetch) return prefetch(op, lanes);
    if (opcode == Opcode::tex || opcode == Opcode::txq) return fetch_texels(op, lanes);
    if (ptx::is_mbarrier(opcode)) return use_mbarrier(op, lanes);
  }
  AccessPattern& pattern = grid_.bench().patterns[op.pattern];
  const bool learnt = learn(op, lanes, pattern);
  const auto may_conflict = [&] {
    const Address lowest = pattern.addresses.base - pattern.origin;
    return block_.deferred > 0 && block_.deferred_extent.meets({lowest, lowest + pattern.span});
  };
  if (learnt && op.transfer != nullptr && !(op.stores && watch_.repeats()) && !may_conflict() &&
      op.transfer(values_, op, lanes, pattern)) {
    add_access(lanes, pattern.addresses);
    if (op.stores) grid_.memory.note_change();
  } else if (!access_by_lane(op, lanes, learnt ? &pattern : nullptr)) {
    return false;
  }
  stack_.jump(stack_.pc() + 1);
  return !acquires(op.order) && untaken_ < kMostDeferredInBatch;
}

// Succeeds if all lanes are aligned and within one region, which they may use.
bool Warp::learn(const Op& op, LaneMask lanes, AccessPattern& pattern) const {
  pattern.lanes = 0;
  const Address named = op.address(values_, std::countr_zero(lanes));
  const SpaceAddress first = resolve(op.space, named);
  if (first.space == Space::local || (first.space == Space::constant && op.stores)) return false;
  if (grid_.kernel.learn == nullptr || !grid_.kernel.learn(values_, op, lanes, pattern))
    return false;
  const Address lowest = first.address - pattern.below;
  pattern.region = region_near(first);
  if (!pattern.region.holds(lowest, pattern.span)) return false;
  pattern.lanes = lanes;
  pattern.window = named - first.address;
  pattern.addresses.space = first.space;
  pattern.addresses.base = lowest + pattern.origin;
  return true;
}

void Warp::add_access(LaneMask lanes, const LaneAddresses& addresses) {
  Record record = record_of(lanes);
  record.addresses = addresses;
  add(record);
}

// Returns false at a fault. `bytes` says how much each lane touches, where that may be only a part.
bool Warp::place_each_lane(LaneAccess& access, LaneMask lanes, const u32* bytes) {
  const Op& op = access.op();
  Region region;
  Space region_space = Space::global;
  LaneMask local_lanes = 0;
  for (const int lane : Bits{lanes}) {
    const SpaceAddress at = resolve(op.space, op.address(values_, lane));
    const u32 size = bytes != nullptr ? bytes[lane] : op.access_bytes;
    if (at.space != region_space || !region.holds(at.address, size)) {
      region = region_near(at);
      region_space = at.space;
    }
    if (!region.holds(at.address, size) || (at.address & (op.access_bytes - 1)) != 0 ||
        (at.space == Space::constant && op.stores)) {
      if (place_stray_load(access, lane, at)) continue;
      const bool misaligned = region.holds(at.address, size) && at.address % op.access_bytes != 0;
      return fault(
          lane, [&] { return describe_bad_access(op, at) + hint_for_bad_access(op, at); },
          misaligned ? FaultKind::misaligned_address : FaultKind::illegal_address);
    }
    if (at.space == Space::local) {
      local_data(at.address, lane);  // grows it, before any pointer into it is kept
      local_lanes |= LaneMask{1} << lane;
    }
    access.place(lane, at.space, at.address,
                 at.space == Space::local ? nullptr : region.at(at.address));
  }
  for (const int lane : Bits{local_lanes}) {
    const Address address = access.addresses()[lane];
    access.place(lane, Space::local, address, local_data(address, lane));
  }
  return true;
}

// Returns whether the access was made. `pattern` is null unless it has just been learnt.
bool Warp::access_by_lane(const Op& op, LaneMask lanes, const AccessPattern* pattern) {
  LaneAccess& access = grid_.bench().access_in_hand;
  access.read_operands(values_, op);
  if (pattern != nullptr) {
    access.place_all(*pattern);
  } else if (!place_each_lane(access, lanes)) {
    return false;
  }

  const bool ordered = op.order != Order::plain;
  if (ordered && access.lanes_in(Space::shared) != 0 && !batch_is_empty()) return false;
  if (!ordered && must_wait(access)) return retry();

  for (const Space space : kAllSpaces) {
    const LaneMask here = access.lanes_in(space);
    if (here == 0) continue;
    AddressScratch scratch;
    add_access(here, pattern != nullptr ? pattern->addresses
                                        : pack_addresses(space, access.addresses(), here, scratch));
    if (ordered && space == Space::global) continue;
    if (access.perform(space, here)) grid_.memory.note_change();
    access.write_results(values_, here);
  }
  if (ordered && access.lanes_in(Space::global) != 0) defer(access);
  return true;
}

// Local memory's region has no data, as each lane has its own.
Region Warp::region_near(SpaceAddress at) const {
  if (at.space == Space::shared) return {0, block_.shared.size(), block_.shared.data()};
  if (at.space == Space::global) return grid_.memory.region_near(at.address);
  if (at.space == Space::constant) return grid_.constants_near(at.address);
  return {0, grid_.kernel.lowered.kernel->local_bytes, nullptr};
}

std::byte* Warp::local_data(Address address, int lane) {
  const std::size_t row_bytes = kLocalPieceBytes * values_.warp_size;
  const std::size_t row = address / kLocalPieceBytes * row_bytes;
  if (local_.size() < row + row_bytes) local_.resize(row + row_bytes);
  return &local_[row + kLocalPieceBytes * lane + address % kLocalPieceBytes];
}

// A plain access comes after this warp's ordered ones, and after the block's from before a barrier.
bool Warp::must_wait(const LaneAccess& access) const {
  if (block_.deferred == 0 || !block_.deferred_extent.meets(access.extent())) return false;
  for (const Warp& warp : block_.warps) {
    for (const auto& deferred : warp.in_flight_) {
      if (&warp != this && deferred->tick >= barrier_tick_) break;
      if (access.conflicts_with(deferred->access)) return true;
    }
  }
  return false;
}

bool Warp::awaits_result(InstructionIndex index) const {
  const Instruction& instruction = grid_.kernel.lowered.kernel->instructions[index];
  const auto any_awaited = [&](const std::vector<RegisterId>& used) {
    return std::find_first_of(used.begin(), used.end(), awaited_.begin(), awaited_.end()) !=
           used.end();
  };
  return any_awaited(instruction.reads) || any_awaited(instruction.writes);
}

void Warp::defer(LaneAccess& access) {
  auto deferred =
      grid_.bench().deferred_accesses.take([] { return std::make_unique<DeferredAccess>(); });
  deferred->warp = this;
  deferred->instruction = stack_.pc();
  deferred->tick = last_tick_;
  deferred->releases = grid_.memory.releases();
  std::swap(deferred->access, access);
  if (block_.deferred++ == 0) block_.deferred_extent = {};
  block_.deferred_extent.cover(deferred->access.extent());

  const auto& writes = grid_.kernel.lowered.kernel->instructions[stack_.pc()].writes;
  awaited_.insert(awaited_.end(), writes.begin(), writes.end());
  in_flight_.push_back(std::move(deferred));
  ++untaken_;
}

OrderedAccess* Warp::take_ordered_access() {
  return in_flight_.at(in_flight_.size() - untaken_--).get();
}

void Warp::retire(DeferredAccess& deferred) {
  if (!stack_.done()) {
    const LaneMask lanes = deferred.access.lanes_in(Space::global);
    deferred.access.write_results(values_, lanes);
    if (deferred.access.op().polls) note_polled_values(deferred.access.op(), lanes);
  }
  for (const RegisterId written :
       grid_.kernel.lowered.kernel->instructions[deferred.instruction].writes) {
    std::erase(awaited_, written);
  }
  --block_.deferred;
  const auto entry = std::find_if(in_flight_.begin(), in_flight_.end(),
                                  [&](const auto& other) { return other.get() == &deferred; });
  grid_.bench().deferred_accesses.give_back(std::move(*entry));
  in_flight_.erase(entry);
}

void DeferredAccess::commit(LaneMask lanes) {
  DeviceMemory& memory = warp->grid_.memory;
  // A lane whose buffer was freed on the way does nothing.
  for (const int lane : Bits{releases == memory.releases() ? 0 : lanes}) {
    const Address address = access.addresses()[lane];
    const Region region = memory.region_near(address);
    const bool is_there = region.holds(address, access.op().access_bytes) &&
                          region.at(address) == access.data()[lane];
    if (!is_there) lanes &= ~(LaneMask{1} << lane);
  }
  if (access.perform(Space::global, lanes)) memory.note_change();
}

void DeferredAccess::complete() { warp->retire(*this); }

}  // namespace warpsim::exec
