// The results as JSON. Scripts depend on these names.
#include <fmt/core.h>

#include "base/shipped.h"
#include "report/json.h"
#include "report/metrics.h"
#include "report/reports.h"

namespace warpsim {
namespace {

Json json_of_shape(const Dim3& shape) { return Json::array({shape.x, shape.y, shape.z}); }

Json json_of_counts(const CountList& counts) {
  return Json::object_t(counts.begin(), counts.end());  // no search for each key
}

// The sum of all modes, then each that was used.
Json json_of_tensor(const Metrics& metrics) {
  const auto entry = [](std::uint64_t operations, Figure per_second, Figure share) {
    Json json;
    json["operations"] = operations;
    json["operations_per_second"] = or_null(per_second);
    json["share_of_peak"] = or_null(share);
    return json;
  };
  Json modes = Json::object();
  std::uint64_t operations = 0;
  double per_second = 0;
  double share = 0;
  for (const TensorWork& work : metrics.tensor_work()) {
    modes[work.peak->mode] = entry(work.operations, work.per_second, work.share);
    operations += work.operations;
    per_second += work.per_second.value_or(0);
    share += work.share.value_or(0);
  }
  Json json = entry(operations, per_second, share);
  json["types"] = std::move(modes);
  return json;
}

Json json_of_sampled(const std::optional<Sampled>& sampled) {
  if (!sampled) return {};
  Json json;
  json["error"] = sampled->error;
  json["launches"] = sampled->launches;
  json["blocks"] = sampled->blocks;
  json["sms"] = sampled->sms;
  json["warp_instructions"] = sampled->warp_instructions;
  json["outputs_computed"] = sampled->outputs_computed;
  return json;
}

// The fields that a launch and the total have in common.
void add_metrics(Json& json, const Results& results, const Launches& launches,
                 const Metrics& metrics) {
  const Machine& machine = results.machine;
  const auto if_timed = [&](Json value) { return metrics.timed() ? std::move(value) : Json{}; };
  json["cycles"] = if_timed(metrics.cycles());
  json["time_us"] = or_null(metrics.time_us());
  json["launch_us"] = or_null(metrics.launch_us());
  json["sampled"] = json_of_sampled(metrics.sampled());
  json["warp_instructions"] = metrics.count("sm.warp_instructions");
  json["thread_instructions"] = metrics.count("sm.thread_instructions");
  json["ipc"] = or_null(metrics.per_cycle("sm.warp_instructions"));
  json["ipc_per_sm"] = or_null(ratio(metrics.per_cycle("sm.warp_instructions"), machine.sm_count));
  json["thread_ipc"] = or_null(metrics.per_cycle("sm.thread_instructions"));
  json["flops"] = metrics.count("sm.flops");
  json["flops_per_second"] = or_null(metrics.per_second("sm.flops"));
  json["tensor"] = if_timed(json_of_tensor(metrics));
  json["achieved_occupancy"] = or_null(metrics.achieved_occupancy());
  json["lane_utilization"] = or_null(metrics.lane_utilization());
  json["stalls"] = if_timed(json_of_counts(metrics.stalls()));

  Json bandwidth;
  Json hit_rates;
  for (const Traffic& traffic : metrics.traffic()) {
    const std::string level{traffic.level};
    bandwidth[level] = or_null(traffic.bytes_per_second);
    if (level == "shared") continue;
    hit_rates[level == "dram" ? "dram_row" : level] = or_null(traffic.hit_rate);
  }
  json["bandwidth"] = if_timed(std::move(bandwidth));
  json["hit_rates"] = if_timed(std::move(hit_rates));
  add_analysis(json, results, launches, metrics);
  json["counters"] = json_of_counts(metrics.counters_but_stalls());
}

Json json_of_plugins(const Machine& machine) {
  Json list = Json::array();
  for (const Plugin& plugin : machine.plugins) {
    Json& json = list.emplace_back();
    json["file"] = plugin.file;
    json["digest"] = plugin.digest;
    for (const Plugin::Policy& policy : plugin.policies) {
      Json& entry = json["policies"].emplace_back();
      entry["kind"] = policy.kind;
      entry["name"] = policy.name;
      entry["chosen_by"] = machine.keys_that_choose(policy);
    }
  }
  return list;
}

Json json_of_checks(const std::vector<Check>& checks) {
  Json list = Json::array();
  for (const Check& check : checks) {
    Json& json = list.emplace_back();
    json["buffer"] = check.buffer;
    json["passed"] = check.wrong == 0;
    json["elements"] = check.elements;
    json["checked"] = check.checked;
    json["wrong"] = check.wrong;
    json["max_error"] = check.max_error;
    Json& accuracy = json["fp64_reference"];
    if (!check.accuracy) continue;
    accuracy["relative_rms_error"] = check.accuracy->relative_rms_error;
    accuracy["max_error"] = check.accuracy->max_error;
  }
  return list;
}

Json json_of_total(const Results& results) {
  const Metrics metrics{results.machine, results.launches};
  Json json;
  json["launches"] = metrics.launches();
  json["timed_launches"] = metrics.timed_launches();
  add_metrics(json, results, all_launches(results), metrics);
  return json;
}

// The text of a tree that stands `indent` deep in another.
std::string nested_text(const Json& json, std::string_view indent) {
  const std::string flat = json_text(json);
  std::string text;
  text.reserve(2 * flat.size());
  std::size_t start = 0;
  for (std::size_t end = 0; (end = flat.find('\n', start)) != std::string::npos; start = end + 1) {
    text.append(flat, start, end + 1 - start).append(indent);
  }
  return text.append(flat, start);
}

}  // namespace

std::string json_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace);
}

