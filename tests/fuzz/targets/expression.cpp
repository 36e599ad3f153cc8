// One text as a plain expression, a workload's formula and a sweep's condition.
#include "base/expression.h"

#include "base/yaml.h"
#include "fuzz/target.h"
#include "sweep/condition.h"
#include "workload/formula.h"

namespace warpsim::fuzz {
namespace {

void as_plain(const YamlNode& text) {
  evaluate(parse_expression(text.text, text.place), {{"n", 5}, {"i", -1}, {"lane", INT64_MIN}});
}

void as_formula(const YamlNode& text) {
  if (may_loop_for_long(text.text)) return;
  std::vector<std::byte> bytes(40, std::byte{3});
  Names names{{{"n", Number::of(std::int64_t{5})}, {"k", Number::of(0.5)}}};
  names.buffers.push_back({"a", element_type("s32", {}), bytes});
  names.buffers.push_back({"x", element_type("f16", {}), bytes});
  names.buffers.push_back({"b", element_type("u8", {}), {}});
  names.text(text);
  ElementFormula formula{text, nullptr, names, text.text.size() % 2 == 0};
  formula.indices().count_from(0);
  formula.evaluate(3);
}

void as_condition(const YamlNode& text) {
  const sweep::Condition condition{{text.text, text.place},
                                   {{"n", {"0", "1 << 20"}},
                                    {"l2.size", {"1 MiB", "512 KiB"}},
                                    {"l1.latency", {"3 ns", "5 ns"}},
                                    {"sm.scheduler", {"gto", "lrr"}}}};
  condition.holds(
      {{"n", "0"}, {"l2.size", "1 MiB"}, {"l1.latency", "3 ns"}, {"sm.scheduler", "gto"}});
}

void read_expression(const std::string& input) {
  const YamlNode text{YamlNode::Kind::scalar, {"f.yaml", 1, 1}, input};
  const std::size_t way = input.size() % 3;
  (way == 0 ? as_plain : way == 1 ? as_formula : as_condition)(text);
}

void collect_formulas(const YamlNode& node, Seeds& seeds) {
  if (node.key == "formula" || node.key == "condition" || node.key == "where") {
    seeds.push_back(node.text);
  }
  for (const YamlNode& child : node.children) collect_formulas(child, seeds);
}

Seeds expressions() {
  Seeds seeds{"l2.size >= 1 MiB && sm.scheduler == gto", "l1.latency < 4 ns ? n : 2 GB/s"};
  for (const std::string& file : files_in({"workloads", "docs"}, ".yaml")) {
    collect_formulas(parse_yaml(file, "seed"), seeds);
  }
  Seeds every_way;
  for (const std::string& seed : seeds + literals_in({"tests/base", "tests/workload"})) {
    if (seed.size() < 200) every_way.insert(every_way.end(), {seed, seed + " ", seed + "  "});
  }
  return every_way;
}

const AddTarget kExpression{"expression", {read_expression, expressions}};

}  // namespace
}  // namespace warpsim::fuzz
