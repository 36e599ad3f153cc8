// The parts of a run's page. Each gives cards, or nothing where it has nothing to show.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "report/analysis/verdict.h"
#include "report/chart/charts.h"
#include "report/metrics.h"
#include "report/page/document.h"
#include "report/source_lines.h"
#include "report/summary.h"

namespace warpsim::page {

// All launches of one kernel, and what follows from them.
struct Subject {
  Subject(const Results& run, const KernelShare& share, std::size_t index);

  const Results& results;
  const Machine& machine;
  const KernelShare& kernel;
  std::size_t rank;  // by time, from 0
  std::string id;    // of its place in the page
  Metrics metrics;
  std::optional<Bounds> bounds;
  std::optional<Verdict> verdict;
  const KernelProfile* profile = nullptr;  // of its longest launch's code

  std::string line_id(SourceLine where) const;
};

Markup verdict_banner(const Subject& subject, SourceTexts& sources);
Markup bounds_card(const Subject& subject);
Markup roofline_card(const Subject& subject);
Markup warp_cards(const Subject& subject);
Markup memory_cards(const Subject& subject);
Markup energy_cards(const Subject& subject);
Markup counters_card(const Subject& subject);
Markup source_card(const Subject& subject, SourceTexts& sources);

Markup finding_entry(const Finding& finding, const Markup& culprits = {});
Markup program_part(const Results& results);
Markup series_cards(const Results& results);
Markup dram_bank_cards(const Results& results);
Markup launch_cards(const Results& results, std::span<const Subject> subjects);
Markup machine_cards(const Machine& machine);

// Fifteen warp states are too many to tell apart by colour, so related ones share one.
struct StallGroup {
  const char* name;
  chart::Colour colour;
  std::vector<Stall> states;

  std::uint64_t cycles_in(const StallCycles& stalls) const;
};
const std::vector<StallGroup>& stall_groups();

inline chart::Colour kernel_colour(std::size_t rank) {
  return rank < chart::kGrey ? chart::nth_colour(rank) : chart::kGrey;
}

chart::Colour level_colour(std::string_view level);  // of Traffic::level

// A bar that fills `share` of a table's cell.
Markup meter(double share, chart::Colour colour = chart::kBlue);
Markup meter_part(double share, chart::Colour colour);  // several make a classed("meter", ...)

std::string duration_text(Figure microseconds);                   // "18.2 µs", or nothing
std::string quantity_text(double number, std::string_view unit);  // "1.50 µJ"
std::string size_text(double bytes);                              // "1.50 MB"
std::string title_of(const Bound& bound);  // as a table's cell: "Tensor cores"
chart::Layout untitled(const std::string& title, double plot_height = 260, double width = 560);

inline constexpr double kWidePicture = 1160;

}  // namespace warpsim::page
