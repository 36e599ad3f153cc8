#include "base/used_files.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <set>
#include <vector>

#include "base/error.h"
#include "base/hash.h"

namespace warpsim {
namespace {

constexpr std::size_t kDigestPiece = 1 << 18;  // so that a recording need not fit in memory

struct FileWatch {
  FileWatcher watcher;
  std::set<std::string> seen;
  std::vector<std::string> ignored;
};

FileWatch& file_watch() {
  static FileWatch watch;
  return watch;
}

struct Output {
  std::filesystem::path path;
  IsDump is_dump;
};

std::vector<Output>& outputs() {
  static std::vector<Output> all;
  return all;
}

thread_local bool reading_buffers = false;

void refuse_if_output(const std::string& path) {
  for (const auto& [output, is_dump] : outputs()) {
    if (reading_buffers && is_dump == IsDump::yes) continue;
    if (std::error_code ignored; !std::filesystem::equivalent(path, output, ignored)) continue;
    throw InputError{{path}, "this is both an input and an output", "write to another file"};
  }
}

bool is_news(const std::string& path) {
  FileWatch& watch = file_watch();
  const auto holds = [&](const std::string& folder) { return path.starts_with(folder); };
  return watch.watcher && std::ranges::none_of(watch.ignored, holds) &&
         watch.seen.insert(path).second;
}

}  // namespace

std::uint64_t hash_text(std::string_view text, std::uint64_t hash) {
  hash = mix(hash ^ text.size());
  for (std::size_t at = 0; at < text.size(); at += 8) {
    std::uint64_t word = 0;
    std::memcpy(&word, text.data() + at, std::min<std::size_t>(8, text.size() - at));
    hash = mix(hash ^ word);
  }
  return hash;
}

std::string digest_of(std::string_view bytes) {
  std::uint64_t hash = 0;
  for (std::size_t at = 0; at < bytes.size(); at += kDigestPiece) {
    hash = hash_text(bytes.substr(at, kDigestPiece), hash);
  }
  return fmt::format("{:016x}", hash);
}

std::string digest_of_file(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return {};
  std::ifstream file{path, std::ios::binary};
  std::string piece(kDigestPiece, '\0');
  std::uint64_t hash = 0;
  while (file.read(piece.data(), kDigestPiece).gcount() > 0) {
    hash = hash_text({piece.data(), static_cast<std::size_t>(file.gcount())}, hash);
  }
  return file.eof() ? fmt::format("{:016x}", hash) : "";
}

void watch_used_files(FileWatcher watcher) { file_watch() = {std::move(watcher)}; }

void note_used_file(const std::string& path, std::string_view bytes) {
  refuse_if_output(path);
  if (is_news(path)) file_watch().watcher(path, digest_of(bytes));
}

void note_used_file(const std::string& path) {
  refuse_if_output(path);
  if (is_news(path)) file_watch().watcher(path, digest_of_file(path));
}

void refuse_to_read(const std::string& output, IsDump is_dump) {
  std::error_code ignored;
  if (output == "-" || !std::filesystem::is_regular_file(output, ignored)) return;
  outputs().push_back({std::filesystem::absolute(output), is_dump});
}

ReadingBuffers::ReadingBuffers() { reading_buffers = true; }
ReadingBuffers::~ReadingBuffers() { reading_buffers = false; }

void ignore_files_under(const std::string& folder) {
  if (file_watch().watcher && !folder.empty()) file_watch().ignored.push_back(folder + "/");
}

}  // namespace warpsim
