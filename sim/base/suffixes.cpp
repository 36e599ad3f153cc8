#include "base/suffixes.h"

#include <algorithm>
#include <array>

#include "base/notation.h"

namespace warpsim {
namespace {

constexpr std::array<Suffix, 22> kSuffixes{{
    {"B", Unit::bytes, 1},
    {"bytes", Unit::bytes, 1},
    {"KiB", Unit::bytes, 0x1p10},
    {"MiB", Unit::bytes, 0x1p20},
    {"GiB", Unit::bytes, 0x1p30},
    {"TiB", Unit::bytes, 0x1p40},
    {"ps", Unit::ns, 1e-3},
    {"ns", Unit::ns, 1},
    {"us", Unit::ns, 1e3},
    {"µs", Unit::ns, 1e3},
    {"μs", Unit::ns, 1e3},  // Greek's mu, for the micro sign
    {"ms", Unit::ns, 1e6},
    {"cycles", Unit::cycles, 1},
    {"cycle", Unit::cycles, 1},
    {"MHz", Unit::mhz, 1},
    {"GHz", Unit::mhz, 1e3},
    {"Gb/s", Unit::gbps, 1},
    {"Gbps", Unit::gbps, 1},
    {"bits", Unit::bits, 1},
    {"bit", Unit::bits, 1},
    {"B/cycle", Unit::bytes_per_cycle, 1},
    {"GB/s", Unit::gigabytes_per_second, 1},
}};

}  // namespace

std::span<const Suffix> all_suffixes() { return kSuffixes; }

const Suffix* find_suffix(std::string_view written) {
  const std::string lower = in_lower_case(written);
  const auto* const found = std::ranges::find_if(kSuffixes, [&](const Suffix& each) {
    return each.text.find('B') == written.find('B') && in_lower_case(each.text) == lower;
  });
  return found != kSuffixes.end() ? found : nullptr;
}

}  // namespace warpsim
