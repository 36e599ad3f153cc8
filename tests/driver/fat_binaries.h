// Makes fat binaries, as sim/driver/fat_binary.h describes them.
#pragma once

#include <lz4.h>
#include <zstd.h>

#include <cstring>

#include "driver/fat_binary.h"

namespace warpsim::driver {

template <typename T>
void put_field(std::string& bytes, std::size_t offset, T value) {
  std::memcpy(&bytes[offset], &value, sizeof value);
}

inline std::string fat_entry(std::uint16_t kind, int architecture, const std::string& text,
                             std::uint64_t flags = 0) {
  std::string payload(text.size() + 64, '\0');
  const std::size_t size =
      flags == 0x8000 ? ZSTD_compress(payload.data(), payload.size(), text.data(), text.size(), 1)
      : flags == 0x2000
          ? LZ4_compress_default(text.data(), payload.data(), text.size(), payload.size())
          : text.copy(payload.data(), text.size());
  std::string header(72, '\0');
  put_field(header, 0, kind);
  put_field<std::uint32_t>(header, 4, header.size());
  put_field<std::uint64_t>(header, 8, payload.size());
  put_field<std::uint32_t>(header, 16, size);
  put_field(header, 28, architecture);
  put_field(header, 40, flags);
  put_field<std::uint64_t>(header, 56, text.size());
  return header + payload;
}

inline std::string fat_binary_of(const std::string& entries) {
  std::string header(kFatHeaderBytes, '\0');
  put_field<std::uint32_t>(header, 0, 0xba55ed50);
  put_field<std::uint64_t>(header, 8, entries.size());
  return header + entries;
}

}  // namespace warpsim::driver
