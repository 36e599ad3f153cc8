// Hashes of files, and a record of which files a run read. By these a sweep knows what is new.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace warpsim {

// Tells contents apart, but is no defence against forgery. `hash` chains several texts.
std::uint64_t hash_text(std::string_view text, std::uint64_t hash = 0);

std::string digest_of(std::string_view bytes);        // 16 hexadecimal digits
std::string digest_of_file(const std::string& path);  // empty unless it is a readable, plain file

// From now on, `watcher` hears once of each file that this process reads.
using FileWatcher = std::function<void(const std::string& path, const std::string& digest)>;
void watch_used_files(FileWatcher watcher);

// read_bytes and read_text call the first. Code that opens an input by itself calls the second.
void note_used_file(const std::string& path, std::string_view bytes);
void note_used_file(const std::string& path);

// `output` is about to be replaced, so from now on note_used_file() throws InputError for it.
// But a buffer's dump may replace the file that it started from, while a ReadingBuffers lives.
enum class IsDump : bool { no, yes };
void refuse_to_read(const std::string& output, IsDump is_dump = IsDump::no);

class ReadingBuffers {
 public:
  ReadingBuffers();
  ReadingBuffers(const ReadingBuffers&) = delete;
  ReadingBuffers& operator=(const ReadingBuffers&) = delete;
  ~ReadingBuffers();
};

// For caches and temporary folders, whose files derive from others.
void ignore_files_under(const std::string& folder);

}  // namespace warpsim
