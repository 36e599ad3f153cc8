// A sweep's Pareto fronts: all points as a cloud, and a line through those that none beats.
#include <fmt/core.h>

#include <map>

#include "report/page/document.h"
#include "report/page/sweep_plotter.h"
#include "report/text.h"

namespace warpsim::page {
namespace {

constexpr std::size_t kMostCloudPoints = 2000;
constexpr std::size_t kMostLabelled = 6;

}  // namespace

Drawn Plotter::pareto() {
  chart::XyChart chart{layout("Pareto front of " + plot_.y + " and " + plot_.x),
                       x_ != nullptr ? swept_axis() : figure_axis(plot_.x, false),
                       figure_axis(plot_.y, false)};
  const Dimensions varying = data_.varying(slice_.rows);
  const auto point_of = [&](std::size_t row) {
    const double x = *data_.figure(row, plot_.x);
    const double y = *data_.figure(row, plot_.y);
    return chart::Point{x, y,
                        fmt::format("{}: {}, {}", data_.settings(row, varying), chart::compact(x),
                                    chart::compact(y))};
  };
  const std::size_t stride = slice_.rows.size() / kMostCloudPoints + 1;
  if (stride > 1) note_ += fmt::format("Behind the front, 1 point in {} is shown. ", stride);
  for (const int value : series_values_) {
    chart::Series cloud = empty_series(value, chart::Series::Style::marks);
    if (series_ == nullptr) cloud.colour = chart::kGrey;
    const Rows rows = rows_with(slice_.rows, series_, value);
    for (std::size_t at = 0; at < rows.size(); at += stride) {
      cloud.points.push_back(point_of(rows[at]));
    }
    chart.series.push_back(std::move(cloud));
  }
  chart::Series front{"Pareto front", chart::Series::Style::ringed_line,
                      series_ != nullptr ? chart::kGrey : chart::kRed};
  const Rows best = front_rows();
  Table table{{{"Point"}, {plot_.x, true}, {plot_.y, true}}};
  for (const std::size_t row : best) {
    chart::Point& point = front.points.emplace_back(point_of(row));
    const std::string settings = data_.settings(row, varying);
    if (best.size() <= kMostLabelled && varying.size() <= 2) point.label = settings;
    table.add_row({{settings},
                   {x_ != nullptr ? x_->values[x_->of_row[row]] : chart::compact(point.x)},
                   {chart::compact(point.y)}});
  }
  chart.series.push_back(std::move(front));
  note_ += fmt::format("No point beats one on the front with both {} {} and {} {}.",
                       more_is_better(plot_.x) ? "more" : "less", plot_.x,
                       more_is_better(plot_.y) ? "more" : "less", plot_.y);
  Drawn picture = drawn(draw(chart), plot_.y + " " + plot_.x);
  picture.details = folded(counted(best.size(), "point") + " on the front", table.plain());
  return picture;
}

// From the best x to the worst, each with a better y than any before it.
Rows Plotter::front_rows() const {
  const auto cost = [&](std::size_t row, const std::string& name) {
    return *data_.figure(row, name) * (more_is_better(name) ? -1 : 1);
  };
  std::multimap<std::pair<double, double>, std::size_t> by_cost;
  for (const std::size_t row : slice_.rows) {
    by_cost.insert({{cost(row, plot_.x), cost(row, plot_.y)}, row});
  }
  Rows front;
  for (const auto& [costs, row] : by_cost) {
    if (front.empty() || costs.second < cost(front.back(), plot_.y)) front.push_back(row);
  }
  return front;
}

}  // namespace warpsim::page
