#include "cli/sweep_arguments.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "base/notation.h"
#include "base/shipped.h"
#include "sweep/values.h"

namespace warpsim {
namespace {

using YamlKind = YamlNode::Kind;

YamlNode& put_entry(YamlNode& map, const std::string& key, YamlNode value) {
  value.key = key;
  value.key_place = value.place;
  std::erase_if(map.children, [&](const YamlNode& entry) { return entry.key == key; });
  return map.children.emplace_back(std::move(value));
}

void append_item(YamlNode& map, const std::string& key, const YamlNode& item) {
  YamlNode list{YamlKind::list, item.place};
  const YamlNode* earlier = map.find(key);
  if (earlier != nullptr && earlier->kind != YamlKind::null)
    list.children = sweep::one_or_more(*earlier);
  list.children.push_back(item);
  put_entry(map, key, std::move(list));
}

YamlNode values_in(const std::string& text, const Place& place) {
  if (text.starts_with('[') || text.starts_with('{')) {
    YamlNode node = parse_yaml(text, place.file);
    node.blame(place.file);
    return node;
  }
  YamlNode list = comma_list(text, place);
  return list.children.size() == 1 ? list.children[0] : list;
}

YamlNode assignments_of(const std::string& flag, const std::vector<std::string>& words) {
  YamlNode map{YamlKind::map, {flag}};
  for (const std::string& word : words) {
    const Place place = word_of_flag(flag, word).place;
    const std::size_t equals = word.find('=');
    if (equals == std::string::npos || equals == 0) {
      throw InputError{place, "expected NAME=VALUES", "for example: --set sm.count=32,64"};
    }
    const std::string name = word.substr(0, equals);
    if (map.find(name) != nullptr) {
      throw InputError{place, fmt::format("'{}' is given twice", printable(name)),
                       "put commas between its values"};
    }
    put_entry(map, name, values_in(word.substr(equals + 1), place));
  }
  return map;
}

// A comma parts names, unless it is in the name of a file that exists.
YamlNode names_in(const std::string& word, const Place& place) {
  std::error_code ignored;
  if (!std::filesystem::exists(word, ignored)) return comma_list(word, place);
  YamlNode list{YamlKind::list, place};
  list.children.push_back({YamlKind::scalar, place, word});
  return list;
}

YamlNode document_of(const std::vector<std::string>& what) {
  if (what.empty()) {
    throw usage_error("there is nothing to sweep", "give SWEEP.yaml, or CONFIG and INPUT");
  }
  if (what.size() == 1 && shipped_path(Shipped::machine, what[0])) {
    throw usage_error("INPUT is missing",
                      "for example: sim sweep rtx4090 saxpy --set sm.count=32,64 -o out");
  }
  if (what.size() == 1) return load_yaml(what[0]);
  const Place place{"sim"};
  YamlNode document{YamlKind::map, place};
  put_entry(document, "title", {YamlKind::scalar, place, "sweep"});
  put_entry(document, "config", names_in(what[0], place));
  for (std::size_t k = 1; k < what.size(); ++k) {
    for (const YamlNode& input : names_in(what[k], place).children)
      append_item(document, "inputs", input);
  }
  return document;
}

}  // namespace

YamlNode word_of_flag(const std::string& flag, const std::string& text) {
  return {YamlKind::scalar, {flag + " " + printable(text)}, text};
}

void enter_folder(const std::string& folder) {
  std::error_code error;
  std::filesystem::current_path(folder, error);
  if (error) throw InputError{{folder}, "cannot enter the folder: " + error.message()};
}

std::vector<Argument> SweepArguments::arguments() {
  return {
      {"SWEEP", "", "A sweep file (.yaml); or CONFIG[,CONFIG...] and then inputs", &what_},
      {"--set", "KEY=VALUES",
       "Sweep a config key over 32,64 or a range: 2..8, 2..8:2, 1MiB..64MiB:x2 (repeatable)",
       &settings_},
      {"--param", "NAME=VALUES", "Sweep a parameter of the inputs (repeatable)", &params_},
      {"--pair", "NAME,NAME", "Take these names' values together (repeatable)", &pairs_},
      {"--where", "CONDITION", "Leave out the other points (repeatable)", &conditions_},
      {"--plugin", "FILE", "Load this C++ file at every point (repeatable)", &plugins_},
      {"--baseline", "NAME", "Give speed-ups over a variant, config or input, or over KEY=VALUE",
       &baseline_},
      {"--timeout", "TIME", "Give up on a point after this long, such as 30s or 5min", &timeout_}};
}

bool SweepArguments::empty() const {
  return what_.empty() && settings_.empty() && params_.empty() && pairs_.empty() &&
         conditions_.empty() && plugins_.empty() && baseline_.empty() && timeout_.empty();
}

sweep::SweepFile SweepArguments::read_and_enter() const {
  namespace fs = std::filesystem;
  YamlNode document = document_of(what_);
  const bool has_folder = what_.size() == 1 && !what_[0].starts_with("/dev/");  // not a pipe
  const fs::path folder = has_folder ? fs::absolute(what_[0]).parent_path() : fs::current_path();

  if (document.kind == YamlKind::map) {
    for (const std::string& pair : pairs_) {
      append_item(document, "paired", comma_list(pair, word_of_flag("--pair", pair).place));
    }
    for (const std::string& text : conditions_)
      append_item(document, "where", word_of_flag("--where", text));
    for (const std::string& path : plugins_) {
      std::error_code ignored;
      append_item(document, "plugins",
                  word_of_flag("--plugin", fs::proximate(fs::absolute(path), folder, ignored)));
    }
    if (!baseline_.empty()) {
      const bool named = baseline_.size() == 1 && baseline_[0].find('=') == std::string::npos;
      put_entry(document, "baseline",
                named ? word_of_flag("--baseline", baseline_[0])
                      : assignments_of("--baseline", baseline_));
    }
    if (!timeout_.empty()) put_entry(document, "timeout", word_of_flag("--timeout", timeout_));
  }
  YamlNode overrides{YamlKind::map};
  put_entry(overrides, "set", assignments_of("--set", settings_));
  put_entry(overrides, "params", assignments_of("--param", params_));
  sweep::SweepFile file = sweep::read_sweep_file(document, overrides);
  enter_folder(folder);
  return file;
}

}  // namespace warpsim
