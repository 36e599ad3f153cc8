#include "workload/compile_cache.h"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <sstream>

#include "base/files.h"
#include "base/hash.h"
#include "base/used_files.h"

namespace warpsim {
namespace {

constexpr std::string_view kInputsHeading = "\n// Compiled from:\n";

std::string input_line(const std::string& path) {
  return fmt::format("// {:016x} {}", hash_text(read_bytes(path)), path);
}

std::string cache_folder() {
  const char* cache = std::getenv("XDG_CACHE_HOME");
  if (cache != nullptr && *cache == '/') return std::string{cache} + "/warpsim";
  const char* home = std::getenv("HOME");
  return home != nullptr && *home == '/' ? std::string{home} + "/.cache/warpsim" : "";
}

}  // namespace

CompileCache::CompileCache(const std::string& compiler, const std::vector<std::string>& key,
                           std::string_view extension) {
  std::error_code ignored;
  std::uint64_t hash =
      mix(std::filesystem::file_size(compiler, ignored)) ^
      std::filesystem::last_write_time(compiler, ignored).time_since_epoch().count();
  for (const std::string& part : key) hash = hash_text(part, hash);
  const std::string folder = cache_folder();
  ignore_files_under(folder);
  if (!folder.empty()) path_ = fmt::format("{}/{:016x}{}", folder, hash, extension);
}

std::optional<std::string> CompileCache::find() const {
  try {
    const std::string entry = read_bytes(path_);
    const auto heading = entry.rfind(kInputsHeading);
    if (heading == std::string::npos) return std::nullopt;
    std::istringstream lines{entry.substr(heading + kInputsHeading.size())};
    for (std::string line; std::getline(lines, line);) {
      if (line != input_line(line.substr(line.find(' ', 3) + 1))) return std::nullopt;
    }
    return entry.substr(0, heading);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

bool CompileCache::store(const std::string& output, const std::vector<std::string>& inputs) const {
  for (const std::string& input : inputs) note_used_file(input);
  if (path_.empty()) return false;
  std::error_code ignored;
  std::filesystem::create_directories(cache_folder(), ignored);
  try {
    OutputFile file{path_};
    file.write(output);
    file.write(kInputsHeading);
    for (const std::string& input : inputs) file.write(input_line(input) + "\n");
    file.commit();
    return true;
  } catch (const InputError&) {
    return false;
  }
}

BuildFolder::BuildFolder() {
  std::error_code error;
  const std::filesystem::path parent = std::filesystem::temp_directory_path(error);
  path_ = std::filesystem::absolute((error ? "/tmp" : parent) / "warpsim-XXXXXX", error).string();
  if (mkdtemp(path_.data()) == nullptr) {
    const std::string cause = std::strerror(errno);
    throw InputError{{path_.substr(0, path_.rfind('/'))},
                     "cannot make a temporary folder here: " + cause,
                     "set TMPDIR to a folder that can be written"};
  }
  ignore_files_under(path_);
}

BuildFolder::~BuildFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::vector<std::string> parse_dependencies(std::string_view rule) {
  std::vector<std::string> paths(1);
  for (auto at = std::min(rule.find(": "), rule.size()) + 1; at < rule.size(); ++at) {
    const std::string_view pair = rule.substr(at, 2);
    if (pair == "\\ " || pair == "\\#" || pair == "$$") {
      paths.back() += rule[++at];
    } else if (pair == "\\\n" || rule[at] == ' ' || rule[at] == '\t' || rule[at] == '\n') {
      paths.emplace_back();
    } else {
      paths.back() += rule[at];
    }
  }
  std::erase(paths, "");
  return paths;
}

}  // namespace warpsim
