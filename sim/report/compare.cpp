#include "report/compare.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/files.h"
#include "report/host_signs.h"
#include "report/json.h"
#include "report/json_input.h"

namespace warpsim {
namespace {

constexpr const char* kResultsHint = "write one with `sim CONFIG INPUT --json FILE`";

Place place_of_byte(const std::string& file, std::string_view text, std::size_t byte) {
  const std::string_view before = text.substr(0, byte > 0 ? byte - 1 : 0);
  return {file, static_cast<int>(std::ranges::count(before, '\n')) + 1,
          static_cast<int>(before.size() - (before.rfind('\n') + 1)) + 1};
}

// A member, or null where there is none.
const Json& member_of(const Json& json, const char* name) {
  static const Json kNull;
  const auto found = json.find(name);
  return found != json.end() ? *found : kNull;
}

std::string string_in(const Json& json, const char* name) {
  const Json& value = member_of(json, name);
  return value.is_string() ? value.get<std::string>() : "";
}

Json read_results(const std::string& file) {
  constexpr std::size_t kMostMembers = 10'000;
  const std::string text = read_text(file);
  const Place place{printable(file, 200)};
  const JsonShape shape = shape_of_json(text);
  const bool is_foreign = text.size() > kMiB && text.find("\"schema\"") == std::string::npos;
  if (shape.too_deep || shape.most_members > kMostMembers || is_foreign) {
    throw InputError{place, "this is not a file of results", kResultsHint};
  }
  Json json;
  try {
    json = Json::parse(text);
  } catch (const Json::parse_error& error) {
    throw InputError{place_of_byte(place.file, text, error.byte),
                     error.byte > text.size() ? "the JSON ends early" : "this is not JSON",
                     kResultsHint};
  } catch (const Json::out_of_range&) {
    throw InputError{place, "a number in it is too large", kResultsHint};
  }
  const Json& schema = member_of(json, "schema");
  if (schema.is_number() && schema > kResultsSchema) {
    throw InputError{place, fmt::format("these results have schema {}, and this warpsim reads {}",
                                        json_text(schema), kResultsSchema)};
  }
  if (!schema.is_number() || !member_of(json, "total").is_object() ||
      !member_of(json, "kernels").is_array() ||
      !member_of(member_of(json, "machine"), "config").is_object()) {
    throw InputError{place, "this is not a file of results", kResultsHint};
  }
  return json;
}

using Figures = std::map<std::string, double>;

void gather_figures(const Json& json, const std::string& name, Figures& figures) {
  if (json.is_number()) figures[name] = json.get<double>();
  if (!json.is_object()) return;
  for (const auto& item : json.items()) {
    gather_figures(item.value(), name.empty() ? item.key() : name + "." + item.key(), figures);
  }
}

Figures total_figures(const Json& results) {
  Figures figures;
  gather_figures(results["total"], "", figures);
  return figures;
}

Figures program_figures(const Json& results) {
  Figures figures;
  gather_figures(member_of(results, "program"), "program", figures);
  return figures;
}

Figures kernel_times(const Json& results) {
  Figures times;
  for (const Json& launch : results["kernels"]) {
    const Json& time = member_of(launch, "time_us");
    if (time.is_number()) times[string_in(launch, "name")] += time.get<double>();
  }
  return times;
}

std::vector<Comparison::Change> side_by_side(const Figures& a, const Figures& b) {
  std::map<std::string, Comparison::Change> by_name;
  for (const auto& [name, value] : a) by_name[name].a = value;
  for (const auto& [name, value] : b) by_name[name].b = value;
  std::vector<Comparison::Change> changes;
  changes.reserve(by_name.size());
  for (const auto& [name, change] : by_name) changes.push_back({name, change.a, change.b});
  return changes;
}

double difference_of(const Comparison::Change& change) {
  return std::abs(change.b.value_or(0) - change.a.value_or(0));
}

// Nothing unless both sides have a program's time, and the host takes part in one.
std::vector<Comparison::Change> program_changes(const Json& a, const Json& b) {
  std::vector<Comparison::Change> changes = side_by_side(program_figures(a), program_figures(b));
  bool both_timed = false;
  bool has_host = false;
  for (const Comparison::Change& change : changes) {
    if (change.name == kProgramTime) both_timed = change.a && change.b;
    if (std::ranges::count(kHostSigns, change.name) > 0) has_host |= change.a > 0 || change.b > 0;
  }
  if (!both_timed || !has_host) changes.clear();
  return changes;
}

std::vector<Comparison::Setting> differing_settings(const Json& a, const Json& b) {
  std::vector<Comparison::Setting> settings;
  for (const auto& item : a.items()) {
    const Json& other = member_of(b, item.key().c_str());
    if (item.value() != other) settings.push_back({item.key(), item.value().dump(), other.dump()});
  }
  for (const auto& item : b.items()) {
    if (!a.contains(item.key())) settings.push_back({item.key(), "null", item.value().dump()});
  }
  return settings;
}

Comparison::Side side_of(const std::string& file, const Json& results) {
  const Json& total = results["total"];
  Comparison::Side side{file,
                        string_in(results, "input"),
                        string_in(results["machine"], "name"),
                        string_in(results, "status"),
                        string_in(total, "limiter"),
                        {}};
  for (const Json& finding : member_of(member_of(total, "verdict"), "findings")) {
    side.findings.push_back(string_in(finding, "id"));
  }
  const Json& error = member_of(member_of(total, "sampled"), "error");
  if (error.is_number()) side.sampled_error = error.get<double>();
  return side;
}

}  // namespace

double Comparison::Change::size() const {
  if (!a || !b || *a == *b) return 0;
  return std::min(1.0, std::abs(*b - *a) / std::max(std::abs(*a), std::abs(*b)));
}

Comparison compare_results(const std::string& file_a, const std::string& file_b) {
  const Json a = read_results(file_a);
  const Json b = read_results(file_b);
  Comparison comparison{
      .a = side_of(file_a, a),
      .b = side_of(file_b, b),
      .time_us = Comparison::Change{"time_us"},  // in bare braces, GCC 12 frees it twice on a throw
      .config = differing_settings(a["machine"]["config"], b["machine"]["config"]),
      .kernels = side_by_side(kernel_times(a), kernel_times(b)),
      .changes = side_by_side(total_figures(a), total_figures(b))};
  for (const Comparison::Change& change : comparison.changes) {
    if (change.name == "time_us") comparison.time_us = change;
  }
  for (const Comparison::Change& change : program_changes(a, b)) {
    if (change.name == kProgramTime) comparison.time_us = change;
    comparison.changes.push_back(change);
  }
  std::erase_if(comparison.changes, [](const auto& change) { return change.a == change.b; });
  std::ranges::stable_sort(comparison.kernels, std::greater{}, difference_of);
  std::ranges::stable_sort(comparison.changes, std::greater{}, [](const auto& change) {
    return std::pair{change.size(), difference_of(change)};
  });
  return comparison;
}

std::string comparison_as_json(const Comparison& comparison) {
  const auto json_of_side = [](const Comparison::Side& side) {
    Json json;
    json["file"] = side.file;
    json["input"] = side.input;
    json["machine"] = side.machine;
    json["status"] = side.status;
    json["limiter"] = side.limiter.empty() ? Json{} : Json(side.limiter);
    json["findings"] = side.findings;
    json["sampled_error"] = or_null(side.sampled_error);
    return json;
  };
  const auto json_of_changes = [](const std::vector<Comparison::Change>& changes) {
    Json list = Json::array();
    for (const Comparison::Change& change : changes) {
      Json& json = list.emplace_back();
      json["name"] = change.name;
      json["a"] = or_null(change.a);
      json["b"] = or_null(change.b);
      json["ratio"] = or_null(ratio(change.b, change.a));
    }
    return list;
  };
  Json json;
  json["schema"] = kResultsSchema;
  json["a"] = json_of_side(comparison.a);
  json["b"] = json_of_side(comparison.b);
  json["speedup"] = or_null(ratio(comparison.time_us.a, comparison.time_us.b));
  json["speedup_of"] = comparison.time_us.name;
  Json& config = json["config"] = Json::object();
  for (const Comparison::Setting& setting : comparison.config) {
    config[setting.key]["a"] = Json::parse(setting.a);
    config[setting.key]["b"] = Json::parse(setting.b);
  }
  json["kernels"] = json_of_changes(comparison.kernels);
  json["changes"] = json_of_changes(comparison.changes);
  return json_text(json) + "\n";
}

}  // namespace warpsim
