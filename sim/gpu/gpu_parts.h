// What stands behind Gpu: the top module, and the state of its run. See run_loop.cpp.
#pragma once

#include <optional>

#include "gpu/gpu.h"
#include "gpu/gpu_module.h"
#include "gpu/hang_watch.h"
#include "gpu/time_series.h"

namespace warpsim {

class Gpu::Parts {
 public:
  using End = Outcome::End;

  Parts(Config& config, std::uint64_t window_cycles) : config{config} {
    const KernelContext::Use use{context_};
    top = std::make_unique<GpuModule>("gpu", config, window_cycles);
  }
  ~Parts() {
    const KernelContext::Use use{context_};
    top.reset();
  }

  Outcome run(const Limits& limits, const Goal& goal);
  void settle_all();
  void start_series();
  std::uint64_t issued() const;

  Config& config;
  std::unique_ptr<Observer> observer;
  std::unique_ptr<GpuModule> top;
  bool keeps_series = false;
  std::optional<TimeSeries> series;  // from the first launch on
  Cycle now = 0;                     // all earlier cycles are done

 private:
  bool awaits_steering() const { return top->launches.awaiting_steering() != nullptr; }

  Cycle last_cycle(const Goal& goal) const;
  [[noreturn]] static void refuse_long_run();
  Time end_of_stretch(const Limits& limits);
  void refuse_idle_scheduler() const;
  bool warps_want_to_issue() const;
  void share_last_instructions(std::uint64_t left);
  bool check(const Limits& limits, HangWatch* watch);

  KernelContext context_;
  std::optional<Outcome> outcome_;
  unsigned windows_ = 0;
};

}  // namespace warpsim
