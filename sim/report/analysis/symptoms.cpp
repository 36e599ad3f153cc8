#include "report/analysis/symptoms.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "memory/packet.h"
#include "report/analysis/capabilities.h"
#include "report/source_lines.h"

namespace warpsim {

Symptoms::Symptoms(const Results& results, const Launches& launches, Bounds given)
    : machine{results.machine},
      launch{*launches.front()},
      profile{launch.profile < 0 ? nullptr : &results.profile.kernels.at(launch.profile)},
      metrics{machine, launches},
      bounds{std::move(given)},
      time_us{metrics.time_us().value_or(0)},
      slices{slice_load()} {}

double Symptoms::key(std::string_view name) const { return setting(machine, name); }

double Symptoms::stalled(std::initializer_list<const char*> states) const {
  std::uint64_t cycles = 0;
  for (const char* state : states) cycles += metrics.stalled(state);
  return share_of(static_cast<double>(cycles), count("sm.warp_cycles"));
}

double Symptoms::bandwidth_use(std::string_view level) const {
  for (const Traffic& traffic : metrics.traffic()) {
    if (traffic.level == level) return ratio(traffic.bytes_per_second, traffic.peak).value_or(0);
  }
  return 0;
}

double Symptoms::used_sm_share() const { return std::min(1.0, blocks() / machine.sm_count); }

// No counter is kept by slice. But a queue in the crossbar that the SMs' own ports do not explain,
// while most slices have nothing to do, is a queue for the few others.
SliceLoad Symptoms::slice_load() const {
  const double cycles = time_us * key("l2.clock_mhz");
  const double all = key("l2.slices");
  const double working = std::max(
      share_of(count("l2.bytes"), std::min(key("l2.width"), key("crossbar.slice_port_width"))),
      count("l2.atomic_busy_cycles"));
  const double stalling = count("l2.mshr_stall_cycles") + count("l2.dram_stall_cycles") +
                          count("l2.far_stall_cycles") + count("l2.reply_stall_cycles");
  const double busy = share_of(working + stalling, cycles);  // slices at once
  const double mean = share_of(busy, all);
  constexpr double kOneSlice = 1.1;
  constexpr double kFewSlices = 0.25;
  if (all < 2 || busy > std::max(kOneSlice, kFewSlices * all)) return {mean};

  const double port_cycles = cycles * machine.sm_count * used_sm_share();
  const double port_width = key("crossbar.sm_port_width");
  if (share_of(count("l2.bytes"), port_width * port_cycles) > 1 - kFewSlices) return {mean};
  const double sending = std::max(count("crossbar.requests"),
                                  share_of(kSectorBytes * count("l2.sector_writes"), port_width));
  // A port's queue is full whenever it is busy, or all the slices are.
  const double queue = key("crossbar.queue");
  const double full = queue + 2e-3 * key("crossbar.link_latency") * key("l2.clock_mhz");
  const double explained =
      full * std::max(share_of(sending, port_cycles), busy > kOneSlice ? mean : 0);
  const double waited = count("crossbar.request_wait_cycles") - explained * port_cycles;
  // It must be a standing queue, which adds at least half to a trip to L2.
  const double trip = load_latencies(machine).l2 * key("l2.clock_mhz") / machine.clock_mhz;
  if (waited < std::max(queue * cycles, count("crossbar.requests") * trip / 2)) return {mean};
  return {mean, std::min(busy, memory_stalls())};
}

double Symptoms::execution_use() const {
  double most = std::max(bound_share("issue"), bound_share("tensor"));
  for (const PipeName& pipe : kScalarPipes) most = std::max(most, bound_share(pipe.key));
  return std::min(1.0, most / used_sm_share());
}

double Symptoms::memory_use() const {
  return std::min(1.0, std::max({bandwidth_use("l2"), bandwidth_use("dram"), bound_share("atomics"),
                                 slices.crowded}));
}

double Symptoms::busiest(double sm_share) const {
  double most = execution_use() * used_sm_share();
  for (const char* resource : {"shared", "constant", "l1"}) {
    most = std::max(most, bound_share(resource));
  }
  return std::min(1.0, std::max({most / sm_share, memory_use(), bound_share("dispatch")}));
}

double Symptoms::headroom() const { return 1 - busiest(1); }
double Symptoms::sm_headroom() const { return 1 - busiest(used_sm_share()); }

std::vector<Culprit> Symptoms::culprits(const Weight& weight) const {
  constexpr std::size_t kMostCulprits = 3;
  constexpr double kLeastCulpritShare = 0.1;
  if (profile == nullptr) return {};
  const Kernel& kernel = *profile->kernel;
  std::map<std::pair<int, int>, double> lines;
  double all = 0;
  for (std::size_t index = 0; index < profile->instructions.size(); ++index) {
    if (profile->instructions[index].executions == 0) continue;
    const Instruction& instruction = kernel.instructions[index];
    const double amount = weight(instruction, profile->instructions[index]);
    if (amount <= 0) continue;
    all += amount;
    const SourceLine where = line_of(instruction);
    if (where.line > 0 && where.file >= 0) lines[{where.file, where.line}] += amount;
  }
  std::vector<Culprit> worst;
  worst.reserve(lines.size());
  for (const auto& [where, amount] : lines) {
    worst.push_back({kernel.files.at(where.first), where.second, amount / all});
  }
  std::ranges::stable_sort(worst, std::greater{}, &Culprit::share);
  while (worst.size() > kMostCulprits ||
         (worst.size() > 1 && worst.back().share < kLeastCulpritShare)) {
    worst.pop_back();
  }
  return worst;
}

Finding Symptoms::blame(Finding finding, const Weight& weight, const Evidence& evidence) const {
  finding.culprits = culprits(weight);
  if (finding.culprits.empty()) return finding;
  if (profile->launches != metrics.launches()) {
    finding.evidence += ", over all lines";
    return finding;
  }
  const Kernel& kernel = *profile->kernel;
  const Culprit& worst = finding.culprits.front();
  InstructionProfile sum;
  for (std::size_t index = 0; index < profile->instructions.size(); ++index) {
    const InstructionProfile& use = profile->instructions[index];
    const SourceLine where = line_of(kernel.instructions[index]);
    if (where.line != worst.line || where.file < 0 || kernel.files[where.file] != worst.file)
      continue;
    if (use.executions > 0 && weight(kernel.instructions[index], use) > 0) sum += use;
  }
  finding.evidence = evidence(sum);
  if (finding.culprits.size() > 1) finding.evidence += fmt::format(", at line {}", worst.line);
  return finding;
}

}  // namespace warpsim
