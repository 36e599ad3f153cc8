#include "trace/wtrace/frames.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

#include <cerrno>
#include <cstring>
#include <new>

#include "base/units.h"
#include "base/used_files.h"
#include "trace/wtrace/bytes.h"

namespace warpsim {
namespace {

constexpr std::string_view kRecordingMagic = "WTRACE\r\n";
constexpr std::uint64_t kRecordingVersion = 1;
constexpr std::uint64_t kHeaderBytes = kRecordingMagic.size() + 4;
constexpr std::uint64_t kTrailerBytes = 8 + kRecordingMagic.size();
constexpr int kFrameSizeBytes = 4;
constexpr int kCompressionLevel = 1;
constexpr std::size_t kFrameCacheBytes = 32 * kMiB;

// Each resident warp holds a chunk, so those have a limit of their own.
constexpr std::uint64_t largest_frame(FrameKind kind) {
  return kind == FrameKind::chunk ? 64 * kKiB : 256 * kMiB;
}

// Only a modest frame may be any number of times its size in the file.
constexpr std::uint64_t least_packed_bytes(std::uint64_t content) {
  constexpr std::uint64_t kMostRatio = 1024;
  return content > 32 * kMiB ? content / kMostRatio : 0;
}

// zstd skips a frame with this number, which has its size next.
std::string padding_of(std::size_t bytes) {
  std::string frame;
  put_fixed(frame, ZSTD_MAGIC_SKIPPABLE_START, 4);
  put_fixed(frame, bytes, 4);
  return frame.append(bytes, '\0');
}

}  // namespace

FrameWriter::FrameWriter(const std::string& path)
    : file_{path}, zstd_{ZSTD_createCCtx(), ZSTD_freeCCtx} {
  if (!zstd_) throw std::bad_alloc{};
  ZSTD_CCtx_setParameter(zstd_.get(), ZSTD_c_compressionLevel, kCompressionLevel);
  ZSTD_CCtx_setParameter(zstd_.get(), ZSTD_c_checksumFlag, 1);
  std::string header{kRecordingMagic};
  put_fixed(header, kRecordingVersion, 4);
  file_.write(header);
}

FrameOffset FrameWriter::write(FrameKind kind, std::string_view content) {
  content_.assign(content).push_back(static_cast<char>(kind));
  if (content_.size() > largest_frame(kind)) {
    throw InputError{{file_.path()},
                     fmt::format("one kernel, or the list of launches, is over the {} that a "
                                 "recording allows",
                                 format_bytes(largest_frame(kind)))};
  }
  packed_.resize(std::max(packed_.size(), ZSTD_compressBound(content_.size())));
  const std::size_t size =
      ZSTD_compress2(zstd_.get(), packed_.data(), packed_.size(), content_.data(), content_.size());
  if (ZSTD_isError(size) != 0) throw std::bad_alloc{};  // the buffer is large enough for any input

  const FrameOffset offset = file_.size();
  const std::uint64_t least = least_packed_bytes(content_.size());
  const std::string padding = size < least ? padding_of(least - size) : "";
  std::string prefix;
  put_fixed(prefix, size + padding.size(), kFrameSizeBytes);
  file_.write(prefix);
  file_.write({packed_.data(), size});
  file_.write(padding);
  return offset;
}

void FrameWriter::commit(FrameOffset directory) {
  std::string trailer;
  put_fixed(trailer, directory, 8);
  file_.write(trailer.append(kRecordingMagic));
  file_.commit();
}

FrameReader::FrameReader(std::string path)
    : path_{std::move(path)},
      file_{nullptr, [](std::FILE* file) { return std::fclose(file); }},
      zstd_{ZSTD_createDCtx(), ZSTD_freeDCtx} {
  if (!zstd_) throw std::bad_alloc{};
  struct stat status {};
  if (stat(path_.c_str(), &status) == 0 && !S_ISREG(status.st_mode)) {
    throw InputError{{path_}, "a recording must be an ordinary file"};
  }
  file_.reset(std::fopen(path_.c_str(), "rbe"));
  if (!file_) throw InputError{{path_}, fmt::format("cannot read: {}", std::strerror(errno))};
  size_ = static_cast<std::uint64_t>(status.st_size);
  note_used_file(path_);

  if (size_ < kHeaderBytes || read_at(0, kRecordingMagic.size()) != kRecordingMagic) {
    throw InputError{{path_},
                     "this is not a warpsim recording",
                     "`sim record` makes one; a written trace is named .trace"};
  }
  const std::uint64_t version = ByteReader{read_at(kRecordingMagic.size(), 4), path_}.fixed(4);
  if (version != kRecordingVersion) refuse_newer(path_, fmt::format("format version {}", version));

  ByteReader trailer{read_at(size_ - kTrailerBytes, kTrailerBytes), path_};
  directory_ = trailer.fixed(8);
  trailer.check(trailer.rest() == kRecordingMagic, "it is cut short");
}

void FrameReader::read(FrameOffset offset, FrameKind kind, std::string& content) {
  const std::uint64_t size =
      ByteReader{read_at(offset, kFrameSizeBytes), path_}.fixed(kFrameSizeBytes);
  if (size > ZSTD_compressBound(largest_frame(kind))) refuse_damaged(path_, "a frame is too long");
  const std::string_view packed = read_at(offset + kFrameSizeBytes, size);
  // zstd's codes for an unknown size and for an error are both above the limit.
  const std::uint64_t expected = ZSTD_getFrameContentSize(packed.data(), packed.size());
  if (expected == 0 || expected > largest_frame(kind))
    refuse_damaged(path_, "a frame is unreadable");
  if (size < least_packed_bytes(expected)) refuse_damaged(path_, "a frame expands too far");

  if (expected > content.capacity()) std::string{}.swap(content);  // or it would grow to double
  content.resize(expected);
  if (ZSTD_decompressDCtx(zstd_.get(), content.data(), content.size(), packed.data(),
                          packed.size()) != expected) {
    refuse_damaged(path_, "a frame fails its checksum");
  }
  if (content.back() != static_cast<char>(kind)) refuse_damaged(path_, "a frame is out of place");
  content.pop_back();
}

std::string_view FrameReader::read_cached(FrameOffset offset, FrameKind kind) {
  const CacheKey key{offset, kind};
  if (const auto found = cache_.find(key); found != cache_.end()) return found->second;
  while (cached_bytes_ > kFrameCacheBytes) {
    cached_bytes_ -= cache_.extract(oldest_first_.front()).mapped().size();
    oldest_first_.pop_front();
  }
  std::string content;
  read(offset, kind, content);
  cached_bytes_ += content.size();
  oldest_first_.push_back(key);
  return cache_[key] = std::move(content);
}

std::string_view FrameReader::read_at(std::uint64_t offset, std::uint64_t size) {
  if (offset > size_ || size > size_ - offset) refuse_damaged(path_, "it is cut short");
  raw_.resize(size);
  for (std::uint64_t done = 0; done < size;) {
    const ssize_t got = pread(fileno(file_.get()), raw_.data() + done, size - done,
                              static_cast<off_t>(offset + done));
    if (got < 0 && errno == EINTR) continue;
    if (got < 0) throw InputError{{path_}, fmt::format("cannot read: {}", std::strerror(errno))};
    if (got == 0) refuse_damaged(path_, "it is cut short");
    done += static_cast<std::uint64_t>(got);
  }
  return raw_;
}

}  // namespace warpsim
