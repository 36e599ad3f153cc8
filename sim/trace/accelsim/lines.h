// A kernel's file, and its lines one at a time, whether it is plain or compressed by xz.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "base/error.h"

namespace warpsim::accelsim {

class TraceFile {
 public:
  // `from` is the line of the list that named it, if one did.
  TraceFile(std::string path, const Place& from);
  TraceFile(const TraceFile&) = delete;
  TraceFile& operator=(const TraceFile&) = delete;
  ~TraceFile();

  const std::string& path() const { return path_; }
  std::uint64_t size() const { return size_; }

  // Returns how many bytes there were, which is fewer than `most` only at the end.
  std::size_t read(std::uint64_t offset, char* to, std::size_t most) const;

 private:
  std::string path_;
  int descriptor_ = -1;
  std::uint64_t size_ = 0;
};

// A compressed file may expand for hours to comments or blank lines. So each of these throws
// BadLine.
void check_line_length(std::uint64_t bytes);
void check_text_without_instruction(std::uint64_t bytes);

class Lines {
 public:
  struct Stopped {};  // thrown once `go_on` says no

  Lines(const TraceFile& file, std::function<bool()> go_on);
  ~Lines();

  // The line is valid until the next call. False at the end of the file, or of its text if a NUL
  // ends that.
  bool next(std::string_view& line);
  void put_back();  // the last line
  void note_instruction() { taken_at_instruction_ = taken_; }

  Place place() const;                                 // of the last line
  std::uint64_t text_bytes() const { return taken_; }  // so far, after unpacking
  bool stopped_at_nul() const { return at_nul_; }
  void ask_to_go_on() const;

 private:
  class Xz;

  void refill();

  const TraceFile& file_;
  std::function<bool()> go_on_;
  std::unique_ptr<Xz> xz_;
  std::string buffer_;
  std::string_view unread_;  // in `buffer_`
  const char* last_line_ = nullptr;
  std::uint64_t taken_ = 0;
  std::uint64_t taken_at_instruction_ = 0;
  std::uint64_t number_ = 0;
  bool ended_ = false;
  bool at_nul_ = false;
};

}  // namespace warpsim::accelsim
