#include "sm/sm_bench.h"

namespace warpsim {
namespace {

std::uint64_t load_passes(const std::string& instruction, const std::string& yaml = "") {
  return SmBench{yaml, instruction}["shared.load_wavefronts"];
}

}  // namespace

// accel-sim/accel-sim-framework#226
TEST_CASE("Strides of 0, 1, 2, 32 and 33 words take 1, 1, 2, 32 and 1 passes") {
  using Row = std::pair<int, std::uint64_t>;
  const Row row = GENERATE(Row{0, 1}, Row{1, 1}, Row{2, 2}, Row{32, 32}, Row{33, 1});
  const SmBench run{"shared: {latency: 13, pass_latency: 3}",
                    "ld.shared.f32 %f1, [4*lane*" + std::to_string(row.first) + "]"};
  CHECK(run["shared.load_wavefronts"] == row.second);
  CHECK(run["shared.bank_conflicts"] == row.second - 1);
  CHECK(run.cycles == 13 + 3 * static_cast<Cycle>(row.second - 1));
}

TEST_CASE("Lanes that share a word share a pass") {
  CHECK(load_passes("ld.shared.u8 %r1, [lane]") == 1);
  CHECK(load_passes("ld.shared.f32 %f1, [4*(lane*7 % 32)]") == 1);
  CHECK(load_passes("ld.shared.f32 %f1, [128*(lane % 3)]") == 3);
  CHECK(load_passes("@0x00ff ld.shared.f32 %f1, [128*lane]") == 8);
}

TEST_CASE("Wide accesses go by half-warps and quarter-warps") {
  const std::string wide = "ld.shared.v4.f32 {%f0, %f1, %f2, %f3}, ";
  CHECK(load_passes("ld.shared.f64 %fd1, [8*lane]") == 2);
  CHECK(load_passes("ld.shared.f64 %fd1, [16*lane]") == 4);
  CHECK(load_passes("ld.shared.f64 %fd1, [0]") == 1);
  CHECK(load_passes("ld.shared.f64 %fd1, [8*(lane/2)]") == 1);
  CHECK(load_passes(wide + "[16*lane]") == 4);
  CHECK(load_passes(wide + "[32*lane]") == 8);
  CHECK(load_passes(wide + "[128*lane]") == 32);
  CHECK(load_passes(wide + "[0]") == 2);
  CHECK(SmBench{"", wide + "[16*lane]"}["shared.bank_conflicts"] == 0);
}

TEST_CASE("Atomics on one word go one after another") {
  const auto passes = [](const std::string& address) {
    return SmBench{"", "atom.shared.add.u32 %r1, [" + address + "], 1"}["shared.atomic_wavefronts"];
  };
  CHECK(passes("4*lane") == 1);
  CHECK(passes("4*(lane % 8)") == 4);
  CHECK(passes("0") == 32);
}

TEST_CASE("The number of banks is a key") {
  CHECK(load_passes("ld.shared.f32 %f1, [4*lane]", "shared.banks: 16") == 2);
  CHECK(load_passes("ld.shared.f32 %f1, [128*lane]", "shared.banks: 33") == 1);
}

TEST_CASE("A full queue holds its sub-core's accesses back") {
  // The stores start at 0, 32, 64 and 96. With one place, the next issues when the last has
  // started.
  const SmBench run{"sm.load_store.queue: 1",
                    ".repeat 4\n st.shared.f32 [128*lane], %f1\n .end\n exit"};
  CHECK(run["stalls.mio_throttle"] == 31 + 31);  // issues at 0, 1, 33 and 65
  CHECK(run.cycles == 97);
}

}  // namespace warpsim
