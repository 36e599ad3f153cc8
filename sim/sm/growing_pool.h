// Numbered slots, made as they are first needed. The last one given back is the next one taken, and
// still holds what it held. Unlike those of a SlotPool, its items may own memory.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "base/host_cache.h"

namespace warpsim {

template <typename T, typename Slot>
class GrowingPool {
 public:
  T& operator[](Slot slot) { return items_[slot]; }
  const T& operator[](Slot slot) const { return items_[slot]; }
  std::span<T> all() { return items_; }  // taken or not

  // Whether another can be taken without there being more than `most`.
  bool has_room(int most) const { return !free_.empty() || std::ssize(items_) < most; }

  // The slot that take() will return.
  Slot next() {
    if (free_.empty()) {
      free_.push_back(static_cast<Slot>(items_.size()));
      items_.emplace_back();
    }
    return free_.back();
  }
  Slot take() {
    const Slot slot = next();
    free_.pop_back();
    if (!free_.empty()) host_prefetch_object(items_[free_.back()]);
    return slot;
  }
  void give_back(Slot slot) { free_.push_back(slot); }

  // Up to `count` of those that will be taken next.
  std::span<const Slot> coming(std::size_t count) const {
    return std::span{free_}.last(std::min(count, free_.size()));
  }

 private:
  std::vector<T> items_;
  std::vector<Slot> free_;
};

}  // namespace warpsim
