// A fixed number of numbered slots, taken and given back in any order. The last one given back is
// the next one taken, so a large pool that is little used stays untouched. Items must be plain
// bytes.
#pragma once

#include "base/zero_pages.h"

namespace warpsim {

template <typename T>
class SlotPool {
 public:
  explicit SlotPool(int capacity)
      : slots_{static_cast<std::size_t>(capacity)}, capacity_{capacity} {}

  bool full() const { return first_free_ == capacity_; }
  T& operator[](int slot) const { return slots_[slot].item; }

  // The slot holds whatever was there before.
  int take() {
    const int slot = first_free_;
    first_free_ = slot + 1 + slots_[slot].skip;
    return slot;
  }
  void give_back(int slot) {
    slots_[slot].skip = first_free_ - (slot + 1);
    first_free_ = slot;
  }

 private:
  struct Slot {
    T item;
    int skip;  // from the following slot to the next free one, so that zero pages are a free list
  };

  ZeroArray<Slot> slots_;
  int capacity_;
  int first_free_ = 0;
};

}  // namespace warpsim
