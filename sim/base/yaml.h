// A YAML document as a tree in which every node knows its place.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace warpsim {

struct YamlNode {
  enum class Kind { null, scalar, list, map };

  Kind kind = Kind::null;
  Place place;
  std::string text;                // of a scalar
  std::vector<YamlNode> children;  // of a list or a map, in the file's order
  std::string key;                 // where the parent is a map
  Place key_place;

  // These throw InputError for a node of another kind. Null counts as an empty list or map.
  const std::string& scalar() const;
  const std::vector<YamlNode>& list() const;
  const std::vector<YamlNode>& map() const;

  const YamlNode* find(std::string_view name) const;  // null if the map lacks it
  const YamlNode& at(std::string_view name) const;    // throws if the map lacks it
  void allow_only(const std::vector<std::string>& keys) const;

  // For a value from the command line: messages name `flag` as the place of all its parts.
  void blame(const std::string& flag);
};

// Anchors and `<<` merges are expanded. A key given twice is an error.
YamlNode parse_yaml(const std::string& text, const std::string& file);
YamlNode load_yaml(const std::string& path, const Place& from = {});

}  // namespace warpsim
