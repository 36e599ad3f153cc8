#include "simulator/sampling/like_launches.h"

#include <algorithm>

#include "simulator/sampling/warming.h"

namespace warpsim::sampling {
namespace {

constexpr double kLaunchTolerance = 0.03;  // less than for a grid: only earlier ones are known
constexpr double kLongestLaunchTape = 8;   // in units of Context::size

}  // namespace

Projection Likeness::projection() const {
  Projection made{.error_cycles = error * cycles, .pattern = model->counts};
  const double more = instructions / std::max(1.0, amount_of(made.pattern, "sm.warp_instructions"));
  const double longer = cycles / static_cast<double>(std::max<Cycle>(1, model->end - model->start));
  add_scaled(made.added, made.pattern, more, longer);
  made.work.instructions = instructions;
  made.work.thread_instructions = thread_instructions;
  made.work.flops = flops;
  const auto scaled = [&](std::uint64_t chain) {
    return static_cast<std::uint64_t>(static_cast<double>(chain) * std::min(1.0, longer));
  };
  made.chains = {scaled(model->chains.longest), scaled(model->chains.sum)};
  return made;
}

LikeLaunches::LikeLaunches(const Context& context)
    : context_{context}, references_{kLaunchTolerance, context.cycles_for_a_sector()} {}

bool LikeLaunches::count_launch() {
  constexpr std::uint64_t kManyLaunches = 32;
  ++launches_;
  if (launches_ < std::max<std::uint64_t>(2, next_try_)) return false;  // the first finds all cold
  return launches_ > kManyLaunches ||
         static_cast<double>(context_.gpu.warp_instructions()) >= context_.size;
}

void LikeLaunches::measure() {
  for (; measured_ < models_.size() && models_[measured_]->end != kNever; ++measured_) {
    const QueuedLaunch& model = *models_[measured_];
    const Counts counts = context_.gpu.counters_so_far(model);
    // Small launches go round the SMs, each of which has to fetch the code once.
    const auto sms = static_cast<std::uint64_t>(context_.machine.sm_count);
    if (amount_of(counts, "l1i.misses") > 0 && cold_blocks_ < sms) {
      cold_blocks_ += model.blocks_sent;
      continue;
    }
    references_.set_measured(measured_, static_cast<double>(model.end - model.start),
                             dram_sectors(counts));
  }
  if (measured_ <= scatter_of_ + scatter_of_ / 8) return;
  scatter_of_ = measured_;
  scatter_ = references_.scatter();
}

LikeLaunches::Verdict LikeLaunches::consider(const QueuedLaunch& launch, Survey& survey,
                                             Likeness& likeness) {
  constexpr double kLeastError = 0.005;
  const double most_effort = kLongestLaunchTape * context_.size;
  if (static_cast<double>(survey.blocks()) > most_effort) return Verdict::too_large;
  measure();
  std::vector<LineUse> lines;
  const Survey::Findings found = survey.run({.blocks = blocks_between(0, survey.blocks()),
                                             .taped = true,
                                             .most_effort = most_effort,
                                             .on_lines = [&](std::span<const LineUse> more) {
                                               lines.insert(lines.end(), more.begin(), more.end());
                                             }});
  if (found.failed || found.work.leaves_device) return Verdict::timed;
  if (!found.whole) {
    next_try_ = 2 * launches_;
    return Verdict::too_large;
  }
  Piece piece{found.work, static_cast<double>(launches_)};
  if (!references_.may_skip(piece.work)) {
    references_.add(piece);
    models_.push_back(&launch);
    return Verdict::timed;
  }
  const Warmed warmed = warm(context_.gpu, lines);
  piece.traffic = static_cast<double>(warmed.dram_reads + warmed.dram_writes);
  const Forecast forecast = references_.forecast(piece);
  references_.note_skipped(piece);
  const auto nearest =
      std::ranges::max(forecast.weights, {}, &std::pair<std::size_t, double>::second);
  likeness = {models_[nearest.first],
              forecast.cycles,
              kLeastError + 2 * forecast.doubt + scatter_,
              piece.work.instructions,
              piece.work.thread_instructions,
              piece.work.flops};
  return Verdict::skipped;
}

}  // namespace warpsim::sampling
