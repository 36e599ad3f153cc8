// Builds a YamlNode from yaml-cpp's events. Its own tree accepts repeated keys and has no limits.
#pragma once

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/mark.h>

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/yaml.h"

namespace warpsim {

// Places have no file yet, neither in the tree nor in an InputError: a long path in every node
// would multiply the memory that a file can take before it is refused.
class YamlBuilder final : public YAML::EventHandler {
 public:
  // `text` is what the parser reads. Its first line has `lead` characters more than the file's.
  YamlBuilder(std::string_view text, int lead) : text_{text}, lead_{lead} {}

  YamlNode& root() { return root_; }
  Place place_of(const YAML::Mark& mark) const;
  const Place& last_place() const { return last_place_; }
  std::size_t weight() const { return weight_; }  // grows with every node
  bool is_in_brackets(int line) const { return bracketed_lines_.contains(line); }

  void OnDocumentStart(const YAML::Mark& mark) override;
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override;
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override;
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override;
  void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value style) override {
    open(YamlNode::Kind::list, mark, anchor, style);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value style) override {
    open(YamlNode::Kind::map, mark, anchor, style);
  }
  void OnSequenceEnd() override { close_last(); }
  void OnMapEnd() override { close_last(); }

 private:
  struct Open {
    YamlNode node;
    YAML::anchor_t anchor = YAML::NullAnchor;
    bool in_brackets = false;
    YamlNode key;  // null until a key waits for its value
    std::set<std::string> keys;
    std::vector<YamlNode> merged;
    std::map<std::string, std::size_t> merged_at;
  };

  Place arrive_at(const YAML::Mark& mark);
  void refuse_tag(const YAML::Mark& mark, const std::string& tag) const;
  void charge(std::size_t weight, const Place& place);
  void open(YamlNode::Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor,
            YAML::EmitterStyle::value style);
  void close_last();
  void close(YamlNode node, YAML::anchor_t anchor);
  static void add_to_map(Open& map, YamlNode node);
  static void merge(Open& map, const YamlNode& key, const YamlNode& sources);

  std::string_view text_;
  int lead_;
  YamlNode root_{.place = {{}, 1, 1}};
  int document_start_ = -1;
  Place last_place_{{}, 1, 1};
  std::vector<Open> open_;
  std::map<YAML::anchor_t, YamlNode> anchors_;
  std::set<int> bracketed_lines_;  // those that start inside [ ] or { }
  std::size_t weight_ = 0;
};

}  // namespace warpsim
