// The values in global memory. Buffers are zero pages until they are used.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>

#include "base/error.h"
#include "base/units.h"
#include "base/zero_pages.h"
#include "exec/address_space.h"
#include "isa/host.h"

namespace warpsim {

// Buffers lie from here up to 2^46. The timing model puts code and local memory above 2^60.
inline constexpr Address kFirstBufferAddress = Address{1} << 32;
inline constexpr std::uint64_t kBufferAlignment = 256;

// A run of simulated addresses, and where the host keeps their values.
struct Region {
  Address start = 0;
  std::uint64_t size = 0;
  std::byte* data = nullptr;

  [[gnu::always_inline]] bool holds(Address address, std::uint64_t bytes) const {
    return address - start <= size && bytes <= size - (address - start);
  }
  [[gnu::always_inline]] std::byte* at(Address address) const { return data + (address - start); }
};

class DeviceMemory {
 public:
  explicit DeviceMemory(std::uint64_t capacity_bytes);

  // Zeroed, and aligned to 256 bytes. Throws InputError at `place` if the card is too small. Only
  // the device's own buffers count against it. `storage`, if given, holds the values.
  Address allocate(const std::string& name, std::uint64_t bytes, const Place& place = {},
                   Residence residence = Residence::device, std::byte* storage = nullptr);
  void release(Address buffer);

  // The host may free a buffer while a kernel runs. A Region is good only while this stands still.
  std::uint64_t releases() const { return releases_; }

  // Throws InputError unless the range lies within one buffer.
  std::span<std::byte> bytes(Address address, std::uint64_t size);

  std::uint64_t capacity_bytes() const { return capacity_; }
  std::uint64_t allocated_bytes() const { return allocated_; }

  // The only buffer that could hold `address`. It may not, and it is empty if there is none.
  Region region_near(Address address) const;

  // "8 bytes past the end of buffer 'x' (4096 bytes at 0x100000000)"
  std::string describe(Address address) const;

  // Grows when any value on the device may have changed. While it stands still, nothing has.
  // Stores on every host thread note a change, so only the first since the last look writes.
  std::uint64_t changes() const {
    std::uint64_t seen = changes_.load(std::memory_order_relaxed);
    while (seen % 2 != 0 && !changes_.compare_exchange_weak(seen, seen + 1)) {
    }
    return (seen + 1) / 2;
  }
  void note_change() {
    if (changes_.load(std::memory_order_relaxed) % 2 == 0) changes_ |= 1;
  }

 private:
  struct Buffer {
    Region region;
    std::string name;
    ZeroPages pages;
  };

  std::map<Address, Buffer> buffers_;
  std::array<AddressSpace, 3> spaces_{{{kFirstBufferAddress, kHostRegion},  // by residence
                                       {kHostRegion, kManagedRegion},
                                       {kManagedRegion, kEndOfBuffers}}};
  std::uint64_t capacity_;
  std::uint64_t allocated_ = 0;
  std::uint64_t releases_ = 0;
  alignas(64) mutable std::atomic<std::uint64_t> changes_ = 0;  // odd after a change
};

}  // namespace warpsim
