#include "sweep/sweep_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/units.h"
#include "base/value.h"
#include "sweep/values.h"

namespace warpsim::sweep {
namespace {

constexpr std::size_t kMostSweptNames = 1000;
constexpr std::size_t kMostSweptValues = 500'000;  // with ranges spelt out

// Adds up those of a file's settings, as a few words of ranges can stand for any number.
void count_values(const Setting& setting, std::size_t& total) {
  total += setting.values.size();
  if (total <= kMostSweptValues) return;
  throw InputError{setting.place,
                   fmt::format("this sweep has more than {} values", kMostSweptValues)};
}

// Empty where the key is absent or has nothing after it.
std::vector<YamlNode> items_under(const YamlNode& map, std::string_view key) {
  const YamlNode* node = map.find(key);
  if (node == nullptr || node->kind == YamlNode::Kind::null) return {};
  return one_or_more(*node);
}

std::string word_under(const YamlNode& map, std::string_view key) {
  const YamlNode* node = map.find(key);
  return node != nullptr ? read_word(*node) : "";
}

template <typename Items, typename Member>
std::vector<std::string> names_of(const Items& items, Member member) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const auto& item : items) names.push_back(item.*member);
  return names;
}

void require_among(const std::vector<std::string>& known, const YamlNode& node, const char* what) {
  if (std::ranges::count(known, read_word(node)) > 0) return;
  throw InputError{node.place, fmt::format("'{}' is not {}", printable(node.text), what),
                   did_you_mean(node.text, known)};
}

// A path that would pass for an option is given to `sim` with "./" before it.
std::string read_path(const YamlNode& node) {
  return (read_word(node).starts_with('-') ? "./" : "") + node.text;
}

void add_setting(const YamlNode& node, const std::string& name, bool is_param, Settings& settings) {
  if (!is_param && node.kind == YamlNode::Kind::map && !is_range(node)) {  // a section
    for (const YamlNode& child : node.children) {
      add_setting(child, name + "." + child.key, is_param, settings);
    }
    return;
  }
  if (std::ranges::count(settings, name, &Setting::name) > 0) {
    throw InputError{node.key_place, fmt::format("'{}' is given twice", printable(name))};
  }
  if (settings.size() == kMostSweptNames) {
    throw InputError{node.key_place, fmt::format("a sweep sets at most {} names", kMostSweptNames)};
  }
  const bool listed = node.kind != YamlNode::Kind::scalar || is_range(node);
  settings.push_back({name, is_param, read_values(node), listed, node.key_place});
  std::size_t values = 0;
  for (const Setting& setting : settings) count_values(setting, values);
}

Settings read_settings(const YamlNode& owner) {
  Settings settings;
  for (const bool is_param : {false, true}) {
    const YamlNode* section = owner.find(is_param ? "params" : "set");
    if (section == nullptr) continue;
    for (const YamlNode& node : section->map()) add_setting(node, node.key, is_param, settings);
  }
  return settings;
}

// Those of a variant or an input, which have no column to tell several values apart.
Settings read_single_settings(const YamlNode& owner) {
  Settings settings = read_settings(owner);
  for (const Setting& setting : settings) {
    if (setting.values.size() == 1) continue;
    throw InputError{
        setting.place, fmt::format("'{}' takes one value here", printable(setting.name)),
        "sweep it at the top of the file; one value that is a list is written [[1, 2]]"};
  }
  return settings;
}

std::vector<std::string> read_plugins(const YamlNode& owner) {
  std::vector<std::string> paths;
  for (const YamlNode& node : items_under(owner, "plugins")) paths.push_back(read_path(node));
  return paths;
}

std::vector<Named> texts_under(const YamlNode& map, std::string_view key) {
  std::vector<Named> texts;
  for (const YamlNode& node : items_under(map, key)) texts.push_back({node.scalar(), node.place});
  return texts;
}

