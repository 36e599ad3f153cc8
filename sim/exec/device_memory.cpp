#include "exec/device_memory.h"

#include <fmt/core.h>

#include <algorithm>
#include <new>

#include "ptx/internal_statements.h"

namespace warpsim {
namespace {

// Left unmapped after each buffer, so that an overrun faults. It is no power of two, so buffers of
// equal size start in different cache sets.
constexpr std::uint64_t kGuardBytes = 4096 + kBufferAlignment;

std::uint64_t addresses_for(std::uint64_t bytes, Residence residence) {
  if (residence == Residence::device) return round_up(bytes, kBufferAlignment) + kGuardBytes;
  return round_up(bytes, kLargestPage) + kLargestPage;
}

// An address is taken for an overrun of a buffer within this distance, or within its size.
constexpr std::uint64_t kNearBytes = 16 * kMiB;
constexpr std::uint64_t kNullBytes = kMiB;
constexpr Address kEndOfHostAddresses = Address{1} << 48;  // a process's heap and stack lie below

// The simulator's own, of which the program knows nothing.
bool is_internal_buffer(const std::string& name) {
  return name == ptx::kHeapLockName || name == "grid barrier";
}

std::string describe_wild(Address address) {
  if (address == 0) return "in no buffer: it is a null pointer";
  if (address < kNullBytes || 0 - address < kNullBytes) {
    return fmt::format("in no buffer: it looks like a null pointer {} {}",
                       address < kNullBytes ? "plus" : "minus", std::min(address, 0 - address));
  }
  if (address >= kEndOfBuffers && address < kEndOfHostAddresses) {
    return "in no buffer: it looks like a host address, which the device cannot reach";
  }
  return "in no buffer, and near none";
}

}  // namespace

DeviceMemory::DeviceMemory(std::uint64_t capacity_bytes)
    : capacity_{std::min(capacity_bytes, kHostRegion)} {}

Address DeviceMemory::allocate(const std::string& name, std::uint64_t bytes, const Place& place,
                               Residence residence, std::byte* storage) {
  const auto refusal = [&](const std::string& reason) {
    return InputError{place, fmt::format("buffer '{}' needs {}, {}", printable(name),
                                         format_bytes(bytes), reason)};
  };
  if (residence == Residence::device && bytes > capacity_ - allocated_) {
    throw refusal(fmt::format("but only {} of the device's {} are free",
                              format_bytes(capacity_ - allocated_), format_bytes(capacity_)));
  }

  AddressSpace& space = spaces_.at(static_cast<std::size_t>(residence));
  const std::optional<Address> start =
      bytes > kHostRegion ? std::nullopt : space.take(addresses_for(bytes, residence));
  if (!start) throw refusal("but no gap is that wide");

  ZeroPages pages;
  try {
    if (storage == nullptr) pages = map_zero_pages(std::max<std::uint64_t>(bytes, 1));
  } catch (const std::bad_alloc&) {
    space.give_back(*start, addresses_for(bytes, residence));
    throw refusal("which is more than this computer can map");
  }
  const Region region{*start, bytes, pages ? static_cast<std::byte*>(pages.get()) : storage};
  buffers_.emplace(*start, Buffer{region, name, std::move(pages)});
  if (residence == Residence::device) allocated_ += bytes;
  return *start;
}

void DeviceMemory::release(Address buffer) {
  const auto found = buffers_.find(buffer);
  if (found == buffers_.end()) {
    throw InputError{{}, fmt::format("cannot free {:#x}, which is {}", buffer, describe(buffer))};
  }
  const Residence residence = residence_of(buffer);
  const std::uint64_t bytes = found->second.region.size;
  spaces_.at(static_cast<std::size_t>(residence))
      .give_back(buffer, addresses_for(bytes, residence));
  if (residence == Residence::device) allocated_ -= bytes;
  buffers_.erase(found);
  ++releases_;
  note_change();
}

std::span<std::byte> DeviceMemory::bytes(Address address, std::uint64_t size) {
  const Region region = region_near(address);
  if (region.data == nullptr || !region.holds(address, size)) {
    throw InputError{{},
                     fmt::format("the {} bytes at {:#x} are not within one buffer: they start {}",
                                 size, address, describe(address))};
  }
  note_change();
  return {region.at(address), size};
}

Region DeviceMemory::region_near(Address address) const {
  const auto above = buffers_.upper_bound(address);
  return above == buffers_.begin() ? Region{} : std::prev(above)->second.region;
}

std::string DeviceMemory::describe(Address address) const {
  const Buffer* nearest = nullptr;
  std::uint64_t least = 0;
  const auto from = [](std::uint64_t distance, const char* relation, const Buffer& buffer) {
    return fmt::format("{} bytes {} buffer '{}' ({} bytes at {:#x})", distance, relation,
                       printable(buffer.name), buffer.region.size, buffer.region.start);
  };
  for (const auto& [start, buffer] : buffers_) {
    if (is_internal_buffer(buffer.name)) continue;
    const Address end = start + buffer.region.size;
    if (address >= start && address < end) return from(address - start, "into", buffer);
    const std::uint64_t distance = address < start ? start - address : address - end;
    if (distance > std::max(kNearBytes, buffer.region.size)) continue;
    if (nearest != nullptr && distance >= least) continue;
    nearest = &buffer;
    least = distance;
  }
  if (nearest == nullptr || address < kNullBytes) return describe_wild(address);
  return from(least, address < nearest->region.start ? "before" : "past the end of", *nearest);
}

}  // namespace warpsim
