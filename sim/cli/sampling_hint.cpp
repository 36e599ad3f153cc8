#include "cli/sampling_hint.h"

#include <algorithm>
#include <ctime>
#include <utility>

#include "cli/console.h"

namespace warpsim {
namespace {

constexpr double kSecondsToJudgeBy = 2;
constexpr double kLongRunSeconds = 120;
constexpr unsigned kCallsForALook = 16;

double seconds_of_this_thread() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

}  // namespace

SamplingHint::SamplingHint(const RunOptions& options)
    : is_due_{!options.sample && !options.functional && options.recording.empty() &&
              options.observers.empty() && options.max_cycles == RunOptions::kNoLimit &&
              options.max_instructions == RunOptions::kNoLimit} {}

void SamplingHint::update(const Progress& progress, ProgressBar& progress_bar) {
  if (!is_due_ || progress.blocks_running == 0 || calls_++ % kCallsForALook != 0) return;
  const double now = seconds_of_this_thread();
  if (!start_) start_ = now;
  const double seconds = now - *start_;
  // A block that is running is taken to be half done.
  const double done =
      static_cast<double>(progress.blocks_done) + static_cast<double>(progress.blocks_running) / 2;
  if (seconds < kSecondsToJudgeBy) return;
  double share = done / static_cast<double>(progress.blocks);
  // The first wave of long blocks may itself take minutes.
  if (progress.blocks_done == 0 && !std::exchange(has_foreseen_, true)) {
    const auto all = static_cast<double>(progress.foresee_instructions());
    if (all > 0) share = std::min(share, static_cast<double>(progress.warp_instructions) / all);
  }
  if (seconds < share * kLongRunSeconds) return;
  is_due_ = false;
  progress_bar.erase();
  print_error(
      "note: this run will take minutes, or longer; --sample times a part of it and projects the "
      "rest\n");
}

}  // namespace warpsim
