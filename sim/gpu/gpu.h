// The whole timed machine: dispatcher, SMs and memory system, in a SystemC kernel of their own.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "gpu/peaks.h"
#include "gpu/streams.h"
#include "memory/warming.h"
#include "observe/observer.h"
#include "sm/resources.h"
#include "sm/tensor_design.h"

namespace warpsim {

class Gpu {
 public:
  static constexpr std::uint64_t kNoLimit = ~std::uint64_t{0};

  struct Limits {
    std::uint64_t cycles = kNoLimit;  // in which some launch runs, since the machine was built
    std::uint64_t instructions = kNoLimit;  // likewise
    std::function<bool()> go_on;            // asked many times a second, if set
  };
  // Until the host learns that a command has ended, or until a cycle. With neither, until nothing
  // moves any more.
  struct Goal {
    Ticket ticket = 0;
    Cycle cycle = kNever;
  };
  struct Outcome {
    enum class End { done, cycle_limit, instruction_limit, stopped, fault, hang, steering };

    End end = End::done;
    std::string error;  // of a fault or a hang
  };

  enum class Steered : bool { no, yes };

  // Declares every key and counter of the timing model in `config`, which must outlive it.
  explicit Gpu(Config& config, std::uint64_t window_cycles = kNoLimit);
  ~Gpu();

  // These two come before the first launch. The observers, which must outlive the machine, watch
  // beside the one that the config names.
  void watch(const std::vector<Observer*>& observers);
  void keep_time_series();

  // Refuses a launch that does not fit.
  Ticket enqueue(Launch launch, int stream, std::span<const Ticket> after,
                 Steered steered = Steered::no);
  Ticket enqueue(Transfer transfer, std::optional<int> stream, std::span<const Ticket> after);
  Ticket mark(int stream, std::span<const Ticket> after);
  const Command& command(Ticket ticket) const;

  // After any end but `done` or `steering`, it may not run again. The launches' counts are whole
  // only after a run that had no goal, or that failed.
  Outcome run(const Limits& limits, const Goal& goal);

  // For a sampler, while the machine stands still: see Steering.
  QueuedLaunch* awaiting_steering() const;
  void resume(QueuedLaunch& launch);  // once its Steering has been changed or removed
  void abandon();                     // in place of that: makes the counters whole
  bool has_company(const QueuedLaunch& launch) const;  // an unfinished launch in another stream
  std::uint64_t most_blocks_in_a_step() const;         // that the dispatcher can send
  Counts counters_so_far(const QueuedLaunch& launch);
  void set_blocks(QueuedLaunch& queued,
                  Launch launch) const;  // the same launch, from another source
  const CacheWarmer& caches() const;
  void tap_requests(std::function<void(const Packet&)> tap);  // to L2; needs a single host thread

  // Host and managed buffers, and what the device's own leave free. None of these takes time.
  void add_buffer(Address start, std::uint64_t bytes);
  void remove_buffer(Address start);
  void set_free_bytes(std::uint64_t bytes);
  void place_pages(Address address, std::uint64_t bytes, bool on_device);
  void place_all_pages();  // on the device, as far as they fit
  bool host_would_fault(Address address, std::uint64_t bytes) const;
  const std::vector<FaultBatch>& fault_batches() const;

  Cycle now() const;
  Cycle busy_cycles() const;
  std::uint64_t warp_instructions() const;
  std::uint64_t blocks_done() const;
  std::uint64_t blocks_running() const;

  std::vector<Interval> time_series() const;
  std::vector<std::vector<DramBankUse>> dram_bank_use() const;

  int sm_count() const;
  const SmResources& resources() const;
  const TensorDesign& tensor() const;
  std::uint64_t memory_bytes() const;
  std::uint64_t l2_bytes() const;
  double launch_latency_ns() const;
  Peaks peaks() const;

 private:
  Ticket enqueue(Command command, std::optional<int> stream, std::span<const Ticket> after);
  Observer::Context observer_context() const;

  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace warpsim