Input read_input(const YamlNode& node) {
  const bool detailed = node.kind == YamlNode::Kind::map;
  Input input;
  input.is_program = detailed && node.find("program") != nullptr;
  if (input.is_program) {
    node.allow_only({"program", "name", "params", "args", "flags", "files"});
    input.arguments = texts_under(node, "args");
    input.flags = texts_under(node, "flags");
    for (const YamlNode& file : items_under(node, "files")) {
      input.files.push_back({read_path(file), file.place});
    }
  } else if (detailed) {
    node.allow_only({"input", "program", "name", "params"});
  }
  if (detailed) {
    input.name = word_under(node, "name");
    input.params = read_single_settings(node);
  }
  const YamlNode& path = detailed ? node.at(input.is_program ? "program" : "input") : node;
  input.path = {read_path(path), path.place};
  if (input.name.empty()) input.name = path.text;
  return input;
}

void read_configs_and_inputs(const YamlNode& document, SweepFile& file) {
  for (const char* key : {"config", "inputs"}) {
    if (!items_under(document, key).empty()) continue;
    throw InputError{document.at(key).key_place, fmt::format("'{}' is empty", key)};
  }
  for (const YamlNode& node : items_under(document, "config")) {
    file.configs.push_back({read_path(node), node.place});
  }
  std::set<std::string> names;
  for (const YamlNode& node : items_under(document, "inputs")) {
    file.inputs.push_back(read_input(node));
    const std::string& name = file.inputs.back().name;
    if (names.insert(name).second) continue;
    throw InputError{node.place, fmt::format("two inputs are called '{}'", printable(name)),
                     "name each: {input: saxpy, name: small, params: {n: 4096}}"};
  }
}

void read_variants_and_points(const YamlNode& document, SweepFile& file) {
  if (const YamlNode* variants = document.find("variants")) {
    for (const YamlNode& node : variants->map()) {
      node.allow_only({"set", "params", "plugins"});
      const YamlNode name{YamlNode::Kind::scalar, node.key_place, node.key};
      file.variants.push_back({read_word(name), read_single_settings(node), read_plugins(node)});
    }
  }
  std::size_t values = 0;
  for (const YamlNode& node : items_under(document, "points")) {
    node.allow_only({"config", "input", "set", "params"});
    if (const YamlNode* config = node.find("config")) {
      require_among(names_of(file.configs, &Named::text), *config, "listed under 'config'");
    }
    if (const YamlNode* input = node.find("input")) {
      require_among(names_of(file.inputs, &Input::name), *input, "listed under 'inputs'");
    }
    file.points.push_back(
        {word_under(node, "config"), word_under(node, "input"), read_settings(node)});
    for (const Setting& setting : file.points.back().settings) count_values(setting, values);
  }
  if (file.variants.empty()) file.variants.emplace_back();
  if (file.points.empty()) file.points.emplace_back();
}

const Setting& setting_named(const SweepFile& file, const std::string& name) {
  return *std::ranges::find(file.settings, name, &Setting::name);
}

void read_paired(const YamlNode& document, SweepFile& file) {
  std::vector<std::string> taken;
  for (const YamlNode& group : items_under(document, "paired")) {
    // Bare names make one group together.
    if (group.kind == YamlNode::Kind::list || file.paired.empty()) file.paired.emplace_back();
    std::vector<std::string>& names =
        file.paired[group.kind == YamlNode::Kind::list ? file.paired.size() - 1 : 0];
    for (const YamlNode& node : one_or_more(group)) {
      require_among(names_of(file.settings, &Setting::name), node, "under 'set' or 'params'");
      if (std::ranges::count(taken, node.text) > 0) {
        throw InputError{node.place, fmt::format("'{}' is paired twice", printable(node.text))};
      }
      taken.push_back(node.text);
      names.push_back(node.text);
      const std::size_t first = setting_named(file, names.front()).values.size();
      const std::size_t own = setting_named(file, node.text).values.size();
      if (first == own) continue;
      throw InputError{node.place,
                       fmt::format("'{}' and '{}' are paired, but have {} and {} values",
                                   printable(names.front()), printable(node.text), first, own)};
    }
  }
}

