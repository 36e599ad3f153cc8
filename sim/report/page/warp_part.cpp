// What the warps did: their states, how many were resident, their lanes and their instructions.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "report/analysis/capabilities.h"
#include "report/page/run_parts.h"
#include "report/text.h"

namespace warpsim::page {
namespace {

constexpr double kLeastStateShown = 0.001;

Markup stalls_card(const Subject& subject) {
  const double all = subject.metrics.timed_count("sm.warp_cycles");
  const double issued = subject.metrics.timed_count("sm.warp_instructions");
  std::multimap<double, std::pair<std::string, chart::Colour>, std::greater<>> states;
  for (const StallGroup& group : stall_groups()) {
    for (const Stall state : group.states) {
      const std::string name{name_of(state)};
      states.emplace(subject.metrics.stalled(name), std::pair{name, group.colour});
    }
  }
  Table table{{{"State"}, {""}, {"Share", true}, {"Cycles per issue", true}, {"Meaning"}}};
  for (const auto& [cycles, state] : states) {
    if (cycles == 0 || cycles < kLeastStateShown * all) break;
    const auto& counters = subject.machine.counters;
    const auto counter = std::ranges::find(counters, "stalls." + state.first, &CounterInfo::name);
    table.add_row({{state.first},
                   {meter(cycles / all, state.second)},
                   {percent(cycles / all)},
                   {three_figures(ratio(cycles, issued).value_or(0))},
                   {classed("meaning", counter == counters.end() ? "" : counter->doc)}});
  }
  return wide_card("Where warps spent their cycles", table.plain());
}

Markup occupancy_card(const Subject& subject) {
  const Machine& machine = subject.machine;
  const LaunchResult& launch = *subject.kernel.longest;
  const Occupancy& occupancy = launch.occupancy;
  if (occupancy.blocks_per_sm == 0) return {};
  const int block_warps = occupancy.warps_per_sm / occupancy.blocks_per_sm;
  Table table{{{""}, {""}, {"Warps in an SM", true}}};
  const auto add = [&](const Markup& name, double warps, chart::Colour colour) {
    const bool beyond = warps > machine.max_warps;
    table.add_row({{name},
                   {meter(warps / machine.max_warps, colour)},
                   {beyond ? fmt::format("over {}", machine.max_warps) : chart::compact(warps)}});
  };
  const Figure achieved = Metrics{machine, std::span{&launch, 1}}.achieved_occupancy();
  add(tag("b", "Achieved: " + percent(achieved)), achieved.value_or(0) * machine.max_warps,
      chart::kBlue);
  add(tag("b", "Possible: " + percent(theoretical_occupancy(machine, occupancy))),
      occupancy.warps_per_sm, chart::kSky);
  const double blocks = static_cast<double>(launch.grid.count()) / machine.sm_count;
  add("The grid supplies", blocks * block_warps,
      blocks < occupancy.blocks_per_sm ? chart::kRed : chart::kGrey);
  constexpr std::array kLimits{"Warp slots allow", "Block slots allow", "Registers allow",
                               "Shared memory allows"};
  for (std::size_t limit = 0; limit < kLimits.size(); ++limit) {
    const double warps = static_cast<double>(occupancy.blocks_allowed.at(limit)) * block_warps;
    const bool binds = warps == occupancy.warps_per_sm && warps < machine.max_warps;
    add(kLimits.at(limit), warps, binds ? chart::kRed : chart::kGrey);
  }
  return card("Occupancy", table.plain(),
              fmt::format("{}{}. That is {} waves of blocks.",
                          subject.kernel.launches.size() > 1 ? "The longest launch: " : "",
                          launch_text(launch), three_figures(blocks / occupancy.blocks_per_sm)));
}

Markup lanes_card(const Subject& subject) {
  const double issued = subject.profile == nullptr
                            ? 0
                            : std::accumulate(subject.profile->issues_by_lanes.begin(),
                                              subject.profile->issues_by_lanes.end(), 0.0);
  if (issued == 0) return {};
  const std::vector<std::uint64_t>& issues = subject.profile->issues_by_lanes;
  chart::BarChart chart{.layout = untitled("Active lanes", 170),
                        .category_title = "Active lanes",
                        .value = {"Instructions", {}, chart::Notation::percent},
                        .series = {{}}};
  for (std::size_t lanes = 0; lanes < issues.size(); ++lanes) {
    chart.categories.push_back(std::to_string(lanes));
    chart.series[0].values.push_back(issues[lanes] > 0 ? ratio(issues[lanes], issued) : Figure{});
  }
  if (std::ranges::max(issues) > 0.75 * issued) chart.value.high = 1;
  const int warp_size = subject.machine.warp_size;
  return card("Active lanes at each issue", draw(chart),
              fmt::format("{} of {} on average. Divergence and partial warps lower it; "
                          "predication does not.",
                          three_figures(subject.metrics.lane_utilization().value_or(0) * warp_size),
                          warp_size));
}

Markup instruction_mix_card(const Subject& subject) {
  const double all = subject.metrics.timed_count("sm.warp_instructions");
  std::vector<std::string_view> pipes{"tensor"};
  for (const PipeName& pipe : kScalarPipes) pipes.push_back(pipe.key);
  std::multimap<double, std::string_view, std::greater<>> by_count;
  for (const std::string_view pipe : pipes) {
    by_count.emplace(subject.metrics.timed_count(fmt::format("sm.{}.instructions", pipe)), pipe);
  }
  Table table{{{"Pipe"}, {""}, {"Share", true}, {"Warp instructions", true}}};
  for (const auto& [count, pipe] : by_count) {
    if (count == 0) break;
    table.add_row({{pipe},
                   {meter(count / all, chart::kOrange)},
                   {percent(count / all)},
                   {with_commas(static_cast<std::uint64_t>(count))}});
  }
  return wide_card("Instruction mix", table.plain());
}

}  // namespace

Markup warp_cards(const Subject& subject) {
  return stalls_card(subject) + occupancy_card(subject) + lanes_card(subject) +
         instruction_mix_card(subject);
}

}  // namespace warpsim::page
