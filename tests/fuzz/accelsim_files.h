// Small Accel-Sim traces in each of their layouts.
#pragma once

#include <fmt/core.h>
#include <lzma.h>

#include <algorithm>

#include "trace/wtrace/bytes.h"

namespace warpsim::fuzz {

inline constexpr const char* kLoadLine = "0010 0000000f 1 R4 LDG.E.64 1 R2 8 1 0x7f0000000000 8\n";
inline constexpr const char* kExitLine = "0020 ffffffff 0 EXIT 0 0\n";

inline std::string kernel_header(const std::string& version = "5") {
  return "-kernel name = _Z1kPf\n-grid dim = (2,1,1)\n-block dim = (32,1,1)\n-shmem = 0\n"
         "-nregs = 8\n-cuda stream id = 0\n-binary version = 90\n-enable lineinfo = 0\n"
         "-shmem base_addr = 0x7f0007000000\n-local mem base_addr = 0x7f0005000000\n"
         "-accelsim tracer version = " +
         version + "\n";
}

inline std::string grouped(const std::string& lines, const std::string& version = "5") {
  const auto count = std::ranges::count(lines, '\n') + (lines.ends_with('\n') ? 0 : 1);
  return fmt::format("{}#BEGIN_TB\nthread block = 0,0,0\nwarp = 0\ninsts = {}\n{}\n#END_TB\n",
                     kernel_header(version), count, lines);
}

// It has a single block, which is not compressed.
inline std::string zstd_frame_of(const std::string& line) {
  std::string frame = "\x28\xb5\x2f\xfd\x20";
  put_fixed(frame, line.size(), 1);
  put_fixed(frame, line.size() << 3 | 1, 3);
  return frame + line;
}

// One warp of one instruction.
inline std::string tracez_of(const std::string& frame) {
  std::string file = kernel_header() + std::string(9, '\0');
  const std::size_t warp = file.size();
  for (const std::size_t number : {1UL, 1UL, frame.size()}) put_fixed(file, number, 4);
  file += frame;
  const std::size_t index = file.size();
  for (const int number : {1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1}) put_fixed(file, number, 4);
  put_fixed(file, warp, 8);
  put_fixed(file, 1, 4);
  put_fixed(file, index, 8);
  return file;
}

inline std::string xz_of(const std::string& text) {
  std::string packed(lzma_stream_buffer_bound(text.size()), '\0');
  std::size_t size = 0;
  const lzma_ret status = lzma_easy_buffer_encode(
      0, LZMA_CHECK_NONE, nullptr, reinterpret_cast<const std::uint8_t*>(text.data()), text.size(),
      reinterpret_cast<std::uint8_t*>(packed.data()), &size, packed.size());
  return packed.substr(0, status == LZMA_OK ? size : 0);
}

}  // namespace warpsim::fuzz