// A value that is paired brings its partners, as no point has it without them.
void add_baseline_value(const std::string& name, const std::string& value, SweepFile& file) {
  file.baseline.push_back({name, value});
  for (const std::vector<std::string>& group : file.paired) {
    if (std::ranges::count(group, name) == 0) continue;
    const std::vector<std::string>& values = setting_named(file, name).values;
    if (std::ranges::count(values, value) != 1) continue;
    const std::size_t at = std::ranges::find(values, value) - values.begin();
    for (const std::string& partner : group) {
      if (partner == name) continue;
      file.baseline.push_back({partner, setting_named(file, partner).values[at]});
    }
  }
}

void read_baseline(const YamlNode& node, SweepFile& file) {
  file.baseline_place = node.place;
  if (node.kind != YamlNode::Kind::scalar) {
    for (const YamlNode& entry : node.map()) add_baseline_value(entry.key, read_word(entry), file);
    return;
  }
  std::vector<std::string> known;
  for (const auto& [dimension, names] :
       {std::pair{"variant", names_of(file.variants, &Variant::name)},
        std::pair{"config", names_of(file.configs, &Named::text)},
        std::pair{"input", names_of(file.inputs, &Input::name)}}) {
    if (std::ranges::count(names, read_word(node)) > 0) {
      return add_baseline_value(dimension, node.text, file);
    }
    known.insert(known.end(), names.begin(), names.end());
  }
  std::erase(known, "");
  require_among(known, node, "a variant, a config or an input");
}

std::vector<std::string> read_run_options(const YamlNode& run) {
  std::vector<std::string> keys;
  std::vector<std::string> words;
  for (const RunOption& option : kRunOptions) {
    std::string& key = keys.emplace_back(option.flag + 2);
    std::ranges::replace(key, '-', '_');
    const YamlNode* node = run.find(key);
    if (node == nullptr) continue;
    const std::string_view form = option.value_name;
    if (form.empty()) {
      if (std::get<bool>(parse_value(*node, {key, false}, {}))) words.emplace_back(option.flag);
      continue;
    }
    if (form == "N") parse_value(*node, {key, std::int64_t{0}, {}, {}, between(1, 1e18)}, {});
    words.insert(words.end(), {option.flag, read_word(*node)});
  }
  run.allow_only(keys);
  return words;
}

SweepPlot read_plot(const YamlNode& node) {
  if (node.kind == YamlNode::Kind::scalar) return {read_word(node)};
  node.allow_only({"kind", "x", "y", "series", "value", "title"});
  return {read_word(node.at("kind")), word_under(node, "x"),     word_under(node, "y"),
          word_under(node, "series"), word_under(node, "value"), word_under(node, "title")};
}

}  // namespace

SweepFile read_sweep_file(const YamlNode& document, const YamlNode& overrides) {
  if (document.kind != YamlNode::Kind::map || document.find("launches") != nullptr) {
    throw InputError{{document.place.file},
                     "this is not a sweep",
                     "a sweep has 'config' and 'inputs'; or write `sim sweep CONFIG INPUT ...`"};
  }
  document.allow_only({"config", "inputs", "set", "params", "paired", "points", "where", "variants",
                       "baseline", "plugins", "run", "timeout", "plots", "title"});
  SweepFile file;
  file.place.file = document.place.file;
  file.title = word_under(document, "title");
  if (file.title.empty()) file.title = std::filesystem::path{file.place.file}.stem().string();
  read_configs_and_inputs(document, file);
  read_variants_and_points(document, file);

  file.settings = read_settings(document);
  for (const Setting& setting : read_settings(overrides)) {
    const auto same = std::ranges::find(file.settings, setting.name, &Setting::name);
    (same != file.settings.end() ? *same : file.settings.emplace_back()) = setting;
  }
  std::ranges::stable_sort(file.settings, {}, &Setting::is_param);
  read_paired(document, file);

  file.conditions = texts_under(document, "where");
  if (const YamlNode* node = document.find("baseline")) read_baseline(*node, file);
  file.plugins = read_plugins(document);
  if (const YamlNode* node = document.find("run")) file.run_options = read_run_options(*node);
  if (const YamlNode* node = document.find("timeout")) file.timeout_seconds = read_seconds(*node);
  for (const YamlNode& node : items_under(document, "plots")) {
    file.plots.push_back(read_plot(node));
    file.plot_places.push_back(node.place);
  }
  return file;
}

}  // namespace warpsim::sweep
