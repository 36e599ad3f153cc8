// What is measured beside the counters, and that watching changes nothing.
#include <map>

#include "report/timeline.h"
#include "simulator/runs.h"

namespace warpsim {
namespace {

// Keeps its own books from the events.
class Witness final : public Observer {
 public:
  std::map<std::string, std::uint64_t> counts;
  std::vector<EvictionEvent> evictions;
  int gaps = 0;  // in a warp's life, or overlaps

 private:
  void cover(const WarpEvent& event, Cycle end, Stall state) {
    counts["stalls." + std::string{name_of(state)}] += end - event.cycle;
    const auto warp = covered_.try_emplace({event.launch, event.block, event.warp_in_block},
                                           block_starts_.at({event.launch, event.block}));
    if (std::exchange(warp.first->second, end) != event.cycle) ++gaps;
  }

  void on_block_start(const BlockEvent& event) override {
    block_starts_[{event.launch, event.block}] = event.cycle;
  }
  void on_block_end(const BlockEvent&) override { ++counts["sm.blocks"]; }
  void on_issue(const IssueEvent& event) override {
    cover(event, event.cycle + 1, Stall::selected);
  }
  void on_stall(const StallEvent& event) override { cover(event, event.end, event.state); }
  void on_branch(const BranchEvent& event) override {
    counts["simt.divergent_branches"] += event.diverges() ? 1 : 0;
  }
  void on_miss(const CacheEvent& event) override {
    counts[event.level == CacheLevel::l1 ? "l1.sector_misses" : "l2.sector_misses"] +=
        count_lanes(event.sectors);
  }
  void on_eviction(const EvictionEvent& event) override { evictions.push_back(event); }

