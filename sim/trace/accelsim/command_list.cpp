// Which files make up an Accel-Sim trace.
#include "trace/accelsim/command_list.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "base/files.h"
#include "base/notation.h"
#include "trace/accelsim/accelsim_trace.h"
#include "trace/accelsim/words.h"

namespace warpsim {
namespace accelsim {
namespace {

namespace fs = std::filesystem;

constexpr int kMostListLines = 1'000'000;

std::string lower_name(const std::string& path) {
  return in_lower_case(fs::path{path}.filename().string());
}

bool names_kernel_file(const std::string& path) {
  const std::string name = lower_name(path);
  const std::initializer_list<const char*> endings{".traceg", ".traceg.xz", ".tracez", ".trace",
                                                   ".trace.xz"};
  return std::ranges::any_of(endings, [&](const char* ending) { return name.ends_with(ending); });
}

// The tracer's own list has no ending: kernelslist, or kernelslist_ctx_0x55e3a796e730.
bool names_list(const std::string& path) {
  const std::string name = lower_name(path);
  return name.ends_with(".g") ||
         (name.starts_with("kernelslist") && name.find('.') == std::string::npos);
}

// Grouped lists if there are any, or else the tracer's own.
std::vector<std::string> lists_in(const std::string& folder) {
  std::vector<std::string> grouped;
  std::vector<std::string> raw;
  std::error_code error;
  for (fs::directory_iterator entry{folder, error}, end; !error && entry != end;
       entry.increment(error)) {
    const std::string path = entry->path().string();
    const std::string name = lower_name(path);
    if (name == "kernelslist.g") return {path};
    if (name.starts_with("kernelslist") && names_list(path)) {
      (name.ends_with(".g") ? grouped : raw).push_back(path);
    }
  }
  return grouped.empty() ? raw : grouped;
}

std::string list_in(const std::string& folder) {
  std::vector<std::string> lists = lists_in(folder);
  if (lists.empty()) lists = lists_in((fs::path{folder} / "traces").string());  // the tracer's name
  if (lists.size() > 1) {
    throw InputError{{folder},
                     fmt::format("this folder has {} lists of kernels", lists.size()),
                     "name one, such as " + printable(std::ranges::min(lists), 400)};
  }
  return lists.empty() ? "" : lists[0];
}

bool is_folder(const std::string& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

// People compress and unpack the files, and leave the list as it was.
std::string find_listed(const std::string& path) {
  std::error_code ignored;
  if (fs::exists(path, ignored)) return path;
  const std::string other = path.ends_with(".xz") ? path.substr(0, path.size() - 3) : path + ".xz";
  return fs::exists(other, ignored) ? other : path;
}

ListedCommand read_copy(std::string_view line, const Place& place) {
  std::string fields{line};
  std::ranges::replace(fields, ',', ' ');
  ListedCommand copy{.place = place};
  try {
    Words words{fields};
    words.expect("MemcpyHtoD");
    copy.copy_to = words.hex("an address");
    copy.copy_bytes = words.count("a number of bytes up to 256 GiB", 256 * kGiB);
    words.expect_end();
  } catch (const BadLine& bad) {
    throw InputError{place, bad.what(), "a copy is written MemcpyHtoD,0x00007fc841500000,32768"};
  }
  return copy;
}

}  // namespace

bool is_tracez(const std::string& path) { return lower_name(path).ends_with(".tracez"); }

CommandList read_command_list(const std::string& path) {
  const bool folder = is_folder(path);
  if (!folder && names_kernel_file(path)) return {.commands = {{.file = path}}};
  CommandList list{.path = folder ? list_in(path) : path};
  if (list.path.empty()) throw InputError{{path}, "this folder has no kernelslist.g"};

  const std::string text = read_text(list.path);
  if (std::ranges::count(text, '\n') > kMostListLines) {
    throw InputError{{list.path}, fmt::format("a list has at most {} lines", kMostListLines)};
  }
  Place place{list.path};
  bool has_kernel = false;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find('\n', start), text.size());
    const std::string line{Words{std::string_view{text}.substr(start, end - start)}.rest()};
    start = end + 1;
    ++place.line;
    if (line.empty() || line.starts_with('#')) continue;
    if (line.starts_with("MemcpyHtoD")) {
      list.commands.push_back(read_copy(line, place));
    } else if (line.starts_with("kernel") || names_kernel_file(line)) {
      list.commands.push_back({.file = find_listed(path_beside(list.path, line)), .place = place});
      has_kernel = true;
    } else if (list.remark.empty()) {
      list.remark = fmt::format("{}: skipped '{}', and any other line that is no copy or kernel",
                                printable(place.text(), 400), printable(line));
    }
  }
  if (!has_kernel) {
    throw InputError{{list.path},
                     "this list names no kernel",
                     "each launch has a line with its file's name, such as kernel-1.traceg"};
  }
  return list;
}

}  // namespace accelsim

bool is_accelsim_trace(const std::string& path) {
  using namespace accelsim;
  if (is_folder(path)) return !list_in(path).empty();
  std::error_code ignored;
  if (!fs::exists(path, ignored)) return false;
  if (!lower_name(path).ends_with(".trace")) return names_list(path) || names_kernel_file(path);

  // Written traces have that ending too. A pipe must not lose its start to this look.
  std::string start(256, '\0');
  if (fs::is_regular_file(path, ignored)) std::ifstream{path}.read(start.data(), std::ssize(start));
  std::erase_if(start, [](unsigned char c) { return c <= ' ' || c > '~'; });  // in any encoding
  return start.starts_with("-kernel");
}

std::vector<std::string> accelsim_files(const std::string& path) {
  const accelsim::CommandList list = accelsim::read_command_list(path);
  std::vector<std::string> files;
  if (!list.path.empty()) files.push_back(list.path);
  for (const accelsim::ListedCommand& command : list.commands) {
    if (!command.file.empty()) files.push_back(command.file);
  }
  return files;
}

}  // namespace warpsim
