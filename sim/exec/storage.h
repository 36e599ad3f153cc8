// Where registers are kept, and a pool that reuses such things while they are in the host's caches.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "base/hash.h"
#include "base/host_cache.h"
#include "exec/op.h"

namespace warpsim::exec {

// Rows of lanes, zero at first, and aligned for vector instructions.
class Rows {
 public:
  Rows() = default;
  Rows(std::size_t count, int width) : groups_(count * width / kGroupLanes), width_{width} {}

  u32* row(std::size_t index) { return reinterpret_cast<u32*>(groups_.data()) + index * width_; }
  void fill(std::size_t index, u32 value) {
    for (int first = 0; first < width_; first += kGroupLanes) {
      std::fill_n(row(index) + first, kGroupLanes, value);
    }
  }
  void fill_pair(std::size_t index, u64 value) {
    fill(index, static_cast<u32>(value));
    fill(index + 1, static_cast<u32>(value >> 32));
  }
  void host_prefetch() const {
    host_prefetch_bytes(groups_.data(), groups_.data() + groups_.size());
  }
  u64 digest_of_lane(int lane) const {
    const auto* const words = reinterpret_cast<const u32*>(groups_.data());
    u64 digest = 0;
    for (std::size_t at = lane; at < bytes() / sizeof(u32); at += width_) {
      digest = mix(digest + words[at]);
    }
    return digest;
  }
  void clear() { std::memset(groups_.data(), 0, bytes()); }

  bool operator==(const Rows& other) const {
    return bytes() == other.bytes() &&
           std::memcmp(groups_.data(), other.groups_.data(), bytes()) == 0;
  }

 private:
  struct alignas(64) Group {
    u32 lanes[kGroupLanes];
  };
  std::size_t bytes() const { return groups_.size() * sizeof(Group); }

  std::vector<Group> groups_;
  int width_ = 0;
};

struct RegisterFile {
  Rows rows;
  std::vector<LaneMask> predicates;

  bool operator==(const RegisterFile&) const = default;
};

// What was given back last is taken first, and still holds what it held.
template <typename T>
class Pool {
 public:
  template <typename Make>
  std::unique_ptr<T> take(Make make) {
    if (free_.empty()) return make();
    std::unique_ptr<T> item = std::move(free_.back());
    free_.pop_back();
    return item;
  }
  void give_back(std::unique_ptr<T> item) {
    if (free_.size() < kMostKept) free_.push_back(std::move(item));
  }

 private:
  static constexpr std::size_t kMostKept = 4096;  // one thread may keep getting what another took

  std::vector<std::unique_ptr<T>> free_;
};

}  // namespace warpsim::exec