  std::map<std::pair<int, std::uint64_t>, Cycle> block_starts_;
  std::map<std::tuple<int, std::uint64_t, int>, Cycle> covered_;
};

void check_profile_balances(const Results& run) {
  InstructionProfile sum;
  std::uint64_t issues = 0;
  std::uint64_t lanes = 0;
  for (const KernelProfile& kernel : run.profile.kernels) {
    for (const InstructionProfile& each : kernel.instructions) sum += each;
    for (std::size_t active = 0; active < kernel.issues_by_lanes.size(); ++active) {
      issues += kernel.issues_by_lanes[active];
      lanes += active * kernel.issues_by_lanes[active];
    }
  }
  const auto count = [&](const std::string& name) { return count_of(run, name); };
  const auto of_all_kinds = [&](const std::string& space, const std::string& what) {
    return count(space + ".load_" + what) + count(space + ".store_" + what) +
           count(space + ".atomic_" + what);
  };
  CHECK(sum.executions == count("sm.warp_instructions"));
  CHECK(issues == sum.executions);
  CHECK(sum.active_lanes == count("sm.active_lanes"));
  CHECK(lanes == sum.active_lanes);
  CHECK(sum.thread_instructions == count("sm.thread_instructions"));
  for (int state = 0; state < kStallCount; ++state) {
    CHECK(sum.stalls[state] == count("stalls." + std::string{kStallNames[state]}));
  }
  CHECK(sum.global_requests == of_all_kinds("global", "requests"));
  CHECK(sum.sectors == of_all_kinds("global", "sectors"));
  CHECK(sum.ideal_sectors == count("global.ideal_sectors"));
  CHECK(sum.ideal_sectors <= sum.sectors);
  CHECK(sum.local_sectors == count("local.load_sectors") + count("local.store_sectors"));
  CHECK(sum.shared_requests == of_all_kinds("shared", "requests"));
  CHECK(sum.wavefronts == of_all_kinds("shared", "wavefronts"));
  CHECK(sum.bank_conflicts == count("shared.bank_conflicts"));
  CHECK(sum.atomic_conflicts ==
        count("global.atomic_conflicts") + count("shared.atomic_conflicts"));
  CHECK(sum.divergent_branches == count("simt.divergent_branches"));
  CHECK(sum.instruction_misses == count("l0i.misses"));
}

void check_series_balances(const Results& run) {
  const std::vector<Interval>& series = run.profile.series;
  REQUIRE(!series.empty());
  CHECK(series.size() <= kMostIntervals);
  Interval sum{.end = run.launches[0].start};
  bool sound = true;
  const auto slots = static_cast<std::uint64_t>(run.machine.sm_count) * run.machine.max_warps;
  std::uint64_t warp_cycles = 0;
  for (const Interval& each : series) {
    sound = sound && each.start == std::exchange(sum.end, each.end) && each.end > each.start;
    sound = sound && each.stalls.of(Stall::selected) == each.warp_instructions;
    sound = sound && each.stalls.total() <= slots * (each.end - each.start);
    sound = sound && std::ranges::max(each.stalls) <= each.stalls.total();
    sum.warp_instructions += each.warp_instructions;
    sum.l2_bytes += each.l2_bytes;
    sum.dram_bytes_written += each.dram_bytes_written;
    warp_cycles += each.stalls.total();
  }
  CHECK(sound);
  CHECK(sum.warp_instructions == count_of(run, "sm.warp_instructions"));
  CHECK(sum.l2_bytes == count_of(run, "l2.bytes"));
  CHECK(sum.dram_bytes_written == count_of(run, "dram.bytes_written"));
  CHECK(warp_cycles == count_of(run, "sm.warp_cycles"));

  DramBankUse banks;
  for (const auto& channel : run.profile.dram_banks) {
    for (const DramBankUse& bank : channel) {
      banks = {banks.accesses + bank.accesses, banks.row_hits + bank.row_hits};
    }
  }
  CHECK(banks.accesses == count_of(run, "dram.requests"));
  CHECK(banks.row_hits == count_of(run, "dram.row_hits"));
}

}  // namespace

TEST_CASE("Watching changes nothing, and events, profile and series all agree with the counters") {
  const std::string machine = GENERATE("teaching", "rtx4090");
  const std::vector<InputRequest> inputs{
      {test_input("everything.trace")}, {"spmv_csr", {"n=200"}}, {"histogram", {"n=5000"}}};
  for (const InputRequest& input : inputs) {
    INFO(input.input << " on " << machine);
    Witness witness;
    const Results run =
        simulate(config_of(machine), input, {.time_series = true, .observers = {&witness}});
    CHECK(outcome_of(run) == outcome_of(simulate(config_of(machine), input)));
    CHECK(witness.gaps == 0);
    for (const auto& count : witness.counts) {
      INFO(count.first);
      CHECK(count.second == count_of(run, count.first));
    }
    check_profile_balances(run);
    check_series_balances(run);
    for (const LaunchResult& launch : run.launches) {
      const auto cycles = static_cast<std::uint64_t>(launch.end - launch.start);
      CHECK(launch.chains.longest <= cycles);
      CHECK(launch.chains.sum <= cycles * run.machine.sm_count * launch.occupancy.blocks_per_sm);
    }
  }
}

TEST_CASE("The books of a run that stops early balance too") {
  const Results run = simulate(config_of("teaching"), {test_input("everything.trace")},
                               {.max_cycles = 777, .time_series = true});
  check_profile_balances(run);
  check_series_balances(run);
}

TEST_CASE("A chain counts a load at the unloaded latency of the level that served it") {
  // The trace of docs/teaching.md. Its first load takes 168 cycles, of which an open row would need
  // 20 + 60 + 20 + 40 + 10 = 150. Its shared load takes 12, of which one pass needs 10.
  CHECK(simulate(config_of("teaching"), {"by_hand"}).launches[0].chains.longest == 208 - 18 - 2);

  // Five dependent adds of 4 cycles issue over 17, and the exit takes one more. Sixteen warps on a
  // sub-core each take longer, but hide each other's waits, so no chain grows.
  const auto chains = [](const std::string& shape) {
    const std::string body = "\n.repeat 5\nadd.f32 %f1, %f1, %f1\n.end\n.end\n";
    return simulate_trace(config_of("teaching"), ".kernel k " + shape + body).launches[0].chains;
  };
  CHECK(chains("grid=3 block=32").longest == 18);
  CHECK(chains("grid=3 block=32").sum == 3 * 18);
  CHECK(chains("grid=1 block=512").longest <= 18);
}

TEST_CASE("L2 can hold at a launch no more than earlier ones brought in, or its size") {
  const std::string kernel = ".kernel k grid=4 block=256\nld.global.f32 %f1, [4*gtid]\n.end\n";
  const Results run = simulate_trace(config_of("teaching", {"l2.size=6 KiB"}),
                                     kernel + ".kernel l grid=4 block=256\n" +
                                         "st.global.f32 [8192 + 4*gtid], %f1\n.end\n" + kernel);
  CHECK(run.launches[0].l2_bytes_at_start == 0);
  CHECK(run.launches[1].l2_bytes_at_start == 4096);
  CHECK(run.launches[2].l2_bytes_at_start == 6144);
}

TEST_CASE("An eviction names the line, the warp that had brought it in, and the one that took it") {
  // L1 is one set of two lines. Warp 1 brings in a line, then warp 0 three more, one at a time.
  Witness witness;
  const Results run = simulate_trace(
      config_of("teaching",
                {"l1.size=256", "l1.ways=2", "shared.size=0", "watch.observer=interference"}),
      R"(.kernel k grid=1 block=64
                          .if warp == 1
                            ld.global.f32 %f1, [0x1000 + 4*lane]
                            add.f32 %f1, %f1, %f1
                          .end
                          bar.sync 0
                          .repeat 3*(warp == 0) i
                            ld.global.f32 %f1, [0x2000 + 128*i]
                          .end
                        .end
)",
      {.observers = {&witness}});
  REQUIRE(witness.evictions.size() == 2);
  CHECK(witness.evictions[0].address == 0x1000);
  CHECK(witness.evictions[0].sectors == 0xf);
  CHECK(witness.evictions[0].owner == WarpSlot{0, 1});
  CHECK(witness.evictions[0].warp == WarpSlot{0, 0});
  CHECK(witness.evictions[1].address == 0x2000);
  CHECK(witness.evictions[1].sectors == 0x1);
  CHECK(count_of(run, "watch.interference.other_evictions") == 1);
  CHECK(count_of(run, "watch.interference.own_evictions") == 1);
}

