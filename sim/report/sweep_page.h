// A sweep's results as one HTML page that opens offline, and each of its plots as an SVG file.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace warpsim {

// A row of results.csv.
struct SweepRow {
  std::string config;
  std::string input;
  std::string variant;  // empty if the sweep has none
  // One for each of SweepTable::swept, as it was written ("9 MiB", "gto"); empty where the name
  // does not apply. A name whose values are all numbers, with or without a unit, gets a scale.
  std::vector<std::string> swept;
  std::string status;  // all but "ok" and "truncated" points are listed as failed
  std::string error;
  std::optional<double> speedup;
  std::vector<std::optional<double>> results;  // one for each of SweepTable::columns
  bool unchecked = false;                      // sampling did not compute all of its outputs

  std::string status_for_people() const { return unchecked ? status + " but unchecked" : status; }
};

// A plot that the sweep file asks for. Only `kind` is needed: what is empty is chosen.
// A dimension is "config", "input", "variant" or a swept name; a figure is "speedup" or a column.
//   line      figure `y` against dimension `x`, a line for each value of dimension `series`
//   heatmap   figure `value` over dimensions `x` and `y`
//   pareto    figure `y` against `x`, a figure or a numeric swept name, with the best trade-offs
//   bars      figure `y` for each value of `x` and of `series`; speed-ups get a geometric mean
struct SweepPlot {
  std::string kind;
  std::string x;
  std::string y;
  std::string series;
  std::string value;
  std::string title;
};

struct SweepTable {
  std::string title;                 // such as the sweep file's name
  std::string baseline;              // what the speed-ups are relative to, if anything
  std::vector<std::string> swept;    // "sm.count", "tile"
  std::vector<std::string> columns;  // "time_us", "counters.l2.sector_hits"
  std::vector<SweepRow> rows;
  std::vector<SweepPlot> plots;  // chosen from the table if there are none
};

// What the points are ranked by: "program.time_us" if the host takes part in any, else "time_us".
std::string ranked_time(const SweepTable& table);

// The row's estimated error, if it was sampled.
std::optional<double> sampling_error(const SweepTable& table, const SweepRow& row);

struct SweepPage {
  struct Picture {
    std::string file_name;  // "line-time_us-sm.count.svg": unique, and safe in any folder
    std::string svg;
  };
  std::string html;  // links to each picture as "plots/FILE_NAME"
  std::vector<Picture> pictures;
  std::vector<std::string> warnings;  // one for each plot that was asked for and is not there
};

// Never fails on a plot: one that cannot be drawn is replaced by its reason.
SweepPage sweep_page(const SweepTable& table);

// Why `plot` cannot be drawn from a table of these `swept` and `columns`, with a hint where a name
// is misspelt; empty if it can. It needs no rows, so a sweep can check before it starts.
std::string problem_with(const SweepPlot& plot, const SweepTable& table);

}  // namespace warpsim
