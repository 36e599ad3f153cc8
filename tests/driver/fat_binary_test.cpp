#include "driver/fat_binaries.h"
#include "support/catch.h"

namespace warpsim::driver {
namespace {

TEST_CASE("A GPU takes the newest PTX that it can, compressed or not") {
  const std::string binary =
      fat_binary_of(fat_entry(2, 89, "machine code") + fat_entry(1, 90, "plain") +
                    fat_entry(1, 75, "by lz4", 0x2000) + fat_entry(1, 86, "by zstd", 0x8000));
  CHECK(choose_ptx(binary, 120, {})->text == "plain");
  CHECK(choose_ptx(binary, 89, {})->text == "by zstd");
  CHECK(choose_ptx(binary, 89, {})->architecture == 86);
  CHECK(choose_ptx(binary, 80, {})->text == "by lz4");
  CHECK(choose_ptx(binary, 70, {})->text == "by lz4");
  CHECK(!choose_ptx(fat_binary_of(fat_entry(2, 89, "machine code")), 89, {}));
}

TEST_CASE("A damaged fat binary is refused") {
  const std::string whole = fat_binary_of(fat_entry(1, 80, "some text", GENERATE(0x2000, 0x8000)));
  CHECK_THROWS_AS(choose_ptx(whole.substr(0, whole.size() - 1), 89, {}), InputError);
  for (const std::size_t size_field : {0, 8, 16 + 4, 16 + 8, 16 + 16, 16 + 56}) {
    for (const std::uint32_t value : {1U, ~0U}) {
      std::string damaged = whole;
      put_field(damaged, size_field, value);
      CHECK_THROWS_AS(choose_ptx(damaged, 89, {}), InputError);
    }
  }
}

}  // namespace
}  // namespace warpsim::driver