TEST_CASE("A long run's series stays bounded, and a sleeping warp is resident throughout") {
  const Results run =
      simulate_trace(config_of("teaching"),
                     ".kernel k grid=1 block=32\n.repeat 5000\nnanosleep.u32 70\n.end\n.end\n",
                     {.time_series = true});
  check_series_balances(run);
  const std::vector<Interval>& series = run.profile.series;
  CHECK(series.size() > kMostIntervals / 2);
  CHECK(std::all_of(series.begin() + 1, series.end() - 2, [](const Interval& each) {
    return each.stalls.total() == static_cast<std::uint64_t>(each.end - each.start);
  }));
}

TEST_CASE("A timeline stops adding blocks at its limit, and says so") {
  std::string text;
  Timeline timeline{[&](std::string_view more) { text += more; }, 3};
  timeline.start(Simulator{Config{}}.machine());
  timeline.finish(simulate_trace(config_of("teaching"), ".kernel k grid=5 block=32\nexit\n.end\n",
                                 {.observers = {&timeline}}));
  int blocks = 0;
  for (std::size_t at = 0; (at = text.find("\"block\":", at)) != std::string::npos; ++at) ++blocks;
  CHECK(blocks == 3);
  CHECK(text.find("\"blocks_left_out\":2}") != std::string::npos);
}

}  // namespace warpsim
