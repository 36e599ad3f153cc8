#include "simulator/run_workload.h"

#include <algorithm>
#include <deque>
#include <map>

#include "base/files.h"
#include "workload/buffer_file.h"
#include "workload/workload.h"

namespace warpsim {
namespace {

struct BufferDump {
  BufferDump(const Buffer& from, const std::string& path) : buffer{from}, file{path} {}

  const Buffer& buffer;
  OutputFile file;
};

using LastTickets = std::map<int, Ticket>;  // by stream

void take_host_step(Simulator& simulator, const PlannedHostStep& step, LastTickets& last) {
  for (const auto& [stream, ticket] : last) {
    if (step.waits && step.stream.value_or(stream) == stream) simulator.wait(ticket);
  }
  for (const Transfer& transfer : step.transfers) {
    if (step.stream) {
      last[*step.stream] = simulator.enqueue(transfer, *step.stream);
    } else {
      simulator.host_touched(transfer.to, transfer.bytes);
    }
  }
}

// Returns how many launches that makes.
std::size_t take_steps(Simulator& simulator, Program& program,
                       const std::vector<PlannedStep>& steps) {
  std::size_t count = 0;
  LastTickets last;
  for (const PlannedStep& step : steps) {
    if (const auto* host = std::get_if<PlannedHostStep>(&step)) {
      for (int k = 0; k < host->repeat; ++k) take_host_step(simulator, *host, last);
      continue;
    }
    const auto& plan = std::get<PlannedLaunch>(step);
    for (int k = 0; k < plan.repeat; ++k, ++count) {
      last[plan.stream] =
          simulator.enqueue(program.make_launch(*plan.kernel, plan.grid, plan.block,
                                                plan.shared_bytes, plan.arguments, plan.place),
                            plan.stream);
    }
  }
  return count;
}

void check_expectations(const std::vector<Expectation>& expectations, Results& results) {
  for (const Expectation& expectation : expectations) {
    const Comparison comparison = expectation.compare();
    results.checks.push_back({expectation.buffer().name,
                              static_cast<std::uint64_t>(expectation.buffer().count()),
                              static_cast<std::uint64_t>(comparison.checked),
                              static_cast<std::uint64_t>(comparison.wrong), comparison.max_error});
    if (const auto error = expectation.reference_error()) {
      results.checks.back().accuracy = Check::Accuracy{error->relative_rms, error->largest};
    }
    if (comparison.wrong == 0) continue;
    results.status = Status::wrong_result;
    results.message += (results.message.empty() ? "" : "\n") + comparison.message;
  }
}

}  // namespace

Results run_workload(Simulator& simulator, const std::string& path,
                     const std::vector<YamlNode>& params, const std::vector<YamlNode>& dumps) {
  Workload workload{path, params};
  const Ptx ptx = workload.ptx();
  Program& program = simulator.load(ptx.text, ptx.file);
  workload.check_room(simulator.free_bytes());
  workload.check_formulas();
  for (const PlannedLaunch& plan : workload.launches_ahead(program)) {
    if (plan.repeat == 0) continue;
    simulator.occupancy(  // throws if it does not fit
        program.outline_launch(*plan.kernel, plan.grid, plan.block, plan.shared_bytes, plan.place));
  }
  workload.make_buffers([&](Buffer& buffer, std::uint64_t bytes, const Place& place) {
    buffer.address = simulator.allocate(buffer.name, bytes, place, buffer.residence);
    if (bytes > 0) buffer.bytes = simulator.view(buffer.address, bytes);
  });
  workload.set_symbols(program);

  std::deque<BufferDump> files;
  for (const YamlNode& dump : dumps) {
    files.emplace_back(workload.names().buffer(dump.key, dump.key_place), dump.text);
  }
  const std::vector<PlannedStep> steps = workload.steps(program);
  const std::vector<Expectation> expectations = workload.expectations();  // before a wait runs any
  const std::size_t launches = take_steps(simulator, program, steps);

  if (dumps.empty()) simulator.disregard_outputs();  // `expect` makes do with what it gets
  simulator.synchronize();
  Results results = simulator.finish();
  if (results.status == Status::interrupted) return results;
  if (results.status == Status::ok && results.launches.size() == launches &&
      std::ranges::all_of(results.launches, &LaunchResult::complete) &&
      outputs_are_computed(results)) {
    check_expectations(expectations, results);
  }
  for (; !files.empty(); files.pop_front()) {  // one that failed gives its room back
    attempt_output(results, [&dump = files.front()] {
      write_buffer(dump.buffer, dump.file);
      dump.file.commit();
    });
  }
  return results;
}

}  // namespace warpsim
