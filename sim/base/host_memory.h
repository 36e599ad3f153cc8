// How much this computer can hold.
#pragma once

#ifdef __linux__
#include <sys/sysinfo.h>
#endif

#include <cstdint>

namespace warpsim {

// With its swap space. Where that is not known in advance, there is no limit.
inline std::uint64_t host_memory_bytes() {
#ifdef __linux__
  struct sysinfo host {};
  if (sysinfo(&host) == 0) return (std::uint64_t{host.totalram} + host.totalswap) * host.mem_unit;
#endif
  return UINT64_MAX;
}

}  // namespace warpsim
