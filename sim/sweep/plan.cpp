#include "sweep/plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "simulator/run_input.h"
#include "sweep/condition.h"
#include "sweep/programs.h"
#include "sweep/values.h"

namespace warpsim::sweep {
namespace {

constexpr double kMostCombinations = 1e6;  // before `where`

bool has(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::find(names, name) != names.end();
}

// The settings that hold for some points, each with its wheel of an odometer. Paired ones share.
class Combinations {
 public:
  // A later layer wins over an earlier one.
  Combinations(const SweepFile& file, std::initializer_list<const Settings*> layers) {
    for (const Settings* layer : layers) {
      for (const Setting& setting : *layer) {
        const auto same = std::ranges::find(settings_, setting.name, &Setting::name);
        (same != settings_.end() ? *same : settings_.emplace_back()) = &setting;
      }
    }
    std::map<std::size_t, std::size_t> wheel_of_group;
    for (const Setting* setting : settings_) {
      std::size_t wheel = sizes_.size();
      const bool from_top =
          std::ranges::any_of(file.settings, [&](const Setting& top) { return &top == setting; });
      for (std::size_t group = 0; from_top && group < file.paired.size(); ++group) {
        if (!has(file.paired[group], setting->name)) continue;
        wheel = wheel_of_group.try_emplace(group, wheel).first->second;
      }
      if (wheel == sizes_.size()) sizes_.push_back(setting->values.size());
      wheels_.push_back(wheel);
    }
    turns_.resize(sizes_.size());
  }

  double count() const {
    double product = 1;
    for (const std::size_t size : sizes_) product *= static_cast<double>(size);
    return product;
  }

  const std::vector<const Setting*>& settings() const { return settings_; }
  const std::string& value(std::size_t k) const { return settings_[k]->values[turns_[wheels_[k]]]; }

  bool advance() {  // false after the last
    for (std::size_t wheel = turns_.size(); wheel-- > 0; turns_[wheel] = 0) {
      if (++turns_[wheel] < sizes_[wheel]) return true;
    }
    return false;
  }

 private:
  std::vector<const Setting*> settings_;
  std::vector<std::size_t> wheels_;  // of each setting
  std::vector<std::size_t> sizes_;   // of each wheel
  std::vector<std::size_t> turns_;
};

class Planner {
 public:
  explicit Planner(const SweepFile& file) : file_{file} {
    double lists = 0;  // each has one combination at least
    for (const ExplicitPoint& point : file.points) {
      lists += 1.0 * file.variants.size() * (point.config.empty() ? file.configs.size() : 1) *
               (point.input.empty() ? file.inputs.size() : 1);
    }
    check_combinations(lists);
    plan_ = {.title = file.title, .baseline = file.baseline, .plots = file.plots};
    for (const Input& input : file.inputs) read_outline(input);
    for (const Named& config : file.configs) values_["config"].insert(config.text);
    for (const Input& input : file.inputs) values_["input"].insert(input.name);
    for (const Variant& variant : file.variants) values_["variant"].insert(variant.name);

    for (const Setting& setting : file.settings) learn(setting, setting.listed);
    for (const ExplicitPoint& point : file.points) {
      for (const Setting& setting : point.settings) learn(setting, true);
    }
    for (const Variant& variant : file.variants) {
      for (const Setting& setting : variant.settings) learn_fixed(setting);
    }
    for (const Input& input : file.inputs) {
      for (const Setting& setting : input.params) {
        require_declared(setting, outlines_.at(input.name).params,
                         printable(input.name) + " has no");
        learn_fixed(setting);
      }
    }
    for (const Named& text : file.conditions) conditions_.emplace_back(text, values_);
  }

  Plan plan() && {
    for (const Named& config : file_.configs) {
      for (const Input& input : file_.inputs) {
        for (const Variant& variant : file_.variants) {
          for (const ExplicitPoint& point : file_.points)
            add_points(config.text, input, variant, point);
        }
      }
    }
    if (plan_.points.empty()) throw InputError{file_.conditions[0].place, "no point meets 'where'"};
    check_baseline();
    return std::move(plan_);
  }

