#include "simulator/sampling/scale_model.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/log.h"
#include "report/analysis/capabilities.h"
#include "report/metrics.h"

namespace warpsim::sampling {
namespace {

// In units of Context::size.
constexpr double kSampleEffort = 8;
constexpr double kPrefixEffort = 32;
constexpr double kMoreWhereBlocksDiffer = 4;

constexpr double kLongSample = 64;  // with two full waves, beyond which one has to do

constexpr double kNearlyAll = 0.9;

struct SampleSize {
  MachineShare share;
  std::uint64_t waves = 0;  // before the last, which may be partial
};

// More SMs are truer to the machine, so the effort goes to those first, and then to more waves.
SampleSize size_of_sample(const Context& context, const Survey& survey, int least_sms,
                          double block_effort, double effort) {
  const int sms = context.machine.sm_count;
  const std::uint64_t all_waves = (survey.blocks() - 1) / survey.wave();
  const double two_waves = 2 * to_real(survey.wave()) * least_sms / sms * block_effort;
  const std::uint64_t waves =
      std::min<std::uint64_t>(all_waves, two_waves > kLongSample * context.size ? 1 : 2);
  const double blocks = to_real(survey.blocks() - (all_waves - waves) * survey.wave());
  const double affordable = effort / block_effort / blocks * sms;
  const int least = std::max(least_sms, static_cast<int>(std::min(affordable, sms / 8.0)));
  const MachineShare share = choose_share(context.machine, least);
  const double more = (effort / block_effort * sms / share.sms - blocks) / to_real(survey.wave());
  const double most = to_real(all_waves / 4);
  return {share,
          std::min(all_waves, waves + static_cast<std::uint64_t>(std::clamp(more, 0.0, most)))};
}

}  // namespace

bool ScaleModel::pays(const Context& context, const Survey& survey, const Plan& plan,
                      double effort) {
  const SampleSize size =
      size_of_sample(context, survey, plan.least_sms, effort, kSampleEffort * context.size);
  const double last = to_real((survey.blocks() - 1) % survey.wave() + 1);
  const double blocks = (to_real(size.waves * survey.wave()) + last) * size.share.part;
  return 2 * blocks <= to_real(survey.blocks());
}

ScaleModel::ScaleModel(const Context& context, Survey& survey, Plan plan)
    : context_{context},
      survey_{survey},
      plan_{std::move(plan)},
      blocks_per_sm_{static_cast<int>(survey.wave() / context.machine.sm_count)} {}

double ScaleModel::run(Projection& projection) {
  probe();
  const double effort = kSampleEffort * context_.size * (differ_ ? kMoreWhereBlocksDiffer : 1);
  const int least_sms = std::min(plan_.least_sms * (differ_ ? 2 : 1), context_.machine.sm_count);
  auto [share, waves] = size_of_sample(context_, survey_, least_sms, mean_effort_, effort);
  const Blocks chosen = choose_blocks(share, waves);
  const bool computes_all =
      plan_.is_read || mean_effort_ * to_real(survey_.blocks()) <= context_.affordable_by_value();
  survey_the_rest(share, computes_all);
  // With all the SMs, and data that do not stay in the caches, nothing has to be arranged.
  const bool fits = survey_.extents().either * kSectorBytes <= to_real(context_.gpu.l2_bytes());
  is_natural_ = share.sms == context_.machine.sm_count && !fits;
  if (is_natural_) rates_ = {};
  // A smaller cache would then cost it hits, which is worth it only to see many write-backs begin.
  if (!is_natural_ || 3 * seen_.written_sectors > seen_.read_sectors)
    size_memory(share, chosen.size());

  const auto show = [&](std::span<const LineUse> lines) {
    footprint_.touch(lines);
    for (const LineUse& use : lines) context_.gpu.caches().warm(use.packet(), moved_);
  };
  // The first wave finds the caches cold, if they are to help at all.
  const double expected = reads_ * to_real(chosen.size()) / to_real(survey_.blocks());
  const double first_wave = std::min(1.0, to_real(survey_.wave()) / to_real(survey_.blocks()));
  sample_ = run_on_share(context_, survey_, share, {.blocks = chosen, .on_lines = show}, rates_,
                         {expected, expected * first_wave / 2});
  log_info(fmt::format(
      "sampled {} blocks on {} SMs, {} slices, {} channels and {:.3f} of the cache, in {} cycles; "
      "of the sectors read, {:.3f} are fetched and {:.3f} awaited, and the share fetched {:.3f}",
      chosen.size(), share.sms, share.slices, share.channels, share.cache_part, sample_.cycles,
      rates_.l2.fetched, rates_.l2.awaited,
      amount_of(sample_.counts, "l2.fill_sectors") /
          std::max(1.0, sample_.findings.work.read_sectors)));
  const Work& sampled = sample_.findings.work;
  computed_.add(sampled);
  seen_.add(sampled);
  if (computes_all) {
    for (std::size_t k = 0; k < chosen.size(); ++k) {
      efforts_[chosen[k]] = static_cast<float>(sample_.findings.efforts[k]);
    }
    projection.work = computed_;

  } else {
    projection.work.add(computed_, mean_effort_ * to_real(survey_.blocks()) / computed_.effort);
  }

  double error = 0;
  const double cycles = project_time(share, projection.work.effort, error);
  Work scaled;
  scaled.add(sampled, projection.work.effort / sampled.effort);
  scaled.amounts[Work::kBlocks] = projection.work[Work::kBlocks];
  error += distance(scaled, projection.work) / 2 + (computes_all ? 0 : curve_->doubt());
  project_counters(projection);
  if (computes_all) {  // the share's L2 may have been slower to fill than the machine's
    const double surveyed = to_real(moved_.dram_reads + moved_.dram_writes) * kSectorBytes;
    const double bytes =
        projection.added["dram.bytes_read"] + projection.added["dram.bytes_written"];
    error += memory_use(share) * std::abs(bytes - surveyed) / std::max({1.0, bytes, surveyed});
  }
  projection.error_cycles = error * cycles;
  projection.sampled = {.launches = 1,
                        .blocks = chosen.size(),
                        .sms = share.sms,
                        .warp_instructions = sample_.counts.of("sm.warp_instructions"),
                        .outputs_computed = computes_all};
  return cycles;
}

// The first and the last block are often special, so they speak only for themselves.
void ScaleModel::probe() {
  constexpr double kAlike = 0.1;
  constexpr std::uint64_t kFewProbes = 12;
  constexpr std::uint64_t kManyProbes = 128;
  const std::uint64_t blocks = survey_.blocks();
  probes_ = plan_.peeks;
  probes_.erase(0);
  probes_.erase(blocks - 1);
  if (probes_.size() < kFewProbes / 2)
    take_probes(std::clamp<std::uint64_t>(blocks / 8, 2, kFewProbes));
  const auto [least, most] = std::ranges::minmax_element(probes_, {}, &Efforts::value_type::second);
  differ_ = least->second < (1 - kAlike) * most->second;
  if (differ_ && !plan_.is_read) take_probes(std::min(blocks / 8, kManyProbes));
  curve_.emplace(survey_.launch().grid, probes_);

  constexpr std::uint64_t kMostSummed = 1 << 20;
  const Blocks spread = blocks_spread(0, blocks, kMostSummed);
  for (const std::uint64_t block : spread)
    mean_effort_ += effort_of(block) / to_real(spread.size());
  mean_effort_ = std::max(mean_effort_, 1.0);
}

void ScaleModel::take_probes(std::uint64_t count) {
  Blocks blocks = blocks_spread(1, survey_.blocks() - 1, count);
  std::erase_if(blocks, [&](std::uint64_t block) { return !used_.insert(block).second; });
  const Survey::Findings found =
      survey_.run({.blocks = blocks,
                   .on_lines = [&](std::span<const LineUse> lines) { footprint_.touch(lines); }});
  computed_.add(found.work);
  seen_.add(found.work);
  for (std::size_t k = 0; k < blocks.size(); ++k) probes_[blocks[k]] = found.efforts[k];
}

// The machine deals a row of blocks out to its SMs. Where blocks are alike, the share takes the
// first few of a row, whose data lie together as a whole row's do. Else it takes them from all
// over.
Blocks ScaleModel::choose_blocks(const MachineShare& share, std::uint64_t waves) {
  const std::uint64_t blocks = survey_.blocks();
  const auto sms = static_cast<std::uint64_t>(context_.machine.sm_count);
  const std::uint64_t last_wave = (blocks - 1) / survey_.wave();
  Blocks chosen;
  for (std::uint64_t k = 0; k <= waves; ++k) {
    const std::uint64_t first = (waves == 0 ? 0 : k * last_wave / waves) * survey_.wave();
    for (std::uint64_t row = first; row < std::min(blocks, first + survey_.wave()); row += sms) {
      const std::uint64_t length = std::min(sms, blocks - row);
      const std::uint64_t count = divide_up<std::uint64_t>(length * share.sms, sms);
      const Blocks wanted =
          differ_ ? blocks_spread(row, row + length, count) : blocks_between(row, row + count);
      for (std::uint64_t block : wanted) {
        if (used_.size() == blocks) break;
        while (!used_.insert(block).second) block = (block + 1) % blocks;
        chosen.push_back(block);
      }
    }
  }
  return chosen;
}

// Runs the blocks that were not chosen, or only the start of them, past the whole machine's caches.
void ScaleModel::survey_the_rest(const MachineShare& share, bool computes_all) {
  // Where accesses are most of the work, so is their traffic, and that takes a second wave to show.
  const Work& probed = computed_.effort > 0 ? computed_ : plan_.peeked;
  const double waves = 2 * probed[Work::kLines] > probed.instructions ? 2 : 0;
  const double prefix = std::clamp(waves * to_real(survey_.wave()) * mean_effort_,
                                   kPrefixEffort * context_.size, context_.affordable_by_value());
  const double wanted = to_real(survey_.wave() + used_.size()) + prefix / mean_effort_;
  const double end =
      computes_all ? to_real(survey_.blocks()) : std::min(wanted, to_real(survey_.blocks()));
  Survey::Request request{.blocks = blocks_between(0, static_cast<std::uint64_t>(end)),
                          .side_by_side = true};
  std::erase_if(request.blocks, [&](std::uint64_t block) { return used_.contains(block); });
  if (!computes_all) request.most_effort = prefix;

  const Machine& machine = context_.machine;
  const std::uint64_t resident = std::min(survey_.wave(), survey_.blocks());
  MissCensus census{context_.gpu.caches(),
                    {share.sms, machine.sm_count / share.sms, differ_,
                     resident * survey_.launch().warps_per_block(machine.warp_size)}};
  request.on_lines = [&](std::span<const LineUse> lines) {
    footprint_.touch(lines);
    census.take_batch(lines);
  };
  const Survey::Findings found = survey_.run(request);
  seen_.add(found.work);
  if (computes_all) {
    computed_.add(found.work);
    efforts_.resize(survey_.blocks());
    for (const auto& [block, effort] : probes_) efforts_[block] = static_cast<float>(effort);
    for (std::size_t k = 0; k < request.blocks.size(); ++k) {
      efforts_[request.blocks[k]] = static_cast<float>(found.efforts[k]);
    }
  }
  moved_ = census.moved();
  const Work& typical = computes_all ? found.work : probed;
  reads_ = typical.read_sectors * mean_effort_ * to_real(survey_.blocks()) /
           std::max(1.0, typical.effort);
  rates_ = census.rates(computes_all ? 0 : reads_);
  const Survey::Extents extents = survey_.extents();
  if (computes_all || extents.either * kSectorBytes > to_real(context_.gpu.l2_bytes())) return;

  // The data fit, so nothing is fetched twice.
  const double part = extents.read / std::max(1.0, reads_ * rates_.dram.fetched);
  if (part >= 1) return;
  const auto thin = [&](MissRate& rate) {
    rate = {rate.fetched * part, rate.awaited * part, rate.has_no_hits && part > kNearlyAll,
            rate.for_writes};
  };
  thin(rates_.dram);
  if (context_.gpu.caches().l3.empty()) thin(rates_.l2);
}

// The sample should fill its caches as far into its run as the launch does, so that as many of its
// dirty lines are written back. And it must not be charged for fetches that it only joins.
void ScaleModel::size_memory(MachineShare& share, std::size_t blocks) const {
  const double bytes = survey_.extents().either * kSectorBytes;
  const double capacity = to_real(context_.gpu.l2_bytes());
  const double for_two_waves =
      2 * bytes / capacity * to_real(survey_.wave()) / to_real(survey_.blocks());
  share.cache_part = bytes <= capacity ? 1
                                       : std::max(to_real(blocks) / to_real(survey_.blocks()),
                                                  share.part * std::min(1.0, for_two_waves));
  const MissRate& dram = rates_.dram;
  if (dram.fetched > 0) {
    widen_dram(share, context_.machine,
               (dram.awaited + rates_.writes) / (dram.fetched + rates_.writes));
  }
}

}  // namespace warpsim::sampling
