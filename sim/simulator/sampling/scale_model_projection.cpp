// From what a scale model ran to the whole launch: its time, the error of that, and its counters.
#include <algorithm>
#include <cmath>

#include "report/analysis/capabilities.h"
#include "report/metrics.h"
#include "simulator/sampling/scale_model.h"

namespace warpsim::sampling {

double ScaleModel::effort_of(std::uint64_t block) const {
  if (!efforts_.empty()) return efforts_[block];
  const auto known = plan_.peeks.find(block);
  return known != plan_.peeks.end() ? known->second : curve_->at(block);
}

// Where SMs set the pace, the busiest one does. Where L2 or DRAM does, only the total counts.
double ScaleModel::project_time(const MachineShare& share, double total_effort,
                                double& error) const {
  constexpr double kLeastError = 0.02;
  constexpr std::uint64_t kMostWavesPlayed = 256;
  const Machine& machine = context_.machine;
  const Work& work = sample_.findings.work;
  const std::vector<double>& efforts = sample_.findings.efforts;
  const auto cycles = static_cast<double>(sample_.cycles);
  const std::uint64_t blocks = survey_.blocks();
  const bool has_waves = efforts.size() > static_cast<std::size_t>(share.sms) * blocks_per_sm_;
  const double steady = static_cast<double>(sample_.full_cycles) * share.sms * work.instructions /
                        (work.effort * std::max(1.0, to_real(sample_.full_instructions)));
  const auto extend = [&](double whole, double part) {
    const double scaled = cycles * whole / part;
    return has_waves && whole > part ? cycles + steady * (whole - part) : scaled;
  };
  const auto by_sms = [&](double saturating) {
    saturating = std::clamp<double>(saturating, 1, blocks_per_sm_);
    const std::uint64_t waves = blocks / survey_.wave();
    const std::uint64_t first = (waves - std::min(waves, kMostWavesPlayed)) * survey_.wave();
    double played = 0;
    const double late = makespan({machine.sm_count, blocks_per_sm_, saturating}, blocks - first,
                                 [&](std::uint64_t k) {
                                   played += effort_of(first + k);
                                   return effort_of(first + k);
                                 });
    return extend(late + (first == 0 ? 0 : (total_effort - played) / machine.sm_count),
                  makespan({share.sms, blocks_per_sm_, saturating}, efforts.size(),
                           [&](std::uint64_t k) { return efforts[k]; }));
  };
  // A block on its own takes about its latency chain.
  const double busy = has_waves ? steady * work.effort : cycles * share.sms;
  const double saturating = to_real(sample_.chains.sum) / busy;
  const double sm_bound = by_sms(saturating);
  const double memory_bound = extend(total_effort / machine.sm_count, work.effort / share.sms);

  const double use = memory_use(share);
  const double weight = use * use * use;
  const double time = weight * memory_bound + (1 - weight) * sm_bound;
  // A share's memory is the least true part of it, above all where hits have been arranged.
  const double waits = (amount_of(sample_.counts, "stalls.long_scoreboard") +
                        amount_of(sample_.counts, "stalls.lg_throttle")) /
                       amount_of(sample_.counts, "sm.warp_cycles");
  error = kLeastError + 0.02 * waits + use * (0.03 + share.mismatch / 4);
  if (!rates_.l2.has_no_hits) error += 0.15 * waits * use;
  // SMs that read the same lines at once queue for them, and a few SMs do not.
  const double latency = to_real(sample_.chains.sum) /
                         std::min(to_real(efforts.size()), to_real(share.sms) * blocks_per_sm_) /
                         cycles;
  error += 0.25 * latency * waits * (1 - 1 / std::max(1.0, rates_.l2.sharing()));
  // Chance decides which SMs get the blocks of a partial wave, and one may get a block more.
  if (has_waves && blocks_per_sm_ > 1 && blocks % survey_.wave() != 0) {
    error += (1 - weight) * 0.4 * machine.sm_count / to_real(blocks);
  }
  error += (2 * weight * (1 - weight) * std::abs(sm_bound - memory_bound) +
            std::abs(by_sms(2 * std::max(1.0, saturating)) - sm_bound)) /
           time;
  // A short sample is much of it start and end, which tells most where warps wait for memory.
  const double scaled = cycles * total_effort / machine.sm_count / (work.effort / share.sms);
  error += (waits * std::abs(scaled - memory_bound) / 2 + 2 * load_latencies(machine).dram) / time;
  if (differ_) error += std::abs(sm_bound - memory_bound) / time / 4 + kLeastError;
  return time;
}

// How near the share's L2 or DRAM came to the most that real traffic gets of them.
double ScaleModel::memory_use(const MachineShare& share) const {
  constexpr double kBusiest = 0.85;
  const Machine& machine = context_.machine;
  const Counts& counts = sample_.counts;
  const double seconds = static_cast<double>(sample_.cycles) / machine.clock_mhz / 1e6 * share.part;
  const auto use = [&](double amount, double peak) {
    return ratio(amount, peak * seconds).value_or(0);
  };
  const double row_ns =
      std::max({setting(machine, "dram.t_rrd"), setting(machine, "dram.t_faw") / 4, 1e-3});
  const double dram = std::max(
      use(dram_sectors(counts) * kSectorBytes, machine.peaks.dram_bytes),
      use(amount_of(counts, "dram.row_misses"), 1e9 * setting(machine, "dram.channels") / row_ns));
  const double l2 = use(amount_of(counts, "l2.bytes"), machine.peaks.l2_bytes);
  return std::min(1.0, std::max(dram / share.dram_times, l2) / kBusiest);
}

void ScaleModel::project_counters(Projection& projection) {
  const double times = projection.work.instructions / sample_.findings.work.instructions;
  Estimates& added = projection.added;
  projection.pattern = sample_.counts;
  add_scaled(added, sample_.counts, times, times);
  const bool has_l3 = added.contains("l3.bytes");

  // The share also fetched what it would only have joined, and in place of writing back. But a
  // survey sees neither prefetches nor local memory.
  const bool has_unseen =
      added["l2.prefetch_issued"] + added["l1.prefetch_issued"] + added["local.load_sectors"] > 0;
  const auto surplus = [&](const MissRate& rate, std::uint64_t moved, double sectors) {
    if (is_natural_) return 0.0;
    const double surveyed = efforts_.empty()
                                ? (rate.fetched + rate.for_writes) * projection.work.read_sectors
                                : to_real(moved);
    return std::max(
        0.0, sectors - (has_unseen ? std::max(surveyed, sectors / rate.sharing()) : surveyed));
  };
  const double all = (added["dram.bytes_read"] + added["dram.bytes_written"]) / kSectorBytes;
  const double unread =
      surplus(rates_.dram, moved_.dram_reads, added["dram.bytes_read"] / kSectorBytes);
  const double unfilled =
      has_l3 ? surplus(rates_.l2, moved_.l2_fills, added["l2.fill_sectors"]) : unread;
  for (auto& [name, amount] : added) {
    if (name.starts_with("dram.") && !name.starts_with("dram.bytes"))
      amount *= 1 - unread / std::max(1.0, all);
  }
  added["dram.bytes_read"] -= unread * kSectorBytes;
  added["l2.fill_sectors"] -= unfilled;
  if (has_l3) {
    added["l3.fill_sectors"] -= unread;
    added["l3.bytes"] -= unfilled * kSectorBytes;
  }

  const Warmed& out = sample_.pushed_out;
  const double to_dram = times * to_real(out.dram_writes);
  added["l2.writeback_sectors"] += times * to_real(out.l2_writebacks);
  if (has_l3) added["l3.writeback_sectors"] += to_dram;
  added["dram.bytes_written"] += to_dram * kSectorBytes;
  added["dram.requests"] += to_dram / kSectorsPerLine;
  footprint_.complete(projection, seen_, survey_.extents());
  projection.chains = {sample_.chains.longest,
                       static_cast<std::uint64_t>(to_real(sample_.chains.sum) * times)};
  const auto estimate = [&](const char* name) { return static_cast<std::uint64_t>(added[name]); };
  Counts counts = sample_.counts;
  for (const auto& counter : sample_.counts)
    counts.set(counter.first, estimate(counter.first.c_str()));
  fit_profile(sample_.profile, counts);
}

}  // namespace warpsim::sampling
