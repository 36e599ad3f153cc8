// What stands behind Simulator: it sends each launch to the timed machine or to the functional
// runner, and keeps the results.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "gpu/gpu.h"
#include "simulator/device_code.h"
#include "simulator/needs_counter.h"
#include "simulator/register_source.h"
#include "simulator/sampling/sampler.h"
#include "simulator/simulator.h"
#include "trace/recording.h"

namespace warpsim {

class Simulator::Device {
 public:
  Device(Config config, RunOptions options);

  const Machine& machine() const { return machine_; }
  const RunOptions& options() const { return options_; }
  DeviceMemory& memory() { return *memory_; }
  DeviceRuntime& runtime() { return code_.runtime; }
  Address allocate(const std::string& name, std::uint64_t bytes, const Place& place,
                   Residence residence, std::byte* storage);
  void release(Address buffer);
  std::uint64_t free_bytes() const;
  Program& load(const std::string& ptx, const std::string& file);

  Occupancy occupancy(const Launch& launch) const;
  Ticket enqueue(Launch launch, int stream, std::span<const Ticket> after);
  Ticket enqueue(Transfer transfer, int stream, std::span<const Ticket> after);
  Ticket mark(int stream, std::span<const Ticket> after);
  Status wait(Ticket ticket);
  Status pause(Time duration);
  std::optional<Time> finished_at(Ticket ticket) const;
  void host_touched(Address address, std::uint64_t bytes);
  void replay(const std::string& path);
  void disregard_outputs() { outputs_matter_ = false; }
  Status synchronize();
  Results finish();

 private:
  struct Job {
    Launch launch;  // until it is handed on
    LaunchResult result;
    const QueuedLaunch* timed = nullptr;
    bool started = false;  // by value
  };

  // What a ticket stands for.
  struct Entry {
    Ticket timed = 0;       // the timed machine's own ticket, if it went there
    bool by_value = false;  // if neither, it was left out
    Job* launch = nullptr;  // these two only if by value
    std::function<void()> move_values = {};
  };
  struct TimedTransfer {
    Ticket ticket;  // the timed machine's
    int stream;
  };

  void add_buffer(Address start, std::uint64_t bytes);  // of host or managed memory
  void remove_buffer(Address start);
  void record(HostStep step);
  bool timing() const;
  std::vector<Ticket> timed_tickets(std::span<const Ticket> tickets) const;
  Ticket add_entry(Entry entry);
  void place_by_value(const Transfer& transfer);
  Status run(Ticket by_value_to, std::optional<Gpu::Goal> goal);
  void run_by_value(Job& job);
  void run_timed(const Gpu::Goal& goal);
  void steer();
  void add_transfers(Results& results) const;
  void stop(Status status, std::string message);
  void stop_at_instruction_limit();
  bool report_progress(std::uint64_t more_blocks, std::uint64_t more_instructions) const;
  std::uint64_t foresee_instructions() const;
  std::optional<LaunchResult> result_of(const Job& job) const;

  Config config_;
  RunOptions options_;
  std::optional<DeviceMemory> memory_;  // made after the machine, and outlives its warps
  DeviceCode code_{Scope{config_}};
  std::deque<Program> programs_;
  std::optional<Recorder> recorder_;
  Gpu gpu_;
  Param<bool> lower_{Scope{config_}, "ptx.lower", false, Unit::none,
                     "Whether PTX is rewritten as NVIDIA's assembler would, or timed as written"};
  Param<bool> only_fold_{
      Scope{config_}, "ptx.only_fold", false, Unit::none,
      "Lowering folds moves and addresses, but keeps loops and order as written"};
  Param<int> uniform_registers_{
      Scope{config_},
      "ptx.uniform_registers",
      0,
      Unit::none,
      "A warp's registers for values that all its lanes share; 0 if there is no uniform datapath",
      between(0, 255)};
  RegisterSource registers_{Scope{config_}};
  Param<double> compute_capability_{
      Scope{config_},
      "compute_capability",
      8.9,
      Unit::none,
      "What a CUDA program is told, and is compiled for; it changes no timing",
      between(1, 99)};
  Clock clock_ = Scope{config_}.core_clock();
  Machine machine_;
  std::optional<NeedsCounter> needs_;
  std::optional<sampling::Sampler> sampler_;

  std::deque<Job> jobs_;
  std::deque<Entry> entries_;  // those computed by value all come before the timed ones
  std::vector<TimedTransfer> transfers_;
  Ticket done_by_value_ = 0;
  bool any_timed_ = false;
  bool pages_placed_ = false;  // since the last launch by value, nothing has moved any
  Cycle host_end_ = 0;
  bool has_managed_ = false;          // then a recording follows how full the device is
  std::uint64_t recorded_bytes_ = 0;  // as it last said
  std::uint64_t replayed_bytes_ = 0;  // as a replayed one last said
  bool has_callers_storage_ = false;
  bool launches_left_out_ = false;
  std::uint64_t blocks_ = 0;
  std::uint64_t blocks_by_value_ = 0;
  std::uint64_t instructions_by_value_ = 0;
  std::map<const QueuedLaunch*, Job*> steered_jobs_;
  std::uint64_t instructions_aside_ = 0;  // that the sampler ran, aside from the timed machine
  Ticket last_reader_ =
      0;  // the timed machine's: the last launch, or transfer that reads the device
  bool outputs_matter_ = true;
  Status status_ = Status::ok;
  std::string message_;
};

}  // namespace warpsim
