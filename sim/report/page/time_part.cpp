// The whole run: its rates over time, how it spread over the DRAM banks, and its launches.
#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>

#include "report/page/run_parts.h"
#include "report/text.h"

namespace warpsim::page {
namespace {

using Style = chart::Series::Style;

constexpr Cycle kMostSteps = 200;  // across a chart; more would only be noise
constexpr std::size_t kMostBankCells = 1024;
constexpr std::size_t kMostLaunchRows = 1500;
constexpr std::size_t kMostLaunchMarks = 2000;

class Timeline {
 public:
  explicit Timeline(const Results& results)
      : intervals_{results.profile.series},
        cycles_{intervals_.back().end - intervals_.front().start},
        microseconds_{1 / results.machine.clock_mhz} {}

  // `amount` in a cycle, times `scale`, as steps.
  std::vector<chart::Point> rate(const std::function<std::uint64_t(const Interval&)>& amount,
                                 double scale) const {
    std::vector<chart::Point> points;
    Cycle start = intervals_.front().start;
    double sum = 0;
    for (const Interval& interval : intervals_) {
      sum += static_cast<double>(amount(interval));
      const Cycle length = interval.end - start;
      // A short last step would stand out, so the one before takes it in.
      const Cycle left = intervals_.back().end - interval.end;
      if (left > 0 && std::min(length, left) <= cycles_ / kMostSteps) continue;
      points.push_back({start * microseconds_, sum / length * scale});
      points.push_back({interval.end * microseconds_, sum / length * scale});
      start = interval.end;
      sum = 0;
    }
    return points;
  }

  chart::XyChart empty_chart(const std::string& title, chart::Axis y) const {
    y.low = 0;
    chart::Layout layout = untitled(title, 190, kWidePicture);
    layout.least_left = 80;
    return {layout,
            {.title = "Time (µs), with any gaps between launches",
             .low = intervals_.front().start * microseconds_,
             .high = intervals_.back().end * microseconds_},
            std::move(y)};
  }

