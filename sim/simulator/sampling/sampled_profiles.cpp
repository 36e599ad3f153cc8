// Brings a run's profiles and its time series in line with the projected counters.
#include <algorithm>

#include "observe/series_rates.h"
#include "report/metrics.h"
#include "simulator/sampling/sampler.h"

namespace warpsim::sampling {
namespace {

void add_to(Interval& interval, const Counts& counts, double share) {
  const auto part = [&](const std::string& name) {
    return static_cast<std::uint64_t>(amount_of(counts, name) * share);
  };
  for (const SeriesRate& rate : kSeriesRates) interval.*rate.field += part(rate.counter);
  for (int state = 0; state < kStallCount; ++state) {
    interval.stalls[state] += part("stalls." + std::string{kStallNames[state]});
  }
}

// What a launch is taken to have done beyond the `timed` counts is spread evenly from `start` on.
void spread(std::vector<Interval>& series, const LaunchResult& launch, const Counts& timed,
            Cycle start) {
  Counts more = launch.counters;
  for (const auto& [name, count] : launch.counters)
    more.set(name, count - std::min(count, timed.of(name)));
  const auto length = static_cast<double>(launch.end - start);
  for (auto interval = std::ranges::upper_bound(series, start, {}, &Interval::end);
       interval != series.end() && interval->start < launch.end; ++interval) {
    const Cycle overlap = std::min(interval->end, launch.end) - std::max(interval->start, start);
    if (overlap > 0) add_to(*interval, more, static_cast<double>(overlap) / length);
  }
}

}  // namespace

void Sampler::project(Results& results, const std::vector<const QueuedLaunch*>& queued) const {
  std::vector<KernelProfile>& profiles = results.profile.kernels;
  std::vector<std::vector<const LaunchResult*>> launches(profiles.size());
  for (std::size_t k = 0; k < results.launches.size(); ++k) {
    const LaunchResult& launch = results.launches[k];
    if (launch.profile >= 0) launches[launch.profile].push_back(&launch);
    if (!launch.sampled || !launch.complete || results.profile.series.empty()) continue;
    spread(results.profile.series, launch, queued[k]->counts, queued[k]->steering->drained);
  }
  for (std::size_t k = 0; k < profiles.size(); ++k) {
    KernelProfile& profile = profiles[k];
    const Metrics sum{results.machine, launches[k]};
    if (!sum.sampled()) continue;
    for (const KernelProfile& part : profiles_) {
      if (part.kernel != profile.kernel) continue;
      for (std::size_t index = 0; index < part.instructions.size(); ++index) {
        profile.instructions[index] += part.instructions[index];
      }
      for (std::size_t lanes = 0; lanes < part.issues_by_lanes.size(); ++lanes) {
        profile.issues_by_lanes[lanes] += part.issues_by_lanes[lanes];
      }
    }
    fit_profile(profile, sum.counters());
  }
}

}  // namespace warpsim::sampling
