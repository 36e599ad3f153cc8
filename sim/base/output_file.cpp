// OutputFile, of base/files.h. Whatever would make commit() fail is looked for when it is opened.
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <climits>
#include <cstring>
#include <filesystem>
#include <optional>
#include <utility>

#include "base/files.h"
#include "base/units.h"

namespace warpsim {
namespace {

// Such a path may lead to a log that the shell opened, which must be added to and not replaced.
std::optional<int> descriptor_named(std::string_view path) {
  if (path == "-" || path == "/dev/stdout") return STDOUT_FILENO;
  if (path == "/dev/stderr") return STDERR_FILENO;
  for (const std::string_view folder : {"/dev/fd/", "/proc/self/fd/"}) {
    if (!path.starts_with(folder)) continue;
    const std::int64_t number = parse_integer(path.substr(folder.size())).value_or(-1);
    if (number >= 0 && number <= INT_MAX) return static_cast<int>(number);
  }
  return std::nullopt;
}

std::FILE* stream_of_descriptor(int descriptor) {
  const int flags = fcntl(descriptor, F_GETFL);
  errno = EBADF;
  if (flags == -1 || (flags & O_ACCMODE) == O_RDONLY) return nullptr;
  return descriptor == STDOUT_FILENO ? stdout : fdopen(fcntl(descriptor, F_DUPFD_CLOEXEC, 0), "wb");
}

// The file that the last link names need not exist yet.
std::string with_links_followed(std::string path) {
  for (std::error_code no_link;;) {
    const std::filesystem::path next = std::filesystem::read_symlink(path, no_link);
    if (no_link) return path;
    path = path_beside(path, next.string());
  }
}

// In a sticky folder, such as /tmp, it takes more than the right to write the file.
bool may_replace(const std::string& path, const struct stat& file) {
  if (access(path.c_str(), W_OK) != 0) return false;
  struct stat folder {};
  if (stat(path_beside(path, ".").c_str(), &folder) != 0) return false;
  const uid_t user = geteuid();
  errno = EPERM;
  return (folder.st_mode & S_ISVTX) == 0 || user == 0 || user == file.st_uid ||
         user == folder.st_uid;
}

}  // namespace

OutputFile::OutputFile(std::string path) : path_{std::move(path)} {
  if (path_.empty()) throw InputError{{}, "the name of an output file is empty"};
  if (const std::optional<int> descriptor = descriptor_named(path_)) {
    file_ = stream_of_descriptor(*descriptor);
    if (file_ == nullptr) fail();
    return;
  }
  struct stat status {};
  const bool exists = stat(path_.c_str(), &status) == 0;
  if (!exists && errno != ENOENT) fail();  // a name that is too long, or a loop of links
  if (exists && !S_ISREG(status.st_mode)) {
    file_ = std::fopen(path_.c_str(), "wbe");
    if (file_ == nullptr) fail();
    return;
  }

  target_ = with_links_followed(path_);
  if (exists && !may_replace(target_, status)) fail();
  static std::atomic<int> serial;
  do {  // a process on another host, with the same number, may share the folder
    temporary_ = path_beside(target_, fmt::format(".warpsim-{}-{}.tmp", getpid(), serial++));
    file_ = std::fopen(temporary_.c_str(), "wbxe");
  } while (file_ == nullptr && errno == EEXIST);
  if (file_ == nullptr) fail();
  if (exists) fchmod(fileno(file_), status.st_mode & 0777);

  // A full disk still has room for an empty file. The contents overwrite this byte.
  if (pwrite(fileno(file_), "", 1, 0) == 1) return;
  const int cause = errno;
  std::fclose(file_);
  std::remove(temporary_.c_str());
  errno = cause;
  fail();
}

OutputFile::~OutputFile() {
  if (file_ != nullptr && file_ != stdout) std::fclose(file_);
  if (!temporary_.empty()) std::remove(temporary_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  if (bytes.empty()) return;
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail();
  size_ += bytes.size();
}

void OutputFile::commit() {
  if (std::fflush(file_) != 0) fail();
  if (file_ == stdout) return;
  if (size_ == 0 && !temporary_.empty() && ftruncate(fileno(file_), 0) != 0) fail();
  if (std::fclose(std::exchange(file_, nullptr)) != 0) fail();
  if (!temporary_.empty() && std::rename(temporary_.c_str(), target_.c_str()) != 0) fail();
  temporary_.clear();
}

void OutputFile::fail() const {
  const int cause = errno;
  const bool blames_folder = cause == EACCES && !temporary_.empty();
  throw InputError{{path_ == "-" ? "standard output" : printable(path_, 400)},
                   fmt::format("cannot write: {}", std::strerror(cause)),
                   blames_folder ? "its folder must be writable too" : ""};
}

}  // namespace warpsim
