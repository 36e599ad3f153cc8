// Causes of lost time in the shape of a launch. More warps cannot help a resource that is already
// busy, so no share is more than the headroom.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "report/analysis/symptoms.h"
#include "report/text.h"

namespace warpsim {
namespace {

// Whether warps wait while every resource has room, so that more of them would help.
bool lacks_warps(const Symptoms& run) {
  constexpr double kLeastHeadroom = 0.3;
  const double waiting = run.bound_share("latency") + run.stalled({"barrier"});
  return run.headroom() >= kLeastHeadroom && waiting >= 1 - run.headroom();
}

Finding low_occupancy(const Symptoms& run) {
  const Occupancy& occupancy = run.launch.occupancy;
  const double most = theoretical_occupancy(run.machine, occupancy).value_or(1);
  if (most > 0.5 || run.blocks() < run.block_places() || !lacks_warps(run)) return {};
  std::string limit = "registers";
  std::string advice = "Use fewer registers.";
  if (occupancy.limit == "shared_memory") {
    limit = "shared memory";
    advice = "Use less in each block.";
  } else if (occupancy.limit != "registers") {
    limit = "the size of a block";
    advice = occupancy.limit == "blocks" ? "Use larger blocks." : "Use smaller blocks.";
  }
  return {"low_occupancy",
          "Low occupancy",
          std::min(1 - most, run.headroom()),
          fmt::format("{} of {} warps fit an SM, limited by {}", occupancy.warps_per_sm,
                      run.machine.max_warps, limit),
          advice,
          {}};
}

Finding small_grid(const Symptoms& run) {
  const double filled = share_of(run.blocks(), run.block_places());
  const bool idles_sms = run.used_sm_share() < 1;
  if (!idles_sms && (filled > 0.5 || !lacks_warps(run))) return {};
  const double occupancy =
      filled * theoretical_occupancy(run.machine, run.launch.occupancy).value_or(0);
  return {"small_grid",
          "Small grid",
          std::min(1 - filled, run.headroom()),
          fmt::format("{} for {}, which fill {} of the warp slots",
                      counted(run.launch.grid.count(), "block"),
                      counted(run.machine.sm_count, "SM"), percent(occupancy)),
          "Split the work among more blocks.",
          {}};
}

// The share of the places for blocks that stays empty if blocks run in waves of equal length.
double empty_places(const Symptoms& run) {
  const double waves = share_of(run.blocks(), run.block_places());
  return 1 - share_of(waves, std::ceil(waves));
}

// The share that did stay empty.
double occupancy_shortfall(const Symptoms& run) {
  return 1 - ratio(run.metrics.achieved_occupancy(),
                   theoretical_occupancy(run.machine, run.launch.occupancy))
                 .value_or(1);
}

Finding partial_wave(const Symptoms& run) {
  const double places = run.block_places();
  const double last = std::fmod(run.blocks(), std::max(1.0, places));
  // A single wave is uneven when some SMs get a block more than others.
  const double per_sm = run.blocks() / run.machine.sm_count;
  const double empty = run.blocks() > places ? empty_places(run)
                       : per_sm > 1          ? 1 - per_sm / std::ceil(per_sm)
                                             : 0;
  if (last == 0) return {};
  // Fewer blocks each get more of L2 and DRAM.
  const double memory_use = std::max(run.bandwidth_use("l2"), run.bandwidth_use("dram"));
  return {"partial_wave",
          "A partly filled last wave",
          std::min({empty * (1 - memory_use), occupancy_shortfall(run), run.headroom()}),
          fmt::format("it has {:.0f} of the {:.0f} blocks that fit", last, places),
          "Launch whole waves, or many.",
          {}};
}

// The longest block takes much more than its share, and the others' places stand empty meanwhile.
Finding uneven_blocks(const Symptoms& run) {
  constexpr double kLeastUnevenness = 2;
  const LatencyChains& chains = run.launch.chains;
  const auto longest = static_cast<double>(chains.longest);
  const double mean = share_of(static_cast<double>(chains.sum), run.blocks());
  if (!run.launch.complete || share_of(longest, mean) < kLeastUnevenness) return {};
  const double fair = std::max(mean, share_of(static_cast<double>(chains.sum), run.block_places()));
  const auto cycles = static_cast<double>(run.launch.end - run.launch.start);
  return {
      "uneven_blocks",
      "Uneven blocks",
      std::min(share_of(longest - fair, cycles), run.headroom()),
      fmt::format("the longest runs {} times as long as the mean", three_figures(longest / mean)),
      "Share the work out more evenly.",
      {}};
}

}  // namespace

std::vector<Diagnosis> launch_diagnoses() {
  return {low_occupancy, small_grid, partial_wave, uneven_blocks};
}

}  // namespace warpsim
