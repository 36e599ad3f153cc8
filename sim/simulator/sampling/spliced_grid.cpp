#include "simulator/sampling/spliced_grid.h"

#include <algorithm>
#include <cmath>

#include "report/metrics.h"

namespace warpsim::sampling {
namespace {

constexpr double kStretchTolerance = 0.1;
constexpr double kLeastError = 0.04;  // of the projected part, for what splicing itself disturbs

}  // namespace

SplicedGrid::SplicedGrid(const Context& context, QueuedLaunch& launch, Survey& survey,
                         const Plan& plan)
    : context_{context},
      launch_{launch},
      steering_{*launch.steering},
      survey_{survey},
      plan_{plan},
      references_{kStretchTolerance, context.cycles_for_a_sector()} {}

void SplicedGrid::steer() {
  // The next blocks must be there before the dispatcher can run out.
  const std::uint64_t margin = std::min(survey_.wave(), context_.gpu.most_blocks_in_a_step());
  if (awaits_ == Awaits::opening) {
    windows_.back().counts = context_.gpu.counters_so_far(launch_);
    windows_.back().opened = context_.gpu.now();
    awaits_ = Awaits::closing;
    steering_.pause_at = released_ - margin;
    return;
  }
  if (awaits_ == Awaits::closing) {
    Window& window = windows_.back();
    for (const auto& [name, count] : context_.gpu.counters_so_far(launch_)) {
      window.counts.set(name, count - std::min(count, window.counts.of(name)));
    }
    window.closed = context_.gpu.now();
    awaits_ = Awaits::nothing;
  }
  measure_windows();
  for (const std::uint64_t before = released_; released_ == before;) take_stretch();
  if (next_ == survey_.blocks()) {
    steering_.close();
  } else if (awaits_ == Awaits::opening) {
    steering_.pause_at = windows_.back().first_wave * survey_.wave() + 1;
  } else {
    steering_.pause_at = released_ - margin;
  }
}

void SplicedGrid::measure_windows() {
  const std::vector<Cycle>& starts = steering_.wave_starts;
  for (; measured_ < windows_.size() && windows_[measured_].end_wave < starts.size(); ++measured_) {
    const Window& window = windows_[measured_];
    const double issued = amount_of(window.counts, "sm.warp_instructions");
    if (issued == 0 || window.closed <= window.opened) continue;
    const auto waves = static_cast<double>(window.end_wave - window.first_wave);
    const auto cycles = static_cast<double>(starts[window.end_wave] - starts[window.first_wave]);
    const double whole = cycles * (waves + 1) / waves;
    const auto read_for = static_cast<double>(window.closed - window.opened);
    references_.set_measured(window.reference, whole,
                             dram_sectors(window.counts) * whole / read_for);
  }
}

// A much longer block holds its place while many others come and go. Skipping those would leave it
// sticking out at the end, and their times while it runs are not their own.
bool SplicedGrid::is_alone(const Work& work) const {
  const double waves = static_cast<double>(plan_.stretch) / static_cast<double>(survey_.wave());
  const double longest =
      std::max({work.longest_chain, last_chain_, survey_.tapes().longest_chain()});
  return longest <= std::max(4.0, waves) * work[Work::kChains] / work[Work::kBlocks];
}

bool SplicedGrid::may_skip(const Work& work) const {
  return unsettled_ == 0 && is_alone(work) && references_.may_skip(work);
}

void SplicedGrid::take_stretch() {
  const std::uint64_t left = survey_.blocks() - next_;
  const bool is_last = left < plan_.stretch + 2 * survey_.wave();
  const std::uint64_t end = is_last ? survey_.blocks() : next_ + plan_.stretch;
  if (!is_last && skip_by_probes(end)) return;

  constexpr double kLongestTape = 4;  // times what was expected
  const double expected = plan_.block_effort * static_cast<double>(end - next_);
  lines_.clear();
  const Survey::Findings found =
      survey_.run({.blocks = blocks_between(next_, end),
                   .taped = true,
                   .most_effort = kLongestTape * (expected + context_.size),
                   .on_lines = [&](std::span<const LineUse> lines) {
                     lines_.insert(lines_.end(), lines.begin(), lines.end());
                   }});
  footprint_.touch(lines_);
  Piece piece{found.work, static_cast<double>(next_) / static_cast<double>(plan_.stretch)};
  surveyed_.add(found.work);
  if (!found.whole) unsettled_ = 2;  // the rest of its blocks run as they are timed
  if (is_last || !may_skip(found.work)) return time_stretch(end, piece, found.whole && !is_last);
  const Warmed warmed = warm(context_.gpu, lines_);
  filled_ += static_cast<double>(warmed.dram_reads) + found.work.written_sectors;
  piece.traffic = static_cast<double>(warmed.dram_reads + warmed.dram_writes);
  survey_.tapes().drop(next_, end);
  references_.note_skipped(skipped_.emplace_back(piece));
  next_ = end;
}

// Where nothing reads the values, a few blocks can speak for a stretch if they agree. The caches
// need all the blocks, though: until they are full, and again before a stretch is timed.
bool SplicedGrid::skip_by_probes(std::uint64_t end) {
  constexpr double kMostDoubt = 0.02;
  constexpr std::uint64_t kBlocksForAProbe = 64;
  const double capacity = static_cast<double>(context_.gpu.l2_bytes()) / kSectorBytes;
  const bool is_warm = filled_ > capacity || surveyed_.effort > context_.affordable_by_value() / 2;
  if (plan_.computes_all || !is_warm || references_.check_is_near()) return false;

  const std::uint64_t count = std::clamp<std::uint64_t>(plan_.stretch / kBlocksForAProbe, 4, 32);
  const Survey::Findings found = survey_.run({.blocks = blocks_spread(next_, end, count),
                                              .taped = true,
                                              .most_effort = 4 * context_.size});
  if (!found.whole) return false;
  const auto probes = static_cast<double>(found.efforts.size());
  const auto [least, most] = std::ranges::minmax(found.efforts);
  if ((most - least) / 3 > kMostDoubt * found.work.effort / std::sqrt(probes)) return false;
  Piece piece{{}, static_cast<double>(next_) / static_cast<double>(plan_.stretch)};
  piece.work.add(found.work, static_cast<double>(end - next_) / probes);
  if (!may_skip(piece.work)) return false;
  probed_ = true;
  survey_.tapes().drop(next_, end);
  references_.note_skipped(skipped_.emplace_back(piece));
  next_ = end;
  return true;
}

void SplicedGrid::time_stretch(std::uint64_t end, const Piece& piece, bool is_reference) {
  const std::uint64_t wave = survey_.wave();
  if (is_reference && unsettled_ == 0 && !piece.work.leaves_device && is_alone(piece.work)) {
    windows_.push_back(
        {references_.add(piece), released_ / wave + 1, (released_ + end - next_) / wave});
    awaits_ = Awaits::opening;
  }
  if (is_reference && unsettled_ > 0) --unsettled_;
  last_chain_ = piece.work.longest_chain;
  timed_.add(piece.work);
  steering_.release(next_, end);
  released_ += end - next_;
  next_ = end;
}

double SplicedGrid::conclude(Projection& projection) {
  measure_windows();
  std::vector<double> instructions(references_.size());  // that each reference stands for
  std::vector<double> cycles(references_.size());
  double added = 0;
  double error = 0;
  Work skipped;
  for (const Piece& piece : skipped_) {
    const Forecast forecast = references_.forecast(piece);
    for (const auto& [reference, weight] : forecast.weights) {
      instructions[reference] += weight * piece.work.instructions;
      cycles[reference] += weight * forecast.cycles;
    }
    added += forecast.cycles;
    error += forecast.cycles * (kLeastError + forecast.doubt);
    skipped.add(piece.work);
  }
  double squares = 0;  // the references err independently
  for (const Window& window : windows_) {
    const double share = cycles[window.reference];
    if (share == 0) continue;
    squares += share * share;
    add_scaled(projection.added, window.counts,
               instructions[window.reference] / amount_of(window.counts, "sm.warp_instructions"),
               share / static_cast<double>(window.closed - window.opened));
  }
  error += 2 * references_.scatter() * std::sqrt(squares);

  const Counts own = context_.gpu.counters_so_far(launch_);
  Work& all = projection.work = skipped;
  all.instructions += amount_of(own, "sm.warp_instructions");
  all.thread_instructions += amount_of(own, "sm.thread_instructions");
  all.flops += amount_of(own, "sm.flops");
  all.read_sectors += timed_.read_sectors;
  all.written_sectors += timed_.written_sectors;
  footprint_.complete(projection, surveyed_, survey_.extents());
  const double more_chains = skipped[Work::kChains] / std::max(1.0, timed_[Work::kChains]);
  projection.chains = {
      launch_.chains.longest,
      static_cast<std::uint64_t>(static_cast<double>(launch_.chains.sum) * (1 + more_chains))};
  projection.error_cycles = error;
  projection.sampled = timed_so_far(own);
  return added;
}

Sampled SplicedGrid::timed_so_far(const Counts& own) const {
  return {.launches = 1,
          .blocks = launch_.blocks_sent,
          .sms = context_.machine.sm_count,
          .warp_instructions = own.of("sm.warp_instructions"),
          .outputs_computed = !probed_};
}

}  // namespace warpsim::sampling
