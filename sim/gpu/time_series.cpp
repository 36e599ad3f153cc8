#include "gpu/time_series.h"

#include <algorithm>

#include "observe/series_rates.h"

namespace warpsim {
namespace {

// A reading guesses whether an open wait for the load/store pipe is for L1. Where a later reading
// shows that to have been wrong, the cycles move to the other state.
void correct_throttles(StallCycles& earlier, const StallCycles& later) {
  const auto move_excess = [&](Stall from, Stall to) {
    const std::uint64_t excess = earlier.of(from) - std::min(earlier.of(from), later.of(from));
    earlier.of(from) -= excess;
    earlier.of(to) += excess;
  };
  move_excess(Stall::mio_throttle, Stall::lg_throttle);
  move_excess(Stall::lg_throttle, Stall::mio_throttle);
}

}  // namespace

TimeSeries::TimeSeries(const Config& config, GpuModule& gpu, Cycle start)
    : gpu_{gpu}, readings_{{.end = start}}, spacing_{gpu.clock.cycle_at(2 * gpu.full_window)} {
  const auto source = [&](const std::string& name) { return Source{name, config.cells_of(name)}; };
  for (const SeriesRate& rate : kSeriesRates) rates_.push_back(source(rate.counter));
  for (const std::string_view state : kStallNames) {
    stalls_.push_back(source("stalls." + std::string{state}));
  }
}

std::uint64_t TimeSeries::total_of(const Source& source) const {
  return gpu_.launches.count_so_far(source.counter, source.cells);
}

void TimeSeries::read(Cycle now) {
  if (now <= readings_.back().end) {
    if (readings_.size() == 1) return;
    now = readings_.back().end;
    readings_.pop_back();
  }
  Interval reading{.end = now};
  for (std::size_t i = 0; i < rates_.size(); ++i) {
    reading.*kSeriesRates[i].field = total_of(rates_[i]);
  }
  for (Sm& sm : gpu_.sms) sm.core().add_open_stalls(now, reading.stalls);
  for (int state = 0; state < kStallCount; ++state) {
    reading.stalls[state] += total_of(stalls_[state]);
  }

  if (readings_.size() > kMostIntervals) {
    for (std::size_t i = 0; 2 * i < readings_.size(); ++i) readings_[i] = readings_[2 * i];
    readings_.resize(kMostIntervals / 2 + 1);
    spacing_ = std::max(2 * spacing_, (now - readings_[0].end) / std::ssize(readings_));
  }
  readings_.push_back(reading);
}

std::vector<Interval> TimeSeries::intervals() const {
  std::vector<Interval> intervals = readings_;
  // The run's end cuts the last interval short. A sliver would show a spike that the longer ones
  // smooth away, so it joins the one before.
  const std::size_t last = intervals.size() - 1;
  if (last > 1 && intervals[last].end - intervals[last - 1].end < spacing_) {
    intervals.erase(intervals.end() - 2);
  }
  for (std::size_t i = intervals.size() - 1; i > 0; --i) {
    Interval& before = intervals[i - 1];
    Interval& interval = intervals[i];
    correct_throttles(before.stalls, interval.stalls);
    interval.start = before.end;
    for (const SeriesRate& rate : kSeriesRates) interval.*rate.field -= before.*rate.field;
    for (int state = 0; state < kStallCount; ++state) {
      interval.stalls[state] -= before.stalls[state];
    }
  }
  intervals.erase(intervals.begin());
  return intervals;
}

}  // namespace warpsim
