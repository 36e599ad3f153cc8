// Draws one slice of a sweep as one picture. Bars and Pareto fronts have a file each.
#pragma once

#include <string>
#include <vector>

#include "report/chart/charts.h"
#include "report/page/sweep_plots.h"

namespace warpsim::page {

class Plotter {
 public:
  Plotter(const SweepData& data, const SweepPlot& plot, const Slice& slice);

  Drawn lines();
  Drawn heat_map();
  Drawn bars();
  Drawn pareto();

 private:
  static constexpr std::size_t kMostSeries = 10;
  static constexpr std::size_t kMostCategories = 40;

  static std::string figure_title(const std::string& name);
  static std::vector<std::string> value_names(const Dimension& dimension,
                                              const std::vector<int>& values);
  static Rows rows_with(Rows rows, const Dimension* dimension, int value);

  std::vector<int> some_values(const Dimension& dimension, std::size_t most);
  chart::Layout layout(const std::string& title) const;
  std::string caution() const;
  Drawn drawn(chart::Markup svg, const std::string& what, bool wide = false) const;
  chart::Series empty_series(int value, chart::Series::Style style) const;
  chart::Axis swept_axis() const;
  chart::Axis figure_axis(const std::string& name, bool from_zero) const;

  void mark_baseline(chart::BarChart& chart) const;
  void add_means(chart::BarChart& chart);
  Rows front_rows() const;

  const SweepData& data_;
  const SweepPlot& plot_;
  const Slice& slice_;
  const Dimension* x_;       // null if x is a figure
  const Dimension* series_;  // null if there is one series
  std::vector<int> series_values_{0};
  std::string note_;
};

}  // namespace warpsim::page
