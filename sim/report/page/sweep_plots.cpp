// Cuts a sweep into the slices that a plot shows, and has each drawn.
#include "report/page/sweep_plots.h"

#include <algorithm>

#include "report/page/sweep_plotter.h"

namespace warpsim::page {
namespace {

constexpr std::size_t kMostFronts = 12;

// Times of different inputs cannot be traded for each other, so each input has its own front.
std::vector<Slice> pareto_slices(const SweepData& data, const SweepPlot& plot) {
  const Dimension* series = data.dimension(plot.series);
  Rows rows = data.having(plot.y, series != nullptr ? Dimensions{series} : Dimensions{});
  std::erase_if(rows, [&](std::size_t row) {
    return !data.figure(row, plot.x) || data.table().rows[row].status != "ok";
  });
  const Dimension* input = data.dimension("input");
  std::vector<Rows> groups = grouped(rows, {input});
  if (plot.series == "input" && !rows.empty()) groups = {rows};
  std::vector<Slice> slices;
  for (std::size_t at = 0; at < std::min(groups.size(), kMostFronts); ++at) {
    slices.push_back({groups[at], data.shared_settings(groups[at]),
                      groups.size() > kMostFronts ? "Only the first inputs have a front. " : ""});
  }
  return slices;
}

// Speed-ups are ratios, so a bar can stand for many points by their geometric mean.
std::vector<Slice> speedup_slices(const SweepData& data, const Dimensions& shown) {
  Rows rows = data.having("speedup", shown);
  std::erase_if(rows, [&](std::size_t row) { return *data.figure(row, "speedup") <= 0; });
  if (rows.empty()) return {};
  std::string text = data.shared_settings(rows);
  if (const Dimensions rest = data.free_of(shown, rows); !rest.empty()) {
    text += (text.empty() ? "" : "; ") + ("geometric means over " + names_of(rest));
  }
  return {{rows, text}};
}

}  // namespace

std::vector<Drawn> draw_plot(const SweepData& data, const SweepPlot& plot,
                             std::size_t most_slices) {
  const bool heat_map = plot.kind == "heatmap";
  Dimensions shown{data.dimension(plot.x), data.dimension(heat_map ? plot.y : plot.series)};
  if (heat_map && shown.back() == nullptr) return {};
  std::erase(shown, nullptr);
  std::vector<Slice> slices;
  if (plot.kind == "pareto") {
    slices = pareto_slices(data, plot);
  } else if (plot.kind == "bars" && plot.y == "speedup") {
    slices = speedup_slices(data, shown);
  } else {
    slices = data.slices(shown, heat_map ? plot.value : plot.y, most_slices);
  }
  std::vector<Drawn> pictures;
  for (const Slice& slice : slices) {
    Plotter plotter{data, plot, slice};
    pictures.push_back(heat_map                ? plotter.heat_map()
                       : plot.kind == "line"   ? plotter.lines()
                       : plot.kind == "pareto" ? plotter.pareto()
                                               : plotter.bars());
  }
  return pictures;
}

}  // namespace warpsim::page
