#include "sweep/summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>

#include "base/error.h"
#include "report/host_signs.h"
#include "report/text.h"
#include "sweep/table.h"

namespace warpsim::sweep {
namespace {

constexpr std::size_t kMostRowsShown = 24;
constexpr std::size_t kMostFailuresShown = 5;
constexpr std::size_t kWidestCell = 28;

std::string label_of(const SweepTable& table, const SweepRow& row) {
  std::string label = row.config + " " + row.input + (row.variant.empty() ? "" : " " + row.variant);
  for (std::size_t k = 0; k < row.swept.size(); ++k) {
    if (!row.swept[k].empty()) label += fmt::format(" {}={}", table.swept[k], row.swept[k]);
  }
  return printable(label, 200);
}

}  // namespace

std::string short_table(const SweepTable& table) {
  if (table.rows.size() > kMostRowsShown) return {};
  std::vector<std::string> lines(table.rows.size() + 1);
  const auto add_column = [&](const std::string& name, bool to_right, const auto& cell_of) {
    std::vector<std::string> cells{shortened(name, kWidestCell)};
    for (const SweepRow& row : table.rows) cells.push_back(shortened(cell_of(row), kWidestCell));
    if (std::all_of(cells.begin() + 1, cells.end(), std::mem_fn(&std::string::empty))) return;
    const std::size_t width = std::ranges::max(cells, {}, &std::string::size).size();
    for (std::size_t k = 0; k < lines.size(); ++k) {
      lines[k] += to_right ? fmt::format("{:>{}}  ", cells[k], width)
                           : fmt::format("{:<{}}  ", cells[k], width);
    }
  };
  const auto figure = [](std::optional<double> number) {
    return number ? three_figures(*number) : "";
  };
  const auto add_figures = [&](const std::string& name) {
    const std::size_t column = std::ranges::find(table.columns, name) - table.columns.begin();
    if (column == table.columns.size()) return;
    add_column(name, true, [&](const SweepRow& row) { return figure(row.results[column]); });
  };
  const bool whole_program = ranked_time(table) == kProgramTime;

  add_column("config", false, std::mem_fn(&SweepRow::config));
  add_column("input", false, std::mem_fn(&SweepRow::input));
  add_column("variant", false, std::mem_fn(&SweepRow::variant));
  for (std::size_t k = 0; k < table.swept.size(); ++k) {
    add_column(table.swept[k], true, [&](const SweepRow& row) { return row.swept[k]; });
  }
  add_column("status", false, std::mem_fn(&SweepRow::status_for_people));
  add_figures("time_us");
  if (whole_program) add_figures(kProgramTime);
  add_column("sampled", true, [&](const SweepRow& row) {
    const std::optional<double> error = sampling_error(table, row);
    return error ? "+-" + percent(error) : "";
  });
  add_column("speedup", true, [&](const SweepRow& row) { return figure(row.speedup); });

  std::string text;
  for (const std::string& line : lines)
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  if (whole_program) {
    text += fmt::format("time_us is the kernels' part of the whole program's time{}.\n",
                        table.baseline.empty() ? "" : "; speedup is of the whole");
  }
  return text + '\n';
}

std::string count_by_status(const SweepTable& table) {
  std::map<std::pair<bool, std::string>, std::size_t> counts;
  for (const SweepRow& row : table.rows) ++counts[{has_failed(row), row.status_for_people()}];
  std::string text;
  for (const auto& [status, count] : counts) {
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", with_commas(count),
                        printable(status.second));
  }
  return text;
}

std::string first_failures(const SweepTable& table) {
  std::string text;
  std::size_t failures = 0;
  for (const SweepRow& row : table.rows) {
    if (!has_failed(row) || ++failures > kMostFailuresShown) continue;
    text += fmt::format("{}: {}: {}\n", label_of(table, row), printable(row.status),
                        printable(row.error, 300));
  }
  if (failures <= kMostFailuresShown) return text;
  return text +
         fmt::format("and {} more, in results.csv\n", with_commas(failures - kMostFailuresShown));
}

}  // namespace warpsim::sweep