 private:
  void check_combinations(double count) const {
    if (count <= kMostCombinations) return;
    throw InputError{file_.place, "this sweep has more than a million combinations",
                     "'paired' and 'points' give fewer"};
  }

  void check_points(double count) const {
    if (count <= kMostPoints) return;
    throw InputError{file_.place, fmt::format("this sweep has more than {} points", kMostPoints)};
  }

  void read_outline(const Input& input) {
    try {
      outlines_[input.name] =
          is_program_input(input) ? outline_program(input) : outline_input(input.path.text);
    } catch (const InputError& error) {
      if (error.place().line > 0) throw;
      throw InputError{input.path.place, error.place().text() + ": " + error.message(),
                       error.hint()};
    }
    for (const std::string& param : outlines_[input.name].params) {
      if (!has(declared_, param)) declared_.push_back(param);
    }
  }

  static void require_declared(const Setting& param, const std::vector<std::string>& declared,
                               const std::string& lack) {
    if (has(declared, param.name)) return;
    throw InputError{param.place, fmt::format("{} parameter '{}'", lack, printable(param.name)),
                     did_you_mean(param.name, declared)};
  }

  void learn(const Setting& setting, bool gets_column) {
    if (setting.is_param) require_declared(setting, declared_, "no input has a");
    if (has({"config", "input", "variant"}, setting.name)) {
      throw InputError{setting.place, fmt::format("a sweep cannot set '{}'", setting.name),
                       "the name is taken by a column of the table"};
    }
    if (setting.is_param) warn_of_arguments(file_.inputs, setting);
    values_[setting.name].insert(setting.values.begin(), setting.values.end());
    if (gets_column && !has(plan_.swept, setting.name)) plan_.swept.push_back(setting.name);
  }

  void learn_fixed(const Setting& setting) {
    learn(setting, false);
    if (!has(plan_.swept, setting.name)) return;
    throw InputError{setting.place,
                     fmt::format("'{}' is both swept and fixed here", printable(setting.name)),
                     "to leave some of its values out, use 'where'"};
  }

  void add_points(const std::string& config, const Input& input, const Variant& variant,
                  const ExplicitPoint& only) {
    if (!only.config.empty() && only.config != config) return;
    if (!only.input.empty() && only.input != input.name) return;
    Combinations combinations{file_,
                              {&file_.settings, &only.settings, &input.params, &variant.settings}};
    combinations_ += combinations.count();
    check_combinations(combinations_);
    const auto applies = [&](const Setting* setting) { return applies_to(input.name, *setting); };
    Assignment values{{"config", config}, {"input", input.name}, {"variant", variant.name}};
    if (combinations.count() > kMostPoints &&
        std::ranges::all_of(combinations.settings(), applies)) {
      Combinations ahead = combinations;  // they are counted without being made
      double wanted = 0;
      do {
        if (is_wanted(ahead, values)) check_points(++wanted);
      } while (ahead.advance());
    }
    Point start{config, input.name, variant.name};
    start.run = {config, input.path.text, {}, {}, file_.plugins, file_.run_options};
    start.run.plugins.insert(start.run.plugins.end(), variant.plugins.begin(),
                             variant.plugins.end());
    start.compiles_cuda = outlines_.at(input.name).compiles_cuda;

    do {
      if (is_wanted(combinations, values)) add_point(start, input, combinations);
    } while (combinations.advance());
  }

  bool is_wanted(const Combinations& combinations, Assignment& values) const {
    if (conditions_.empty()) return true;
    for (std::size_t k = 0; k < combinations.settings().size(); ++k) {
      values[combinations.settings()[k]->name] = combinations.value(k);
    }
    return std::ranges::all_of(conditions_,
                               [&](const Condition& each) { return each.holds(values); });
  }

