#include "driver/fat_binaries.h"
#include "fuzz/target.h"

namespace warpsim::fuzz {
namespace {

void read_fat_binary(const std::string& input) {
  const std::vector<char> exact(input.begin(), input.end());  // so that ASan sees any overrun
  for (const int capability : {70, 120}) {
    driver::choose_ptx({exact.data(), exact.size()}, capability, {"program"});
  }
}

Seeds fat_binaries() {
  using driver::fat_entry;
  const std::string text = files_in({"workloads"}, "saxpy.ptx").at(0);
  Seeds seeds;
  for (const std::uint64_t flags : {0, 0x2000, 0x8000}) {
    seeds.push_back(driver::fat_binary_of(fat_entry(1, 80, text, flags)));
    seeds.push_back(driver::fat_binary_of(fat_entry(2, 89, "code") + fat_entry(1, 70, "a", flags) +
                                          fat_entry(1, 90, std::string(99, 'b'), flags)));
  }
  return seeds;
}

const AddTarget kFatBinary{"fat_binary", {read_fat_binary, fat_binaries}};

}  // namespace
}  // namespace warpsim::fuzz
