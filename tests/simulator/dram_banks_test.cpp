// What each DRAM channel and bank serves of a stream of 1 MiB.
#include <fmt/core.h>

#include "simulator/runs.h"

namespace warpsim {
namespace {

Results stream_with(const std::string& setting) {
  return simulate_trace(config_of("teaching", {setting}),
                        ".kernel k grid=1024 block=256\nld.global.f32 %f, [4*gtid]\n.end",
                        {.time_series = true});
}

std::uint64_t accesses_of(const std::vector<DramBankUse>& banks) {
  std::uint64_t sum = 0;
  for (const DramBankUse& bank : banks) sum += bank.accesses;
  return sum;
}

constexpr std::uint64_t kStreamedLines = kMiB / 128;

}  // namespace

// accel-sim/accel-sim-framework#184
TEST_CASE("Any number of channels share a stream to within a line") {
  const std::uint64_t channels = GENERATE(3, 12, 24, 144);
  const Results run = stream_with(fmt::format("dram.channels={}", channels));
  CHECK(run.status == Status::ok);
  REQUIRE(run.profile.dram_banks.size() == channels);
  for (const auto& banks : run.profile.dram_banks) {
    CHECK(accesses_of(banks) - kStreamedLines / channels <= 1);
  }
}

// gpgpu-sim/gpgpu-sim_distribution#323
TEST_CASE("The banks' counts add up to the total, whatever the size of a burst") {
  const int burst = GENERATE(32, 64, 128);
  const Results run = stream_with(fmt::format("dram.burst_size={}", burst));
  CHECK(count_of(run, "dram.bytes_read") == kMiB);
  CHECK(count_of(run, "dram.requests") == kStreamedLines);
  REQUIRE(run.profile.dram_banks.size() == 2);
  for (const auto& banks : run.profile.dram_banks) {
    REQUIRE(banks.size() == 4);
    for (const DramBankUse& bank : banks) CHECK(bank.accesses == kStreamedLines / 8);
  }
}

}  // namespace warpsim
