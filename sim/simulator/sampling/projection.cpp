#include "simulator/sampling/projection.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "memory/packet.h"
#include "report/analysis/bounds.h"
#include "report/metrics.h"

namespace warpsim::sampling {
namespace {

using Cells = std::vector<std::uint64_t*>;
using Names = std::vector<std::string>;

std::uint64_t whole_number(double amount) {
  return static_cast<std::uint64_t>(std::clamp(amount + 0.5, 0.0, 0x1p63));
}

std::uint64_t sum_of(const Cells& cells) {
  return std::accumulate(cells.begin(), cells.end(), std::uint64_t{0},
                         [](std::uint64_t sum, const std::uint64_t* cell) { return sum + *cell; });
}

// Scales them to add up to `total` exactly, unless all are 0.
void apportion(const Cells& cells, std::uint64_t total) {
  const std::uint64_t sum = sum_of(cells);
  if (sum == 0) return;
  std::uint64_t seen = 0;
  std::uint64_t given = 0;
  for (std::uint64_t* cell : cells) {
    seen += *cell;
    const auto due = static_cast<std::uint64_t>(__uint128_t{seen} * total / sum);
    *cell = due - std::exchange(given, due);
  }
}

bool is_wait(std::string_view counter) {
  return counter.starts_with("stalls.") && counter != "stalls.selected";
}

// A reading of the counters catches requests between two levels, and scaling rounds. So each sum
// is set again from the level before it.
class Books {
 public:
  Books(Counts& counts, const Counts& pattern) : counts_{counts}, pattern_{pattern} {}

  // Makes `parts` add up to `unit` times the sum of `from` less `less`, if they do in the pattern.
  void settle(const Names& parts, const Names& from, const Names& less = {},
              std::uint64_t unit = 1) {
    if (sum(pattern_, parts) + unit * sum(pattern_, less) != unit * sum(pattern_, from)) return;
    const std::uint64_t all = sum(counts_, from);
    const std::uint64_t total = unit * (all - std::min(all, sum(counts_, less)));
    const Cells cells = cells_of(parts);
    if (sum_of(cells) == 0 && !cells.empty()) *cells.front() = total;
    apportion(cells, total);
  }

  void cap(const Names& parts, std::uint64_t most) {
    const Cells cells = cells_of(parts);
    if (sum_of(cells) > most) apportion(cells, most);
  }

  std::uint64_t sum(const Names& names) const { return sum(counts_, names); }

  template <typename Wanted>
  Names those(Wanted wanted) const {
    Names names;
    for (const auto& counter : counts_) {
      if (wanted(std::string_view{counter.first})) names.push_back(counter.first);
    }
    return names;
  }

 private:
  static std::uint64_t sum(const Counts& counts, const Names& names) {
    std::uint64_t total = 0;
    for (const std::string& name : names) total += counts.of(name);
    return total;
  }

  Cells cells_of(const Names& names) {
    Cells cells;
    for (const std::string& name : names) {
      if (counts_.contains(name)) cells.push_back(&counts_.cell(counts_.index_of(name)));
    }
    return cells;
  }

