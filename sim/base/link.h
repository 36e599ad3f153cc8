// The only way in which modules meet: a bounded one-way queue with a latency.
//
// A message arrives one latency after it is sent, and its slot comes back to the sender, as a
// credit, one latency after it is taken. No window is longer than that latency, so neither end can
// tell whether the other has been advanced yet. The two are never advanced at the same moment.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "base/host_cache.h"
#include "base/units.h"

namespace warpsim {

// When a module next has work.
class Alarm {
 public:
  Alarm() = default;
  Alarm(const Alarm&) = delete;
  Alarm& operator=(const Alarm&) = delete;

  // Several neighbours may do so at once, on different host threads.
  void wake_at(Time time) {
    Time due = __atomic_load_n(due_, __ATOMIC_RELAXED);
    while (time < due && !__atomic_compare_exchange_n(due_, &due, time, true, __ATOMIC_RELAXED,
                                                      __ATOMIC_RELAXED)) {
    }
  }
  Time due() const { return *due_; }
  void clear() { *due_ = kNever; }

  // The window loop keeps all alarms side by side, as it reads every one in every window.
  void keep_in(Time& cell) {
    cell = *due_;
    due_ = &cell;
  }

 private:
  Time own_ = kNever;
  Time* due_ = &own_;
};

template <typename Message>
class alignas(64) Link {
 public:
  // To run at full rate, `capacity` must cover the messages sent in two latencies.
  Link(Time latency, int capacity) : capacity_{capacity}, latency_{latency} {}

  void set_sender(Alarm& alarm) { sender_ = &alarm; }
  void set_receiver(Alarm& alarm) { receiver_ = &alarm; }
  Time latency() const { return latency_; }

  // From when a message can be sent. If that is kNever, the credit will wake the sender.
  Time next_credit() {
    if (made_ < capacity_) return 0;
    if (size_ < capacity_) return slots_[tail_].time;
    sender_waits_ = true;
    return kNever;
  }
  bool can_send(Time now) {
    senders_time_ = now;
    return next_credit() <= now;
  }

  // `departure` is now, or later to model a pipeline before the link. Messages keep their order.
  void send(const Message& message, Time departure) {
    if (made_ < capacity_ && (size_ == made_ || slots_[tail_].time > senders_time_)) make_slots();
    last_arrival_ = std::max(last_arrival_, departure + latency_);
    slots_[tail_] = {last_arrival_, message};
    tail_ = after(tail_);
    __builtin_prefetch(&slots_[tail_].message + 1);
    if (size_++ > 0) return;
    next_arrival_ = last_arrival_;
    if (receiver_ != nullptr) receiver_->wake_at(last_arrival_);
  }

  // Only a message sent into an empty link wakes the receiver, so include this in its next work.
  Time next_arrival() const { return next_arrival_; }
  bool has_arrived(Time now) const { return next_arrival_ <= now; }
  const Message& front() const { return slots_[head_].message; }

  // For the host's caches. Calls action(message) for the first that arrive before `until`.
  template <typename Action>
  void preview(Time until, int most, Action action) const {
    if (next_arrival_ >= until) return;
    int slot = head_;
    for (int left = std::min(size_, most); left > 0 && slots_[slot].time < until; --left) {
      action(slots_[slot].message);
      slot = after(slot);
    }
  }
  void host_prefetch_front() const {
    if (size_ > 0) host_prefetch_object(slots_[head_]);
  }

  void pop(Time now) {
    slots_[head_].time = now + latency_;
    head_ = after(head_);
    next_arrival_ = --size_ > 0 ? slots_[head_].time : kNever;
    __builtin_prefetch(&slots_[after(head_)].message);
    if (!sender_waits_) return;
    sender_waits_ = false;
    if (sender_ != nullptr) sender_->wake_at(now + latency_);
  }

 private:
  struct Slot {
    Time time = 0;  // of the message's arrival, or of the credit's once it is taken
    Message message{};
  };

  // The ring grows only as far as its traffic needs, since thousands of full-sized ones would
  // overflow the host's caches. A slot that is not made yet is a credit that the sender holds.
  [[gnu::noinline]] void make_slots() {
    const int more = std::min(made_ / 2 + 2, capacity_ - made_);
    slots_.insert(slots_.begin() + tail_, more, Slot{});
    if (size_ > 0 && head_ >= tail_) head_ += more;
    made_ += more;
  }

  int after(int slot) const { return slot + 1 == made_ ? 0 : slot + 1; }

  Time next_arrival_ = kNever;
  std::vector<Slot> slots_;
  int head_ = 0;
  int tail_ = 0;
  int size_ = 0;
  int made_ = 0;
  int capacity_;
  bool sender_waits_ = false;
  Time latency_;
  Time last_arrival_ = 0;
  Time senders_time_ = 0;
  Alarm* sender_ = nullptr;
  Alarm* receiver_ = nullptr;
};

}  // namespace warpsim
