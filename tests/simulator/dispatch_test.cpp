#include "simulator/runs.h"
#include "trace/written_trace.h"

namespace warpsim {
namespace {

Occupancy occupancy_on_4090(const std::string& shape) {
  return simulate_trace(config_of("rtx4090"), ".kernel k grid=1 " + shape + "\n.end")
      .launches[0]
      .occupancy;
}

std::string launch_error(const std::string& shape, const Words& settings = {}) {
  return error_of(
      [&] { simulate_trace(config_of("rtx4090", settings), ".kernel k " + shape + "\n.end"); });
}

// A block that holds its SM for 100 cycles: a sleep of 98, and an exit.
Launch sleeper(int blocks, int threads = 32) {
  const std::string shape = "grid=" + std::to_string(blocks) + " block=" + std::to_string(threads);
  return parse_trace(".trace 1\n.kernel k " + shape + "\nnanosleep.u32 98\n.end", "t", {}, 32)
      .front();
}

}  // namespace

TEST_CASE("Occupancy on the RTX 4090 follows NVIDIA's rules, and names its limit") {
  const auto check = [](const std::string& shape, int blocks, const std::string& limit) {
    const Occupancy occupancy = occupancy_on_4090(shape);
    CHECK(occupancy.blocks_per_sm == blocks);
    CHECK(occupancy.limit == limit);
  };
  check("block=256 regs=16", 6, "warps");
  check("block=33 regs=16 shared=0", 24, "warps");
  check("block=32 regs=16", 24, "blocks");
  check("block=256 regs=65", 3, "registers");  // 2304 a warp, so 7 warps in each sub-core
  check("block=64 regs=16 shared=24577", 3, "shared_memory");  // 25,728 with the reserve
  check("block=64 regs=16 shared=24576", 4, "shared_memory");
}

TEST_CASE("A launch that cannot fit is refused, naming the key") {
  CHECK_THAT(launch_error("grid=1 block=1025"), has("t.trace:2") && has("sm.max_block_threads"));
  CHECK_THAT(launch_error("grid=1 block=1024 regs=65"), has("sm.registers"));
  CHECK_THAT(launch_error("grid=1 block=32 regs=256"), has("sm.max_thread_registers"));
  CHECK_THAT(launch_error("grid=1 block=32 shared=101377"), has("shared.size"));
  CHECK_THAT(launch_error("grid=1 block=256", {"sm.max_warps=4"}), has("sm.max_warps"));
  CHECK(launch_error("grid=1 block=32 shared=101376") == "no error");
}

TEST_CASE("An impossible machine is refused, naming the keys") {
  const auto error = [](const Words& settings) {
    return error_of([&] { const Simulator simulator{config_of("teaching", settings)}; });
  };
  CHECK_THAT(error({"shared.size=128 KiB"}), has("--set shared.size") && has("l1.size"));
  CHECK_THAT(error({"sm.max_warps=65"}), has("at most 64") && has("sm.sub_cores"));
  CHECK_THAT(error({"sm.count=1e9"}), has("must be from 1 to"));
  CHECK_THAT(error({"sm.cont=2"}), has("did you mean 'sm.count'?"));
  CHECK(error({"l1.size=16 KiB"}) == "no error");
}

TEST_CASE("Blocks run in waves, with a round trip to the dispatcher between them") {
  Simulator simulator{
      config_of("teaching", {"sm.count=3", "sm.max_blocks=1", "dispatch.latency=7"})};
  simulator.enqueue(sleeper(8));
  // The third wave has two blocks, and the second is sent a cycle after the first.
  CHECK(cycles_of(simulator.finish()) == 3 * (7 + 100 + 7) + 1);
}

TEST_CASE("Launches of one stream run in order, and those of two share an SM") {
  const int second_stream = GENERATE(0, 1);
  Simulator simulator{config_of("teaching", {"sm.count=1", "dispatch.launch_latency=33 ns"})};
  simulator.enqueue(sleeper(1), 0);
  simulator.enqueue(sleeper(1, 64), second_stream);
  const Results run = simulator.finish();
  CHECK(run.launches[0].start == 33);
  CHECK(run.launches[1].start == (second_stream == 0 ? 33 + 120 + 33 : 33));
  CHECK(run.launches[0].counters.at("sm.warp_instructions") == 2);
  CHECK(run.launches[1].counters.at("sm.warp_instructions") == 4);
}

TEST_CASE("A block of another launch waits for whichever resource is short") {
  // Each block takes 2 warps and 2 x 32 x 16 registers, and in the last case shared memory.
  const auto cycles_of_second = [](const std::string& setting) {
    Simulator simulator{config_of("teaching", {"sm.count=1", "dispatch.latency=7", setting})};
    const std::string shared = setting.starts_with("shared") ? "1024" : "0";
    const std::string trace =
        ".trace 1\n.kernel k grid=1 block=64 regs=16 shared=" + shared + "\nnanosleep.u32 98\n.end";
    for (const int stream : {0, 1}) simulator.enqueue(parse_trace(trace, "t", {}, 32)[0], stream);
    return cycles_of(simulator.finish(), 1);
  };
  const auto [enough, too_few] = GENERATE(table<std::string, std::string>({
      {"sm.max_warps=4", "sm.max_warps=3"},
      {"sm.max_blocks=2", "sm.max_blocks=1"},
      {"sm.registers=2048", "sm.registers=2047"},
      {"shared.size=2048", "shared.size=2047"},
  }));
  CHECK(cycles_of_second(enough) == 2 + 7 + 101 + 7);  // behind the first block's two warps
  CHECK(cycles_of_second(too_few) == 2 * (7 + 101 + 7));
}

TEST_CASE("A launch ends only when its last store is acknowledged") {
  const auto cycles = [](const std::string& l2_latency) {
    const std::string kernel = ".kernel k grid=1 block=32\n st.global.f32 [4*lane], %f1\n.end";
    return cycles_of(simulate_trace(config_of("teaching", {"l2.latency=" + l2_latency}), kernel));
  };
  CHECK(cycles("337 cycles") - cycles("100 cycles") == 237);
}

TEST_CASE("Each of many launches keeps its own counts, over many synchronisations") {
  Simulator simulator{config_of("teaching")};
  for (int launch = 0; launch < 60; ++launch) {
    simulator.enqueue(sleeper(launch + 1), launch % 20);
    if (launch % 25 == 24) REQUIRE(simulator.synchronize() == Status::ok);
  }
  const Results run = simulator.finish();
  for (std::size_t launch = 0; launch < 60; ++launch) {
    CHECK(run.launches.at(launch).counters.at("sm.blocks") == launch + 1);
  }
}

TEST_CASE("L2 keeps its contents from launch to launch, and L1 does not") {
  const std::string kernel = ".kernel k grid=1 block=32\n ld.global.f32 %f1, [4*lane]\n.end\n";
  const Results run = simulate_trace(config_of("teaching", {"sm.count=1"}), kernel + kernel);
  CHECK(run.launches[0].counters.at("l2.sector_misses") == 4);
  CHECK(run.launches[1].counters.at("l1.sector_misses") == 4);
  CHECK(run.launches[1].counters.at("l2.sector_hits") == 4);
}

TEST_CASE("A run stops exactly at its limit, with balanced partial counts") {
  const Results by_cycles = simulate(config_of("teaching"), {"by_hand"}, {.max_cycles = 180});
  CHECK(by_cycles.status == Status::truncated);
  CHECK_FALSE(by_cycles.launches[0].complete);
  CHECK(cycles_of(by_cycles) == 180);
  CHECK(count_of(by_cycles, "sm.warp_instructions") == 3);  // at 10, 178 and 179
  CHECK(count_of(by_cycles, "sm.warp_cycles") == 170);
  CHECK(simulate(config_of("teaching"), {"by_hand"}, {.max_cycles = 287}).status == Status::ok);
  CHECK(simulate(config_of("teaching"), {"by_hand"}, {.max_instructions = 8}).status == Status::ok);

  const Results by_count =
      simulate(config_of("rtx4090"), {"fma_peak"}, {.max_instructions = 12345});
  CHECK(by_count.status == Status::truncated);
  CHECK(count_of(by_count, "sm.warp_instructions") == 12345);
}

TEST_CASE("A run that is told to stop is marked interrupted") {
  const Results run =
      simulate(config_of("teaching"), {"fma_peak"},
               {.on_progress = [](const Progress& so_far) { return so_far.cycles < 500; }});
  CHECK(run.status == Status::interrupted);
  CHECK(count_of(run, "sm.warp_instructions") > 0);
}

// accel-sim/accel-sim-framework#409
TEST_CASE("Mismatched barriers are a deadlock, and a very slow load is not") {
  const Results stuck = simulate_trace(config_of("teaching"), R"(.kernel k grid=1 block=96
    .if warp == 0
      bar.sync 1
    .else
      bar.sync 2
    .end
  .end)");
  CHECK(stuck.status == Status::deadlock);
  CHECK_THAT(stuck.message, has("block 0, warp 0: waiting at barrier 1, with 1 of 3") &&
                                has("t.trace:4") && has("warps 1 to 2: waiting at barrier 2") &&
                                has("t.trace:6"));

  const Results slow =
      simulate(config_of("teaching", {"dram.latency=1000000 cycles"}), {"by_hand"});
  CHECK(cycles_of(slow) == 286 - 40 + 1'000'000);
}

}  // namespace warpsim