 private:
  const std::vector<Interval>& intervals_;
  Cycle cycles_;
  double microseconds_;  // in a cycle
};

void add_unless_idle(chart::XyChart& chart, chart::Series series) {
  if (std::ranges::all_of(series.points, [](const chart::Point& it) { return it.y == 0; })) return;
  chart.series.push_back(std::move(series));
}

Markup timeline_card(const chart::XyChart& chart) {
  if (chart.series.empty()) return {};
  return wide_card(chart.layout.title, classed("scroll", draw(chart)));
}

Markup bank_card(const std::vector<std::vector<DramBankUse>>& banks, const std::string& title,
                 const chart::Axis& value, Figure (*figure)(const DramBankUse&)) {
  // Where there are too many banks to draw, neighbouring channels, then banks, share a cell.
  const std::size_t across = divide_up<std::size_t>(banks.front().size(), 64);
  const std::size_t columns = divide_up(banks.front().size(), across);
  const std::size_t down = divide_up(banks.size(), kMostBankCells / columns);
  const std::size_t rows = divide_up(banks.size(), down);
  std::vector<DramBankUse> cells(rows * columns);
  for (std::size_t channel = 0; channel < banks.size(); ++channel) {
    for (std::size_t bank = 0; bank < banks[channel].size(); ++bank) {
      DramBankUse& cell = cells[channel / down * columns + bank / across];
      cell.accesses += banks[channel][bank].accesses;
      cell.row_hits += banks[channel][bank].row_hits;
    }
  }
  const auto numbered = [](std::size_t count, std::size_t step, const char* name) {
    std::vector<std::string> numbers(count);
    for (std::size_t at = 0; at < count; ++at) numbers[at] = std::to_string(at * step);
    return chart::category_axis(numbers, step > 1 ? fmt::format("{}s, in {}s", name, step) : name);
  };
  chart::HeatMap chart{untitled(title, std::clamp(rows * 30.0, 110.0, 260.0)),
                       numbered(columns, across, "Bank"), numbered(rows, down, "Channel"), value};
  for (const DramBankUse& cell : cells) chart.cells.push_back(figure(cell));
  return card(title, draw(chart));
}

std::string shape_of(const Dim3& shape) {
  if (shape.z > 1) return fmt::format("{}×{}×{}", shape.x, shape.y, shape.z);
  return shape.y > 1 ? fmt::format("{}×{}", shape.x, shape.y) : std::to_string(shape.x);
}

Markup launch_chart(const Results& results, std::span<const Subject> subjects) {
  chart::XyChart chart{untitled("Time of each launch", 190, kWidePicture),
                       {"Launch", {}, chart::Notation::whole, -0.5, results.launches.size() - 0.5},
                       {"Time (µs)"}};
  const std::size_t stride = results.launches.size() / kMostLaunchMarks + 1;
  chart::Extent times;
  for (const Subject& subject : subjects) {
    if (subject.rank <= chart::kGrey) {
      const bool named = subject.rank < chart::kGrey;
      chart.series.push_back({named ? shortened_name(subject.kernel.longest->name, 32) : "others",
                              Style::marks, kernel_colour(subject.rank), subject.rank});
    }
    for (std::size_t at = 0; at < subject.kernel.launches.size(); at += stride) {
      const LaunchResult& launch = *subject.kernel.launches[at];
      if (!launch.timed) continue;
      const double time = (launch.end - launch.start) / results.machine.clock_mhz;
      chart.series.back().points.push_back({1.0 * (&launch - results.launches.data()), time});
      times.cover(time);
    }
  }
  if (times.empty()) return {};
  if (times.low > 0 && times.high > 30 * times.low) {
    chart.y.scale = chart::Scale::log10;
  } else {
    chart.y.low = 0;
  }
  return wide_card(chart.layout.title, classed("scroll", draw(chart)),
                   stride > 1 ? fmt::format("One launch in {} is drawn.", stride) : "");
}

Markup launch_table(const Results& results, bool timed) {
  std::vector<Table::Column> columns{
      {"Launch", true}, {"Kernel"}, {"Grid", true}, {"Block", true}, {"Warp instructions", true}};
  if (timed) {
    columns.insert(columns.end(),
                   {{"Start", true}, {"Time", true}, {"Limiter"}, {"Bound over time", true}});
  }
  Table table{columns};
  const Machine& machine = results.machine;
  for (std::size_t at = 0; at < std::min(results.launches.size(), kMostLaunchRows); ++at) {
    const LaunchResult& launch = results.launches[at];
    const std::uint64_t instructions = launch.counters.of("sm.warp_instructions");
    std::vector<Table::Cell> cells{{std::to_string(at)},
                                   {classed("name", shortened_name(launch.name, 60) +
                                                        (launch.complete ? "" : " (unfinished)"))},
                                   {shape_of(launch.grid), launch.grid.count()},
                                   {shape_of(launch.block), launch.block.count()},
                                   {with_commas(instructions), instructions}};
    if (launch.timed) {
      const double time = (launch.end - launch.start) / machine.clock_mhz;
      cells.insert(cells.end(), {{duration_text(launch.start / machine.clock_mhz), launch.start},
                                 {duration_text(time), time}});
      if (const std::optional<Bounds> bounds = bounds_of(machine, {&launch})) {
        const Figure share = ratio(bounds->limiter().time_us, time);
        cells.insert(cells.end(), {{title_of(bounds->limiter())}, {percent(share), share}});
      }
    }
    table.add_row(cells);
  }
  return wide_card({}, table.sortable(),
                   results.launches.size() > kMostLaunchRows
                       ? fmt::format("These are the first {}; --csv lists every launch.",
                                     with_commas(kMostLaunchRows))
                       : "");
}

}  // namespace

Markup series_cards(const Results& results) {
  if (results.profile.series.empty()) return {};
  const Timeline timeline{results};
  const Peaks& peaks = results.machine.peaks;
  const double hertz = results.machine.clock_mhz * 1e6;

  chart::XyChart rates = timeline.empty_chart("Rates, against their peaks",
                                              {"Share of the peak", {}, chart::Notation::percent});
  const auto add_rate = [&](const char* name, chart::Colour colour, double peak, auto amount) {
    if (peak == 0) return;
    add_unless_idle(rates, {name, Style::line, colour, 0, timeline.rate(amount, hertz / peak)});
  };
  add_rate("Issue", chart::kRed, peaks.warp_instructions, &Interval::warp_instructions);
  add_rate("Shared memory", level_colour("shared"), peaks.shared_bytes, &Interval::shared_bytes);
  add_rate("L1", level_colour("l1"), peaks.l1_bytes, &Interval::l1_bytes);
  add_rate("L2", level_colour("l2"), peaks.l2_bytes, &Interval::l2_bytes);
  add_rate("DRAM", level_colour("dram"), peaks.dram_bytes,
           [](const Interval& it) { return it.dram_bytes_read + it.dram_bytes_written; });

  double highest = 0;
  for (const chart::Series& series : rates.series) {
    for (const chart::Point& point : series.points) highest = std::max(highest, point.y);
  }
  if (highest > 1) rates.y.high = highest;  // a burst that straddles two steps counts in one

  chart::XyChart warps = timeline.empty_chart("Resident warps, by state", {"Warps in an SM"});
  for (const StallGroup& group : stall_groups()) {
    const auto cycles = [&](const Interval& it) { return group.cycles_in(it.stalls); };
    add_unless_idle(warps, {group.name, Style::area, group.colour, 0,
                            timeline.rate(cycles, 1.0 / results.machine.sm_count)});
  }

  chart::XyChart flops = timeline.empty_chart("Arithmetic", {"FLOP/s"});
  flops.layout.plot_height = 110;
  add_unless_idle(flops,
                  {"", Style::area, chart::kOrange, 0, timeline.rate(&Interval::flops, hertz)});
  return timeline_card(rates) + timeline_card(warps) + timeline_card(flops);
}

Markup dram_bank_cards(const Results& results) {
  const auto& banks = results.profile.dram_banks;
  const auto is_used = [](const std::vector<DramBankUse>& channel) {
    return std::ranges::any_of(channel, [](const DramBankUse& it) { return it.accesses > 0; });
  };
  if (std::ranges::none_of(banks, is_used)) return {};
  return bank_card(banks, "Accesses", {"", {}, chart::Notation::whole, 0},
                   [](const DramBankUse& it) { return Figure{it.accesses}; }) +
         bank_card(banks, "Row hits", {"", {}, chart::Notation::percent, 0, 1},
                   [](const DramBankUse& it) { return ratio(it.row_hits, it.accesses); });
}

Markup launch_cards(const Results& results, std::span<const Subject> subjects) {
  const bool timed = std::ranges::any_of(results.launches, &LaunchResult::timed);
  return (results.launches.size() > 2 ? launch_chart(results, subjects) : Markup{}) +
         launch_table(results, timed);
}

}  // namespace warpsim::page
