#include "simulator/profiles.h"

#include <algorithm>

#include "memory/packet.h"

namespace warpsim {

int KernelProfiles::add_launch(const RunningLaunch& launch) {
  const auto [entry, added] = indexes_.try_emplace(launch.code, static_cast<int>(profiles_.size()));
  if (added) {
    KernelProfile& profile = profiles_.emplace_back(KernelProfile{
        launch.launch.kernel, 0, launch.code->profile(), launch.code->issues_by_lanes(warp_size_)});
    for (InstructionProfile& each : profile.instructions) {
      each.stalls.of(Stall::selected) = each.executions;
    }
  }
  ++profiles_[entry->second].launches;
  return entry->second;
}

// L2 starts empty, and holds no more than has been fetched or written since.
void bound_l2_contents(std::vector<LaunchResult>& launches, std::uint64_t l2_bytes) {
  std::multimap<Cycle, LaunchResult*> by_start;
  for (LaunchResult& launch : launches) {
    if (launch.timed) by_start.emplace(launch.start, &launch);
  }
  std::uint64_t sectors = 0;
  for (const auto& [start, launch] : by_start) {
    launch->l2_bytes_at_start = std::min(l2_bytes, sectors * kSectorBytes);
    sectors += launch->counters.of("l2.fill_sectors") + launch->counters.of("l2.sector_writes");
  }
}

}  // namespace warpsim
