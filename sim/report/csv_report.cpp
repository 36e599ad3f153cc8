// The results as CSV (RFC 4180): each launch's JSON, flattened under dotted names.
#include <map>

#include "report/csv.h"
#include "report/json.h"
#include "report/reports.h"

namespace warpsim {

std::string csv_text(const std::string& raw) {
  auto text = Json::parse(json_text(raw)).get<std::string>();  // now valid UTF-8
  // A spreadsheet would run a cell that starts like a formula.
  if (text.find_first_of("=+-@\t\r") == 0) text.insert(0, "'");
  if (text.find_first_of(",;\"\t\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

void for_each_cell(const Json& json, const std::string& column, const CellVisitor& visit) {
  const std::string prefix = column.empty() ? "" : column + ".";
  if (json.is_object()) {
    for (const auto& item : json.items()) for_each_cell(item.value(), prefix + item.key(), visit);
  } else if (json.is_array()) {  // a grid or a block
    for (std::size_t axis = 0; axis < json.size(); ++axis) visit(prefix + "xyz"[axis], json[axis]);
  } else {
    visit(column, json);
  }
}

namespace {

std::string csv_cell(const Json& value) {
  if (value.is_string()) return csv_text(value.get<std::string>());
  return value.is_null() ? "" : json_text(value);
}

Json csv_row(const Results& results, const LaunchResult& launch, std::size_t index) {
  Json row;
  row["launch"] = index;
  row["status"] = name_of(results.status);
  row.update(for_a_table(json_of(results, launch)));
  // The checks belong to the whole run, so each row has the worst of them.
  Json& error = row["relative_rms_error"];
  for (const Check& check : results.checks) {
    if (!check.accuracy) continue;
    const double mine = check.accuracy->relative_rms_error;
    if (error.is_null() || !(mine <= error.get<double>())) error = mine;
  }
  return row;
}

// Those of a timed launch that has counted something in every counter.
std::vector<std::string> csv_columns(const Results& results) {
  LaunchResult fullest;
  fullest.timed = true;
  fullest.sampled.emplace();
  std::vector<std::string> names;
  for (const CounterInfo& counter : results.machine.counters) names.push_back(counter.name);
  fullest.counters = Counts{names};
  for (const std::string& name : names) fullest.counters.set(name, 1);
  fullest.counters += Metrics{results.machine, results.launches}.counters();
  std::vector<std::string> columns;
  for_each_cell(csv_row(results, fullest, 0), "",
                [&](const std::string& column, const Json&) { columns.push_back(column); });
  return columns;
}

}  // namespace

void write_csv(const Results& results, const Sink& sink) {
  const std::vector<std::string> columns = csv_columns(results);
  const auto write_line = [&](const auto& cell_in) {
    std::string line;
    for (const std::string& column : columns) line += cell_in(column) + ',';
    line.back() = '\n';
    sink(line);
  };
  write_line(csv_text);
  for (std::size_t index = 0; index < results.launches.size(); ++index) {
    std::map<std::string, std::string> cells;
    for_each_cell(
        csv_row(results, results.launches[index], index), "",
        [&](const std::string& column, const Json& value) { cells[column] = csv_cell(value); });
    write_line([&](const std::string& column) { return cells[column]; });
  }
}

}  // namespace warpsim
