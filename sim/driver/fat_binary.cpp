#include "driver/fat_binary.h"

#include <lz4.h>
#include <zstd.h>

#include <algorithm>
#include <cstring>

#include "base/units.h"

namespace warpsim::driver {
namespace {

constexpr std::uint32_t kFatMagic = 0xba55ed50;
constexpr std::uint16_t kPtxEntry = 1;
constexpr std::uint64_t kLz4Flag = 0x2000;
constexpr std::uint64_t kZstdFlag = 0x8000;
constexpr std::uint64_t kEntryHeaderBytes = 64;    // at least
constexpr std::uint64_t kMostFatBytes = kGiB;      // whether compressed or not
constexpr std::uint64_t kModestBytes = 64 * kMiB;  // PTX of that size may be compressed any amount
constexpr std::uint64_t kMostRatio = 100;

[[noreturn]] void refuse_damage(const Place& place, const std::string& how) {
  throw InputError{place, "cannot read its device code: " + how};
}

template <typename T>
T field_at(std::string_view bytes, std::size_t offset) {
  T value;
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

std::string text_of_entry(std::string_view header, std::string_view payload, const Place& place) {
  const auto flags = field_at<std::uint64_t>(header, 40);
  if ((flags & (kLz4Flag | kZstdFlag)) == 0) return std::string{payload};
  payload = payload.substr(0, field_at<std::uint32_t>(header, 16));
  const auto raw_bytes = field_at<std::uint64_t>(header, 56);
  if (raw_bytes >
      std::clamp<std::uint64_t>(payload.size() * kMostRatio, kModestBytes, kMostFatBytes)) {
    refuse_damage(place, "its PTX claims to expand to " + format_bytes(raw_bytes));
  }
  std::string text(raw_bytes, '\0');
  const std::uint64_t got =
      (flags & kZstdFlag) != 0
          ? ZSTD_decompress(text.data(), text.size(), payload.data(), payload.size())
          : LZ4_decompress_safe(payload.data(), text.data(), static_cast<int>(payload.size()),
                                static_cast<int>(text.size()));
  if (got != raw_bytes) refuse_damage(place, "its compressed PTX is damaged");
  return text;
}

}  // namespace

std::uint64_t fat_binary_bytes(std::string_view header, const Place& place) {
  if (header.size() < kFatHeaderBytes || field_at<std::uint32_t>(header, 0) != kFatMagic) {
    refuse_damage(place, "it is not a fat binary");
  }
  const auto bytes = field_at<std::uint64_t>(header, 8);
  if (bytes > kMostFatBytes) refuse_damage(place, "it claims to be " + format_bytes(bytes));
  return kFatHeaderBytes + bytes;
}

std::optional<EmbeddedPtx> choose_ptx(std::string_view binary, int capability, const Place& place) {
  const std::uint64_t bytes = fat_binary_bytes(binary, place);
  if (bytes > binary.size()) refuse_damage(place, "it is cut short");
  const auto distance = [&](std::int64_t architecture) {
    return std::pair{architecture > capability, std::abs(architecture - capability)};
  };
  std::string_view best_header;
  std::string_view best_payload;
  int best = 0;
  for (auto rest = binary.substr(0, bytes).substr(kFatHeaderBytes); !rest.empty();) {
    if (rest.size() < kEntryHeaderBytes) refuse_damage(place, "an entry is cut short");
    const std::uint64_t header_bytes = field_at<std::uint32_t>(rest, 4);
    const auto payload_bytes = field_at<std::uint64_t>(rest, 8);
    if (header_bytes < kEntryHeaderBytes || header_bytes > rest.size() ||
        payload_bytes > rest.size() - header_bytes) {
      refuse_damage(place, "an entry's size is impossible");
    }
    const int architecture = field_at<std::int32_t>(rest, 28);
    if (field_at<std::uint16_t>(rest, 0) == kPtxEntry &&
        (best_header.empty() || distance(architecture) < distance(best))) {
      best_header = rest.substr(0, header_bytes);
      best_payload = rest.substr(header_bytes, payload_bytes);
      best = architecture;
    }
    rest.remove_prefix(header_bytes + payload_bytes);
  }
  if (best_header.empty()) return std::nullopt;
  std::string text = text_of_entry(best_header, best_payload, place);
  text.erase(std::min(text.find('\0'), text.size()));
  return EmbeddedPtx{std::move(text), best};
}

}  // namespace warpsim::driver
