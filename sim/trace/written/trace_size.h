// How large a written trace is, counting each copy that .unroll makes, and the limit on that.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>

#include "base/units.h"
#include "trace/written/fragment.h"

namespace warpsim {

// Its sums stop just past the limit, so they cannot overflow.
struct TraceSize {
  static constexpr std::size_t kMaxLines = 1'000'000;
  static constexpr std::size_t kMaxBytes = 32 * kMiB;

  static TraceSize of(const Fragment& line) { return {1, line.text.size()}; }

  TraceSize operator+(const TraceSize& more) const {
    return {std::min(lines + more.lines, kMaxLines + 1),
            std::min(bytes + more.bytes, kMaxBytes + 1)};
  }
  TraceSize operator*(std::size_t copies) const {
    copies = std::min(copies, kMaxBytes + 1);
    return TraceSize{} + TraceSize{lines * copies, bytes * copies};
  }

  // Blames `line` if this is over the limit.
  void check(const Fragment& line) const {
    if (lines <= kMaxLines && bytes <= kMaxBytes) return;
    line.fail(fmt::format("the trace is over {} lines or {} once unrolled", kMaxLines,
                          format_bytes(kMaxBytes)),
              ".repeat runs a body many times without copying it");
  }

  void add(const Fragment& line) {
    *this = *this + of(line);
    check(line);
  }

  std::size_t lines = 0;
  std::size_t bytes = 0;
};

}  // namespace warpsim
