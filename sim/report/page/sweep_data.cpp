#include "report/page/sweep_data.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "base/units.h"
#include "report/host_signs.h"
#include "report/text.h"

namespace warpsim::page {
namespace {

constexpr std::size_t kMostInputs = 12;

struct Quantity {
  double number = 0;
  std::string unit;  // empty for bytes, which may be written with none
};

// "64", "9 MiB", "512KiB" or "4 cycles".
std::optional<Quantity> quantity_of(const std::string& text) {
  if (const auto number = parse_real(text)) return Quantity{*number};
  const std::size_t digits = text.find_last_of("0123456789") + 1;
  const auto number = parse_real(std::string_view{text}.substr(0, digits));
  if (!number) return std::nullopt;
  std::string unit = text.substr(digits);
  std::erase(unit, ' ');
  static const std::map<std::string, Quantity> kMultiples{
      {"B", {1}},          {"KiB", {kKiB}},     {"MiB", {kMiB}},         {"GiB", {kGiB}},
      {"kB", {1e3}},       {"KB", {1e3}},       {"MB", {1e6}},           {"GB", {1e9}},
      {"us", {1e3, "ns"}}, {"ms", {1e6, "ns"}}, {"cycle", {1, "cycles"}}};
  const auto multiple = kMultiples.find(unit);
  if (multiple == kMultiples.end()) return Quantity{*number, unit};
  return Quantity{*number * multiple->second.number, multiple->second.unit};
}

void sort_if_numeric(Dimension& dimension) {
  std::vector<std::pair<double, std::string>> sorted;
  std::string unit;
  for (const std::string& value : dimension.values) {
    const std::optional<Quantity> quantity = quantity_of(value);
    if (!quantity || !std::isfinite(quantity->number)) return;
    if (!sorted.empty() && quantity->unit != unit) return;
    unit = quantity->unit;
    sorted.emplace_back(quantity->number, value);
  }
  std::sort(sorted.begin(), sorted.end());
  dimension.values.clear();
  for (const auto& [number, value] : sorted) {
    dimension.numbers.push_back(number);
    dimension.values.push_back(value);
  }
}

Dimension dimension_of(const std::string& name, const std::vector<std::string>& cells, bool swept) {
  Dimension dimension{.name = name, .swept = swept};
  std::map<std::string, int> index_of{{"", Dimension::kAbsent}};
  for (const std::string& cell : cells) {
    if (index_of.emplace(cell, 0).second) dimension.values.push_back(cell);
  }
  if (swept) sort_if_numeric(dimension);
  for (std::size_t index = 0; index < dimension.values.size(); ++index) {
    index_of[dimension.values[index]] = static_cast<int>(index);
  }
  for (const std::string& cell : cells) dimension.of_row.push_back(index_of[cell]);
  return dimension;
}

}  // namespace

std::string names_of(const Dimensions& dimensions) {
  std::string names;
  for (const Dimension* dimension : dimensions) {
    names += (names.empty() ? "" : ", ") + dimension->name;
  }
  return names;
}

std::vector<int> Dimension::values_in(const Rows& rows) const {
  std::vector<int> found;
  for (const std::size_t row : rows) {
    if (of_row[row] != kAbsent) found.push_back(of_row[row]);
  }
  std::sort(found.begin(), found.end());
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

std::string Dimension::setting(int value) const {
  return value == kAbsent ? "" : (swept ? name + " = " : "") + values.at(value);
}

bool is_finished(const SweepRow& row) { return row.status == "ok" || row.status == "truncated"; }

bool more_is_better(std::string_view figure) {
  constexpr std::array kWords{"speedup", "ipc",       "_per_second", "bandwidth.", "hit_rates.",
                              "_hits",   "occupancy", "utilization", "share_of_"};
  return std::any_of(kWords.begin(), kWords.end(),
                     [&](const char* word) { return figure.find(word) != std::string::npos; });
}

std::vector<Rows> grouped(const Rows& rows, const Dimensions& by) {
  std::map<std::vector<int>, Rows> groups;
  std::vector<int> key;
  for (const std::size_t row : rows) {
    key.clear();
    for (const Dimension* dimension : by) key.push_back(dimension->of_row[row]);
    groups[key].push_back(row);
  }
  std::vector<Rows> list;
  list.reserve(groups.size());
  for (auto& group : groups) list.push_back(std::move(group.second));
  return list;
}

SweepData::SweepData(const SweepTable& table) : table_{table} {
  std::vector<std::string> names{"config", "input", "variant"};
  const std::size_t first_swept = names.size();
  names.insert(names.end(), table.swept.begin(), table.swept.end());
  std::vector<std::vector<std::string>> cells(names.size());
  std::set<std::string> ran_to_the_end;
  for (const SweepRow& row : table.rows) {
    if (row.status == "ok") ran_to_the_end.insert(row.input);
    if (row.status == "truncated") ++truncated_;
  }
  for (std::size_t index = 0; index < table.rows.size(); ++index) {
    const SweepRow& row = table.rows[index];
    if (row.status == (ran_to_the_end.contains(row.input) ? "ok" : "truncated")) {
      finished_.push_back(index);
    }
    std::vector<std::string> values{row.config, row.input, row.variant};
    values.insert(values.end(), row.swept.begin(), row.swept.end());
    values.resize(names.size());
    for (std::size_t name = 0; name < names.size(); ++name) cells[name].push_back(values[name]);
  }
  for (std::size_t name = 0; name < names.size(); ++name) {
    dimensions_.push_back(dimension_of(names[name], cells[name], name >= first_swept));
  }
}

std::size_t SweepData::truncated_among(const Rows& rows) const {
  return std::count_if(rows.begin(), rows.end(),
                       [&](std::size_t row) { return table_.rows[row].status == "truncated"; });
}

const Dimension* SweepData::dimension(std::string_view name) const {
  for (const Dimension& dimension : dimensions_) {
    if (dimension.name == name) return &dimension;
  }
  return nullptr;
}

Dimensions SweepData::varying(const Rows& rows) const { return free_of({}, rows); }

Dimensions SweepData::free_of(const Dimensions& fixed, const Rows& rows) const {
  const std::vector<Rows> groups = grouped(rows, fixed);
  Dimensions free;
  for (const Dimension& dimension : dimensions_) {
    const auto varies = [&](const Rows& group) {
      return std::any_of(group.begin(), group.end(), [&](std::size_t row) {
        return dimension.of_row[row] != dimension.of_row[group.front()];
      });
    };
    if (std::any_of(groups.begin(), groups.end(), varies)) free.push_back(&dimension);
  }
  return free;
}

std::optional<double> SweepData::figure(std::size_t row, std::string_view name) const {
  const SweepRow& point = table_.rows[row];
  std::optional<double> value;
  if (name == "speedup") {
    value = point.speedup;
  } else if (const Dimension* swept = dimension(name)) {
    const int index = swept->of_row[row];
    if (swept->numeric() && index != Dimension::kAbsent) value = swept->numbers[index];
  } else {
    const std::vector<std::string>& columns = table_.columns;
    const std::size_t column = std::find(columns.begin(), columns.end(), name) - columns.begin();
    if (column < point.results.size()) value = point.results[column];
  }
  return value && std::isfinite(*value) ? value : std::nullopt;
}

Rows SweepData::having(std::string_view name, const Dimensions& dimensions) const {
  Rows rows = finished_;
  std::erase_if(rows, [&](std::size_t row) {
    return !figure(row, name) ||
           std::any_of(dimensions.begin(), dimensions.end(),
                       [&](const Dimension* it) { return it->of_row[row] == Dimension::kAbsent; });
  });
  return rows;
}

std::string SweepData::main_figure() const {
  const std::string time = ranked_time(table_);
  return having(time).empty() ? "warp_instructions" : time;
}

std::string SweepData::settings(std::size_t row, const Dimensions& dimensions) const {
  std::string text;
  for (const Dimension* dimension : dimensions) {
    const std::string setting = dimension->setting(dimension->of_row[row]);
    if (!setting.empty()) text += (text.empty() ? "" : ", ") + setting;
  }
  return text;
}

std::string SweepData::shared_settings(const Rows& rows) const {
  if (rows.empty()) return {};
  Dimensions shared;
  for (const Dimension& dimension : dimensions_) shared.push_back(&dimension);
  for (const Dimension* differing : varying(rows)) std::erase(shared, differing);
  return settings(rows.front(), shared);
}

// Passes over slices that `where` or failures have left less than half full.
Rows SweepData::best_slice(const Rows& rows, const Dimensions& held,
                           const std::string& name) const {
  const std::vector<Rows> groups = grouped(rows, held);
  std::size_t fullest = 0;
  for (const Rows& group : groups) fullest = std::max(fullest, group.size());
  const Rows* best = nullptr;
  double least = 0;
  for (const Rows& group : groups) {
    if (2 * group.size() <= fullest) continue;
    for (const std::size_t row : group) {
      const double cost = *figure(row, name) * (more_is_better(name) ? -1 : 1);
      if (best != nullptr && cost >= least) continue;
      best = &group;
      least = cost;
    }
  }
  return best != nullptr ? *best : Rows{};
}

std::vector<Slice> SweepData::slices(const Dimensions& shown, const std::string& name,
                                     std::size_t most) const {
  const Rows rows = having(name, shown);
  const Dimensions held = free_of(shown, rows);
  std::vector<Rows> groups = grouped(rows, held);
  std::string note;
  if (groups.size() > most) {
    const std::size_t all = groups.size();
    const Dimension* input = dimension("input");
    groups = std::count(held.begin(), held.end(), input) > 0 ? grouped(rows, {input})
                                                             : std::vector<Rows>{rows};
    groups.resize(std::min(groups.size(), kMostInputs));
    for (Rows& group : groups) group = best_slice(group, held, name);
    note = "Plots show " + with_commas(groups.size()) + " of the " + counted(all, "setting") +
           " of " + names_of(held) + ", chosen for the best " + name + ". ";
  }

  std::vector<Slice> slices;
  for (Rows& group : groups) {
    Dimensions along = varying(group);
    for (const Dimension* on_axis : shown) std::erase(along, on_axis);
    std::string text = shared_settings(group);
    slices.push_back({std::move(group), std::move(text),
                      note + (along.empty() ? "" : "Also changing: " + names_of(along) + ". ")});
  }
  return slices;
}

}  // namespace warpsim::page
