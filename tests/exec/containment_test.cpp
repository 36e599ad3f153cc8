// A kernel reaches no host memory outside its buffers. The sanitizers' build sees any that it does.
#include <fmt/core.h>

#include "rig.h"

namespace warpsim {

// The first pass is within bounds, and teaches the fast path its pattern. The second is not.
TEST_CASE("Every kind of access faults at an edge, far away and where addresses wrap") {
  struct Access {
    const char* start;  // of 1024 bytes
    const char* code;
  };
  // With 528, only the last lane is outside.
  constexpr std::int64_t kSteps[] = {528, -4096, 0x7ffffff0, 0xffffff00, INT64_MAX - 15};
  const char* const global = "add.u64 %d0, %base, 3072;";
  const char* const shared = "mov.u64 %d0, tile;";
  const Access accesses[] = {
      {global, "ld.global.v4.u32 {%r0, %r1, %r2, %r3}, [%d1];"},
      {global, "st.v2.u64 [%d1], {%d0, %d0};"},
      {global, "atom.global.cas.b64 %d3, [%d1], 1, 2;"},
      {global, "cp.async.ca.shared.global [tile], [%d1], 16;"},
      {shared, "st.shared.u8 [%d1], %t;"},
      {shared, "cp.async.ca.shared.global [%d1], [%base], 16;"},
      {shared, "ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%r0, %r1, %r2, %r3}, [%d1];"},
      {shared, "mbarrier.init.shared.b64 [%d1], 1;"},
      {"cvta.shared.u64 %d0, tile;", "st.u32 [%d1], %t;"},
      {".local .align 16 .b8 own[1024]; mov.u64 %d0, own;", "st.local.u32 [%d1], %t;"},
      {"mov.u64 %d0, table;", "ld.const.u32 %r0, [%d1];"},
  };
  for (const Access& access : accesses) {
    const std::string body = fmt::format(
        "{} mad.wide.u32 %d1, %t, 16, %d0; ld.global.u64 %d2, [%base];"
        "again: .pragma \"nounroll\"; {} st.volatile.shared.u32 [tile+1020], %r0;"
        "add.u64 %d1, %d1, %d2; bra again;",
        access.start, access.code);
    for (const bool fast : {false, true}) {
      Rig rig{body,
              {.program{.lower = fast, .vectorize = fast},
               .module = ".const .align 16 .b8 table[1024];"}};

      for (const std::int64_t step : kSteps) {
        CAPTURE(access.code, fast, step);
        rig.set(0, step);
        rig.launch = rig.program.make_launch(rig.program.kernels()[0], {1}, {32}, 0,
                                             std::as_bytes(std::span{&rig.out, 1}), {});
        CHECK_THAT(rig.run(100).error, has("out-of-bounds"));
      }
    }
  }
}

TEST_CASE("A buffer that is freed under a running kernel is out of its reach") {
  const auto [code, ordered] = GENERATE(table<const char*, bool>(
      {{"st.global.u32 [%mine], %t;", false}, {"red.global.add.u32 [%mine], 1;", true}}));
  Rig rig{fmt::format("again: {} membar.gl; bra again;", code), {.program{.lower = false}}};
  std::vector<std::byte> freed(Rig::kBytes);
  const Address buffer =
      rig.memory.allocate("freed", freed.size(), {}, Residence::device, freed.data());
  const Launch launch = rig.program.make_launch(rig.program.kernels()[0], {1}, {32}, 0,
                                                std::as_bytes(std::span{&buffer, 1}), {});
  const auto block = launch.blocks->start_block(0, 0);
  WarpStream& warp = block->warp(0);
  warp.next_batch({});
  rig.memory.release(buffer);
  std::ranges::fill(freed, std::byte{0});
  if (ordered) {
    OrderedAccess* const access = warp.take_ordered_access();
    access->commit(first_lanes(32));
    access->complete();
  }
  const auto go_on = [&] {
    for (int batch = 0; batch < 3; ++batch) warp.next_batch({});
  };
  CHECK_THROWS_WITH(go_on(), has("out-of-bounds global"));
  CHECK(freed == std::vector<std::byte>(Rig::kBytes));
}

}  // namespace warpsim
