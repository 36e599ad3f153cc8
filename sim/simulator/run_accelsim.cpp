#include "simulator/run_accelsim.h"

#include <map>
#include <utility>
#include <vector>

#include "trace/accelsim/accelsim_trace.h"

namespace warpsim {
namespace {

// A trace does not say in which stream a copy was, so it is taken for a plain cudaMemcpy: from
// pageable memory, after all that came before it, and before all that follows.
void enqueue_commands(Simulator& simulator, std::vector<AccelSimCommand> commands) {
  Ticket last_copy = 0;
  std::map<int, Ticket> since_copy;  // the last launch of each stream
  for (AccelSimCommand& command : commands) {
    if (command.launch) {
      since_copy[command.stream] =
          simulator.enqueue(std::move(*command.launch), command.stream, {&last_copy, 1});
      continue;
    }
    std::vector<Ticket> launches;
    for (const auto& last : std::exchange(since_copy, {})) launches.push_back(last.second);
    last_copy = simulator.enqueue(
        Transfer{.to = command.copy_to, .bytes = command.copy_bytes, .pinned = false}, 0, launches);
  }
}

}  // namespace

Results run_accelsim(Simulator& simulator, const std::string& path) {
  const RunOptions& run = simulator.options();
  AccelSimOptions options{.warp_size = simulator.machine().warp_size,
                          .compute_capability = simulator.machine().compute_capability};
  // One more than will run, by which the simulator knows that it stops short.
  if (run.end_launch != RunOptions::kNoLimit) options.most_launches = run.end_launch + 1;
  bool interrupted = false;
  options.go_on = [&] {
    interrupted = run.on_progress && !run.on_progress({});
    return !interrupted;
  };
  enqueue_commands(simulator, read_accelsim_trace(path, options));
  Results results = simulator.finish();
  if (interrupted) {
    results.status = Status::interrupted;
    results.message = "interrupted";
  }
  return results;
}

}  // namespace warpsim
