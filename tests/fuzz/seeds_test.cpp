// Keeps the fuzz targets working between runs of tools/fuzz.
#include "fuzz/outcome.h"

namespace warpsim::fuzz {

TEST_CASE("Each fuzz target accepts some of its seeds, and throws only InputError") {
  constexpr std::size_t kSeedsTried = 24;
  CHECK(targets().size() == 9);
  for (const auto& entry : targets()) {
    const Seeds seeds = entry.second.seeds();
    int accepted = 0;
    for (std::size_t at = 0; at < seeds.size(); at += seeds.size() / kSeedsTried + 1) {
      INFO(entry.first << ": " << seeds[at]);
      accepted += outcome(entry.first, seeds[at]) == "no error" ? 1 : 0;
    }
    INFO(entry.first);
    CHECK(accepted > 0);
  }
}

}  // namespace warpsim::fuzz
