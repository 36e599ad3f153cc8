#include "plugin/plugins.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "base/files.h"
#include "base/used_files.h"
#include "plugin/checked_policies.h"
#include "plugin/guard.h"
#include "plugin/library.h"
#include "ptx/lower.h"

namespace warpsim {
namespace {

std::vector<Plugin>& plugins() {
  static std::vector<Plugin> loaded;
  return loaded;
}

[[noreturn]] void refuse_library(const std::string& file, const std::string& path,
                                 std::string reason) {
  if (reason.starts_with(path + ": ")) reason.erase(0, path.size() + 2);
  constexpr std::string_view kUndefined = "undefined symbol: ";
  if (!reason.starts_with(kUndefined)) throw InputError{{file}, "cannot load it: " + reason};
  throw InputError{{file},
                   fmt::format("'{}' is used but never defined",
                               printable(ptx::demangle(reason.substr(kUndefined.size())), 200)),
                   "a plug-in is one file and its headers, and links to no other library"};
}

// Loading runs the plug-in's Register objects. It is never unloaded.
std::vector<Registration> open_library(const std::string& file, const std::string& path) {
  std::vector<Registration> found;
  const std::string blame = InputError{{file}, "the code that runs as it loads"}.what();
  const InPlugin inside{blame.c_str()};
  hold_registrations(&found);
  const bool opened = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL) != nullptr;
  hold_registrations(nullptr);
  if (!opened) refuse_library(file, path, dlerror());
  return found;
}

// A name is part of its policy's keys and counters.
void refuse_bad_name(const std::string& file, const std::string& name) {
  const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
  const auto fits = [&](char c) {
    return is_letter(c) || (c >= '0' && c <= '9') || c == '_' || c == '-';
  };
  if (!name.empty() && std::ranges::all_of(name, fits)) return;
  throw InputError{{file},
                   fmt::format("'{}' cannot name a policy", printable(name)),
                   "use letters, digits, _ and -"};
}

void refuse_taken_name(const Plugin& plugin, const PolicyKind& kind, const std::string& name) {
  const auto refuse = [&](const std::string& where) {
    throw InputError{{plugin.file},
                     fmt::format("the {} '{}' exists already, {}", kind.name, name, where),
                     "give Register another name; none that is built in starts with my_"};
  };
  for (const PolicyEntry& other : policies_of(*kind.interface)) {
    if (other.name == name) refuse(other.plugin.empty() ? "built in" : "in " + other.plugin);
  }
  for (const Plugin::Policy& other : plugin.policies) {
    if (other.name == name && other.kind == kind.name) refuse("in this file");
  }
}

}  // namespace

void load_plugin(const std::string& path) {
  if (path.empty()) throw InputError{{"--plugin"}, "the name of the file is empty"};
  for (const Plugin& other : plugins()) {
    std::error_code ignored;
    if (std::filesystem::equivalent(other.file, path, ignored)) return;
  }
  const std::string bytes = read_bytes(path, {}, kLargestText);
  const PluginLibrary library{path, bytes};
  std::vector<Registration> found = open_library(path, library.path());
  if (found.empty()) {
    throw InputError{{path},
                     "this plug-in registers no policy",
                     "end it with a line such as: const Register<WarpScheduler, Mine> "
                     "kMine{\"mine\", \"what it does\"};"};
  }

  Plugin plugin{path, digest_of(bytes), {}};
  for (Registration& each : found) {
    refuse_bad_name(path, each.entry.name);
    const PolicyKind* kind = find_policy_kind(*each.interface);
    if (kind == nullptr) {
      throw InputError{{path},
                       fmt::format("'{}' is registered for no kind of policy", each.entry.name),
                       "the interface comes first, as in Register<WarpScheduler, Mine>"};
    }
    refuse_taken_name(plugin, *kind, each.entry.name);
    plugin.policies.push_back({kind->name, each.entry.name, kind->keys});
    each.entry.plugin = path;
    each.entry.make_checked = kind->make_checked;
  }
  for (Registration& each : found) register_policy(*each.interface, std::move(each.entry));
  plugins().push_back(std::move(plugin));
}

const std::vector<Plugin>& loaded_plugins() { return plugins(); }

const char* running_plugin() { return InPlugin::blame; }

}  // namespace warpsim
