#include "fuzz/target.h"

#include <algorithm>
#include <set>

#include "base/files.h"
#include "base/units.h"

namespace warpsim::fuzz {
namespace {

constexpr std::size_t kLargestSeed = 8 * kKiB;
constexpr std::size_t kShortestLiteral = 5;

std::set<std::string> paths_in(const std::vector<std::string>& folders, const std::string& ending) {
  std::set<std::string> paths;
  for (const std::string& folder : folders) {
    for (const auto& entry :
         std::filesystem::recursive_directory_iterator{WARPSIM_TEST_ROOT "/" + folder}) {
      if (entry.path().string().ends_with(ending)) paths.insert(entry.path());
    }
  }
  return paths;
}

// Appends the literal whose quote is at `at`, and returns where the code goes on.
std::size_t read_literal(const std::string& code, std::size_t at, std::string& text) {
  if (code.compare(at - 1, 3, "R\"(") == 0) {
    const std::size_t end = std::min(code.find(")\"", at), code.size());
    text += code.substr(at + 2, end - at - 2);
    return end + 2;
  }
  for (++at; at < code.size() && code[at] != '"' && code[at] != '\n'; ++at) {
    const bool escaped = code[at] == '\\';
    if (escaped) ++at;
    text += escaped && code[at] == 'n' ? '\n' : code[at];
  }
  return at + 1;
}

}  // namespace

std::map<std::string, Target>& targets() {
  static std::map<std::string, Target> all;
  return all;
}

const Scratch& scratch() {
  static const Scratch kFolder;
  return kFolder;
}

Seeds files_in(const std::vector<std::string>& folders, const std::string& ending) {
  Seeds seeds;
  for (const std::string& path : paths_in(folders, ending)) {
    if (std::filesystem::file_size(path) <= kLargestSeed) seeds.push_back(read_bytes(path));
  }
  return seeds;
}

Seeds literals_in(const std::vector<std::string>& folders) {
  Seeds seeds;
  for (const std::string& path : paths_in(folders, "_test.cpp")) {
    const std::string code = read_bytes(path);
    std::string text;
    for (std::size_t at = code.find('"', 1); at < code.size(); at = code.find('"', at)) {
      at = code.find_first_not_of(" \n", read_literal(code, at, text));
      if (at < code.size() && code[at] == '"') continue;  // neighbours are one literal
      if (text.size() >= kShortestLiteral) seeds.push_back(text);
      text.clear();
    }
  }
  return seeds;
}

bool may_loop_for_long(const std::string& text) {
  const auto has = [&](const char* part) { return text.find(part) != std::string::npos; };
  if (!has("sum") && !has("fold") && !has("over")) return false;
  int digits = 0;
  for (const char c : text) {
    digits = (c >= '0' && c <= '9') || (digits > 0 && c == '_') ? digits + 1 : 0;
    if (digits > 3) return true;
  }
  return has("<<") || has("hash") || has("0x");
}

Seeds operator+(Seeds first, const Seeds& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace warpsim::fuzz