Json json_of(const Value& value) {
  return std::visit([](const auto& held) { return Json(held); }, value);
}

Json json_of_machine(const Machine& machine) {
  Json json;
  json["name"] = machine.name;
  json["description"] = machine.description;
  json["validation"] = machine.validation;
  Json& peaks = json["peaks"];
  peaks["fp32_flops_per_second"] = machine.peaks.fp32_flops;
  peaks["fp64_flops_per_second"] = machine.peaks.fp64_flops;
  peaks["fp16_flops_per_second"] = machine.peaks.fp16_flops;
  Json& tensor = peaks["tensor_operations_per_second"] = Json::object();
  for (const TensorPeak& peak : machine.peaks.tensor) tensor[peak.mode] = peak.operations;
  peaks["warp_instructions_per_second"] = machine.peaks.warp_instructions;
  for (const Traffic& traffic : Metrics{machine, std::span<const LaunchResult>{}}.traffic()) {
    peaks["bandwidth"][std::string{traffic.level}] = traffic.peak;
  }
  json["area"] = json_of_area(machine);
  Json& config = json["config"] = Json::object();
  for (const KeyInfo& key : machine.keys) config[key.name] = json_of(key.value);
  return json;
}

Json json_of(const Results& results, const LaunchResult& launch) {
  constexpr std::size_t kMostFields = 48;  // growing would copy every tree that is in it
  const Machine& machine = results.machine;
  Json json = Json::object();
  json.get_ref<Json::object_t&>().reserve(kMostFields);
  json["name"] = launch.name;
  json["complete"] = launch.complete;
  json["timed"] = launch.timed;
  json["stream"] = launch.stream;
  json["grid"] = json_of_shape(launch.grid);
  json["block"] = json_of_shape(launch.block);
  json["registers"] = launch.registers;
  json["shared_bytes"] = launch.shared_bytes;
  Json& occupancy = json["occupancy"];
  occupancy["blocks_per_sm"] = launch.occupancy.blocks_per_sm;
  occupancy["warps_per_sm"] = launch.occupancy.warps_per_sm;
  occupancy["theoretical"] = or_null(theoretical_occupancy(machine, launch.occupancy));
  occupancy["limit"] = launch.occupancy.limit;
  occupancy["carve_out_bytes"] = launch.occupancy.carve_out_bytes;
  json["start_cycle"] = launch.timed ? Json(launch.start) : Json(nullptr);
  add_metrics(json, results, {&launch}, Metrics{machine, std::span{&launch, 1}});
  return json;
}

// The top level is written by hand so that only one launch at a time is held as a tree.
static void write_results(const Results& results, bool profiles, const Sink& sink) {
  const auto member = [&](std::string_view name, const Json& value, std::string_view end = ",") {
    sink(fmt::format("  \"{}\": {}{}\n", name, nested_text(value, "  "), end));
  };
  sink("{\n");
  member("schema", kResultsSchema);
  member("version", version());
  member("status", name_of(results.status));
  member("partial", is_partial(results.status));
  member("message", results.message);
  member("input", results.input);
  member("exit_status", results.exit_status ? Json(*results.exit_status) : Json());
  member("machine", json_of_machine(results.machine));
  member("plugins", json_of_plugins(results.machine));
  member("checks", json_of_checks(results.checks));

  sink("  \"kernels\": [");
  for (const LaunchResult& launch : results.launches) {
    sink(&launch == results.launches.data() ? "\n    " : ",\n    ");
    Json json = json_of(results, launch);
    if (profiles) json["profile"] = launch.profile < 0 ? Json{} : Json(launch.profile);
    sink(nested_text(json, "    "));
  }
  sink(results.launches.empty() ? "],\n" : "\n  ],\n");

  sink("  \"transfers\": [");
  for (const TransferResult& transfer : results.transfers) {
    sink(&transfer == results.transfers.data() ? "\n    " : ",\n    ");
    sink(nested_text(json_of(results, transfer), "    "));
  }
  sink(results.transfers.empty() ? "],\n" : "\n  ],\n");

  member("total", json_of_total(results));
  member("program", json_of_program(results));
  if (profiles) {
    Json list = Json::array();
    for (const KernelProfile& profile : results.profile.kernels) list.push_back(json_of(profile));
    member("profiles", list);
  }
  Json host;
  host["seconds"] = results.host_seconds;
  host["peak_rss_bytes"] = results.host_peak_rss_bytes;
  member("host", host, "");
  sink("}\n");
}

void write_json(const Results& results, const Sink& sink) { write_results(results, false, sink); }

void write_json_with_profiles(const Results& results, const Sink& sink) {
  write_results(results, true, sink);
}

}  // namespace warpsim
