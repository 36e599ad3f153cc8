#include "memory/footprint.h"

#include "base/config.h"
#include "support/catch.h"

namespace warpsim {
namespace {

TEST_CASE("A footprint counts each sector once, however long ago it was touched") {
  constexpr Address kLines = 200'000;  // more than it keeps at hand
  Config config;
  Footprint footprint{Scope{config}};
  const auto sweep = [&](Access access, SectorMask sectors, Address step) {
    for (Address line = 0; line < kLines; line += step) {
      footprint.touch({.line = line, .access = access, .sectors = sectors});
    }
  };
  sweep(Access::read, 0b0011, 1);
  sweep(Access::write, 0b0110, 2);
  sweep(Access::read, 0b0111, 1);
  const Counts counts = config.take_counts(0);
  CHECK(counts.at("footprint.read_sectors") == 3 * kLines);
  CHECK(counts.at("footprint.written_sectors") == 2 * kLines / 2);
  CHECK(counts.at("footprint.input_sectors") == 2 * kLines + kLines / 2);
}

}  // namespace
}  // namespace warpsim
