// A .tracez holds ordinary lines in zstd frames that share a dictionary. Its numbers are
// little-endian, and 32 bits long but for offsets:
//
//   the header's text, NUL, the dictionary's size, a nominal chunk length, the dictionary
//   for each warp: instructions, chunks, and for each chunk its size and a frame
//   the index: blocks, and for each its x, y and z, seven numbers about its cluster, and warps;
//     for each of those: instructions, chunks, its offset, and each chunk's instructions
//   the index's offset
#include <fmt/core.h>
#include <zstd.h>

#include <cstring>

#include "trace/accelsim/bodies.h"

namespace warpsim::accelsim {
namespace {

constexpr std::uint64_t kLargestChunk = 256 * kMiB;

[[noreturn]] void refuse_tracez(const std::string& why) {
  throw BadLine{"this .tracez is damaged or cut short: " + why};
}

class FileCursor {
 public:
  FileCursor(const TraceFile& file, std::uint64_t offset) : file_{file}, offset_{offset} {}

  std::uint64_t offset() const { return offset_; }

  void skip(std::uint64_t count) {
    if (offset_ > file_.size() || count > file_.size() - offset_) {
      refuse_tracez("a part lies beyond its end");
    }
    offset_ += count;
  }

  std::string bytes(std::uint64_t count) {
    skip(count);
    if (count > kLargestChunk) refuse_tracez("a part is too large");
    std::string content(count, '\0');
    file_.read(offset_ - count, content.data(), count);
    return content;
  }

  std::uint64_t number(int size = 4) {
    const std::string content = bytes(size);
    std::uint64_t value = 0;
    while (size-- > 0) value = value << 8 | static_cast<unsigned char>(content[size]);
    return value;
  }

 private:
  const TraceFile& file_;
  std::uint64_t offset_;
};

class TracezBody {
 public:
  TracezBody(const TraceFile& file, Lines& header, LaunchReader& launch)
      : file_{file}, header_{header}, launch_{launch} {}

  void read() {
    for (std::string_view comment; header_.next(comment);) {
    }
    if (!header_.stopped_at_nul()) refuse_tracez("no NUL ends its header");
    FileCursor start{file_, header_.text_bytes() + 1};
    const std::uint64_t dictionary_bytes = start.number();
    start.number();
    const std::string dictionary = start.bytes(dictionary_bytes);
    if (!zstd_) throw std::bad_alloc{};
    check(ZSTD_DCtx_loadDictionary(zstd_.get(), dictionary.data(), dictionary.size()));

    FileCursor index{file_, FileCursor{file_, file_.size() - 8}.number(8)};
    for (std::uint64_t left = index.number(); left > 0; --left) read_block(index);
  }

  const std::string& where() const { return where_; }

 private:
  static std::size_t check(std::size_t result) {
    if (ZSTD_isError(result) != 0) refuse_tracez(ZSTD_getErrorName(result));
    return result;
  }

  void read_block(FileCursor& index) {
    constexpr int kClusterBytes = 7 * 4;
    Dim3 position;
    for (std::uint32_t* part : {&position.x, &position.y, &position.z}) *part = index.number();
    index.skip(kClusterBytes);
    OpenBlock block{launch_.index_of(position)};
    const std::uint64_t warps = index.number();
    for (std::uint64_t warp = 0; warp < warps; ++warp) {
      where_ = fmt::format("block {},{},{}, warp {}: ", position.x, position.y, position.z, warp);
      WarpReader& reader = launch_.warp_of(block, warp);
      const std::uint64_t instructions = index.number();
      const std::uint64_t chunks = index.number();
      FileCursor record{file_, index.number(8)};
      index.skip(4 * chunks);
      if (instructions > 0) read_warp(record, instructions, reader);
      where_.clear();
    }
    launch_.close(block);
  }

  void read_warp(FileCursor& record, std::uint64_t instructions, WarpReader& warp) {
    const std::uint64_t start = record.offset();
    record.number();
    std::uint64_t lines = 0;
    std::uint64_t idle_bytes = 0;
    const auto read_line = [&](std::string_view line) {
      Words words{line};
      if (words.empty()) return check_text_without_instruction(idle_bytes += line.size() + 1);
      if (++lines > instructions) {
        refuse_tracez(fmt::format("the warp has more than its {} instructions", instructions));
      }
      warp.read(words);
      idle_bytes = 0;
    };
    for (std::uint64_t left = record.number(); left > 0; --left) {
      unpack(record.bytes(record.number()), read_line);
    }
    bytes_used_ += record.offset() - start;
    if (bytes_used_ > file_.size()) refuse_tracez("its warps overlap");
    if (lines != instructions) {
      refuse_tracez(fmt::format("the warp has {} instructions, not {}", lines, instructions));
    }
  }

  // A piece at a time, so that memory does not grow with the chunk.
  template <typename ReadLine>
  void unpack(const std::string& frame, ReadLine read_line) {
    ZSTD_inBuffer in{frame.data(), frame.size(), 0};
    for (std::size_t kept = 0;;) {
      header_.ask_to_go_on();
      check_line_length(kept);
      if (kept == text_.size()) text_.resize(2 * kept);
      ZSTD_outBuffer out{text_.data(), text_.size(), kept};
      const bool whole = check(ZSTD_decompressStream(zstd_.get(), &out, &in)) == 0;
      if (!whole && out.pos < out.size) refuse_tracez("a frame is unfinished");
      std::string_view text{text_.data(), out.pos};
      for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos;) {
        read_line(text.substr(0, end));
        text.remove_prefix(end + 1);
      }
      if (whole) return read_line(text);
      kept = text.size();
      std::memmove(text_.data(), text.data(), kept);
    }
  }

  const TraceFile& file_;
  Lines& header_;
  LaunchReader& launch_;
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> zstd_{ZSTD_createDCtx(), &ZSTD_freeDCtx};
  std::string text_ = std::string(64 * kKiB, '\0');
  std::string where_;  // for a message, in place of a line's number
  std::uint64_t bytes_used_ = 0;
};

}  // namespace

void read_tracez_body(const TraceFile& file, Lines& header, LaunchReader& launch) {
  TracezBody body{file, header, launch};
  try {
    body.read();
  } catch (const BadLine& bad) {
    throw InputError{{file.path()}, body.where() + bad.what(), bad.hint};
  }
}

}  // namespace warpsim::accelsim