  bool applies_to(const std::string& input, const Setting& setting) const {
    return !setting.is_param || has(outlines_.at(input).params, setting.name);
  }

  void add_point(Point point, const Input& input, const Combinations& combinations) {
    point.values.resize(plan_.swept.size());
    for (std::size_t k = 0; k < combinations.settings().size(); ++k) {
      const Setting& setting = *combinations.settings()[k];
      if (!applies_to(point.input, setting)) continue;
      (setting.is_param ? point.run.params : point.run.settings)
          .push_back(setting.name + "=" + combinations.value(k));
      const std::size_t column = std::ranges::find(plan_.swept, setting.name) - plan_.swept.begin();
      if (column < point.values.size()) point.values[column] = combinations.value(k);
    }
    if (is_program_input(input)) make_program_run(input, point.run);
    if (!planned_.insert(point.coordinates()).second) return;
    check_points(static_cast<double>(planned_.size()));
    plan_.points.push_back(std::move(point));
  }

  void check_baseline() const {
    const std::vector<std::string> names = plan_.coordinate_names();
    for (const auto& [name, value] : plan_.baseline) {
      if (!has(names, name)) {
        throw InputError{file_.baseline_place, fmt::format("'{}' is not swept", printable(name)),
                         did_you_mean(name, names)};
      }
      const std::set<std::string>& known = values_.at(name);
      if (known.contains(value)) continue;
      throw InputError{file_.baseline_place,
                       fmt::format("'{}' is never '{}'", printable(name), printable(value)),
                       did_you_mean(value, {known.begin(), known.end()})};
    }
    const auto has_baseline = [&](const Point& point) {
      return planned_.contains(plan_.baseline_of(point));
    };
    if (std::ranges::none_of(plan_.points, has_baseline)) {
      throw InputError{file_.baseline_place, "no point of the sweep is the baseline"};
    }
  }

  const SweepFile& file_;
  Plan plan_;
  std::map<std::string, InputOutline> outlines_;
  std::vector<std::string> declared_;                    // parameters of any input
  std::map<std::string, std::set<std::string>> values_;  // all that each name can be
  std::vector<Condition> conditions_;
  std::set<std::vector<std::string>> planned_;
  double combinations_ = 0;
};

}  // namespace

std::vector<std::string> Run::words(const std::vector<std::string>& more) const {
  std::vector<std::string> words{config, input};
  for (const std::string& setting : settings) words.insert(words.end(), {"--set", setting});
  for (const std::string& param : params) words.insert(words.end(), {"--param", param});
  for (const std::string& plugin : plugins) words.insert(words.end(), {"--plugin", plugin});
  words.insert(words.end(), options.begin(), options.end());
  for (const std::string& flag : flags) words.push_back("--flag=" + flag);
  for (const std::string& file : files) words.insert(words.end(), {"--file", file});
  words.insert(words.end(), more.begin(), more.end());
  if (!arguments.empty()) words.emplace_back("--");
  words.insert(words.end(), arguments.begin(), arguments.end());
  return words;
}

std::vector<std::string> Point::coordinates() const {
  std::vector<std::string> all{config, input, variant};
  all.insert(all.end(), values.begin(), values.end());
  return all;
}

std::vector<std::string> Plan::coordinate_names() const {
  return Point{"config", "input", "variant", swept}.coordinates();
}

std::vector<std::string> Plan::baseline_of(const Point& point) const {
  const std::vector<std::string> names = coordinate_names();
  std::vector<std::string> coordinates = point.coordinates();
  for (const auto& [name, value] : baseline) {
    const std::size_t at = std::ranges::find(names, name) - names.begin();
    if (at < coordinates.size()) coordinates[at] = value;
  }
  return coordinates;
}

Plan make_plan(const SweepFile& file) { return Planner{file}.plan(); }

}  // namespace warpsim::sweep
