#include "base/config.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <utility>

#include "base/files.h"
#include "base/log.h"
#include "base/notation.h"
#include "base/shipped.h"

namespace warpsim {
namespace {

constexpr std::size_t kLongestBaseChain = 32;
constexpr std::size_t kMostSettings = 10'000;
constexpr std::size_t kLongestKey = 256;

// A file at `path` wins over the shipped machine called `name`.
std::string find_machine(const std::string& name, const std::string& path, const Place& from) {
  std::error_code error;
  const bool exists = std::filesystem::exists(path, error);
  if (exists && !std::filesystem::is_directory(path, error)) return path;
  if (const auto shipped = shipped_path(Shipped::machine, name)) return *shipped;
  if (exists || name.find_first_of("/.") != std::string::npos) return path;  // reading says why
  throw InputError{from,
                   fmt::format("no config file or shipped machine is called '{}'", printable(name)),
                   did_you_mean(name, shipped_names(Shipped::machine))};
}

}  // namespace

Config Config::load(const std::string& name_or_path) {
  const std::string path = find_machine(name_or_path, name_or_path, {});
  Config config;
  config.file_ = path;
  std::vector<std::string> chain;
  config.read(load_yaml(path), chain);
  if (config.settings_.empty()) log_warning(path + " sets no key, so this is the teaching machine");
  return config;
}

Config Config::parse(const std::string& yaml, const std::string& file) {
  Config config;
  config.file_ = file;
  std::vector<std::string> chain;
  config.read(parse_yaml(yaml, file), chain);
  return config;
}

void Config::read(const YamlNode& document, std::vector<std::string>& chain) {
  if (document.find("launches") != nullptr) {
    throw InputError{document.place, "this is a workload, where a config is expected",
                     "the order is: sim CONFIG INPUT"};
  }
  if (const YamlNode* base = document.find("base")) read_base(*base, chain);
  const YamlNode* name = document.find("name");
  name_ =
      name != nullptr ? name->scalar() : std::filesystem::path{document.place.file}.stem().string();
  const YamlNode* description = document.find("description");
  const bool described = description != nullptr && description->kind != YamlNode::Kind::null;
  description_ = described ? description->scalar() : "";
  const int first_order = next_order_;
  for (const YamlNode& entry : document.map()) {
    if (entry.key != "base" && entry.key != "name" && entry.key != "description") {
      flatten(entry, entry.key, first_order);
    }
  }
  const std::string stem = std::filesystem::path{document.place.file}.stem().string();
  std::error_code ignored;
  const auto shipped = shipped_path(Shipped::machine, stem);
  if (shipped && std::filesystem::equivalent(*shipped, document.place.file, ignored)) {
    shipped_origin_ = stem;
    differs_ = false;
  } else if (name != nullptr && shipped_origin_ == "teaching" &&
             shipped_path(Shipped::machine, name_)) {
    shipped_origin_ = name_;  // a copy of that file
    differs_ = true;
  }
}

void Config::read_base(const YamlNode& base, std::vector<std::string>& chain) {
  const std::string path =
      find_machine(base.scalar(), path_beside(base.place.file, base.scalar()), base.place);
  std::error_code error;
  const std::string identity = std::filesystem::weakly_canonical(path, error).string();
  if (std::find(chain.begin(), chain.end(), identity) != chain.end()) {
    throw InputError{base.place,
                     fmt::format("'base: {}' leads back to this file", printable(base.text))};
  }
  if (chain.size() == kLongestBaseChain) {
    throw InputError{base.place, fmt::format("more than {} bases in a chain", kLongestBaseChain)};
  }
  chain.push_back(identity);
  read(load_yaml(path, base.place), chain);
}

void Config::flatten(const YamlNode& node, const std::string& name, int first_order) {
  if (name.size() > kLongestKey || settings_.size() >= kMostSettings) {
    throw InputError{node.key_place, fmt::format("a config has at most {} keys, of {} characters",
                                                 kMostSettings, kLongestKey)};
  }
  if (node.kind == YamlNode::Kind::map && !node.children.empty()) {
    for (const YamlNode& child : node.children) flatten(child, name + "." + child.key, first_order);
    return;
  }
  const auto earlier = settings_.find(name);
  if (earlier != settings_.end() && earlier->second.order >= first_order) {
    throw InputError{node.key_place, fmt::format("key '{}' is given twice", printable(name)),
                     fmt::format("the first is on line {}", earlier->second.node.key_place.line)};
  }
  keep(name, node);
}

void Config::keep(const std::string& name, const YamlNode& node) {
  const bool times = std::ranges::none_of(std::array{"watch.", "runtime.", "energy.", "area."},
                                          [&](const char* part) { return name.starts_with(part); });
  const auto earlier = settings_.find(name);
  const bool same = earlier != settings_.end() && node.kind == YamlNode::Kind::scalar &&
                    earlier->second.node.text == node.text;
  differs_ = differs_ || (times && !same);
  settings_[name] = {node, next_order_++};
}

void Config::set(const std::string& assignment) {
  const Place place{"--set " + printable(assignment)};
  const std::size_t equals = assignment.find('=');
  if (equals == std::string::npos) {
    throw InputError{place, "expected KEY=VALUE", "for example: --set sm.count=64"};
  }
  const std::string name = without_margins(assignment.substr(0, equals));
  const std::string text = without_margins(assignment.substr(equals + 1));
  if (name == "name" || name == "description") {
    (name == "name" ? name_ : description_) = text;
    return;
  }
  YamlNode node{.kind = YamlNode::Kind::scalar, .text = text};
  if (text.starts_with('[')) node = parse_yaml(text, place.file);
  node.key = name;
  node.blame(place.file);
  keep(name, node);
}

void Config::refuse_unknown_keys() const {
  const auto inside = [&](const std::string& section) {
    std::vector<std::string> names;
    for (const KeyInfo& key : keys_) {
      if (key.name.starts_with(section)) names.push_back(key.name);
    }
    return names;
  };
  const std::pair<const std::string, Setting>* first = nullptr;
  for (const auto& setting : settings_) {
    if (key_index_.contains(setting.first)) continue;
    const YamlNode& node = setting.second.node;
    const bool holds_nothing = node.kind != YamlNode::Kind::scalar && node.children.empty();
    if (holds_nothing && !inside(setting.first + ".").empty()) continue;  // an empty section
    if (first == nullptr || setting.second.order < first->second.order) first = &setting;
  }
  if (first == nullptr) return;

  const std::string& name = first->first;
  const Place& place = first->second.node.key_place;
  if (const auto members = inside(name + "."); !members.empty()) {
    throw InputError{place, fmt::format("'{}' is a section and takes no value", name),
                     fmt::format("set a key in it, such as '{}'", members.front())};
  }
  std::vector<std::string> known = inside("");
  known.insert(known.end(), {"base", "name", "description"});
  throw InputError{place, fmt::format("unknown key '{}'", printable(name)),
                   did_you_mean(name, known)};
}

std::vector<const std::uint64_t*> Config::cells_of(const std::string& counter) const {
  std::vector<const std::uint64_t*> cells(host_threads_);
  for (std::size_t thread = 0; thread < cells.size(); ++thread) {
    cells[thread] = first_cell(counter_index_.at(counter)) + thread * kCellsOfThread;
  }
  return cells;
}

Counts Config::take_counts(LaunchSlot launch) {
  if (zeros_.size() < counters_.size()) {
    std::vector<std::string> names;
    for (const CounterInfo& counter : counters_) names.push_back(counter.name);
    zeros_ = Counts{names};
    places_.clear();
    for (const std::string& name : names) places_.push_back(zeros_.index_of(name));
  }
  Counts counts = zeros_;
  for (std::size_t i = 0; i < counters_.size(); ++i) {
    std::uint64_t* const cells = first_cell(i) + launch * kCountersPerPage;
    std::uint64_t sum = 0;
    for (int thread = 0; thread < host_threads_; ++thread) {
      sum += std::exchange(cells[thread * kCellsOfThread], 0);
    }
    if (sum != 0) counts.cell(places_[i]) = sum;
  }
  return counts;
}

}  // namespace warpsim
