#include "sm/issue_costs.h"

#include "sm/sm_bench.h"

namespace warpsim {
namespace {

std::vector<IssueCost> costs_on(const std::string& yaml, const std::vector<Instruction>& code) {
  Config config = Config::parse(yaml);
  return IssueCosts{Scope{config}.child("sm")}.of(code);
}

// Of twelve FP32 instructions whose three operands are new registers in these banks.
std::uint32_t bubbles_of(const std::string& yaml, int a, int b, int c, bool same_first = false) {
  std::vector<Instruction> code;
  for (int i = 0; i < 12; ++i) {
    const auto reg = [](int number) { return static_cast<RegisterId>(number); };
    code.push_back(
        {.pipe = Pipe::fp32,
         .reads = {reg(same_first ? a : 6 * i + a), reg(6 * i + 2 + b), reg(6 * i + 4 + c)},
         .writes = {200}});
  }
  std::uint32_t bubbles = 0;
  for (const IssueCost& cost : costs_on(yaml, code)) bubbles += cost.interval;
  return bubbles;
}

}  // namespace

TEST_CASE("A predicate takes longer to reach a guard than an operand") {
  const std::string compare = "setp.eq.u32 %p1, %r0, 0\n";
  CHECK(SmBench{"sm.guard_delay: 7", compare + "@%p1 add.u32 %r1, %r0, 1"}.cycles == 4 + 7 + 4);
  CHECK(SmBench{"sm.guard_delay: 7", compare + "selp.u32 %r1, %r0, 1, %p1"}.cycles == 4 + 4);
}

TEST_CASE("A result takes longer to reach another pipe") {
  const std::string add = "add.u32 %r1, %r0, 1\n";
  CHECK(SmBench{"sm.forward_delay: 3", add + "add.f32 %f1, %r1, %r1"}.cycles == 4 + 3 + 4);
  CHECK(SmBench{"sm.forward_delay: 3", add + "add.u32 %r2, %r1, %r1"}.cycles == 4 + 4);
}

TEST_CASE("A register bank reads one operand in a cycle") {
  // The last of twelve instructions starts at 11 plus the bubbles, and has three cycles to read in.
  const std::string banked = "sm.register_banks: 2";
  CHECK(bubbles_of(banked, 0, 0, 0) == 36 - 14);
  CHECK(bubbles_of(banked, 0, 0, 1) == 24 - 14);
  CHECK(bubbles_of(banked, 0, 0, 1, true) == 0);  // the reuse cache has the first operand
  CHECK(bubbles_of("sm: {register_banks: 2, fp32.interval: 2}", 0, 0, 1) == 0);
  CHECK(bubbles_of("", 0, 0, 0) == 0);
}

TEST_CASE("A bank conflict holds the FP32 pipe") {
  // From the second on, each has two more reads than cycles, and holds the pipe for those.
  std::string body;
  for (int i = 0; i < 6; ++i) {
    const std::string n = std::to_string(i);
    body.append("fma.rn.f32 %d").append(n).append(", %a").append(n).append(", %b").append(n);
    body.append(", %c").append(n).append("\n");
  }
  CHECK(SmBench{"", body}.cycles == 5 + 4);
  CHECK(SmBench{"sm.register_banks: 1", body}.cycles == 5 + 4 * 2 + 4);
}

TEST_CASE("Each register that a load writes may cost the FP32 pipe cycles") {
  const std::string body = R"(
    ld.shared.v2.f32 {%x, %y}, [0]
    add.f32 %f1, %f0, %f0
    add.f32 %f2, %f0, %f0
    add.f32 %f3, %f0, %f0
    add.f32 %f4, %f0, %f0)";
  CHECK(SmBench{"sm.fp32.load_write_cycles: 7", body}.cycles == 4 + 2 * 7 + 4);
}

TEST_CASE("Integer products may take the FP32 lanes, and a wide one takes two turns") {
  const std::vector<Instruction> code{{.pipe = Pipe::imad},
                                      {.pipe = Pipe::imad, .wide_product = true}};
  const std::vector<IssueCost> shared =
      costs_on("sm.imad: {interval: 3, on_fp32_lanes: true}", code);
  CHECK(shared[0].occupies == Pipe::fp32);
  CHECK(shared[0].interval == 0);
  CHECK(shared[1].interval == 3);
  CHECK(costs_on("", code)[0].occupies == Pipe::imad);
}

TEST_CASE("Conversions may wait for the special-function unit") {
  const std::string body = "ex2.approx.f32 %f1, %f0\n cvt.rzi.u32.f32 %r1, %f0";
  const std::string slow = "sm: {sfu: {latency: 2, interval: 9}, conversion.on_sfu_lanes: ";
  CHECK(SmBench{slow + "false}", body}.cycles == 1 + 8);
  CHECK(SmBench{slow + "true}", body}.cycles == 9 + 8);
}

TEST_CASE("Accesses issue back to back, and leave their sub-core an interval apart") {
  const std::string loads =
      "ld.shared.u32 %r1, [0]\n ld.shared.u32 %r2, [0]\n ld.shared.u32 %r3, [0]\n";
  const SmBench run{"sm.load_store.interval: 7", loads + "exit"};
  CHECK(run.cycles == 2 * 7 + 10);
  CHECK(run["stalls.mio_throttle"] == 0);
  // With room for one, the third issues in cycle 8, after the second has left.
  CHECK(SmBench{"sm.load_store: {interval: 7, queue: 1}", loads + "exit"}["stalls.mio_throttle"] ==
        6);
  CHECK(SmBench{"sm: {load_store.interval: 7, barrier_latency: 11}", loads + "bar.sync 0\n exit"}
            .cycles == 3 * 7 + 11 + 1);
}

TEST_CASE("An access that waits for its turn does not hold up another sub-core's") {
  const SmBench run{"sm: {sub_cores: 2, load_store.interval: 7}", R"(
    .if warp == 0
      st.shared.u32 [0], %r0
      st.shared.u32 [0], %r0
    .else
      add.u32 %r1, %r0, 1
      ld.shared.u32 %r2, [%r1 + 0]
    .end
    exit)",
                    64};
  CHECK(run.cycles == 4 + 10);
}

TEST_CASE("An access that no lane executes may still pass through the load/store unit") {
  const std::string body = "@0 ld.global.u32 %r1, [0]\n add.u32 %r2, %r1, 1";
  CHECK(SmBench{"", body}.cycles == 1 + 4);
  const SmBench run{"sm.load_store.skips_idle: false", body};
  CHECK(run.cycles == 10 + 4);
  CHECK(run.requests.empty());
}

}  // namespace warpsim
