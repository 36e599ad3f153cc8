#include "sweep/table.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

#include "base/units.h"
#include "report/csv.h"
#include "sweep/record.h"

namespace warpsim::sweep {
namespace {

// Every figure that some point has. Machines and plug-ins differ in their counters.
class Columns {
 public:
  // A new one goes after its neighbour in the same results. Returns a number for each figure.
  std::vector<std::size_t> add(const std::vector<Cell>& figures) {
    std::vector<std::size_t> ids;
    for (const Cell& figure : figures) {
      const auto [entry, is_new] = ids_.try_emplace(figure.name, names_.size());
      if (is_new) {
        names_.push_back(figure.name);
        order_.insert(ids.empty() ? order_.begin() : std::ranges::find(order_, ids.back()) + 1,
                      entry->second);
      }
      ids.push_back(entry->second);
    }
    return ids;
  }

  // Leaves out a null that stands for a whole section, such as `stalls` where nothing was timed.
  std::vector<std::size_t> shown() const {
    std::vector<std::size_t> ids = order_;
    std::erase_if(ids, [&](std::size_t id) {
      const std::string section = names_[id] + ".";
      return std::ranges::any_of(
          names_, [&](const std::string& name) { return name.starts_with(section); });
    });
    return ids;
  }

  const std::vector<std::string>& names() const { return names_; }

 private:
  std::unordered_map<std::string, std::size_t> ids_;
  std::vector<std::string> names_;
  std::vector<std::size_t> order_;
};

// A negative number is no formula.
std::string value_cell(const std::string& text) { return parse_real(text) ? text : csv_text(text); }

void add_speedups(const Plan& plan, SweepTable& table) {
  const std::size_t time =
      std::ranges::find(table.columns, ranked_time(table)) - table.columns.begin();
  if (plan.baseline.empty() || time == table.columns.size()) return;
  std::map<std::vector<std::string>, double> times;
  for (std::size_t k = 0; k < table.rows.size(); ++k) {
    const double time_us = table.rows[k].results[time].value_or(0);
    if (table.rows[k].status == "ok" && time_us > 0) times[plan.points[k].coordinates()] = time_us;
  }
  for (std::size_t k = 0; k < table.rows.size(); ++k) {
    const auto own = times.find(plan.points[k].coordinates());
    const auto baseline = times.find(plan.baseline_of(plan.points[k]));
    if (own == times.end() || baseline == times.end()) continue;
    table.rows[k].speedup = baseline->second / own->second;
  }
}

std::string baseline_text(const Plan& plan) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : plan.baseline) {
    const bool speaks_for_itself = name == "config" || name == "input" || name == "variant";
    parts.push_back(speaks_for_itself ? value : fmt::format("{} = {}", name, value));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

// `figures` has the cells of each row's results, each after a comma.
std::string csv_of(const SweepTable& table, const std::vector<std::string>& figures) {
  const bool variants = !table.rows.empty() && !table.rows[0].variant.empty();
  const bool speedups = !table.baseline.empty();
  std::vector<std::string> taken = table.columns;
  taken.insert(taken.end(), {"status", "error", "speedup"});

  std::string csv = variants ? "config,input,variant" : "config,input";
  for (const std::string& name : table.swept) {
    const char* owner = name.find('.') == std::string::npos ? "params." : "set.";
    csv += "," + csv_text(std::ranges::count(taken, name) > 0 ? owner + name : name);
  }
  csv += speedups ? ",status,error,speedup" : ",status,error";
  for (const std::string& column : table.columns) csv += "," + csv_text(column);
  csv += '\n';

  for (std::size_t k = 0; k < table.rows.size(); ++k) {
    const SweepRow& row = table.rows[k];
    csv += csv_text(row.config) + "," + csv_text(row.input);
    if (variants) csv += "," + csv_text(row.variant);
    for (const std::string& value : row.swept) csv += "," + value_cell(value);
    csv += "," + csv_text(row.status) + "," + csv_text(row.error);
    if (speedups) csv += row.speedup ? fmt::format(",{}", *row.speedup) : ",";
    csv += figures[k] + '\n';
  }
  return csv;
}

}  // namespace

Table gather_table(const Plan& plan, const Folder& folder) {
  SweepTable table{plan.title, baseline_text(plan), plan.swept, {}, {}, plan.plots};
  Columns columns;
  std::set<std::string> warnings;
  std::vector<std::vector<std::string>> cells;  // of each row, by the number of the column
  for (const Point& point : plan.points) {
    const Record record = read_record(folder.path(point.file), WithRow::yes)
                              .value_or(Record{.status = "pending", .error = "it has not run"});
    warnings.insert(record.warnings.begin(), record.warnings.end());
    SweepRow& row = table.rows.emplace_back();
    row = {point.config, point.input, point.variant, point.values, record.status, record.error};
    const std::vector<std::size_t> ids = columns.add(record.cells);
    row.results.resize(columns.names().size());
    cells.emplace_back(columns.names().size());
    for (std::size_t k = 0; k < ids.size(); ++k) {
      const Cell& figure = record.cells[k];
      row.results[ids[k]] = figure.number;
      if (figure.name == "sampled.outputs_computed") {
        row.unchecked = row.status == "ok" && figure.text == "false";
      }
      cells.back()[ids[k]] = figure.number ? figure.text : csv_text(figure.text);
    }
  }

  const std::vector<std::size_t> shown = columns.shown();
  for (const std::size_t id : shown) table.columns.push_back(columns.names()[id]);
  std::vector<std::string> figures(table.rows.size());
  for (std::size_t k = 0; k < table.rows.size(); ++k) {
    const auto numbers = std::exchange(table.rows[k].results, {});
    for (const std::size_t id : shown) {
      table.rows[k].results.push_back(id < numbers.size() ? numbers[id] : std::nullopt);
      figures[k] += ',';
      if (id < numbers.size()) figures[k] += cells[k][id];
    }
    cells[k] = std::vector<std::string>{};
  }
  add_speedups(plan, table);
  std::string csv = csv_of(table, figures);
  return {std::move(table), std::move(csv), std::move(warnings)};
}

bool has_failed(const SweepRow& row) { return row.status != "ok" && row.status != "truncated"; }

}  // namespace warpsim::sweep
