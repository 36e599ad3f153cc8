#include "simulator/sampling/grid_shape.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <queue>

#include "exec/grid.h"

namespace warpsim::sampling {

EffortCurve::EffortCurve(const Dim3& grid, const Efforts& probes) : grid_{grid} {
  constexpr int kAxes = 4;
  double least = std::numeric_limits<double>::infinity();
  double sum = 0;
  for (const auto& probe : probes) sum += probe.second;
  for (int axis = 0; axis < kAxes; ++axis) {
    std::vector<std::pair<double, double>> points;
    for (const auto& [block, effort] : probes) points.emplace_back(coordinate(block, axis), effort);
    std::ranges::stable_sort(points, {}, &std::pair<double, double>::first);
    double squares = 0;  // of each point's distance from the middle of its neighbours
    for (std::size_t k = 1; k + 1 < points.size(); ++k) {
      const double off = points[k].second - (points[k - 1].second + points[k + 1].second) / 2;
      squares += off * off;
    }
    if (squares >= least) continue;
    least = squares;
    axis_ = axis;
    points_ = std::move(points);
  }
  // Noise of variance v puts a point 1.5 v from that middle. The doubt is two standard errors.
  doubt_ = 2 * std::sqrt(least / 1.5) / std::max(1.0, sum);

  std::vector<std::pair<double, double>> means;
  double count = 0;
  for (const auto& [place, effort] : points_) {
    if (means.empty() || means.back().first != place) {
      means.emplace_back(place, 0);
      count = 0;
    }
    means.back().second += (effort - means.back().second) / ++count;
  }
  points_ = std::move(means);
}

double EffortCurve::coordinate(std::uint64_t block, int axis) const {
  const Dim3 place = exec::coordinates_of(block, grid_);
  const std::uint64_t places[] = {block, place.x, place.y, place.z};
  return static_cast<double>(places[axis]);
}

double EffortCurve::at(std::uint64_t block) const {
  const double place = coordinate(block, axis_);
  const auto above =
      std::ranges::lower_bound(points_, place, {}, &std::pair<double, double>::first);
  if (above == points_.begin()) return above->second;
  if (above == points_.end()) return points_.back().second;
  const auto below = std::prev(above);
  const double along = (place - below->first) / (above->first - below->first);
  return below->second + along * (above->second - below->second);
}

double makespan(const SimpleMachine& machine, std::uint64_t blocks,
                const std::function<double(std::uint64_t)>& effort_of) {
  struct Sm {
    std::vector<double> left;  // of each resident block
    double since = 0;
  };
  const auto slowness = [&](const Sm& sm) {
    return std::max(static_cast<double>(sm.left.size()), machine.saturating_blocks);
  };
  std::vector<Sm> sms(machine.sms);
  using End = std::tuple<double, std::uint64_t, int>;  // when, in what turn, and on which SM
  std::priority_queue<End, std::vector<End>, std::greater<>> ends;
  std::uint64_t turns = 0;
  const auto book = [&](int index) {
    const Sm& sm = sms[index];
    if (sm.left.empty()) return;
    ends.emplace(sm.since + std::ranges::min(sm.left) * slowness(sm), turns++, index);
  };

  const std::uint64_t wave = static_cast<std::uint64_t>(machine.blocks_per_sm) * sms.size();
  std::uint64_t next = 0;
  for (; next < std::min(blocks, wave); ++next)
    sms[next % sms.size()].left.push_back(effort_of(next));
  for (int index = 0; index < machine.sms; ++index) book(index);
  double now = 0;
  while (!ends.empty()) {
    const int index = std::get<2>(ends.top());
    now = std::get<0>(ends.top());
    ends.pop();
    Sm& sm = sms[index];
    const auto first = std::ranges::min_element(sm.left);
    const double done = *first;
    sm.left.erase(first);
    for (double& left : sm.left) left -= done;
    sm.since = now;
    if (next < blocks) sm.left.push_back(effort_of(next++));
    book(index);
  }
  return now;
}

}  // namespace warpsim::sampling
