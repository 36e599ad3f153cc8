#include "sm/sm_bench.h"

namespace warpsim {

TEST_CASE("Strides of 1, 2, 8 and 32 words touch 4, 8, 32 and 32 sectors") {
  struct Row {
    int stride;
    std::uint64_t sectors;
    std::size_t lines;
  };
  const Row row =
      GENERATE(Row{0, 1, 1}, Row{1, 4, 1}, Row{2, 8, 2}, Row{8, 32, 8}, Row{32, 32, 32});
  const SmBench run{"", "ld.global.f32 %f1, [0x1000 + 4*lane*" + std::to_string(row.stride) + "]"};
  CHECK(run["global.load_requests"] == 1);
  CHECK(run["global.load_sectors"] == row.sectors);
  CHECK(run.requests.size() == row.lines);
  CHECK(run.cycles == static_cast<Cycle>(row.lines) - 1 + SmBench::kTrip + 20);
}

TEST_CASE("The coalescer merges lanes in any order, and only those that execute") {
  const auto sectors = [](const std::string& line) {
    return SmBench{"", line}["global.load_sectors"];
  };
  CHECK(sectors("ld.global.f32 %f1, [4 + 4*lane]") == 5);
  CHECK(sectors("ld.global.f32 %f1, [4*(lane*5 % 32)]") == 4);
  CHECK(sectors("ld.global.f32 %f1, [4*(lane % 16) + 4096*(lane / 16)]") == 4);
  CHECK(sectors("ld.global.v2.f64 {%fd0, %fd1}, [16*lane]") == 16);
  CHECK(sectors("@0xf000000f ld.global.f32 %f1, [4*lane]") == 2);
  CHECK(sectors("@0x0 ld.global.f32 %f1, [4*lane]") == 0);
}

TEST_CASE("A store says which sectors it does not cover") {
  const SmBench run{"", "@0x0001ff00 st.global.f32 [4*lane], %f1"};
  REQUIRE(run.requests.size() == 1);
  CHECK(run.requests[0].sectors == 0b0110);
  CHECK(run.requests[0].partial == 0b0100);
}

TEST_CASE("Local memory is interleaved, so one offset in every thread is one line") {
  CHECK(SmBench{"", "ld.local.f32 %f1, [8]"}["local.load_sectors"] == 4);
  CHECK(SmBench{"", "ld.local.f64 %fd1, [8]"}["local.load_sectors"] == 8);
  CHECK(SmBench{"", "ld.local.f32 %f1, [4*lane]"}["local.load_sectors"] == 32);
  CHECK(SmBench{"", "st.local.f32 [8], %f1\n ld.local.f32 %f2, [8]"}["l1.sector_hits"] == 4);
}

TEST_CASE("An L1 hit returns after exactly its latency") {
  const SmBench run{"l1.latency: 13",
                    "ld.global.f32 %f1, [4*lane]\n ld.global.f32 %f2, [%f1 + 4*lane]"};
  CHECK(run.cycles == SmBench::kTrip + 13 + 13);
  CHECK(run["stalls.long_scoreboard"] == SmBench::kTrip + 13 - 1);
  CHECK(run["l1.sector_hits"] == 4);
  CHECK(run.requests.size() == 1);
}

TEST_CASE("Only missing sectors are fetched, and a second miss joins the first") {
  const SmBench run{"", "ld.global.f32 %f1, [32]\n ld.global.f32 %f2, [4*lane]"};
  REQUIRE(run.requests.size() == 2);
  CHECK(run.requests[0].sectors == 0b0010);
  CHECK(run.requests[1].sectors == 0b1101);
  CHECK(run["l1.sector_misses"] == 5);
  CHECK(run["l1.sector_merges"] == 1);
  CHECK(run.cycles == 1 + SmBench::kTrip + 20);
}

TEST_CASE("With no MSHR free, a miss waits for a reply") {
  // Eight lines through three MSHRs go in three rounds; the last is sent at 2 trips + 1.
  const SmBench run{"l1.mshrs: 3", "ld.global.f32 %f1, [32*lane]"};
  CHECK(run.cycles == 3 * SmBench::kTrip + 1 + 20);
  CHECK(run["sm.load_store.blocked_cycles"] == 2 * (SmBench::kTrip - 3));
}

TEST_CASE("An MSHR that holds all the misses it can makes the next wait for the line") {
  const std::string three_loads =
      "ld.global.f32 %f1, [0]\n ld.global.f32 %f2, [4]\n ld.global.f32 %f3, [8]";
  CHECK(SmBench{"l1.mshr_merges: 3", three_loads}["l1.sector_merges"] == 2);
  const SmBench run{"l1.mshr_merges: 2", three_loads};
  CHECK(run["l1.sector_merges"] == 1);
  CHECK(run["l1.sector_hits"] == 1);
  CHECK(run["sm.load_store.blocked_cycles"] == SmBench::kTrip - 2);
}

TEST_CASE("With no credit, a request waits for one") {
  // The one credit is back two cycles after each send.
  const SmBench run{"", "ld.global.f32 %f1, [32*lane]", 32, 0, 1};
  CHECK(run.cycles == 14 + SmBench::kTrip + 20);
}

TEST_CASE("Shared memory takes its space from L1") {
  const std::string twice_over_48_kib =
      ".repeat 768 i\n ld.global.f32 %f1, [128*(i % 384) + 4*lane]\n .end";
  CHECK(SmBench{"", twice_over_48_kib, 32, 16 * kKiB}["l1.sector_hits"] == 384 * 4);
  CHECK(SmBench{"", twice_over_48_kib, 32, 32 * kKiB}["l1.sector_hits"] == 0);
  CHECK(SmBench{"", twice_over_48_kib, 32, 64 * kKiB}["l1.sector_bypasses"] == 768 * 4);
}

TEST_CASE("Loads go to L2 again when L1 is off, bypassed or invalidated") {
  const auto trips = [](const std::string& yaml, const std::string& rest) {
    return SmBench{yaml, "ld.global.f32 %f1, [0]\n" + rest + " %f2, [%f1]"}.requests.size();
  };
  CHECK(trips("", "ld.global.f32") == 1);
  CHECK(trips("l1.enabled: false", "ld.global.f32") == 2);
  CHECK(trips("", "ld.global.cg.f32") == 2);
  CHECK(trips("", "ld.volatile.global.f32") == 2);
  CHECK(trips("", "membar.gl\n ld.global.f32") == 2);
  CHECK(trips("", "membar.cta\n ld.global.f32") == 1);

  // Each of these makes a trip of its own too.
  CHECK(trips("", "ld.acquire.gpu.global.f32 %f3, [%f1 + 512]\n ld.global.f32") == 3);
  CHECK(trips("", "ld.acquire.cta.global.f32 %f3, [%f1 + 512]\n ld.global.f32") == 2);
  CHECK(trips("", "red.global.add.f32 [%f1], 1\n ld.global.f32") == 3);
  CHECK(trips("", "red.global.add.f32 [%f1 + 32], 1\n ld.global.f32") == 2);
}

TEST_CASE("A local store leaves in L1 only the sectors that it covers") {
  const SmBench run{"", "st.local.u8 [8], %r1\n ld.local.u32 %r2, [8]"};
  CHECK(run["l1.sector_misses"] == 4);
}

TEST_CASE("An atomic tells L2 how many lanes share an address") {
  const SmBench run{"",
                    "atom.global.add.u32 %r1, [4*(lane % 4)], 1\n red.global.add.u32 [4*lane], 1"};
  REQUIRE(run.requests.size() == 2);
  CHECK((run.requests[0].access == Access::atomic && run.requests[0].rounds == 8));
  CHECK((run.requests[1].access == Access::reduction && run.requests[1].rounds == 1));
}

TEST_CASE("A hit takes a cycle for each few tags, or for each line in its busiest bank") {
  struct Row {
    int stride;  // in words
    Cycle for_tags;
    Cycle for_banks;
  };
  const Row row =
      GENERATE(Row{1, 1, 1}, Row{2, 1, 2}, Row{17, 5, 1}, Row{32, 8, 32}, Row{33, 8, 1});
  const std::string address = "4*lane*" + std::to_string(row.stride) + "]\n";
  const SmBench run{"l1: {tags_per_cycle: 4, latency: 13}",
                    "ld.global.f32 %f1, [" + address + "ld.global.f32 %f2, [%f1 + " + address};
  const Cycle miss = row.for_tags - 1 + SmBench::kTrip + 13;
  CHECK(run.cycles == miss + std::max(row.for_tags, row.for_banks) - 1 + 13);
}

TEST_CASE("A hashed L1 holds a run of lines that nearly fills it, and spreads powers of two") {
  // 48 sets of 4 ways. The run starts inside a round of the sets.
  const auto hits = [](int lines, int stride) {
    const std::string walk = ".repeat " + std::to_string(lines) +
                             " i\n ld.global.f32 %f1, [%f1 + 128*(1000 + i*" +
                             std::to_string(stride) + ")]\n .end\n";
    return SmBench{"l1: {size: 24 KiB, hashed: true}", walk + walk}["l1.sector_hits"];
  };
  CHECK(hits(186, 1) == 186);
  CHECK(hits(96, 64) == 96);
}

TEST_CASE("The TLB keeps the pages that were used last") {
  std::string chain;
  for (const int page : {0, 1, 0, 2, 0, 1}) {
    chain += "ld.global.cg.f32 %f1, [%f1 + 4096*" + std::to_string(page) + "]\n";
  }
  const SmBench run{"tlb: {entries: 2, page_size: 4 KiB, miss_latency: 7 ns}", chain};
  CHECK(run["tlb.misses"] == 4);
  CHECK(run.cycles == 6 * (SmBench::kTrip + 20) + 4 * 7);
}

}  // namespace warpsim
