#include "simulator/pairs/random_workload.h"

#include <fmt/core.h>

#include <algorithm>

#include "report/analysis/capabilities.h"
#include "simulator/pairs/random_kernel.h"

namespace warpsim {
namespace {

constexpr int kMostWarpsInBlock = 7;
constexpr int kMostWarpsInGrid = 24;

KernelShape draw_shape(Dice& dice, const Machine& machine, int index, bool uses_lanes) {
  const int lanes = machine.warp_size;
  const int warps = setting(machine, "sm.fold_blocks") > 0
                        ? kMostWarpsInBlock
                        : std::min(kMostWarpsInBlock, machine.max_warps);
  const int limit = static_cast<int>(setting(machine, "sm.max_block_threads"));
  int threads = dice.between(1, std::min({warps * lanes, limit, 160}));
  if (threads > lanes && dice.percent(40)) threads -= threads % lanes;
  const bool has_products = lanes == 32 && setting(machine, "sm.tensor.int8.rate") > 0;
  return {fmt::format("k{}", index), threads, uses_lanes, has_products && threads % lanes == 0};
}

std::string draw_host_step(Dice& dice, const std::string& residence, int stream) {
  if (residence == "host" || dice.percent(20)) return "  - wait: all\n";
  if (residence == "managed" && dice.percent(30)) return "  - touch: table\n";
  return fmt::format("  - {{{}: table, to: {}, stream: {}}}\n",
                     residence == "managed" ? "prefetch" : "copy", dice.among({"device", "host"}),
                     stream);
}

}  // namespace

RandomWorkload::RandomWorkload(Dice dice, const Machine& machine) {
  uses_lanes = dice.percent(70) &&
               (machine.warp_size == 32 || setting(machine, "runtime.any_warp_size") > 0);
  ptx = ptx_before_kernels(dice);
  std::vector<KernelShape> shapes;
  for (int index = dice.between(0, 1); index < 2; ++index) {
    shapes.push_back(draw_shape(dice, machine, index, uses_lanes));
    ptx += random_kernel(dice, shapes.back());
  }
  polls = ptx.find("atom.acquire") != std::string::npos;

  const bool uses_host = dice.percent(20);
  const auto residence = [&] {
    return uses_host ? dice.among({"device", "host", "managed", "managed"}) : "device";
  };
  const std::string of_table = residence();
  const int last_stream = dice.percent(30) ? 1 : 0;
  int most_threads = 1;
  std::string steps;
  for (int left = dice.between(1, 4); left > 0; --left) {
    const KernelShape shape = dice.among(shapes);
    const int stream = dice.between(0, last_stream);  // each has its own buffer
    const int blocks =
        dice.between(1, kMostWarpsInGrid / divide_up(shape.threads, machine.warp_size));
    const int rows = shape.threads % 3 == 0 ? 3 : 1;
    most_threads = std::max(most_threads, blocks * shape.threads);
    if (dice.percent(15)) steps += draw_host_step(dice, of_table, stream);
    steps += fmt::format(
        "  - {{kernel: {0}, grid: {1}, block: [{2}, {3}], stream: {4}, args: [table, own{4}, sums, "
        "{5}]}}\n",
        shape.name, blocks, shape.threads / rows, rows, stream, dice.between(1, 6));
  }

  const char* random = "{uniform: [0, 4294967295]}";
  const auto buffer = [](const char* name, int words, const char* init, const std::string& where) {
    return fmt::format("  {}: {{type: u32, count: {}, init: {}, residence: {}}}\n", name, words,
                       init, where);
  };
  yaml = "ptx: kernels.ptx\nbuffers:\n" + buffer("table", kTableWords, random, of_table);
  yaml += buffer("own0", kOwnWords * most_threads, random, residence());
  yaml += buffer("own1", kOwnWords * most_threads, "zero", residence());
  yaml += buffer("sums", kSumWords, "zero", residence());
  yaml += "launches:\n" + steps;
}

}  // namespace warpsim
