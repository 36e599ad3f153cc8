// The reads, or the writes, that wait in a DRAM controller: a list for each bank, and the one
// request from each list that the bank offers next.
#pragma once

#include <bit>
#include <span>
#include <utility>
#include <vector>

#include "memory/dram_device.h"
#include "memory/dram_mapping.h"
#include "memory/dram_scheduler.h"
#include "memory/slot_pool.h"

namespace warpsim {

class DramQueue {
 public:
  using Offer = DramScheduler::Offer;

  DramQueue(int banks, int capacity) : packets_{capacity}, waiting_(banks), offer_of_(banks) {}

  bool empty() const { return occupied_ == 0; }
  bool full() const { return packets_.full(); }
  void host_prefetch(int step) const;
  bool waits_for(int bank) const { return (occupied_ & bit(bank)) != 0; }

  void add(DramMapping::Location location, const Packet& packet, std::int64_t order, int source) {
    const int slot = packets_.take();
    packets_[slot] = packet;
    if (!waits_for(location.bank)) {
      occupied_ |= bit(location.bank);
      offer_of_[location.bank] = static_cast<int>(offers_.size());
      offers_.push_back({.bank = location.bank});
    }
    waiting_[location.bank].push_back({location.row, order, &packets_[slot], slot, source});
    note_changed(location.bank);
  }

  void remove(const Offer& offer) {
    const int bank = offer.bank;
    packets_.give_back(offer.request.slot);
    waiting_[bank].erase(waiting_[bank].begin() + offer.position);
    note_changed(bank);
    if (!waiting_[bank].empty()) return;
    occupied_ &= ~bit(bank);
    offers_[offer_of_[bank]] = offers_.back();
    offer_of_[offers_.back().bank] = offer_of_[bank];
    offers_.pop_back();
  }

  // A bank picks again after its list or its row buffer has changed.
  void note_changed(int bank) { changed_ |= bit(bank); }
  void note_all_changed() { changed_ = occupied_; }

  // One for each bank that has a request. The caller works out when each is ready.
  std::span<Offer> offers(DramScheduler& scheduler, const DramDevice& device) {
    for (auto banks = std::exchange(changed_, 0) & occupied_; banks != 0; banks &= banks - 1) {
      const int bank = std::countr_zero(banks);
      DramScheduler::Bank state = device.row_buffer(bank);
      state.index = bank;
      const DramRequest& picked = scheduler.pick_in_bank(waiting_[bank], state);
      Offer& offer = offers_[offer_of_[bank]];
      offer.request = picked;
      __builtin_prefetch(picked.packet);
      offer.position = static_cast<int>(&picked - waiting_[bank].data());
    }
    return offers_;
  }

 private:
  static std::uint64_t bit(int bank) { return std::uint64_t{1} << bank; }

  SlotPool<Packet> packets_;
  std::vector<std::vector<DramRequest>> waiting_;  // by bank, oldest first
  std::vector<Offer> offers_;
  std::vector<int> offer_of_;  // by bank
  std::uint64_t occupied_ = 0;
  std::uint64_t changed_ = 0;
};

}  // namespace warpsim
