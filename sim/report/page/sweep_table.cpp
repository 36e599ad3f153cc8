// What a sweep asks of its table before any page is made.
#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "report/host_signs.h"
#include "report/sweep_page.h"

namespace warpsim {

std::optional<double> sampling_error(const SweepTable& table, const SweepRow& row) {
  const std::size_t column =
      std::ranges::find(table.columns, "sampled.error") - table.columns.begin();
  return column < row.results.size() ? row.results[column] : std::nullopt;
}

std::string ranked_time(const SweepTable& table) {
  const auto is_above_zero = [&](const char* name) {
    const std::size_t column = std::ranges::find(table.columns, name) - table.columns.begin();
    return std::ranges::any_of(table.rows, [&](const SweepRow& row) {
      return column < row.results.size() && row.results[column] > 0;
    });
  };
  return std::ranges::any_of(kHostSigns, is_above_zero) ? kProgramTime : "time_us";
}

std::string problem_with(const SweepPlot& plot, const SweepTable& table) {
  using Names = std::vector<std::string>;
  std::string problem;
  const auto demand = [&](const char* key, const std::string& name, const Names& known,
                          const char* what) {
    if (!problem.empty() || std::count(known.begin(), known.end(), name) > 0) return;
    if (name.empty() && key != std::string_view{"kind"}) return;
    problem = known.empty() ? fmt::format("a {} plot takes no '{}'", plot.kind, key)
                            : fmt::format("{} '{}' is not {}", key, printable(name), what);
    const std::string hint = known.empty() ? "" : did_you_mean(name, known);
    if (!hint.empty()) problem += "; " + hint;
  };
  const auto joined = [](Names first, const Names& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
  };
  const Names dimensions = joined({"config", "input", "variant"}, table.swept);
  const Names figures = joined({"speedup"}, table.columns);
  const char* const dimension = "something that the sweep sets";
  const char* const figure = "a column of results";
  const bool heat_map = plot.kind == "heatmap";
  const bool pareto = plot.kind == "pareto";
  demand("kind", plot.kind, {"line", "heatmap", "pareto", "bars"}, "a kind of plot");
  demand("x", plot.x, pareto ? joined(figures, table.swept) : dimensions,
         pareto ? figure : dimension);
  demand("y", plot.y,
         heat_map ? dimensions
         : pareto ? joined(figures, table.swept)
                  : figures,
         heat_map ? dimension : figure);
  demand("series", plot.series, heat_map ? Names{} : dimensions, dimension);
  demand("value", plot.value, heat_map ? figures : Names{}, figure);
  if (problem.empty() && !plot.x.empty() && (plot.x == plot.y || plot.x == plot.series)) {
    problem = fmt::format("'{}' is used twice", printable(plot.x));
  }
  const bool speedups = plot.x == "speedup" || plot.y == "speedup" || plot.value == "speedup";
  if (problem.empty() && speedups && table.baseline.empty()) {
    problem = "'speedup' needs a 'baseline' to be relative to";
  }
  return problem;
}

}  // namespace warpsim
