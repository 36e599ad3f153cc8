// Turns an instruction's meaning for one lane into a handler for a warp:
//
//   lanes([](float a, float b) { return a + b; })
//
// The types say how the operands are read and written; a `bool` is a predicate. The function runs
// for every lane, executing or not, so it must be defined for any input.
#pragma once

#include <type_traits>
#include <utility>

#include "exec/vector/lane_masks.h"

namespace warpsim::exec::WARPSIM_VECTOR_UNIT {

template <typename To, typename From>
To bits_as(From value) {
  return __builtin_bit_cast(To, value);
}

// .ftz: a subnormal float becomes a zero of the same sign.
template <typename T, bool kFlush>
u32 flushed(u32 bits) {
  if constexpr (kFlush && std::is_same_v<T, float>) {
    return (bits & 0x7f800000) == 0 ? bits & 0x80000000 : bits;
  }
  return bits;
}

template <typename T, bool kFlush>
struct Source {
  const u32* low;
  const u32* high;

  Source(const WarpValues& values, Slot slot) : low{values.row(slot)}, high{low + values.width} {}
  T at(int first, int lane) const {
    if constexpr (sizeof(T) == 8) {
      return bits_as<T>((low + first)[lane] | u64{(high + first)[lane]} << 32);
    } else {
      return bits_as<T>(flushed<T, kFlush>((low + first)[lane]));
    }
  }
};

template <bool kFlush>
struct Source<bool, kFlush> {
  LaneMask mask;

  Source(const WarpValues& values, Slot slot) : mask{values.predicate(slot)} {}
  bool at(int first, int lane) const { return holds(mask, first, lane); }
};

// Hosts differ in the NaNs that they make, so each becomes the canonical one.
template <bool kFlush, typename T>
auto result_bits(T value) {
  if constexpr (std::is_same_v<T, float>) {
    // NOLINTNEXTLINE(misc-redundant-expression)
    return value != value ? 0x7fffffffU : flushed<T, kFlush>(bits_as<u32>(value));
  } else if constexpr (std::is_same_v<T, double>) {
    // NOLINTNEXTLINE(misc-redundant-expression)
    return value != value ? ~u64{0} >> 1 : bits_as<u64>(value);
  } else {
    return static_cast<std::make_unsigned_t<T>>(value);
  }
}

[[gnu::noinline]] inline void copy_lanes(u32* to, const u32* from, int rows, int width,
                                         LaneMask lanes) {
  for (int word = 0; word < rows * width; word += kGroupLanes) {
    const int first = word & (width - 1);
#pragma omp simd
    for (int lane = 0; lane < kGroupLanes; ++lane) {
      const u32 take = all_if(holds(lanes, first, lane));
      (to + word)[lane] = ((from + word)[lane] & take) | ((to + word)[lane] & ~take);
    }
  }
}

// Runs a handler for the whole row, and puts back what the other lanes held. With this apart, the
// usual case needs no stack frame.
[[gnu::noinline]] inline void run_for_some(const WarpValues& values, const Op& op, LaneMask lanes,
                                           Handler handler, int rows) {
  alignas(64) u32 before[2 * kMaxWarpSize];
  u32* const result = values.row(op.results[0]);
  for (int word = 0; word < rows * values.width; word += kGroupLanes) {
    __builtin_memcpy(before + word, result + word, sizeof(u32[kGroupLanes]));
  }
  handler(values, op, whole_row(values.width));
  copy_lanes(result, before, rows, values.width, ~lanes);
}

template <typename Meaning, bool kFlush, typename... Sources>
[[gnu::always_inline]] inline void apply(const WarpValues& values, const Op& op, LaneMask lanes,
                                         const Sources... sources) {
  const auto value = [=](int first, int lane) { return Meaning{}(sources.at(first, lane)...); };
  const int width = values.width;
  if constexpr (std::is_same_v<decltype(value(0, 0)), bool>) {
    values.set_predicate(op.results[0], lanes, lanes_where(width, value));
  } else {
    u32* const out = values.row(op.results[0]);
    int first = 0;
    do {
      u32* const low = out + first;
      u32* const high = low + width;
#pragma omp simd
      for (int lane = 0; lane < kGroupLanes; ++lane) {
        const auto bits = result_bits<kFlush>(value(first, lane));
        low[lane] = static_cast<u32>(bits);
        if constexpr (sizeof bits == 8) high[lane] = static_cast<u32>(bits >> 32);
      }
    } while ((first += kGroupLanes) < width);
  }
}

template <typename Meaning, bool kFlush, typename Result, typename... Types, std::size_t... kIndex>
Handler handler_of(Result (Meaning::* /*call*/)(Types...) const,
                   std::index_sequence<kIndex...> /*operands*/) {
  struct Lanes {
    static void run(const WarpValues& values, const Op& op, LaneMask lanes) {
      if (!std::is_same_v<Result, bool> && lanes != whole_row(values.width)) {
        return run_for_some(values, op, lanes, run, sizeof(Result) / 4);
      }
      apply<Meaning, kFlush>(values, op, lanes,
                             Source<Types, kFlush>{values, op.sources[kIndex]}...);
    }
  };
  return Lanes::run;
}

template <typename Meaning, typename Result, typename... Types>
auto operands_of(Result (Meaning::*)(Types...) const) -> std::index_sequence_for<Types...>;

template <bool kFlush = false, typename Meaning>
Handler lanes(Meaning /*meaning*/) {
  return handler_of<Meaning, kFlush>(&Meaning::operator(),
                                     decltype(operands_of(&Meaning::operator())){});
}

}  // namespace warpsim::exec::WARPSIM_VECTOR_UNIT
