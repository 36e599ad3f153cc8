#include "base/yaml.h"

#include <fmt/core.h>

#include <algorithm>

namespace warpsim {
namespace {

[[noreturn]] void wrong_kind(const YamlNode& node, const char* expected) {
  const std::string what = node.key.empty() ? "" : fmt::format(" for '{}'", printable(node.key));
  const std::string found = node.kind == YamlNode::Kind::null   ? "nothing"
                            : node.kind == YamlNode::Kind::list ? "a list"
                            : node.kind == YamlNode::Kind::map  ? "keys"
                                                                : "'" + printable(node.text) + "'";
  throw InputError{node.place, fmt::format("expected {}{}, found {}", expected, what, found)};
}

}  // namespace

const std::string& YamlNode::scalar() const {
  if (kind != Kind::scalar) wrong_kind(*this, "a value");
  return text;
}

const std::vector<YamlNode>& YamlNode::list() const {
  if (kind != Kind::list && kind != Kind::null) wrong_kind(*this, "a list");
  return children;
}

const std::vector<YamlNode>& YamlNode::map() const {
  if (kind != Kind::map && kind != Kind::null) wrong_kind(*this, "'key: value' entries");
  return children;
}

const YamlNode* YamlNode::find(std::string_view name) const {
  for (const YamlNode& child : map()) {
    if (child.key == name) return &child;
  }
  return nullptr;
}

const YamlNode& YamlNode::at(std::string_view name) const {
  if (const YamlNode* found = find(name)) return *found;
  throw InputError{place, fmt::format("missing key '{}'", name)};
}

void YamlNode::allow_only(const std::vector<std::string>& keys) const {
  for (const YamlNode& child : map()) {
    if (std::find(keys.begin(), keys.end(), child.key) != keys.end()) continue;
    throw InputError{child.key_place, fmt::format("unknown key '{}'", printable(child.key)),
                     did_you_mean(child.key, keys)};
  }
}

// The columns stay, for check_commas(). A place without a line does not show them.
void YamlNode::blame(const std::string& flag) {
  place = key_place = {flag, 0, place.column};
  for (YamlNode& child : children) child.blame(flag);
}

}  // namespace warpsim
