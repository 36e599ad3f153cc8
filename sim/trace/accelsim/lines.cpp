#include "trace/accelsim/lines.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <lzma.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <utility>

#include "base/files.h"
#include "base/units.h"
#include "base/used_files.h"
#include "trace/accelsim/words.h"

namespace warpsim::accelsim {
namespace {

constexpr std::size_t kPieceBytes = 64 * kKiB;
constexpr std::size_t kLongestLine = kMiB;  // the name of a template can be very long
constexpr std::uint64_t kMostIdleBytes = 16 * kMiB;
constexpr std::string_view kXzMagic{"\xfd\x37zXZ\0", 6};
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

}  // namespace

void check_line_length(std::uint64_t bytes) {
  if (bytes > kLongestLine) throw BadLine{"this line is longer than " + format_bytes(kLongestLine)};
}

void check_text_without_instruction(std::uint64_t bytes) {
  if (bytes <= kMostIdleBytes) return;
  throw BadLine{format_bytes(kMostIdleBytes) + " of text in a row hold no instruction"};
}

TraceFile::TraceFile(std::string path, const Place& from)
    : path_{std::move(path)},
      descriptor_{open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)} {  // a pipe must not wait
  struct stat status {};
  const bool opened = descriptor_ >= 0 && fstat(descriptor_, &status) == 0;
  if (!opened || !S_ISREG(status.st_mode)) {
    const std::string why = opened ? "it is not a plain file" : std::strerror(errno);
    if (descriptor_ >= 0) close(descriptor_);
    throw unreadable(path_, from, why);
  }
  size_ = status.st_size;
  note_used_file(path_);
}

TraceFile::~TraceFile() { close(descriptor_); }

std::size_t TraceFile::read(std::uint64_t offset, char* to, std::size_t most) const {
  std::size_t done = 0;
  while (done < most && offset + done < size_) {
    const ssize_t got =
        pread(descriptor_, to + done, most - done, static_cast<off_t>(offset + done));
    if (got == 0) break;
    if (got < 0 && errno != EINTR) throw unreadable(path_, {}, std::strerror(errno));
    done += std::max<ssize_t>(got, 0);
  }
  return done;
}

class Lines::Xz {
 public:
  explicit Xz(const TraceFile& file) : file_{file} {
    constexpr std::uint64_t kMostMemory = kGiB;  // `xz -9` needs 65 MiB
    status_ = lzma_stream_decoder(&stream_, kMostMemory, LZMA_CONCATENATED);
  }
  Xz(const Xz&) = delete;
  Xz& operator=(const Xz&) = delete;
  ~Xz() { lzma_end(&stream_); }

  // As TraceFile::read, from where the last call ended.
  std::size_t read(char* to, std::size_t most) {
    stream_.next_out = reinterpret_cast<std::uint8_t*>(to);
    stream_.avail_out = most;
    while (status_ == LZMA_OK && stream_.avail_out > 0) {
      if (stream_.avail_in == 0) {
        stream_.next_in = reinterpret_cast<const std::uint8_t*>(packed_.data());
        stream_.avail_in = file_.read(offset_, packed_.data(), packed_.size());
        offset_ += stream_.avail_in;
      }
      status_ = lzma_code(&stream_, stream_.avail_in == 0 ? LZMA_FINISH : LZMA_RUN);
    }
    if (status_ == LZMA_OK || status_ == LZMA_STREAM_END) return most - stream_.avail_out;
    const bool too_large = status_ == LZMA_MEM_ERROR || status_ == LZMA_MEMLIMIT_ERROR;
    throw InputError{{file_.path()},
                     too_large                   ? "unpacking this xz file needs too much memory"
                     : status_ == LZMA_BUF_ERROR ? "this xz file is cut short"
                                                 : "this xz file is damaged"};
  }

 private:
  const TraceFile& file_;
  lzma_stream stream_{};
  lzma_ret status_ = LZMA_OK;
  std::uint64_t offset_ = 0;
  std::array<char, kPieceBytes> packed_;
};

Lines::Lines(const TraceFile& file, std::function<bool()> go_on)
    : file_{file}, go_on_{std::move(go_on)} {
  std::string start(kPieceBytes / 16, ' ');
  start.resize(file.read(0, start.data(), start.size()));
  const bool is_xz = start.starts_with(kXzMagic);
  const bool has_lone_returns =
      !is_xz && start.find('\r') < start.size() - 1 && start.find('\n') == start.npos;
  if (starts_as_utf16(start) || has_lone_returns) {  // rare enough to be read whole
    unread_ = buffer_ = read_text(file.path());
    taken_ = buffer_.size();
    ended_ = true;
    return;
  }
  if (is_xz) xz_ = std::make_unique<Xz>(file);
  refill();
  if (unread_.starts_with(kByteOrderMark)) unread_.remove_prefix(kByteOrderMark.size());
}

Lines::~Lines() = default;

bool Lines::next(std::string_view& line) {
  std::size_t end = unread_.find('\n');
  for (; end == std::string_view::npos && !ended_; end = unread_.find('\n')) refill();
  if (unread_.empty()) return false;
  line = unread_.substr(0, end);
  last_line_ = line.data();
  unread_.remove_prefix(std::min(line.size() + 1, unread_.size()));
  ++number_;
  return true;
}

void Lines::put_back() {
  unread_ = {last_line_, static_cast<std::size_t>(unread_.data() - last_line_) + unread_.size()};
  --number_;
}

Place Lines::place() const {
  return {file_.path(), number_ <= INT32_MAX ? static_cast<int>(number_) : 0};
}

void Lines::ask_to_go_on() const {
  if (go_on_ && !go_on_()) throw Stopped{};
}

// Moves the unfinished line to the front, and reads a piece after it.
void Lines::refill() {
  ask_to_go_on();
  const std::size_t kept = unread_.size();
  try {
    check_line_length(kept);
    check_text_without_instruction(taken_ - taken_at_instruction_);
  } catch (const BadLine& bad) {
    ++number_;
    throw InputError{place(), bad.what()};
  }
  if (kept > 0) std::memmove(buffer_.data(), unread_.data(), kept);
  if (buffer_.size() < kept + kPieceBytes) buffer_.resize(kept + kPieceBytes);
  char* const to = buffer_.data() + kept;
  std::string_view piece{to,
                         xz_ ? xz_->read(to, kPieceBytes) : file_.read(taken_, to, kPieceBytes)};
  const std::size_t nul = piece.find('\0');
  at_nul_ = nul != std::string_view::npos;
  piece = piece.substr(0, nul);
  ended_ = piece.size() < kPieceBytes;
  taken_ += piece.size();
  unread_ = {buffer_.data(), kept + piece.size()};
}

}  // namespace warpsim::accelsim
