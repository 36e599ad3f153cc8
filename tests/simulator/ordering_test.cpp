// Programs whose values depend on timing.
#include <algorithm>
#include <cfenv>
#include <cstring>
#include <numeric>

#include "base/files.h"
#include "simulator/runs.h"

namespace warpsim {
namespace {

struct OrderedRun {
  Results results;
  std::vector<std::uint32_t> out;
};

OrderedRun run_ordered(Config config, const std::string& name, std::uint32_t blocks,
                       std::uint32_t threads, RunOptions options = {}, std::uint32_t offset = 0) {
  Simulator simulator{std::move(config), std::move(options)};
  Program& program = simulator.load(read_text(test_input("tickets.ptx")), "tickets.ptx");
  std::vector<std::uint32_t> out(std::size_t{blocks} * threads);
  const std::array<Address, 3> arguments{simulator.allocate("counter", 4),
                                         simulator.allocate("out", 4 * out.size()), offset};
  const KernelSignature& kernel = program.find_kernel(name, {});
  const auto bytes = std::as_bytes(std::span{arguments}).first(kernel.parameter_bytes);
  simulator.enqueue(program.make_launch(kernel, {blocks}, {threads}, 0, bytes, {}));
  Results results = simulator.finish();
  simulator.copy_from_device(std::as_writable_bytes(std::span{out}), arguments[1]);
  return {std::move(results), std::move(out)};
}

}  // namespace

TEST_CASE("Lanes that wait at the start of a batch let the others issue their own instructions") {
  const Scratch scratch;
  const auto machine = [] { return config_of("teaching", {"sm.reconvergence=independent"}); };
  const OrderedRun run = run_ordered(machine(), "meet", 1, 32,
                                     {.max_cycles = 10'000, .recording = scratch.path("r.wtrace")});
  REQUIRE(run.results.status == Status::ok);
  for (std::uint32_t lane = 0; lane < 16; ++lane) {
    CHECK(run.out[lane] == lane + 16);
    CHECK(run.out[lane + 16] == 100 + lane);
  }
  CHECK(count_of(run.results, "global.atomic_requests") == 1);
  CHECK(outcome_of(run.results) == outcome_of(simulate(machine(), {scratch.path("r.wtrace")})));
}

TEST_CASE(
    "Atomics hand out the same tickets whatever the window, and on replay take the same time") {
  const std::string machine = GENERATE("teaching", "rtx4090");
  const Scratch scratch;
  const OrderedRun full =
      run_ordered(config_of(machine), "tickets", 40, 96, {.recording = scratch.path("r.wtrace")});
  const OrderedRun single =
      run_ordered(config_of(machine), "tickets", 40, 96, {.window_cycles = 1});
  CHECK(full.out == single.out);
  CHECK(outcome_of(full.results) == outcome_of(single.results));
  CHECK(outcome_of(full.results) ==
        outcome_of(simulate(config_of(machine), {scratch.path("r.wtrace")})));

  // Every ticket is drawn once, and every plain load saw its thread's reduction.
  std::vector<std::uint32_t> sorted = full.out;
  std::sort(sorted.begin(), sorted.end());
  std::vector<std::uint32_t> expected(sorted.size());
  std::iota(expected.begin(), expected.end(), 1000);
  CHECK(sorted == expected);
}

TEST_CASE("Blocks pass a value on through release and acquire") {
  const std::string scheduler = GENERATE("lrr", "gto", "two_level");
  const bool functional = GENERATE(false, true);
  const OrderedRun run = run_ordered(config_of("teaching", {"sm.scheduler=" + scheduler}), "relay",
                                     20, 1, {.functional = functional});
  CHECK(run.results.status == Status::ok);
  CHECK(run.out[0] == (1U << 20) - 21);  // the sum of b * 2^(19 - b)
}

TEST_CASE("Polling for a value that never comes is a livelock") {
  const OrderedRun run = run_ordered(config_of("teaching"), "relay", 50, 1, {}, 1);
  CHECK(run.results.status == Status::deadlock);
  CHECK_THAT(run.results.message,
             has("livelock") && has("relay, block 0, warp 0") && has("tickets.ptx:"));
}

TEST_CASE("%clock reads the cycle of its issue") {
  // The adds issue 7 and 14 cycles after the first read, and the second read one cycle later. The
  // kernel subtracts the first reading plus 2.
  CHECK(run_ordered(config_of("teaching", {"sm.integer.latency=7"}), "stopwatch", 1, 1).out[0] ==
        15 - 2);
}

TEST_CASE("The caller's rounding mode neither changes a result nor is changed") {
  const std::string expected = outcome_of(simulate(config_of("rtx4090"), {"by_hand"}));
  std::fesetround(FE_UPWARD);
  const std::string upward = outcome_of(simulate(config_of("rtx4090"), {"by_hand"}));
  const int mode = std::fegetround();
  std::fesetround(FE_TONEAREST);
  CHECK(mode == FE_UPWARD);
  CHECK(upward == expected);
}

}  // namespace warpsim
