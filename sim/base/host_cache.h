// Hints for the host's caches, which change no result. A window visits hundreds of modules, whose
// state is too large to stay there, and misses that are asked for together overlap.
#pragma once

#include <cstddef>

namespace warpsim {

inline constexpr std::size_t kHostLineBytes = 64;

// A module's state is reached through pointers, so it is fetched in steps: step 0 asks for the
// module itself, and each later one for what the step before has brought to light.
inline constexpr int kHostPrefetchSteps = 4;

inline void host_prefetch_line(const void* address) {
  __builtin_prefetch(address);
  asm volatile("");  // or GCC finds that a function of hints does nothing, and drops its calls
}

inline void host_prefetch_bytes(const void* first, const void* end) {
  for (const auto* at = static_cast<const char*>(first); at < end; at += kHostLineBytes) {
    host_prefetch_line(at);
  }
}

template <typename T>
void host_prefetch_object(const T& object) {
  host_prefetch_bytes(&object, &object + 1);
}

}  // namespace warpsim
