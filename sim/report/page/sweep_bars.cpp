// A sweep's bar charts. Speed-ups get a line at the baseline, and their geometric means.
#include <algorithm>
#include <cmath>

#include "report/host_signs.h"
#include "report/page/run_parts.h"
#include "report/page/sweep_plotter.h"

namespace warpsim::page {
namespace {

double geometric_mean(const std::vector<double>& values) {
  if (values.size() == 1) return values.front();
  double logarithms = 0;
  for (const double value : values) logarithms += std::log(value);
  return std::exp(logarithms / values.size());
}

}  // namespace

Drawn Plotter::bars() {
  const bool speedups = plot_.y == "speedup";
  const std::vector<int> places = some_values(*x_, kMostCategories);
  const char* lead = ranked_time(data_.table()) == kProgramTime ? "Whole program's speed-up over "
                                                                : "Speed-up over ";
  chart::BarChart chart{
      layout(speedups ? lead + data_.table().baseline : figure_title(plot_.y) + " by " + plot_.x),
      value_names(*x_, places),
      x_->swept ? plot_.x : "",
      {figure_title(plot_.y)}};
  for (const int value : series_values_) {
    const chart::Series look = empty_series(value, {});
    chart::Bars bars{look.name, look.colour};
    const Rows rows = rows_with(slice_.rows, series_, value);
    for (const int place : places) {
      std::vector<double> values;
      for (const std::size_t row : rows_with(rows, x_, place)) {
        if (speedups || values.empty()) values.push_back(*data_.figure(row, plot_.y));
      }
      bars.values.push_back(values.empty() ? std::nullopt : std::optional{geometric_mean(values)});
    }
    chart.series.push_back(std::move(bars));
  }
  if (speedups) mark_baseline(chart);
  if (speedups && places.size() > 1 && (series_ != nullptr || !x_->swept)) add_means(chart);
  const bool wide = chart.categories.size() * chart.series.size() > 14;
  if (wide) chart.layout.width = kWidePicture;
  return drawn(draw(chart), plot_.y + " " + plot_.x, wide);
}

// A line at 1 says all that the baseline's own bars would.
void Plotter::mark_baseline(chart::BarChart& chart) const {
  const std::string& baseline = data_.table().baseline;
  chart.reference = {1, baseline};
  if (chart.series.size() < 2) return;
  std::erase_if(chart.series, [&](const chart::Bars& bars) {
    const auto is_one = [](std::optional<double> value) { return value.value_or(1) == 1; };
    return bars.name == baseline && std::all_of(bars.values.begin(), bars.values.end(), is_one);
  });
}

// Over the categories that every series has, so that the means can be compared.
void Plotter::add_means(chart::BarChart& chart) {
  std::vector<std::vector<double>> values(chart.series.size());
  for (std::size_t place = 0; place < chart.categories.size(); ++place) {
    const auto lacks = [&](const chart::Bars& bars) { return !bars.values[place]; };
    if (std::any_of(chart.series.begin(), chart.series.end(), lacks)) {
      note_ += "The mean leaves out " + chart.categories[place] + ", where a bar is missing. ";
      continue;
    }
    for (std::size_t at = 0; at < values.size(); ++at) {
      values[at].push_back(*chart.series[at].values[place]);
    }
  }
  if (values.front().empty()) return;
  chart.categories.emplace_back("geomean");
  chart.last_is_summary = true;
  for (std::size_t at = 0; at < values.size(); ++at) {
    chart.series[at].values.emplace_back(geometric_mean(values[at]));
  }
}

}  // namespace warpsim::page
