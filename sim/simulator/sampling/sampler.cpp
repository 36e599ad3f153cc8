#include "simulator/sampling/sampler.h"

#include <algorithm>
#include <cmath>

namespace warpsim::sampling {
namespace {

// In units of Context::size.
constexpr double kSmallLaunch = 4;
constexpr double kLeastForAShare = 16;
constexpr double kShortWave = 2;  // a share of it would do little but start and stop
constexpr double kLongestSplicedWave = 4;
constexpr double kLongestScatteredWave = 64;  // to keep on all SMs
constexpr double kLeastScatteredForAShare = 128;

constexpr std::uint64_t kFewestBlocks = 8;
constexpr std::uint64_t kLeastWavesInStretch = 4;
constexpr std::uint64_t kLeastStretches = 6;
constexpr int kLeastSmsInShare = 4;

// All SMs queue for an address that their atomics share, and a few of them would queue less.
bool atomics_may_bind(const Work& work, const Machine& machine) {
  constexpr double kCyclesForATurn = 8;
  const double issue_cycles =
      work.instructions / machine.peaks.warp_instructions * machine.clock_mhz * 1e6;
  return work[Work::kAtomicTurns] * kCyclesForATurn > issue_cycles;
}

// Scattered accesses find open DRAM rows only by chance, and a share's are too sparse for that.
bool is_scattered(const Work& work) {
  return work[Work::kSectors] < 2 * work[Work::kLines] &&
         2 * work[Work::kLines] > work.instructions;
}

}  // namespace

void Sampler::go_on(QueuedLaunch& launch, const LaunchResult& outline) {
  if (launch.steering->drained != kNever) return conclude(launch, outline);
  SplicedGrid& grid = *spliced_.at(&launch).grid;
  grid.steer();
  if (!launch.steering->is_closed || grid.blocks_skipped() > 0) return;
  launch.steering->hold = 0;  // it has been simulated whole after all
  spliced_.erase(&launch);
}

void Sampler::decide(QueuedLaunch& launch, const Launch& what, const LaunchResult& outline,
                     bool is_read) {
  const KernelTraits& traits = traits_.try_emplace(what.kernel, what).first->second;
  const std::uint64_t blocks = what.grid.count();
  const Shape shape{what.kernel.get(), what.block.count(), what.dynamic_shared_bytes,
                    divide_up<std::uint64_t>(blocks, context_.machine.sm_count)};
  LikeLaunches& run = runs_.try_emplace(shape, context_).first->second;
  const bool is_in_a_run = run.count_launch() && !context_.gpu.has_company(launch);

  // Looking at a block changes the order of the blocks, so a launch that would show that and may
  // well be small is left alone.
  const double straight_through =
      to_real(blocks) * launch.needs.warps * to_real(traits.instructions.size());
  const bool may_be_large =
      blocks >= kFewestBlocks && (!traits.shows_order || straight_through >= context_.size);
  if (traits.depends_on_time || !(is_in_a_run || may_be_large)) return launch.steering.reset();

  auto survey = std::make_unique<Survey>(context_, traits, what, launch.occupancy.blocks_per_sm);
  context_.gpu.set_blocks(launch, survey->launch());
  Likeness likeness;
  using Verdict = LikeLaunches::Verdict;
  const Verdict verdict =
      is_in_a_run ? run.consider(launch, *survey, likeness) : Verdict::too_large;
  if (verdict == Verdict::skipped) {
    likenesses_[&launch] = likeness;
    blocks_skipped_ += blocks;
    launch.steering->close();
    launch.steering->hold = std::llround(likeness.cycles);
  } else if (verdict == Verdict::timed || blocks < kFewestBlocks ||
             !sample_grid(launch, outline, survey, is_read && traits.has_values)) {
    launch.steering.reset();
  }
}

// The first block, the last, and some between.
Sampler::Peeks Sampler::peek(Survey& survey) const {
  const std::uint64_t blocks = survey.blocks();
  Blocks chosen = blocks_spread(1, blocks - 1, std::clamp<std::uint64_t>(blocks / 8, 2, 16));
  chosen.insert(chosen.end(), {0, blocks - 1});
  std::ranges::sort(chosen);
  Peeks peeks;
  for (const std::uint64_t block : chosen) {
    const Survey::Findings found =
        survey.run({.blocks = {block}, .taped = true, .most_effort = context_.size / 2});
    peeks.work.add(found.work);
    peeks.failed = found.failed;
    if (peeks.failed) break;
    peeks.are_long = peeks.are_long || !found.whole;
    if (found.whole) peeks.efforts[block] = found.work.effort;
  }
  return peeks;
}

// Returns false if the launch is to be simulated whole.
bool Sampler::sample_grid(QueuedLaunch& launch, const LaunchResult& outline,
                          std::unique_ptr<Survey>& survey, bool is_read) {
  Peeks peeks = peek(*survey);
  const double effort = std::max(1.0, peeks.work.effort / peeks.work[Work::kBlocks]);
  const double total = effort * to_real(survey->blocks()) / context_.size;
  const double wave = effort * to_real(survey->wave()) / context_.size;
  const double waves = to_real(survey->blocks()) / to_real(survey->wave());
  const bool has_company = context_.gpu.has_company(launch);
  if (peeks.failed || peeks.work.leaves_device || (total < kSmallLaunch && !peeks.are_long) ||
      (has_company && waves < 2 * kLeastWavesInStretch)) {
    return false;
  }

  const int sms = context_.machine.sm_count;
  const bool is_indivisible =
      sms < 2 * kLeastSmsInShare || atomics_may_bind(peeks.work, context_.machine) ||
      (is_scattered(peeks.work) && !peeks.are_long && wave <= kLongestScatteredWave &&
       (waves >= 2 * kLeastWavesInStretch || total <= kLeastScatteredForAShare));
  const std::uint64_t stretch =
      survey->wave() * std::max(kLeastWavesInStretch, static_cast<std::uint64_t>(1 / wave));
  const bool streams = 4 * peeks.work[Work::kSectors] > peeks.work.instructions;
  if (!peeks.are_long && wave <= (is_indivisible || streams ? kLongestSplicedWave : kShortWave) &&
      survey->blocks() >= kLeastStretches * stretch) {
    const bool computes_all = is_read || total * context_.size <= context_.affordable_by_value();
    auto grid = std::make_unique<SplicedGrid>(context_, launch, *survey,
                                              SplicedGrid::Plan{stretch, effort, computes_all});
    Spliced& entry = spliced_[&launch] = {std::move(survey), std::move(grid), has_company};
    entry.grid->steer();
    return true;
  }

  double shortest_wave = is_indivisible ? kLongestSplicedWave : kShortWave;
  if (is_scattered(peeks.work)) shortest_wave = 1;  // as its effort is slow to simulate
  if (peeks.are_long) peeks.efforts.clear();        // those that ended are no fair sample
  ScaleModel::Plan plan{std::move(peeks.efforts), peeks.work, is_read,
                        is_indivisible ? sms : kLeastSmsInShare};
  if (((total < kLeastForAShare || wave <= shortest_wave) && !peeks.are_long) ||
      !ScaleModel::pays(context_, *survey, plan, effort)) {
    return false;
  }
  ScaleModel model{context_, *survey, std::move(plan)};
  Projection made;
  const double cycles = model.run(made);
  if (has_company) made.error_cycles += cycles / waves;
  blocks_skipped_ += survey->blocks();
  projections_[&launch] = std::move(made);
  profiles_.push_back(model.take_profile());
  launch.steering->close();
  hold(launch, outline, cycles);
  return true;
}

void Sampler::conclude(QueuedLaunch& launch, const LaunchResult& outline) {
  const Spliced entry = std::move(spliced_.extract(&launch).mapped());
  Projection made;
  const double cycles = entry.grid->conclude(made);
  blocks_skipped_ += entry.grid->blocks_skipped();

  if (entry.has_company) {  // another launch might have overlapped its last wave
    made.error_cycles +=
        cycles * to_real(entry.survey->wave()) / to_real(entry.grid->blocks_skipped());
  }
  projections_[&launch] = std::move(made);
  hold(launch, outline, cycles);
}

// Adds `cycles` to the launch, or more if its counters need that.
void Sampler::hold(QueuedLaunch& launch, const LaunchResult& outline, double cycles) {
  const bool has_run = launch.steering->drained != kNever;
  const Cycle timed = has_run ? launch.steering->drained - launch.start : 0;
  LaunchResult result = outline;
  result.complete = true;
  result.end = timed + static_cast<Cycle>(std::clamp(cycles + 0.5, 1.0, 0x1p60));
  result.l2_bytes_at_start = context_.gpu.l2_bytes();
  if (has_run) result.counters = context_.gpu.counters_so_far(launch);
  apply(projections_.at(&launch), context_.machine, result);
  launch.steering->hold = std::max(result.end, least_cycles(context_.machine, result)) - timed;
}

std::uint64_t Sampler::blocks_skipped() const {
  std::uint64_t blocks = blocks_skipped_;
  for (const auto& entry : spliced_) blocks += entry.second.grid->blocks_skipped();
  return blocks;
}

// Its figures stay those of the timed blocks alone, so they lack about the skipped ones' share.
void Sampler::mark_unfinished(const QueuedLaunch& launch, LaunchResult& result) const {
  const auto entry = spliced_.find(&launch);
  if (entry == spliced_.end() || entry->second.grid->blocks_skipped() == 0) return;
  result.sampled = entry->second.grid->timed_so_far(result.counters);
  result.sampled->error = to_real(entry->second.grid->blocks_skipped()) /
                          to_real(std::max<std::uint64_t>(1, launch.blocks_sent));
}

void Sampler::project(const QueuedLaunch& launch, LaunchResult& result) const {
  if (!result.complete) return mark_unfinished(launch, result);
  if (const auto grid = projections_.find(&launch); grid != projections_.end()) {
    apply(grid->second, context_.machine, result);
  } else if (const auto like = likenesses_.find(&launch); like != likenesses_.end()) {
    apply(like->second.projection(), context_.machine, result);
  }
}

}  // namespace warpsim::sampling
