#include "gpu/limits.h"

#include <fmt/core.h>

#include <algorithm>

#include "sm/resources.h"

namespace warpsim {

void check_size_of_sms(const Scope& root, int sm_count, const SmResources& sm) {
  constexpr int kMostWarps = 1 << 20;
  constexpr std::int64_t kMostCacheBytes = 64 * kGiB;
  if (sm_count * sm.max_warps > kMostWarps) {
    root.refuse({"sm.count", "sm.max_warps"},
                fmt::format("{} SMs of {} warps are more than the {} warps that a machine may have",
                            sm_count, *sm.max_warps, kMostWarps));
  }
  const auto size = [&](const char* key) {
    return *Param<std::int64_t>{root, key, 0, Unit::bytes, {}};
  };
  const std::int64_t bytes =
      size("l1.size") + size("l1i.size") + size("constant.size") + sm.sub_cores * size("l0i.size");
  if (sm_count * bytes > kMostCacheBytes) {
    root.refuse(
        {"sm.count", "sm.sub_cores", "l1.size", "l1i.size", "l0i.size", "constant.size"},
        fmt::format("{} SMs with {} of caches each are more than the {} that a machine may have",
                    sm_count, format_bytes(bytes), format_bytes(kMostCacheBytes)));
  }
}

void check_size_of_launch(const Launch& launch, const BlockNeeds& needs, std::int64_t most_blocks) {
  constexpr std::int64_t kMostResidentBytes = 16 * kGiB;
  const std::int64_t blocks = std::min<std::uint64_t>(most_blocks, launch.grid.count());
  const std::int64_t bytes = blocks * (4 * needs.registers + needs.shared_bytes);
  if (bytes <= kMostResidentBytes) return;
  throw InputError{
      launch.place,
      fmt::format("cannot launch '{}': {} resident blocks would hold {} of registers and shared "
                  "memory, and the most is {}",
                  printable(launch.kernel->name), blocks, format_bytes(bytes),
                  format_bytes(kMostResidentBytes)),
      "lower sm.count, sm.registers or shared.size"};
}

}  // namespace warpsim
