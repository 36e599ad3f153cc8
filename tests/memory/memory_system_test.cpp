#include "support/catch.h"
#include "traffic.h"

namespace warpsim {
namespace {

// Unrelated clocks and counts, and every mechanism switched on.
const Settings kAwkwardMachine{"l2.slices=3",
                               "l2.size=12 KiB",
                               "l2.ways=4",
                               "l2.hashed=true",
                               "l2.clock_mhz=1957",
                               "l2.interleave=256",
                               "l2.latency=3",
                               "l2.mshrs=24",
                               "l2.waiting_requests=32",
                               "l2.width=128",
                               "crossbar.link_latency=7.3",
                               "crossbar.queue=2",
                               "crossbar.sm_port_width=16",
                               "dram.channels=2",
                               "dram.clock_mhz=1333",
                               "dram.link_latency=9.1",
                               "dram.bank_groups=2",
                               "dram.t_ccd_l=3",
                               "dram.t_refi=900",
                               "dram.t_rfc=70",
                               "dram.close_after=30",
                               "dram.mapping=hashed",
                               "dram.read_queue=6",
                               "dram.write_queue=4",
                               "dram.batch=3",
                               "dram.frfcfs.max_streak=2",
                               "dram.t_faw=30"};

const Settings kSmallestQueues{"l2.size=384",
                               "l2.ways=1",
                               "l2.mshrs=1",
                               "l2.waiting_requests=1",
                               "l2.latency=0",
                               "crossbar.queue=1",
                               "crossbar.link_latency=0.5",
                               "dram.link_latency=0.1",
                               "dram.latency=0",
                               "dram.read_queue=1",
                               "dram.write_queue=1",
                               "dram.batch=1",
                               "dram.bank_groups=1",
                               "dram.banks_per_group=1"};

Settings with(Settings settings, const Settings& more) {
  settings.insert(settings.end(), more.begin(), more.end());
  return settings;
}

const Settings kJoined{"l2.fetch_size=64", "l2.write_back_span=512", "l2.slices=4",
                       "l2.partitions=2", "l2.link_latency=8.3"};
const Settings kPrivate{"l2.slices=6", "l2.partitions=3", "l3.enabled=true", "l3.size=16 KiB",
                        "l3.ways=4"};

const std::vector<Settings> kVariants{
    {},
    kJoined,
    with(kSmallestQueues, {"l2.partitions=3", "l2.link_latency=0.2"}),
    {"l2.partitions=3", "l2.ways=1", "l2.size=384", "l2.width=16", "crossbar.sm_port_width=4"},
    kPrivate,
    with(kSmallestQueues, {"l3.enabled=true", "l3.size=256", "l3.ways=1", "l3.latency=0"}),
    kSmallestQueues,
    {"l2.enabled=false"},
    {"l2.slices=1", "dram.channels=7", "dram.scheduler=fcfs", "l2.replacement=random"},
    {"l2.slices=12", "dram.channels=1", "l2.latency=1000", "dram.t_rfc=890"},
    {"l2.slices=8", "dram.channels=144", "l2.clock_mhz=50", "crossbar.slice_port_width=1"}};

Outcome outcome_of(const Traffic& traffic, std::initializer_list<Settings> layers) {
  Config config = config_with(layers);
  return run_traffic(config, traffic);
}

Times reply_times(const std::vector<Packet>& dependent_requests, const Settings& settings = {}) {
  const Outcome outcome = outcome_of({{dependent_requests}}, {settings});
  Times times;
  for (const auto& answer : outcome.answers[0]) times.push_back(answer.first / kNs);
  return times;
}

TEST_CASE("The teaching machine's latencies are the sums in the manual") {
  const auto read = [](Address line, SectorMask sectors) {
    return packet_for(Access::read, line, sectors);
  };
  CHECK(reply_times({read(0, 1), read(0, 1)}) == Times{142, 142 + 60});
  CHECK(reply_times({read(0, 1), read(2, 1)}) == Times{142, 142 + 132});
  CHECK(reply_times({read(0, 1), read(64, 1)}) == Times{142, 142 + 152});
  CHECK(reply_times({read(0, kAllSectors)}) == Times{148});
  CHECK(reply_times({read(0, 1)}, {"dram.latency=1000000 cycles"}) == Times{1000102});
  CHECK(reply_times({read(0, 1)}, {"l2.latency=1"}) == Times{123});
  CHECK(reply_times({read(0, 1)}, {"l2.latency=1000"}) == Times{1122});
}

// SM 0 belongs to slice 0, so even lines are near and odd ones far. The way there and back takes
// 2 * 7 ns, and the second slice 20.
TEST_CASE("A line at home in another partition costs the way there, until it has been copied") {
  const Settings two{"l2.partitions=2", "l2.link_latency=7"};
  const Packet far = packet_for(Access::read, 1);
  CHECK(reply_times({packet_for(Access::read, 0)}, two) == Times{142});
  CHECK(reply_times({far, far}, two) == Times{176, 176 + 60});
  CHECK(reply_times({packet_for(Access::write, 1), far, far}, two) == Times{94, 188, 188 + 60});
  Packet ordered = far;
  ordered.is_ordered = true;
  CHECK(reply_times({far, ordered}, two) == Times{176, 176 + 94});
}

TEST_CASE("A flood from another partition overtakes an SM's request 4,096 times, and no more") {
  Config config = config_with({Settings{"l2.partitions=2", "l2.atomic_cycles=9"}});
  const std::vector<Packet> atomics(9000, packet_for(Access::atomic, 0));
  const Outcome outcome = run_traffic(config, {{atomics, atomics}, 200});
  std::string senders;  // SM 0 is in the line's own partition
  for (const LaneMask commit : outcome.commits[0]) senders += commit >> 16 == 0 ? 'n' : 'f';
  CHECK_THAT(senders, has("n" + std::string(4096, 'f') + "n"));
  CHECK_THAT(senders, !has(std::string(4097, 'f')));
}

TEST_CASE("Data that both partitions read finds half the room") {
  const auto misses = [](int lines, int readers) {  // 256 lines fit
    Traffic traffic{.by_sm = std::vector<std::vector<Packet>>(2)};
    for (int step = 0; step < 3 * lines; ++step) {
      for (int reader = 0; reader < readers; ++reader) {
        traffic.by_sm[(step + reader) % 2].push_back(packet_for(Access::read, step % lines));
      }
    }
    const Settings two{"l2.partitions=2", "l2.size=32 KiB"};
    return outcome_of(traffic, {two}).counts.at("l2.sector_misses");
  };
  CHECK(misses(256, 1) == 256);  // each SM reads its own partition's lines
  CHECK(misses(128, 2) == 2 * 128);
  CHECK(misses(256, 2) > 5 * 256);
}

TEST_CASE("L3 adds its latency and a link to a miss, and answers what L2 has lost") {
  const Settings tiny_l2{"l2.size=256", "l2.ways=1", "l3.enabled=true", "l3.latency=13"};
  const Packet read = packet_for(Access::read, 0);
  const int miss = 142 + 20 + 13;
  const int row_hit = 132 + 20 + 13;
  CHECK(reply_times({read, packet_for(Access::read, 2), read}, tiny_l2) ==
        Times{miss, miss + row_hit, miss + row_hit + 60 + 20 + 13});
}

TEST_CASE("Private partitions each fetch a line from L3, but its atomics meet in one") {
  const Settings two{"l2.partitions=2", "l3.enabled=true"};
  const auto counts = [&](Access access) {
    const std::vector<Packet> packets{packet_for(access, 1)};
    return outcome_of({{packets, packets}}, {two}).counts;
  };
  CHECK(counts(Access::read).at("l2.fill_sectors") == 2);
  CHECK(counts(Access::read).at("dram.bytes_read") == kSectorBytes);
  CHECK(counts(Access::atomic).at("l2.fill_sectors") == 1);
}

TEST_CASE("A stream runs at the peak of DRAM, and hits at the peak of L2") {
  const auto gigabytes_per_second = [](int lines, const Settings& settings) {
    Traffic traffic{.by_sm = std::vector<std::vector<Packet>>(2), .most_in_flight = 2000};
    for (int line = 0; line < 8000; ++line) {
      traffic.by_sm[line / 2 % 2].push_back(packet_for(Access::read, line % lines, kAllSectors));
    }
    const auto answers = outcome_of(traffic, {settings}).answers[0];
    return 4000 * kLineBytes / to_ns(answers[3000].first - answers[1000].first);
  };
  CHECK(gigabytes_per_second(8000, {}) == Approx(32).epsilon(0.01));
  CHECK(gigabytes_per_second(4, {}) == Approx(64).epsilon(0.01));
  CHECK(gigabytes_per_second(4, {"l2.latency=1000"}) == Approx(64).epsilon(0.01));

  Config config;
  KernelContext context;
  const KernelContext::Use use{context};
  const MemorySystem memory{Scope{config}, 1};
  CHECK(memory.peak_dram_bandwidth() == 32e9);
  CHECK(memory.peak_l2_bandwidth() == 64e9);
}

TEST_CASE("Neither the window nor the order of modules changes anything") {
  const Settings variant = GENERATE(from_range(kVariants));
  CAPTURE(variant);
  Traffic traffic = random_traffic(7, 500);
  const Outcome whole = outcome_of(traffic, {kAwkwardMachine, variant});
  traffic.reverse_modules = true;
  CHECK((outcome_of(traffic, {kAwkwardMachine, variant}) == whole));
  traffic.window = Clock{2520}.period();
  CHECK((outcome_of(traffic, {kAwkwardMachine, variant}) == whole));
}

TEST_CASE("Every request gets one reply, every atomic one commit, and the books balance") {
  const Settings variant = GENERATE(from_range(kVariants));
  CAPTURE(variant);
  const Traffic traffic = random_traffic(7, 500);
  const Outcome outcome = outcome_of(traffic, {kAwkwardMachine, variant});

  std::uint64_t sectors_read = 0;
  std::vector<std::vector<LaneMask>> atomics(kAtomicLines);
  for (int sm = 0; sm < 7; ++sm) {
    std::vector<int> replies(500);
    for (const auto& answer : outcome.answers[sm]) ++replies.at(answer.second);
    CHECK(replies == std::vector<int>(500, 1));
    for (int tag = 0; tag < 500; ++tag) {
      const Packet& packet = traffic.by_sm[sm][tag];
      if (packet.access == Access::read) sectors_read += count_sectors(packet.sectors);
      if (packet.access == Access::atomic) atomics[packet.line].push_back(sm << 16 | tag);
    }
  }
  // Grouped by SM, the commits to a line are in the order sent.
  std::vector<std::vector<LaneMask>> commits = outcome.commits;
  for (auto& line : commits)
    std::ranges::stable_sort(line, {}, [](LaneMask id) { return id >> 16; });
  CHECK(commits == atomics);

  const Counts& counts = outcome.counts;
  for (const char* name : {"crossbar.requests", "l2.requests", "crossbar.replies"}) {
    CHECK(counts.at(name) == 3500);
  }
  const bool cached = variant != Settings{"l2.enabled=false"};
  CHECK(counts.at("l2.sector_hits") + counts.at("l2.sector_misses") == (cached ? sectors_read : 0));
  const std::string last = counts.at("l3.bytes") > 0 ? "l3" : "l2";
  CHECK(counts.at("dram.bytes_read") == counts.at(last + ".fill_sectors") * kSectorBytes);
  CHECK(counts.at("dram.bytes_written") == counts.at(last + ".writeback_sectors") * kSectorBytes);
  if (last == "l3") {
    CHECK(counts.at("l3.sector_hits") + counts.at("l3.sector_misses") ==
          counts.at("l2.fill_sectors"));
    CHECK(counts.at("l3.bytes") ==
          (counts.at("l2.fill_sectors") + counts.at("l2.writeback_sectors")) * kSectorBytes);
  }
  CHECK(counts.at("dram.row_hits") + counts.at("dram.row_misses") == counts.at("dram.requests"));
}

TEST_CASE("Every memory key moves a result, and every memory counter counts") {
  const Traffic traffic = random_traffic(7, 500);
  Config config = config_with({kAwkwardMachine});
  const Outcome usual = run_traffic(config, traffic);
  const Outcome choked = outcome_of(traffic, {kAwkwardMachine, {"crossbar.slice_port_width=1"}});
  // Bypassing, prefetching and floats need programs: tests/simulator/trust_test.cpp has them, and
  // the machines with partitions, L3 or another replacement policy.
  // The host link needs a host, which tests/simulator/managed_memory_test.cpp has.
  const auto shown_elsewhere = [](const std::string& name) {
    return name.find("bypass") != std::string::npos || name.find("prefetch") != std::string::npos ||
           name.starts_with("l2.dead_instruction.") || name.starts_with("l2.next_line.") ||
           name.starts_with("l2.stride.") || name.starts_with("l2.coarse_lru.") ||
           name == "l2.float_atomic_cycles" || name.starts_with("host.") ||
           name.starts_with("l3.") || name.starts_with("l2.far_") || name == "l2.partitions" ||
           name == "l2.link_latency";
  };
  for (const auto& count : usual.counts) {
    if (shown_elsewhere(count.first)) continue;
    CAPTURE(count.first);
    CHECK(count.second + choked.counts.at(count.first) > 0);
  }
  const std::map<std::string, std::string> others{
      {"l2.enabled", "false"},     {"l2.hashed", "false"},    {"l2.replacement", "fifo"},
      {"l2.width", "32"},          {"l2.atomic_width", "32"}, {"l2.read_modify_write", "true"},
      {"dram.clock_share", "0.5"}, {"dram.mapping", "plain"}, {"dram.scheduler", "fcfs"}};
  for (const KeyInfo& key : config.keys()) {
    if (key.name == "dram.size" || key.name == "dram.channel_bits" || key.name.starts_with("sm."))
      continue;  // not for timing here
    if (shown_elsewhere(key.name)) continue;
    const auto* whole = std::get_if<std::int64_t>(&key.value);
    const std::string value = others.contains(key.name) ? others.at(key.name)
                              : whole != nullptr        ? std::to_string(2 * *whole)
                                                 : std::to_string(2 * std::get<double>(key.value));
    CAPTURE(key.name, value);
    CHECK((outcome_of(traffic, {kAwkwardMachine, {key.name + "=" + value}}) != usual));
  }
}

TEST_CASE("An L2 size rounds down to whole sets, and says so") {
  Config config = config_with({{"l2.size=100000", "l2.slices=3"}});
  run_traffic(config, random_traffic(1, 1));
  const auto size = std::ranges::find(config.keys(), "l2.size", &KeyInfo::name);
  CHECK(std::get<std::int64_t>(size->value) == 3 * 32 * 1024);
}

TEST_CASE("Impossible memory systems are refused") {
  const auto refusal = [](const Settings& settings) {
    return error_of([&] { outcome_of(random_traffic(1, 1), {settings}); });
  };
  CHECK_THAT(refusal({"l2.size=1 KiB"}), has("less than one set in each of its 2 slices"));
  CHECK(refusal({"l2.size=1 KiB", "l2.enabled=false"}) == "no error");
  CHECK_THAT(refusal({"l2.partitions=3"}), has("2 slices of L2 do not make 3 equal partitions"));
  CHECK_THAT(refusal({"l3.enabled=true", "l3.size=2 KiB"}), has("each of 2 DRAM channels"));
  CHECK_THAT(refusal({"dram.bank_groups=32"}), has("128 banks"));
  CHECK_THAT(refusal({"dram.t_refi=100"}), has("make dram.t_refi longer"));
  CHECK_THAT(refusal({"dram.channels=0"}), has("dram.channels"));
  CHECK_THAT(refusal({"dram.latency=-1"}), has("dram.latency"));
  CHECK_THAT(refusal({"dram.latency=1e18"}), has("dram.latency"));
  CHECK_THAT(refusal({"l2.interleave=384"}), has("l2.interleave"));
  CHECK_THAT(refusal({"dram.scheduler=frfcs"}), has("frfcfs"));
}

}  // namespace
}  // namespace warpsim