  Counts& counts_;
  const Counts& pattern_;
};

void balance_sms(Books& books, const Machine& machine, std::uint64_t most_warp_cycles) {
  const std::uint64_t issued = books.sum({"sm.warp_instructions"});
  books.settle({"stalls.selected"}, {"sm.warp_instructions"});
  books.settle(books.those([](std::string_view name) {
    return name.starts_with("sm.") && name.ends_with(".instructions");
  }),
               {"sm.warp_instructions"});
  books.cap({"sm.active_lanes"}, issued * machine.warp_size);
  books.cap({"sm.thread_instructions"}, books.sum({"sm.active_lanes"}));
  books.cap(books.those(is_wait), most_warp_cycles - std::min(most_warp_cycles, issued));
  books.settle({"sm.warp_cycles"},
               books.those([](std::string_view name) { return name.starts_with("stalls."); }));
  Names products;
  for (const TensorPeak& peak : machine.peaks.tensor) {
    if (!peak.integer) products.push_back("sm.tensor.operations." + peak.mode);
  }
  books.cap({"sm.tensor_flops", "sm.fp64_flops", "sm.fp16_flops"}, books.sum({"sm.flops"}));
  books.settle(products, {"sm.tensor_flops"});
}

void balance_memory(Books& books) {
  books.settle({"l1.sector_hits", "l1.sector_misses", "l1.sector_bypasses"},
               {"global.load_sectors", "local.load_sectors"});
  books.cap({"l1.sector_merges"}, books.sum({"l1.sector_misses"}));
  books.settle({"l2.sector_hits", "l2.sector_misses"},
               {"l1.sector_misses", "l1.sector_bypasses", "l1.prefetch_issued"},
               {"l1.sector_merges"});
  books.settle({"crossbar.replies"}, {"crossbar.requests"});
  books.settle({"l2.requests"}, {"crossbar.requests"});
  books.settle({"l3.sector_hits", "l3.sector_misses"}, {"l2.fill_sectors"});
  const std::string last = books.sum({"l3.bytes"}) > 0 ? "l3" : "l2";
  books.settle({"dram.bytes_read"}, {last + ".fill_sectors"}, {}, kSectorBytes);
  books.settle({"dram.bytes_written"}, {last + ".writeback_sectors"}, {}, kSectorBytes);
  books.settle({"dram.row_hits", "dram.row_misses"}, {"dram.requests"});
  books.cap({"dram.row_conflicts"}, books.sum({"dram.row_misses"}));
  for (const std::string level : {"l1", "l2"}) {
    books.cap({level + ".prefetch_useful"}, books.sum({level + ".prefetch_issued"}));
  }
}

// The survey's counts are better than scaled ones, and those that go with them follow.
void correct(Estimates& estimates, const Work& work) {
  const auto follow = [&](std::string_view leader, double known, auto follows) {
    const double guess = estimates[std::string{leader}];
    for (auto& [name, amount] : estimates) {
      if (name == leader) {
        amount = known;
      } else if (guess > 0 && follows(name)) {
        amount *= known / guess;
      }
    }
  };
  follow("sm.warp_instructions", work.instructions, [](std::string_view) { return false; });
  follow("sm.thread_instructions", work.thread_instructions,
         [](std::string_view name) { return name == "sm.active_lanes"; });
  follow("sm.flops", work.flops, [](std::string_view name) { return name.ends_with("_flops"); });
  estimates["sm.active_lanes"] = std::max(estimates["sm.active_lanes"], work.thread_instructions);
}

}  // namespace

void add_scaled(Estimates& sum, const Counts& counts, double work_times, double time_times) {
  for (const auto& [name, count] : counts) {
    if (count > 0)
      sum[name] += static_cast<double>(count) * (is_wait(name) ? time_times : work_times);
  }
}

double amount_of(const Counts& counts, std::string_view name) {
  return static_cast<double>(counts.of(name));
}

double dram_sectors(const Counts& counts) {
  return (amount_of(counts, "dram.bytes_read") + amount_of(counts, "dram.bytes_written")) /
         kSectorBytes;
}

void apply(const Projection& projection, const Machine& machine, LaunchResult& result) {
  const Counts pattern = projection.pattern.empty() ? result.counters : projection.pattern;
  Estimates estimates = projection.added;
  add_scaled(estimates, result.counters, 1, 1);
  for (const auto& [name, amount] : projection.replaced) estimates[name] = amount;
  correct(estimates, projection.work);
  for (const auto& [name, amount] : estimates) result.counters.set(name, whole_number(amount));
  result.counters.set("sm.blocks", result.grid.count());
  result.counters.set(
      "sm.warps",
      result.grid.count() * divide_up<std::uint64_t>(result.block.count(), machine.warp_size));

  const double slots = static_cast<double>(machine.sm_count) * result.occupancy.warps_per_sm;
  Books books{result.counters, pattern};
  balance_sms(books, machine, whole_number(slots * static_cast<double>(result.end - result.start)));
  balance_memory(books);
  result.chains = projection.chains;
  result.sampled = projection.sampled;
  result.sampled->error =
      projection.error_cycles / static_cast<double>(std::max<Cycle>(1, result.end - result.start));
}

Cycle least_cycles(const Machine& machine, const LaunchResult& result) {
  LaunchResult unmarked = result;  // the bounds of a sampled launch are cut to its time
  unmarked.sampled.reset();
  const std::optional<Bounds> bounds = bounds_of(machine, {&unmarked});
  double least_us = bounds ? bounds->limiter().time_us : 0;
  for (const Traffic& level : Metrics{machine, std::span{&result, 1}}.traffic()) {
    least_us =
        std::max(least_us, ratio(1e6 * static_cast<double>(level.bytes), level.peak).value_or(0));
  }
  return static_cast<Cycle>(std::ceil(least_us * machine.clock_mhz));
}

void fit_profile(KernelProfile& profile, const Counts& counters) {
  using Field = std::uint64_t InstructionProfile::*;
  const auto cells_of = [&](auto cell_in) {
    Cells cells;
    for (InstructionProfile& each : profile.instructions) cells.push_back(&cell_in(each));
    return cells;
  };
  const auto column = [&](Field field) {
    return cells_of([&](InstructionProfile& each) -> std::uint64_t& { return each.*field; });
  };
  const auto fit = [&](Field field, const Names& names) {
    std::uint64_t total = 0;
    for (const std::string& name : names) total += counters.of(name);
    apportion(column(field), total);
  };
  const auto waits_for_results = [&] {
    double cycles = 0;
    for (const InstructionProfile& each : profile.instructions) {
      cycles += static_cast<double>(each.stalls.of(Stall::long_scoreboard) +
                                    each.stalls.of(Stall::short_scoreboard));
    }
    return std::max(1.0, cycles);
  };

  using P = InstructionProfile;
  fit(&P::executions, {"sm.warp_instructions"});
  fit(&P::active_lanes, {"sm.active_lanes"});
  fit(&P::thread_instructions, {"sm.thread_instructions"});
  fit(&P::global_requests,
      {"global.load_requests", "global.store_requests", "global.atomic_requests"});
  fit(&P::sectors, {"global.load_sectors", "global.store_sectors", "global.atomic_sectors"});
  fit(&P::ideal_sectors, {"global.ideal_sectors"});
  fit(&P::local_sectors, {"local.load_sectors", "local.store_sectors"});
  fit(&P::shared_requests,
      {"shared.load_requests", "shared.store_requests", "shared.atomic_requests"});
  fit(&P::wavefronts,
      {"shared.load_wavefronts", "shared.store_wavefronts", "shared.atomic_wavefronts"});
  fit(&P::bank_conflicts, {"shared.bank_conflicts"});
  fit(&P::atomic_conflicts, {"global.atomic_conflicts", "shared.atomic_conflicts"});
  fit(&P::divergent_branches, {"simt.divergent_branches"});
  fit(&P::instruction_misses, {"l0i.misses"});

  const double waits_before = waits_for_results();
  for (int state = 0; state < kStallCount; ++state) {
    apportion(cells_of([&](P& each) -> std::uint64_t& { return each.stalls[state]; }),
              counters.of("stalls." + std::string{kStallNames[state]}));
  }
  const Cells waited_for = column(&P::waited_for);
  apportion(waited_for, static_cast<std::uint64_t>(static_cast<double>(sum_of(waited_for)) *
                                                   waits_for_results() / waits_before));
  for (P& each : profile.instructions) each.stalls.of(Stall::selected) = each.executions;

  Cells by_lanes;
  for (std::uint64_t& issues : profile.issues_by_lanes) by_lanes.push_back(&issues);
  apportion(by_lanes, counters.of("sm.warp_instructions"));
}

}  // namespace warpsim::sampling
