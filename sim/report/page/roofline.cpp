// The roofline: a slope for each memory level, a ceiling for each number format, and the kernel
// once for each level, at the operations that it does for each byte moved there.
//
// A kernel that does no such arithmetic is drawn in warp instructions instead.
#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "report/analysis/capabilities.h"
#include "report/page/run_parts.h"
#include "report/text.h"

namespace warpsim::page {
namespace {

using Style = chart::Series::Style;

struct Ceiling {
  std::vector<std::string> used;
  std::vector<std::string> others;  // formats with the same peak
};
using Ceilings = std::map<double, Ceiling>;

double operations_in(const Metrics& metrics, const ArithmeticPeak& peak) {
  if (peak.resource == "tensor") return metrics.timed_count("sm.tensor.operations." + peak.name);
  if (peak.name != "fp32") return metrics.timed_count("sm." + peak.name + "_flops");
  return metrics.fp32_flops_per_second().value_or(0) * metrics.time_us().value_or(0) / 1e6;
}

// Gives the operations done. A format counts as used from a twentieth of them, and a sparse mode
// gets a ceiling only then.
double add_arithmetic_ceilings(const Subject& subject, Ceilings& ceilings) {
  double all = 0;
  const std::vector<ArithmeticPeak> peaks = arithmetic_peaks(subject.machine);
  for (const ArithmeticPeak& peak : peaks) all += operations_in(subject.metrics, peak);
  for (const ArithmeticPeak& peak : peaks) {
    if (operations_in(subject.metrics, peak) > all / 20) {
      ceilings[peak.operations].used.push_back(peak.name);
    } else if (!peak.name.ends_with("_sparse")) {
      ceilings[peak.operations].others.push_back(peak.name);
    }
  }
  return all;
}

std::string ceiling_name(double peak, const Ceiling& ceiling) {
  std::string names;
  for (const std::string& name : ceiling.used.empty() ? ceiling.others : ceiling.used) {
    if (names.size() + name.size() > 20 && !names.empty()) {
      names += ", …";
      break;
    }
    names += (names.empty() ? "" : ", ") + name;
  }
  return names + ": " + chart::compact(peak);
}

double power_below(double value) { return std::pow(10.0, std::floor(std::log10(value))); }

}  // namespace

Markup roofline_card(const Subject& subject) {
  Ceilings ceilings;
  double work = add_arithmetic_ceilings(subject, ceilings);
  const bool arithmetic = work > 0;
  if (!arithmetic) {
    work = subject.metrics.timed_count("sm.warp_instructions");
    ceilings = {{subject.machine.peaks.warp_instructions, {{"issue"}}}};
  }
  const double rate = ratio(1e6 * work, subject.metrics.time_us()).value_or(0);
  if (rate <= 0) return {};
  const double summit = ceilings.rbegin()->first;
  std::vector<Traffic> levels = subject.metrics.traffic();
  if (setting(subject.machine, "l1.enabled") == 0) {
    std::erase_if(levels, [](const Traffic& traffic) { return traffic.level == "l1"; });
  }

  chart::Extent across;
  std::map<double, std::vector<std::size_t>> slopes;  // levels by bandwidth
  for (std::size_t level = 0; level < levels.size(); ++level) {
    const Traffic& traffic = levels.at(level);
    if (traffic.peak <= 0) continue;
    slopes[traffic.peak].push_back(level);
    across.cover(summit / traffic.peak * 8);
    across.cover(summit / traffic.peak / 20);  // room for the slope's name
    across.cover(ceilings.begin()->first / traffic.peak);
    if (traffic.bytes > 0) across.cover(work / static_cast<double>(traffic.bytes));
  }
  if (slopes.empty()) return {};
  const double left = power_below(across.low / 1.5);
  const double right = 10 * power_below(across.high * 1.5);
  const double floor = power_below(std::min(rate, ceilings.begin()->first / 3) / 1.5);

  const std::string unit = arithmetic ? "Operations" : "Warp instructions";
  chart::XyChart chart{untitled("Roofline", 330),
                       {unit + " for each byte", chart::Scale::log10, {}, left, right},
                       {unit + " a second", chart::Scale::log10, {}, floor, summit * 2.2}};
  for (const bool used : {true, false}) {  // those used first, as the first label gets the room
    for (const auto& [peak, ceiling] : ceilings) {
      if (ceiling.used.empty() == used) continue;
      chart.series.push_back(
          {ceiling_name(peak, ceiling),
           used ? Style::guide : Style::faint_guide,
           used ? chart::kRed : chart::kGrey,
           0,
           {{std::max(left, peak / slopes.rbegin()->first), peak}, {right, peak}}});
    }
  }
  // The slopes' names go above the marks, if those are low.
  const double names_from = rate / floor < std::pow(summit / floor, 0.4) ? rate : floor;
  for (const auto& [bandwidth, sharing] : slopes) {
    std::string name;
    for (const std::size_t level : sharing) {
      name += std::string{name.empty() ? "" : ", "} + levels.at(level).title;
    }
    const double start = std::max(left, floor / bandwidth);
    const double named = std::max(start, names_from / bandwidth);
    chart.series.push_back(
        {name + " " + with_prefix(bandwidth, "B/s"),
         Style::guide,
         level_colour(levels.at(sharing.back()).level),
         0,
         {{start, start * bandwidth}, {named, named * bandwidth}, {summit / bandwidth, summit}},
         bandwidth == slopes.begin()->first});
  }
  for (std::size_t level = 0; level < levels.size(); ++level) {
    const Figure intensity = ratio(work, levels.at(level).bytes);
    if (!intensity) continue;
    const std::string note =
        chart::compact(*intensity) + " for each byte, " + chart::compact(rate) + " a second";
    chart.series.push_back({levels.at(level).title,
                            Style::marks,
                            level_colour(levels.at(level).level),
                            level,
                            {{*intensity, rate, note}}});
  }
  return card(arithmetic ? "Roofline" : "Roofline, in instructions", draw(chart),
              arithmetic
                  ? "Each mark is the kernel, against the bytes that one level moved. It can "
                    "rise to its level's slope or the flat ceiling, whichever is lower."
                  : "The kernel does no floating-point or tensor arithmetic. Each mark is the "
                    "kernel, against the bytes that one level moved.");
}

}  // namespace warpsim::page
