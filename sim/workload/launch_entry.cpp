#include "workload/launch_entry.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/notation.h"
#include "workload/declaration.h"

namespace warpsim {
namespace {

constexpr std::int64_t kLargestInt = 0x7fffffff;

Dim3 read_shape(const YamlNode& node, const Names& names) {
  check_commas(node);
  const bool several = node.kind == YamlNode::Kind::list;
  const auto sides = several ? std::span{node.children} : std::span{&node, 1};
  if (sides.empty() || sides.size() > 3) {
    throw InputError{node.place, fmt::format("'{}' has {} dimensions", node.key, sides.size()),
                     "write one value, [x, y] or [x, y, z]"};
  }
  std::array<std::uint32_t, 3> sizes{1, 1, 1};
  for (std::size_t k = 0; k < sides.size(); ++k) {
    const std::string what = several ? fmt::format("{} {}", node.key, "xyz"[k]) : node.key;
    sizes[k] = static_cast<std::uint32_t>(names.integer(sides[k], what, 1, kLargestInt));
  }
  return {sizes[0], sizes[1], sizes[2]};
}

// Spelt so that "gemm<16,4>" and "gemm<16u, 4ul>" are equal.
std::string plain_spelling(std::string_view name) {
  std::string plain;
  for (std::string_view word : split_words(name)) {
    if (word[0] >= '0' && word[0] <= '9') word = word.substr(0, word.find_first_of("uUlL"));
    plain += word;
  }
  return plain;
}

// An instance that was compiled on request is found even where typedefs or default arguments give
// it another name, so long as its template has no other.
const KernelSignature& find_launched(const Program& program, const std::string& name, bool compiled,
                                     const Place& place) {
  const auto open = name.find('<');
  if (open == std::string::npos) return program.find_kernel(name, place);
  std::vector<const KernelSignature*> instances;
  std::vector<const KernelSignature*> matches;
  for (const KernelSignature& kernel : program.kernels()) {
    if (kernel.name.starts_with(name.substr(0, open + 1))) instances.push_back(&kernel);
    if (plain_spelling(kernel.name) == plain_spelling(name)) matches.push_back(&kernel);
  }
  if (matches.empty() && compiled) matches = instances;
  return matches.size() == 1 ? *matches[0] : program.find_kernel(name, place);
}

}  // namespace

PlannedLaunch read_launch(const YamlNode& entry, const Program& program, bool compiled,
                          const Names& names) {
  if (entry.find("kernel") == nullptr) {  // so that a misspelt step is told the right word
    entry.allow_only({"kernel", "grid", "block", "shared_bytes", "args", "repeat", "stream", "copy",
                      "prefetch", "touch", "wait", "to", "pinned", "first", "count"});
  }
  const YamlNode& kernel = entry.at("kernel");
  entry.allow_only({"kernel", "grid", "block", "shared_bytes", "args", "repeat", "stream"});
  const auto optional = [&](const char* key, int absent, std::int64_t most) {
    const YamlNode* value = entry.find(key);
    return value == nullptr ? absent : static_cast<int>(names.integer(*value, key, 0, most));
  };
  PlannedLaunch launch{.place = entry.place};
  launch.kernel = &find_launched(program, names.text(kernel), compiled, kernel.place);
  launch.repeat = optional("repeat", 1, kMostLaunches);
  if (launch.repeat == 0) return launch;  // which may be how an empty grid is left out
  launch.grid = read_shape(entry.at("grid"), names);
  launch.block = read_shape(entry.at("block"), names);
  launch.shared_bytes = optional("shared_bytes", 0, kLargestInt);
  launch.stream = optional("stream", 0, kLargestInt);
  return launch;
}

bool is_shaped_by(const YamlNode& entry, const std::set<std::string_view>& buffers) {
  for (std::string_view word : split_words(entry.text)) {
    while (!buffers.contains(word) && word.find('_') != word.npos) {
      word = word.substr(0, word.rfind('_'));
    }
    if (buffers.contains(word)) return true;
  }
  return std::ranges::any_of(entry.children, [&](const YamlNode& part) {
    return part.key != "args" && is_shaped_by(part, buffers);
  });
}

}  // namespace warpsim
