#include "report/summary.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "report/metrics.h"
#include "report/text.h"

namespace warpsim {
namespace {

// "1 block", "16x16 threads".
std::string shape_text(const Dim3& shape, std::string_view noun) {
  if (shape.z > 1) return fmt::format("{}x{}x{} {}s", shape.x, shape.y, shape.z, noun);
  if (shape.y > 1) return fmt::format("{}x{} {}s", shape.x, shape.y, noun);
  return counted(shape.x, noun);
}

}  // namespace

std::vector<KernelShare> kernels_by_weight(const Results& results, bool timed) {
  const auto weight_of = [&](const LaunchResult& launch) -> std::uint64_t {
    if (timed) return launch.timed ? launch.end - launch.start : 0;
    return launch.counters.of("sm.warp_instructions");
  };
  std::vector<KernelShare> kernels;
  std::map<std::string_view, std::size_t> index_of;
  for (const LaunchResult& launch : results.launches) {
    const auto [entry, added] = index_of.try_emplace(launch.name, kernels.size());
    KernelShare& kernel =
        added ? kernels.emplace_back(KernelShare{&launch}) : kernels[entry->second];
    if (weight_of(launch) > weight_of(*kernel.longest)) kernel.longest = &launch;
    kernel.launches.push_back(&launch);
    kernel.weight += weight_of(launch);
  }
  std::stable_sort(kernels.begin(), kernels.end(),
                   [](const auto& a, const auto& b) { return a.weight > b.weight; });
  return kernels;
}

std::string listed(const std::vector<std::string>& items, std::size_t columns) {
  const auto rest = [&](std::size_t shown) {
    return shown < items.size() ? fmt::format(" and {} more", items.size() - shown) : "";
  };
  if (items.empty()) return {};
  std::string text = items.front();
  std::string best = shortened(text, columns - std::min(columns, rest(1).size())) + rest(1);
  for (std::size_t shown = 2; shown <= items.size() && text.size() < columns; ++shown) {
    text += ", " + items[shown - 1];
    if (text.size() + rest(shown).size() <= columns) best = text + rest(shown);
  }
  return best;
}

Check sum_of_checks(const Results& results, std::size_t columns) {
  const bool passed = std::all_of(results.checks.begin(), results.checks.end(),
                                  [](const Check& check) { return check.wrong == 0; });
  Check sum;
  std::vector<std::string> names;
  for (const Check& check : results.checks) {
    if (!passed && check.wrong == 0) continue;
    names.push_back(check.buffer);
    sum.elements += check.elements;
    sum.checked += check.checked;
    sum.wrong += check.wrong;
  }
  sum.buffer = listed(names, columns);
  return sum;
}

std::string launch_text(const LaunchResult& launch, std::size_t columns) {
  const std::string shape =
      fmt::format("{} of {}, {}", shape_text(launch.grid, "block"),
                  shape_text(launch.block, "thread"), counted(launch.registers, "register"));
  const std::string shared =
      launch.shared_bytes > 0 ? ", " + format_bytes(launch.shared_bytes) + " shared" : "";
  const std::string whole = fmt::format("{} ({}){}", shape, launch.registers_from, shared);
  return launch.registers_from.empty() || whole.size() > columns ? shape + shared : whole;
}

std::string why_not_timed(const Metrics& metrics) {
  return metrics.count("sm.warp_instructions") > 0 ? "values only" : "stopped before it began";
}

std::string sampled_text(const Results& results, const Sampled& sampled) {
  std::uint64_t launches = 0;
  std::uint64_t blocks = 0;
  for (const LaunchResult& launch : results.launches) {
    if (!launch.timed) continue;
    ++launches;
    blocks += launch.grid.count();
  }
  const bool by_launch = 2 * sampled.launches <= launches;
  std::string text =
      fmt::format("within about {}, from {} of {}", percent(std::max(sampled.error, 0.001)),
                  with_commas(by_launch ? sampled.launches : sampled.blocks),
                  by_launch ? counted(launches, "launch") : counted(blocks, "block"));
  if (sampled.sms < results.machine.sm_count) text += " on " + counted(sampled.sms, "SM");
  return text;
}

}  // namespace warpsim
