#include "simulator/sampling/stand_in.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/hash.h"
#include "simulator/profiles.h"

namespace warpsim::sampling {
namespace {

// Fetches what the absent SMs would have, as each request is about to reach L2.
class AbsentSms {
 public:
  AbsentSms(const Gpu& gpu, MissRates rates, Reading reading)
      : caches_{gpu.caches()}, rates_{rates}, reading_{reading} {
    add_credit(reading.advance);
  }

  void earn(std::span<const LineUse> uses) {
    int sectors = 0;
    for (const LineUse& use : uses) {
      if (use.access != Access::write) sectors += count_sectors(use.sectors);
    }
    const bool repays = read_ < reading_.expected;
    read_ += sectors;
    add_credit(sectors * (repays ? 1 - reading_.advance / reading_.expected : 1));
  }

  void before(const Packet& request) {
    if (request.access == Access::write || request.access == Access::fetch ||
        request.line >= kLocalRegion / kLineBytes) {
      return;
    }
    Packet read{.line = request.line, .sm = request.sm, .sectors = request.sectors};
    read.is_ordered = request.is_ordered;
    Address& let_through = on_their_way_[mix(read.line) % on_their_way_.size()];
    if (let_through >> kSectorsPerLine != read.line) let_through = read.line << kSectorsPerLine;
    read.sectors = caches_.absent_from_l2(read) & ~let_through;
    if (read.sectors == 0) return;

    const Warmed before = pushed_out_;
    if (!spend(l2_credit_, read.sectors)) {
      caches_.put_in_l2(read, pushed_out_);
    } else {
      let_through |= read.sectors;
      const bool has_l3 = !caches_.l3.empty();
      if (has_l3 && !spend(dram_credit_, caches_.absent_from_l3(read)))
        caches_.put_in_l3(read, pushed_out_);
    }
    // Dirty lines that were pushed out took no time, so reads take it for them.
    l2_credit_ += static_cast<double>(pushed_out_.l2_writebacks - before.l2_writebacks);
    dram_credit_ += static_cast<double>(pushed_out_.dram_writes - before.dram_writes);
  }

  const Warmed& pushed_out() const { return pushed_out_; }

 private:
  void add_credit(double sectors) {
    l2_credit_ += allowance(rates_.l2) * sectors;
    dram_credit_ += allowance(rates_.dram) * sectors;
  }

  // Where nearly everything misses, a survey's noise must not bring about hits.
  static double allowance(const MissRate& rate) {
    constexpr double kSlack = 1.1;
    return rate.has_no_hits ? kSlack * rate.awaited : rate.awaited;
  }

  static bool spend(double& credit, SectorMask sectors) {
    if (credit <= 0 && sectors != 0) return false;
    credit -= count_sectors(sectors);
    return true;
  }

  const CacheWarmer& caches_;
  MissRates rates_;
  Reading reading_;
  double read_ = 0;
  std::array<Address, 1024> on_their_way_{};  // misses that L2 may not have seen: line and sectors
  double l2_credit_ = 0;
  double dram_credit_ = 0;
  Warmed pushed_out_;
};

}  // namespace

ShareRun run_on_share(const Context& context, Survey& survey, const MachineShare& share,
                      Survey::Request request, MissRates rates, Reading reading) {
  using End = Gpu::Outcome::End;
  ShareRun run;
  const auto also = std::move(request.on_lines);
  Config config = config_of(share, context.machine);
  Gpu gpu{config};
  AbsentSms absent{gpu, rates, reading};
  request.on_lines = [&](std::span<const LineUse> lines) {
    if (also) also(lines);
    absent.earn(lines);
  };
  gpu.tap_requests([&](const Packet& packet) { absent.before(packet); });
  const Ticket ticket = gpu.enqueue(survey.tap(request, run.findings), 0, {}, Gpu::Steered::yes);
  QueuedLaunch& launch = *gpu.command(ticket).launch;
  Steering& steering = *launch.steering;
  steering.release(0, request.blocks.size());
  const std::uint64_t blocks = request.blocks.size();
  const auto wave = static_cast<std::uint64_t>(share.sms) * launch.occupancy.blocks_per_sm;
  steering.pause_at = blocks > 3 * wave ? wave + 1 : blocks;
  steering.hold = 0;
  gpu.resume(launch);

  std::uint64_t reported = 0;
  const Gpu::Limits limits{.go_on = [&] {
    const std::uint64_t before = std::exchange(reported, gpu.warp_instructions());
    return context.go_on(reported - before);
  }};
  Gpu::Outcome outcome = gpu.run(limits, {});
  Cycle opened = launch.start;
  std::uint64_t issued = 0;
  if (outcome.end == End::steering && launch.blocks_sent < blocks) {
    opened = gpu.now();
    issued = gpu.warp_instructions();
    steering.pause_at = blocks;
    outcome = gpu.run(limits, {});
  }
  if (outcome.end == End::steering) {
    run.full_cycles = gpu.now() - opened;
    run.full_instructions = gpu.warp_instructions() - issued;
    steering.close();
    gpu.resume(launch);
    outcome = gpu.run(limits, {});
  }
  if (outcome.end == End::fault) throw Halt{Status::fault, outcome.error};
  if (outcome.end == End::hang) throw Halt{Status::deadlock, outcome.error};
  if (outcome.end != End::done) throw Halt{};

  run.counts = launch.counts;
  run.chains = launch.chains;
  run.cycles = launch.end - launch.start;
  run.pushed_out = absent.pushed_out();
  KernelProfiles profiles{context.machine.warp_size};
  profiles.add_launch(launch.running);
  run.profile = std::move(profiles.take().front());
  return run;
}

}  // namespace warpsim::sampling
