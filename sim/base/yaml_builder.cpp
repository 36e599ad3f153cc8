#include "base/yaml_builder.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <utility>

#include "base/notation.h"

namespace warpsim {
namespace {

constexpr std::size_t kDeepestYaml = 64;
constexpr std::size_t kMostYamlNodes = 500'000;  // with aliases expanded
constexpr std::size_t kYamlBytesPerNode = 128;   // a longer scalar counts as several

std::size_t weight_of(const YamlNode& node, std::size_t depth) {
  if (depth > kDeepestYaml) return kMostYamlNodes;
  std::size_t weight = 1 + (node.text.size() + node.key.size()) / kYamlBytesPerNode;
  for (const YamlNode& child : node.children) weight += weight_of(child, depth + 1);
  return weight;
}

}  // namespace

Place YamlBuilder::place_of(const YAML::Mark& mark) const {
  return {{}, mark.line + 1, std::max(mark.column + 1 - (mark.line == 0 ? lead_ : 0), 1)};
}

// At a stray comma, yaml-cpp finds empty documents without end.
void YamlBuilder::OnDocumentStart(const YAML::Mark& mark) {
  if (std::exchange(document_start_, mark.pos) != mark.pos) return;
  throw InputError{place_of(mark), "invalid YAML: this belongs to no key or list"};
}

void YamlBuilder::OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) {
  close({.place = place_of(mark)}, anchor);
}

void YamlBuilder::OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                           const std::string& text) {
  if (tag != "?") refuse_tag(mark, tag);
  const bool lacks_point =
      tag.ends_with(":float") && text.find_first_not_of("+-0123456789") == text.npos;
  close({YamlNode::Kind::scalar, arrive_at(mark), lacks_point ? text + ".0" : text}, anchor);
}

// Dropping the start of `!(a < b)` would turn it round. YAML's own types, such as !!str, may stand.
void YamlBuilder::refuse_tag(const YAML::Mark& mark, const std::string& tag) const {
  for (const char* type : {"str", "int", "float", "bool", "null"}) {
    if (tag == std::string{"tag:yaml.org,2002:"} + type) return;
  }
  // yaml-cpp gives a quoted value the tag "!" too.
  const std::size_t at = std::min<std::size_t>(mark.pos, text_.size());
  const std::size_t after_anchor =
      text_.substr(at).starts_with('&') ? text_.find_first_of(" \t\n", at) : at;
  const std::size_t start = text_.find_first_not_of(" \t\n", after_anchor);
  if (tag == "!" && start < text_.size() && text_[start] != '!') return;
  throw InputError{place_of(mark), "YAML takes a '!' at the start of a value for a tag",
                   "put the value in quotes"};
}

void YamlBuilder::OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) {
  const Place place = arrive_at(mark);
  const auto found = anchors_.find(anchor);
  if (found == anchors_.end()) throw InputError{place, "an alias contains itself"};
  charge(weight_of(found->second, open_.size()), place);
  close(found->second, YAML::NullAnchor);
}

Place YamlBuilder::arrive_at(const YAML::Mark& mark) {
  const Place place = place_of(mark);
  if (place.line > last_place_.line && !open_.empty() && open_.back().in_brackets) {
    bracketed_lines_.insert(place.line);
  }
  return last_place_ = place;
}

void YamlBuilder::charge(std::size_t weight, const Place& place) {
  weight_ += weight;
  if (weight_ < kMostYamlNodes) return;
  throw InputError{place, fmt::format("the file expands to more than {} values", kMostYamlNodes),
                   "keep bulk data in a raw or .npy file"};
}

void YamlBuilder::open(YamlNode::Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value style) {
  const Place place = arrive_at(mark);
  if (open_.size() >= kDeepestYaml) {
    throw InputError{place, fmt::format("nested more than {} deep", kDeepestYaml)};
  }
  open_.push_back({{.kind = kind, .place = place}, anchor, style == YAML::EmitterStyle::Flow});
}

void YamlBuilder::close_last() {
  Open last = std::move(open_.back());
  open_.pop_back();
  for (YamlNode& entry : last.merged) {
    if (last.keys.insert(entry.key).second) last.node.children.push_back(std::move(entry));
  }
  close(std::move(last.node), last.anchor);
}

void YamlBuilder::close(YamlNode node, YAML::anchor_t anchor) {
  charge(anchor == YAML::NullAnchor ? 1 : weight_of(node, 0), node.place);
  if (anchor != YAML::NullAnchor) anchors_[anchor] = node;
  if (!open_.empty()) {
    if (open_.back().node.kind == YamlNode::Kind::map) {
      return add_to_map(open_.back(), std::move(node));
    }
    open_.back().node.children.push_back(std::move(node));
  } else if (root_.kind == YamlNode::Kind::null) {
    root_ = std::move(node);
  } else if (node.kind != YamlNode::Kind::null) {
    throw InputError{node.place, "a second YAML document starts here",
                     "remove the '---' before it, or indent it like the lines above"};
  }
}

void YamlBuilder::add_to_map(Open& map, YamlNode node) {
  if (map.key.kind == YamlNode::Kind::null) {
    if (node.kind != YamlNode::Kind::scalar) throw InputError{node.place, "expected a key"};
    map.key = std::move(node);
    return;
  }
  YamlNode key = std::exchange(map.key, {});
  if (key.text == "<<") return merge(map, key, node);
  std::vector<YamlNode>& entries = map.node.children;
  if (node.kind == YamlNode::Kind::null) {
    node.place = key.place;
    if (!entries.empty() && are_split_number(entries.back(), key)) {
      throw InputError{entries.back().place,
                       fmt::format("the comma in '{},{}' ends the value",
                                   printable(entries.back().text), printable(key.text)),
                       kAdviceOnCommas};
    }
  }
  if (!map.keys.insert(key.text).second) {
    throw InputError{key.place, fmt::format("key '{}' is given twice", printable(key.text)),
                     fmt::format("the first is on line {}", map.node.at(key.text).key_place.line)};
  }
  node.key = std::move(key.text);
  node.key_place = std::move(key.place);
  entries.push_back(std::move(node));
}

// Within one `<<`, the first source wins. Between two, YAML's readers disagree.
void YamlBuilder::merge(Open& map, const YamlNode& key, const YamlNode& sources) {
  const std::size_t earlier = map.merged.size();
  const bool several = sources.kind == YamlNode::Kind::list;
  for (const YamlNode& source : several ? std::span{sources.children} : std::span{&sources, 1}) {
    for (const YamlNode& entry : source.map()) {
      const auto [first, is_new] = map.merged_at.try_emplace(entry.key, map.merged.size());
      if (is_new) map.merged.push_back(entry);
      if (first->second < earlier) {
        throw InputError{key.place,
                         fmt::format("key '{}' is given twice, by two '<<'", printable(entry.key)),
                         "write '<<: [*a, *b]', in which the first wins"};
      }
    }
  }
}

}  // namespace warpsim
