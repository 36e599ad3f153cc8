// A simulated GPU that lasts: allocate, copy, enqueue on a stream, synchronise.
//
// It may live inside another program, so every call takes a lock and leaves the floating-point
// environment as it found it. Bad input throws InputError; a failure of the simulated program is a
// Status, after which the device runs nothing more.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/config.h"
#include "exec/program.h"
#include "isa/host.h"
#include "observe/observer.h"
#include "report/results.h"

namespace warpsim {

struct Progress {
  std::uint64_t blocks_done = 0;
  std::uint64_t blocks_running = 0;  // on the timed machine
  std::uint64_t blocks = 0;          // of every launch enqueued so far
  std::uint64_t warp_instructions = 0;
  Cycle cycles = 0;

  // Estimates the warp instructions of the launch that is running, or gives 0. It forks.
  std::function<std::uint64_t()> foresee_instructions = {};
};

struct RunOptions {
  static constexpr std::uint64_t kNoLimit = std::numeric_limits<std::uint64_t>::max();
  static constexpr std::uint64_t kLeastSampleSize = 100;

  bool functional = false;                    // values only
  std::uint64_t max_cycles = kNoLimit;        // of all kernels together
  std::uint64_t max_instructions = kNoLimit;  // warp instructions
  std::uint64_t first_timed_launch = 0;       // earlier ones are computed by value
  std::uint64_t end_launch = kNoLimit;        // this one and later ones are not run
  std::uint64_t window_cycles = kNoLimit;     // shortens the window, which changes no result
  int host_threads = 1;                       // that advance the modules; no result changes
  std::string recording;                      // a .wtrace to write, if not empty
  bool count_needs = false;  // with `functional`: also counts what the bounds derive from
  bool time_series = false;  // fills Profile::series and Profile::dram_banks

  // Times only enough of large grids and of like launches, and projects the rest. Observers see
  // only a part of that. It goes with no limit, no recording and not with `functional`.
  bool sample = false;
  std::uint64_t sample_size = 1'000'000;  // warp instructions, roughly, in a piece that is timed

  // Called many times a second. Returning false interrupts the run.
  std::function<bool(const Progress&)> on_progress;

  // These watch the timed launches, beside the one that watch.observer names.
  std::vector<Observer*> observers;
};

class Simulator {
 public:
  // Builds the machine, and refuses unknown keys and impossible values.
  explicit Simulator(Config config, RunOptions options = {});
  ~Simulator();

  const Machine& machine() const;
  DeviceRuntime& runtime();  // what kernels print, their heap and stack, and why one failed
  const RunOptions& options() const;

  // Zeroed, and aligned to 256 bytes. `name` is for messages. Host and managed buffers lie between
  // 2^45 and 2^46, aligned to 2 MiB, and do not count against the card's size. `storage`, if given,
  // is the caller's memory that holds the values.
  Address allocate(const std::string& name, std::uint64_t bytes, const Place& place = {},
                   Residence residence = Residence::device, std::byte* storage = nullptr);
  void release(Address buffer);
  std::uint64_t free_bytes() const;

  // These take no simulated time and leave the caches alone. They do not wait for launches.
  void copy_to_device(Address to, std::span<const std::byte> from);
  void copy_from_device(std::span<std::byte> to, Address from);
  std::span<std::byte> view(Address address, std::uint64_t bytes);  // without a copy

  // The program lives as long as the simulator.
  Program& load(const std::string& ptx, const std::string& file);

  // Refuses a launch that the machine cannot hold. It need have no blocks.
  Occupancy occupancy(const Launch& launch) const;

  // What is in one stream runs in order, and after the tickets that it names. Different streams
  // overlap, and their launches may share SMs. The host's own computing takes no time, so it
  // enqueues when its last wait ended. A launch that the machine cannot hold is refused.
  Ticket enqueue(Launch launch, int stream = 0, std::span<const Ticket> after = {});
  Ticket enqueue(Transfer transfer, int stream = 0, std::span<const Ticket> after = {});
  Ticket mark(int stream, std::span<const Ticket> after = {});  // an event, or a wait for one

  // Runs until the host learns that `ticket` is finished, host.sync_latency after it is.
  Status wait(Ticket ticket);
  Status pause(Time duration);                           // the host lets that much time pass
  std::optional<Time> finished_at(Ticket ticket) const;  // 0 for what was not timed

  // The host has read or written managed memory. Pages on the device come back, and it waits.
  void host_touched(Address address, std::uint64_t bytes);

  // Makes the calls that were made for a recording, up to its last synchronize().
  void replay(const std::string& recording);

  // The host will enqueue nothing more and needs no values, so a sampled launch that nothing
  // follows need not compute the blocks that it skips.
  void disregard_outputs();

  // Runs everything enqueued.
  Status synchronize();

  // The launches so far. Also completes the recording, if the run was whole.
  Results finish();

 private:
  class Device;
  std::unique_ptr<Device> device_;
};

}  // namespace warpsim
