// Reading users' files, and writing results whole or not at all. Failures throw InputError.
#pragma once

#include <cstdint>
#include <cstdio>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/error.h"

namespace warpsim {

inline constexpr std::uint64_t kLargestText = 256 << 20;

// `from` is the place that named the file, if another file did. A file of more than `limit` bytes
// is refused, and so is a pipe or a device that gives more than 128 MiB.
std::string read_bytes(const std::string& path, const Place& from = {},
                       std::uint64_t limit = UINT64_MAX);

// UTF-8 with "\n" line ends, whether it was saved with CRLF, a byte-order mark or as UTF-16.
std::string read_text(const std::string& path, const Place& from = {},
                      std::uint64_t limit = kLargestText);
bool starts_as_utf16(std::string_view bytes);

// For code that opens an input by itself.
InputError unreadable(const std::string& path, const Place& from, const std::string& why);

// Fills `to` from a file of just that size, and returns the file's size. That of a longer pipe or
// device is unknown.
std::optional<std::uint64_t> read_into(std::span<std::byte> to, const std::string& path,
                                       const Place& from);
std::uint64_t size_of_file(const std::string& path, const Place& from);  // of a plain one

// `path` as seen from the folder of `file`, unless it is absolute.
std::string path_beside(const std::string& file, const std::string& path);

// Writes beside `path`, and takes its name at commit(). Without a commit, an earlier file stays
// as it was. Open it before a long run, so that a bad path is found early. "-" is standard output.
class OutputFile {
 public:
  explicit OutputFile(std::string path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  void commit();
  std::uint64_t size() const { return size_; }
  const std::string& path() const { return path_; }

 private:
  [[noreturn]] void fail() const;

  std::string path_;
  std::string target_;     // `path_` with links followed
  std::string temporary_;  // empty for a device or a pipe, which are written directly
  std::FILE* file_ = nullptr;
  std::uint64_t size_ = 0;
};

}  // namespace warpsim
