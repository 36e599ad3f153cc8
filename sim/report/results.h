// What a run found. Every output format derives from this.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/config.h"
#include "gpu/occupancy.h"
#include "gpu/peaks.h"
#include "isa/host.h"
#include "isa/kernel.h"
#include "observe/profile.h"
#include "plugin/plugins.h"
#include "report/analysis/costs.h"

namespace warpsim {

enum class Status { ok, truncated, wrong_result, fault, deadlock, interrupted };
std::string_view name_of(Status status);  // as the results spell it
bool is_partial(Status status);           // the run stopped before its end
bool is_failure(Status status);           // the simulated program is at fault

struct Machine {
  std::string name;
  std::string description;
  std::vector<KeyInfo> keys;
  std::vector<CounterInfo> counters;
  int sm_count = 0;
  int warp_size = 0;
  int max_warps = 0;  // in an SM
  double clock_mhz = 0;
  Peaks peaks;
  std::vector<Plugin> plugins = {};
  Costs costs = {};
  int compute_capability = 0;   // 89 for 8.9
  std::string validation = {};  // how far it has been compared with hardware, in one line

  const KeyInfo* find_key(std::string_view key) const;  // null if there is none
  std::vector<std::string> keys_that_choose(const Plugin::Policy& policy) const;
};

// What was simulated of launches whose figures are projected.
struct Sampled {
  double error = 0;            // an estimate, as a share of the time
  std::uint64_t launches = 0;  // of which any block was timed
  std::uint64_t blocks = 0;
  int sms = 0;  // that those ran on; of several launches, the fewest
  std::uint64_t warp_instructions = 0;
  bool outputs_computed = true;  // the other blocks all ran by value
};

struct LaunchResult {
  std::string name;
  Dim3 grid;
  Dim3 block;
  int stream = 0;
  int registers = 0;               // for a thread
  std::uint32_t shared_bytes = 0;  // for a block, static and dynamic
  Occupancy occupancy;
  bool complete = false;  // false if the run stopped inside it
  bool timed = false;     // false if it was computed by value alone
  Cycle start = 0;        // on the core clock
  Cycle end = 0;
  double launch_us = 0;

  // Every counter if timed. Always has sm.warp_instructions, sm.thread_instructions and sm.flops.
  // Warp-cycles by state are under "stalls.", and add up to sm.warp_cycles. The bytes behind the
  // four bandwidths are shared.bytes, l1.bytes, l2.bytes, and dram.bytes_read and _written.
  Counts counters;

  bool needs_counted = false;  // by value, but with the counters that bounds derive from

  // These only if timed, and the last two also if its needs were counted.
  int profile = -1;  // in Profile::kernels
  LatencyChains chains = {};
  std::uint64_t l2_bytes_at_start = 0;  // the most that earlier launches can have left in L2

  std::optional<Sampled> sampled = {};   // empty if every block was timed
  std::string_view registers_from = {};  // "est.", "ptxas" or "trace"
};

// Only those that were timed and have ended.
struct TransferResult {
  Transfer::Kind kind = Transfer::Kind::to_device;
  int stream = 0;
  std::uint64_t bytes = 0;  // that moved
  bool pinned = true;
  Cycle start = 0;       // when nothing in the streams held it back any more
  Cycle first_byte = 0;  // after its latency, and any wait for its engine
  Cycle end = 0;
};

// The driver's work on one batch of a kernel's page faults.
struct FaultBatchResult {
  Cycle start = 0;
  Cycle end = 0;
  std::uint64_t bytes_in = 0;
  std::uint64_t bytes_out = 0;
};

// The outcome of one entry under a workload's `expect`.
struct Check {
  std::string buffer;
  std::uint64_t elements = 0;
  std::uint64_t checked = 0;  // fewer where a sample was taken
  std::uint64_t wrong = 0;
  double max_error = 0;  // absolute

  // How far the checked elements are from the entry's `reference`: the same computation in FP64,
  // on the inputs as they were before they were rounded to their formats.
  struct Accuracy {
    double relative_rms_error = 0;  // the errors' root mean square over the reference's
    double max_error = 0;           // absolute
  };
  std::optional<Accuracy> accuracy = {};  // only where the entry has a reference
};

struct Results {
  Status status = Status::ok;
  std::string message;  // why the status is not ok
  std::string input;
  Machine machine;
  std::vector<LaunchResult> launches;  // those that started, in the order given
  std::vector<Check> checks;
  double host_seconds = 0;
  std::uint64_t host_peak_rss_bytes = 0;
  Profile profile = {};
  std::vector<TransferResult> transfers = {};  // in the order given
  std::vector<FaultBatchResult> fault_batches = {};
  Cycle host_end = 0;                   // when the host's last wait or pause ended
  std::optional<int> exit_status = {};  // of a program that ran to its end; 128 + N for a signal
  std::vector<std::string> write_errors = {};  // a message for each output that was not written
};

// Calls `write`, and notes it if that fails: one output that has no room must not cost the others.
void attempt_output(Results& results, const std::function<void()>& write);

bool outputs_are_computed(const Results& results);  // sampling left no block out

}  // namespace warpsim
