// What `sim bound --json` writes. Scripts depend on these names.
#include "base/shipped.h"
#include "report/analysis/capabilities.h"
#include "report/bound_report.h"
#include "report/json.h"

namespace warpsim {
namespace {

Json bounds_document(const std::optional<Bounds>& bounds) {
  Json json;
  json["schema"] = kResultsSchema;
  json["version"] = version();
  add_bounds(json, bounds);
  return json;
}

Json json_of_product(const PaperProblem& problem, const MatrixProduct& product) {
  Json json;
  json["m"] = product.m;
  json["n"] = product.n;
  json["k"] = product.k;
  json["element_bytes"] = product.element_bytes;
  json["storage_bytes"] = or_null(product.storage_bytes);
  const auto add_traffic = [&](const std::string& name, Figure bytes) {
    json[name + "_bytes"] = or_null(bytes);
    json[name + "_us"] = or_null(ratio(bytes, problem.peak_bandwidth / 1e6));
  };
  add_traffic("least", product.least_bytes());
  add_traffic("most", product.most_bytes());
  add_traffic("hong_kung", product.hong_kung_bytes());
  add_traffic("balanced", problem.balanced_bytes());
  json["reuse"] = problem.balanced_bytes() / product.input_bytes();
  json["largest_side_that_fits"] = or_null(product.largest_side_that_fits());
  return json;
}

}  // namespace

std::string bounds_as_json(const Results& results) {
  Json json = bounds_document(bounds_of(results.machine, all_launches(results)));
  json["status"] = name_of(results.status);
  json["message"] = results.message;
  json["input"] = results.input;
  json["machine"] = json_of_machine(results.machine);
  Json& kernels = json["kernels"] = Json::array();
  for (const LaunchResult& launch : results.launches) {
    Json& entry = kernels.emplace_back();
    entry["name"] = launch.name;
    entry["warp_instructions"] = launch.counters.of("sm.warp_instructions");
    entry["flops"] = launch.counters.of("sm.flops");
    add_bounds(entry, bounds_of(results.machine, {&launch}));
  }
  return json_text(json) + "\n";
}

std::string bounds_as_json(const PaperProblem& problem) {
  Json json = bounds_document(problem.bounds());
  json["format"] = problem.format;
  json["flops"] = problem.operations;
  json["fmas"] = problem.operations / 2;
  json["bytes"] = problem.bytes;
  json["matmul"] = problem.product ? json_of_product(problem, *problem.product) : Json{};
  return json_text(json) + "\n";
}

std::string bounds_as_json(const Machine& machine) {
  Json json = bounds_document(std::nullopt);
  json["machine"] = json_of_machine(machine);
  const LoadLatencies latencies = load_latencies(machine);
  Json& cycles = json["latency_cycles"];
  cycles["shared"] = latencies.shared;
  cycles["l1"] = latencies.l1;
  cycles["l2"] = latencies.l2;
  if (latencies.l3 > 0) cycles["l3"] = latencies.l3;
  cycles["dram"] = latencies.dram;
  for (const ArithmeticPeak& peak : arithmetic_peaks(machine)) {
    json["operations_per_dram_byte"][peak.name] = peak.operations / machine.peaks.dram_bytes;
  }
  return json_text(json) + "\n";
}

}  // namespace warpsim
