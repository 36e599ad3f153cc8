#include "base/files.h"

#include <fmt/core.h>
#include <iconv.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <memory>
#include <utility>

#include "base/units.h"
#include "base/used_files.h"

namespace warpsim {
namespace {

constexpr std::uint64_t kLargestStream = 128 * kMiB;  // a pipe or a device, whose size is unknown
constexpr const char* kNotText = "it is not text (UTF-8, or UTF-16 with a byte-order mark)";

class InputFile {
 public:
  InputFile(const std::string& path, const Place& from)
      : path_{path}, from_{from}, file_{std::fopen(path.c_str(), "rb"), &std::fclose} {
    struct stat status {};
    if (!file_ || fstat(fileno(file_.get()), &status) != 0) refuse(std::strerror(errno));
    if (S_ISREG(status.st_mode)) size_ = status.st_size;
  }

  std::optional<std::uint64_t> size() const { return size_; }  // of a plain file

  [[noreturn]] void refuse(const std::string& why) const { throw unreadable(path_, from_, why); }

  // Fewer than `most` bytes come only at the end.
  std::size_t read(void* to, std::size_t most) {
    const std::size_t got = most > 0 ? std::fread(to, 1, most, file_.get()) : 0;
    if (std::ferror(file_.get()) != 0) refuse(std::strerror(errno));
    return got;
  }

  std::string read_all(std::uint64_t limit, bool is_text) {
    if (!size_) limit = std::min(limit, kLargestStream);
    const auto check_size = [&](std::uint64_t size) {
      if (size > limit) refuse("it is larger than " + format_bytes(limit));
    };
    check_size(size_.value_or(0));
    std::string bytes;
    std::array<char, 64 * kKiB> chunk;
    while (const std::size_t got = read(chunk.data(), chunk.size())) {
      check_size(bytes.size() + got);
      if (bytes.empty() && got == chunk.size()) {  // a long file, so look before reading on
        const std::string_view start{chunk.data(), 4 * kKiB};
        if (is_text && !starts_as_utf16(start) && start.find('\0') != start.npos) refuse(kNotText);
        bytes.reserve(size_.value_or(limit));  // growing would take as much again
      }
      bytes.append(chunk.data(), got);
    }
    note_used_file(path_, bytes);
    return bytes;
  }

 private:
  const std::string& path_;
  const Place& from_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::optional<std::uint64_t> size_;
};

// Empty if `bytes` are not UTF-16 throughout.
std::optional<std::string> from_utf16(std::string bytes) {
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (converter == reinterpret_cast<iconv_t>(-1)) return std::nullopt;
  std::string text(bytes.size() / 2 * 3, '\0');
  char* from = bytes.data();
  char* to = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  if (unread > 0) return std::nullopt;
  text.resize(text.size() - room);
  return text;
}

void unify_line_ends(std::string& text) {
  std::size_t kept = std::min(text.find('\r'), text.size());
  for (std::size_t at = kept; at < text.size(); ++at) {
    if (text[at] == '\r' && text[at + 1] == '\n') continue;
    text[kept++] = text[at] == '\r' ? '\n' : text[at];
  }
  text.resize(kept);
}

}  // namespace

InputError unreadable(const std::string& path, const Place& from, const std::string& why) {
  if (from.file.empty()) return {{path}, "cannot read the file: " + why};
  return {from, fmt::format("cannot read '{}': {}", printable(path, 400), why)};
}

std::string read_bytes(const std::string& path, const Place& from, std::uint64_t limit) {
  return InputFile{path, from}.read_all(limit, false);
}

std::string read_text(const std::string& path, const Place& from, std::uint64_t limit) {
  InputFile file{path, from};
  std::string text = file.read_all(limit, true);
  if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
  if (starts_as_utf16(text)) {
    std::optional<std::string> converted = from_utf16(std::move(text));
    if (!converted) file.refuse("it starts as UTF-16, and is cut short or goes on otherwise");
    text = std::move(*converted);
  }
  while (text.size() > 1 && text.ends_with('\0')) text.pop_back();  // PTX saved from a C string
  if (text.find('\0') != std::string::npos) file.refuse(kNotText);
  unify_line_ends(text);
  return text;
}

bool starts_as_utf16(std::string_view bytes) {
  return bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
}

std::optional<std::uint64_t> read_into(std::span<std::byte> to, const std::string& path,
                                       const Place& from) {
  InputFile file{path, from};
  if (file.size().value_or(to.size()) != to.size()) return file.size();
  const std::size_t got = file.read(to.data(), to.size());
  if (char more = 0; file.read(&more, 1) > 0) return std::nullopt;
  note_used_file(path, {reinterpret_cast<const char*>(to.data()), got});
  return got;
}

std::uint64_t size_of_file(const std::string& path, const Place& from) {
  const InputFile file{path, from};
  if (!file.size()) file.refuse("it is not a plain file, so its size is unknown");
  return *file.size();
}

std::string path_beside(const std::string& file, const std::string& path) {
  return (std::filesystem::path{file}.parent_path() / path).string();
}

}  // namespace warpsim
