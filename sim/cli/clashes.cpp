#include "cli/clashes.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "cli/arguments.h"

namespace warpsim {
namespace {

// The file that `path` names, or would name once written. Empty for a device such as /dev/null.
std::string identity_of(const std::string& path) {
  namespace fs = std::filesystem;
  if (path == "-") return path;
  std::error_code ignored;
  if (fs::is_character_file(path, ignored)) return {};
  return fs::weakly_canonical(fs::absolute(path, ignored), ignored).string();
}

}  // namespace

void refuse_clashes(const std::vector<std::string>& outputs,
                    const std::vector<std::string>& inputs) {
  std::vector<std::string> taken;
  for (const std::string& path : outputs) {
    const std::string identity = identity_of(path);
    if (identity.empty()) continue;
    if (std::find(taken.begin(), taken.end(), identity) != taken.end()) {
      throw usage_error(fmt::format("two outputs go to '{}'", printable(path)),
                        "give each a file of its own");
    }
    taken.push_back(identity);
    for (const std::string& input : inputs) {
      if (identity_of(input) != identity || access(input.c_str(), F_OK) != 0) continue;
      throw usage_error(fmt::format("'{}' is both an input and an output", printable(path)),
                        "write to another file");
    }
  }
}

}  // namespace warpsim
