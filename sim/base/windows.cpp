#include "base/windows.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

// The SystemC library refers to this, though a program with its own main() never calls it.
extern "C" __attribute__((weak, visibility("default"))) int sc_main(int, char**) { return 1; }

namespace warpsim {

KernelContext::Use::Use(KernelContext& context)
    : previous_{std::exchange(sc_core::sc_curr_simcontext, context.context_.get())} {}

KernelContext::Use::~Use() { sc_core::sc_curr_simcontext = previous_; }

KernelContext::KernelContext() {
  sc_core::sc_get_curr_simcontext();  // the library's own, which its static objects expect
  context_ = std::make_unique<sc_core::sc_simcontext>();
}

KernelContext::~KernelContext() {
  const Use use{*this};
  context_.reset();
}

WindowLoop::WindowLoop(const sc_core::sc_module_name& name, std::vector<Module*> modules,
                       Time full_window, Time window, int host_threads)
    : sc_module{name},
      modules_{std::move(modules)},
      alarms_(modules_.size()),
      full_window_{full_window},
      window_{std::min(window, full_window)} {
  for (std::size_t i = 0; i < modules_.size(); ++i) modules_[i]->alarm().keep_in(alarms_[i]);
  SC_METHOD(step);
  sensitive << next_window_;
  dont_initialize();
  find_groups();
  if (host_threads > 1) team_ = std::make_unique<ThreadTeam>(host_threads);
}

void WindowLoop::find_groups() {
  std::unordered_map<const sc_core::sc_interface*, std::size_t> first_group;  // of each channel
  for (std::size_t i = 0; i < modules_.size(); ++i) {
    const auto& channels = modules_[i]->channels();
    const auto is_of_last_group = [&](const sc_core::sc_interface* channel) {
      const auto known = first_group.find(channel);
      return known != first_group.end() && known->second + 1 == groups_.size();
    };
    if (i == 0 || modules_[i]->shares_state() || modules_[i - 1]->shares_state() ||
        std::ranges::any_of(channels, is_of_last_group)) {
      groups_.push_back({i});
    }
    groups_.back().end = i + 1;
    const std::size_t own = groups_.size() - 1;
    for (const sc_core::sc_interface* channel : channels) {
      const std::size_t other = first_group.try_emplace(channel, own).first->second;
      if (other == own || std::ranges::count(groups_[own].neighbours, other) > 0) continue;
      groups_[own].neighbours.push_back(other);
      groups_[other].neighbours.push_back(own);
    }
  }
}

void WindowLoop::run(Time limit, std::function<bool()> go_on) {
  limit_ = limit;
  go_on_ = std::move(go_on);
  book(next_due());
  if (due_ < limit_) sc_core::sc_start();
  if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
}

Time WindowLoop::next_due() const {
  Time due = kNever;
  for (const Time alarm : alarms_) due = std::min(due, alarm);
  return due;
}

void WindowLoop::step() {
  const Time full_start = due_ - due_ % full_window_;
  const Time full_end = std::min(full_start + full_window_, limit_);
  const Time until = std::min(due_ - (due_ - full_start) % window_ + window_, full_end);
  try {
    advance_groups(until, window_ == full_window_ && until < limit_);
    Time due = next_due();
    if (!had_work_) return book(due);
    const bool ends_step = until == full_end || due >= full_end;
    now_ = ends_step ? full_end : until;
    const bool lagged = due < now_;
    if (ends_step && go_on_ && !go_on_()) return catch_up();
    if (lagged) due = std::max(next_due(), now_);
    book(due);
  } catch (...) {
    error_ = std::current_exception();
  }
}

// A module can go one link's latency beyond its neighbours. So one that lags by a window can do
// two, if it goes first and its neighbours have not lagged as well.
void WindowLoop::advance_groups(Time until, bool may_lag) {
  had_work_.store(false, std::memory_order_relaxed);
  for (Group& group : groups_) {
    group.caught_up = std::exchange(group.lags, false);
    if (!group.caught_up) continue;
    find_due(group, until);
    advance_due(until, true);
  }
  for (Group& group : groups_) {
    if (group.caught_up) continue;
    find_due(group, until);
    if (due_modules_.empty()) continue;
    had_work_.store(true, std::memory_order_relaxed);
    group.lags = may_lag && due_modules_.size() >= kFewestThatAreBusy &&
                 std::ranges::none_of(group.neighbours, [&](auto i) { return groups_[i].lags; });
    if (!group.lags) advance_due(until, false);
  }
}

void WindowLoop::catch_up() {
  for (Group& group : groups_) {
    if (!std::exchange(group.lags, false)) continue;
    find_due(group, now_);
    advance_due(now_, false);
  }
}

void WindowLoop::find_due(const Group& group, Time until) {
  due_modules_.clear();
  const Time* const alarms = alarms_.data();
  for (std::size_t i = group.first, end = group.end; i < end; ++i) {
    if (alarms[i] < until) due_modules_.push_back(i);
  }
}

void WindowLoop::advance_due(Time until, bool lagged) {
  const std::span<const std::size_t> due{due_modules_};
  if (!team_ || due.size() <= 1) return advance_in_turn(due, until, lagged);
  constexpr std::size_t kTasksForThread = 6;  // enough to even out their loads
  const std::size_t tasks = std::min(due.size(), kTasksForThread * team_->size());
  const auto work = [&](std::size_t task) {
    const std::size_t first = due.size() * task / tasks;
    advance_in_turn(due.subspan(first, due.size() * (task + 1) / tasks - first), until, lagged);
  };
  team_->share(static_cast<int>(tasks), std::cref(work));
}

// While one module runs, the host fetches the state of those that follow.
void WindowLoop::advance_in_turn(std::span<const std::size_t> due, Time until, bool lagged) {
  const bool prefetches = due_modules_.size() >= kFewestThatAreBusy;
  for (std::ptrdiff_t i = prefetches ? -kHostPrefetchSteps : 0; i < std::ssize(due); ++i) {
    for (int step = 0; prefetches && step < kHostPrefetchSteps; ++step) {
      const std::ptrdiff_t ahead = i + kHostPrefetchSteps - step;
      if (ahead >= 0 && ahead < std::ssize(due)) modules_[due[ahead]]->host_prefetch(step, until);
    }
    if (i < 0) continue;
    if (lagged && alarms_[due[i]] < now_) advance(due[i], now_);
    if (alarms_[due[i]] >= until) continue;
    if (!had_work_.load(std::memory_order_relaxed)) had_work_ = true;
    advance(due[i], until);
  }
}

void WindowLoop::advance(std::size_t module, Time until) {
  alarms_[module] = kNever;
  const Time next = modules_[module]->advance(until);
  alarms_[module] = std::min(alarms_[module], next);
}

void WindowLoop::book(Time due) {
  constexpr Time kKernelResolution = 1000;  // a picosecond
  due_ = due;
  if (due >= limit_) return;
  const auto at = sc_core::sc_time::from_value(static_cast<std::uint64_t>(due / kKernelResolution));
  const sc_core::sc_time& stamp = sc_core::sc_time_stamp();
  next_window_.notify(at > stamp ? at - stamp : sc_core::SC_ZERO_TIME);
}

}  // namespace warpsim
