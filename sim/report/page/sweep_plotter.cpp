#include "report/page/sweep_plotter.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "report/host_signs.h"
#include "report/text.h"

namespace warpsim::page {

Plotter::Plotter(const SweepData& data, const SweepPlot& plot, const Slice& slice)
    : data_{data},
      plot_{plot},
      slice_{slice},
      x_{data.dimension(plot.x)},
      series_{plot.kind == "heatmap" ? nullptr : data.dimension(plot.series)},
      note_{slice.note} {
  if (series_ != nullptr) series_values_ = some_values(*series_, kMostSeries);
}

Drawn Plotter::lines() {
  const std::vector<int> places = x_->values_in(slice_.rows);
  chart::XyChart chart{
      layout(figure_title(plot_.y) + " against " + plot_.x),
      x_->numeric() ? swept_axis() : chart::category_axis(value_names(*x_, places), plot_.x),
      figure_axis(plot_.y, true)};
  for (const int value : series_values_) {
    chart::Series series = empty_series(value, chart::Series::Style::marked_line);
    for (const Rows& rows : grouped(rows_with(slice_.rows, series_, value), {x_})) {
      const std::size_t row = rows.front();
      const auto place = std::lower_bound(places.begin(), places.end(), x_->of_row[row]);
      const double y = *data_.figure(row, plot_.y);
      series.points.push_back({x_->numeric() ? x_->numbers[*place] : place - places.begin(), y,
                               x_->values[*place] + ": " + chart::compact(y)});
    }
    chart.series.push_back(std::move(series));
  }
  return drawn(draw(chart), plot_.y + " " + plot_.x);
}

Drawn Plotter::heat_map() {
  const Dimension* y = data_.dimension(plot_.y);
  const std::vector<int> columns = some_values(*x_, kMostCategories);
  const std::vector<int> lines = some_values(*y, kMostCategories);
  chart::HeatMap chart{layout(figure_title(plot_.value) + " over " + plot_.x + " and " + plot_.y),
                       chart::category_axis(value_names(*x_, columns), plot_.x),
                       chart::category_axis(value_names(*y, lines), plot_.y),
                       figure_axis(plot_.value, false)};
  for (const int line : lines) {
    const Rows rows = rows_with(slice_.rows, y, line);
    for (const int column : columns) {
      const Rows cell = rows_with(rows, x_, column);
      chart.cells.push_back(cell.empty() ? std::nullopt : data_.figure(cell[0], plot_.value));
    }
  }
  return drawn(draw(chart), plot_.value + " " + plot_.x + " " + plot_.y);
}

std::string Plotter::figure_title(const std::string& name) {
  static const std::map<std::string, std::string> kTitles{
      {"time_us", "Time (µs)"},
      {kProgramTime, "Whole program's time (µs)"},
      {"speedup", "Speed-up"},
      {"cycles", "Cycles"},
      {"ipc", "IPC"},
      {"area_mm2", "Estimated area (mm²)"},
      {"energy.joules", "Estimated energy (J)"},
      {"flops_per_second", "FLOP/s"}};
  const auto found = kTitles.find(name);
  return found == kTitles.end() ? name : found->second;
}

// At most `most` of a dimension's values, evenly spread. The note tells of the others.
std::vector<int> Plotter::some_values(const Dimension& dimension, std::size_t most) {
  std::vector<int> all = dimension.values_in(slice_.rows);
  if (all.size() <= most) return all;
  note_ += fmt::format("{} of the {} values of {} are shown. ", most, all.size(), dimension.name);
  std::vector<int> some(most);
  for (std::size_t at = 0; at < most; ++at) some[at] = all[at * (all.size() - 1) / (most - 1)];
  return some;
}

std::vector<std::string> Plotter::value_names(const Dimension& dimension,
                                              const std::vector<int>& values) {
  std::vector<std::string> names;
  names.reserve(values.size());
  for (const int value : values) names.push_back(dimension.values[value]);
  return names;
}

Rows Plotter::rows_with(Rows rows, const Dimension* dimension, int value) {
  if (dimension == nullptr) return rows;
  std::erase_if(rows, [&](std::size_t row) { return dimension->of_row[row] != value; });
  return rows;
}

chart::Layout Plotter::layout(const std::string& title) const {
  return {.title = plot_.title.empty() ? title : plot_.title,
          .subtitle = slice_.settings,
          .caution = caution()};
}

// In the picture itself, which may go into a paper without its page.
std::string Plotter::caution() const {
  if (const std::size_t shown = data_.truncated_among(slice_.rows); shown > 0) {
    return "Shows " + counted(shown, "truncated point") + ", measured only up to a limit";
  }
  const bool front = plot_.kind == "pareto";
  const std::size_t left_out =
      data_.truncated() - (front ? 0 : data_.truncated_among(data_.finished()));
  return left_out == 0 ? "" : "Leaves out the sweep's " + counted(left_out, "truncated point");
}

Drawn Plotter::drawn(chart::Markup svg, const std::string& what, bool wide) const {
  return {std::move(svg), plot_.kind + " " + what + " " + slice_.settings, note_, wide};
}

// A value keeps its colour and mark from plot to plot, unless there are too many to tell apart.
chart::Series Plotter::empty_series(int value, chart::Series::Style style) const {
  if (series_ == nullptr) return {.style = style};
  const std::size_t index =
      series_->values.size() <= kMostSeries
          ? value
          : std::find(series_values_.begin(), series_values_.end(), value) - series_values_.begin();
  return {series_->setting(value), style, chart::nth_colour(index), index};
}

// A swept name's own values are its ticks. The scale is logarithmic if they grow by factors.
chart::Axis Plotter::swept_axis() const {
  const Dimension& dimension = *x_;
  const std::vector<int> values = dimension.values_in(slice_.rows);
  const double low = dimension.numbers[values.front()];
  const double high = dimension.numbers[values.back()];
  const double second = dimension.numbers[values[std::min<std::size_t>(1, values.size() - 1)]];
  const bool by_factors =
      low > 0 && high >= 4 * low && (second - low) * (values.size() - 1) < 0.75 * (high - low);
  const double margin = by_factors ? std::pow(high / low, 0.04) : 0.04 * (high - low);
  chart::Axis axis{dimension.name, by_factors ? chart::Scale::log2 : chart::Scale::linear};
  if (high > low) {
    axis.low = by_factors ? low / margin : low - margin;
    axis.high = by_factors ? high * margin : high + margin;
  }
  const bool plain =
      dimension.values[values.back()].find_first_not_of("0123456789.") == std::string::npos;
  if (plain && !by_factors && values.size() > 16) return axis;
  for (const int at : values) axis.ticks.push_back({dimension.numbers[at], dimension.values[at]});
  return axis;
}

chart::Axis Plotter::figure_axis(const std::string& name, bool from_zero) const {
  chart::Extent extent;
  for (const std::size_t row : slice_.rows) extent.cover(*data_.figure(row, name));
  if (extent.low > 0 && extent.high > 25 * extent.low)
    return {figure_title(name), chart::Scale::log10};
  return {.title = figure_title(name),
          .low = from_zero && extent.low >= 0 ? std::optional{0.0} : std::nullopt};
}

}  // namespace warpsim::page
