#include "simulator/pairs/random_machine.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <regex>

#include "simulator/simulator.h"

namespace warpsim {
namespace {

struct Key {
  KeyInfo info;
  std::vector<std::string> policies;  // which its doc lists as ". name: meaning"
};

std::vector<Key> declared_keys() {
  const Simulator teaching{Config{}};
  const std::regex policy{R"(\. (\w+): )"};
  std::vector<Key> keys;
  for (const KeyInfo& info : teaching.machine().keys) {
    keys.push_back({info});
    if (!std::holds_alternative<std::string>(info.value)) continue;
    for (std::sregex_iterator found{info.doc.begin(), info.doc.end(), policy}, end; found != end;
         ++found) {
      keys.back().policies.push_back((*found)[1]);
    }
  }
  std::ranges::sort(keys, {}, [](const Key& key) { return key.info.name; });
  return keys;
}

// Sizes mostly shrink, as the kernels' data is small. Counts stay small, for speed.
double draw_number(Dice& dice, const KeyInfo& key, double usual) {
  const bool is_size = key.unit == Unit::bytes;
  if (dice.percent(25)) return key.range.least + (dice.percent(70) ? 0 : dice.between(1, 2));
  if (key.range.most <= 128 && dice.percent(10)) return key.range.most;
  if (usual == 0 && is_size) return 1024 * dice.between(1, 8);
  if (usual == 0) return dice.between(1, dice.among({8, 8, 8, 200, 2000}));
  if (is_size && dice.percent(70)) return usual / dice.between(1, 64);
  const double factor = dice.between(11, dice.percent(3) ? 200 : 40) / 10.0;
  return dice.percent(50) ? usual * factor : usual / factor;
}

// Empty for a key that stays as it is.
std::string draw_value(Dice& dice, const Key& key) {
  const KeyInfo& info = key.info;
  if (std::holds_alternative<bool>(info.value)) return dice.percent(50) ? "true" : "false";
  if (std::holds_alternative<std::string>(info.value))
    return key.policies.empty() ? "" : dice.among(key.policies);
  if (std::holds_alternative<std::vector<std::int64_t>>(info.value))
    return fmt::format("[0, {} KiB]", dice.between(1, 8));

  const auto* whole = std::get_if<std::int64_t>(&info.value);
  const double usual = whole ? static_cast<double>(*whole) : std::get<double>(info.value);
  const double value =
      std::clamp(draw_number(dice, info, usual), info.range.least, info.range.most);
  if (whole == nullptr) return fmt::format("{:.4f}", value);
  const std::int64_t rounded = std::llround(value);
  if (!info.range.power_of_two) return std::to_string(rounded);
  return std::to_string(std::bit_ceil(static_cast<std::uint64_t>(rounded)));
}

}  // namespace

RandomMachine::RandomMachine(Dice& dice) {
  static const std::vector<Key> keys = declared_keys();
  const int chance = dice.among({10, 30, 60});
  for (const Key& key : keys) {
    const bool is_switch = !key.policies.empty() || std::holds_alternative<bool>(key.info.value);
    if (!dice.percent(is_switch ? 60 : chance)) continue;
    if (std::string value = draw_value(dice, key); !value.empty())
      settings_[key.info.name] = std::move(value);
  }
  settings_.erase("runtime.stack_size");  // with too little, recursion is a fault
  // These open up much of the model, and would be too rare.
  if (dice.percent(50)) settings_["ptx.lower"] = "true";
  if (dice.percent(25)) {
    const int partitions = dice.between(2, 3);
    settings_["l2.partitions"] = std::to_string(partitions);
    settings_["l2.slices"] = std::to_string(partitions * dice.between(1, 3));
  }
  if (dice.percent(50)) {
    settings_["l1.size"] = fmt::format("{} KiB", dice.between(6, 12));
    settings_["shared.size"] = "6 KiB";
    settings_["l2.size"] = fmt::format("{} KiB", dice.between(2, 16));
  }
}

std::string RandomMachine::yaml() const {
  std::string text;
  for (const auto& [key, value] : settings_) text += fmt::format("{}: {}\n", key, value);
  return text.empty() ? "base: teaching\n" : text;
}

bool RandomMachine::relent(const InputError& refusal) {
  std::string text = refusal.what();
  if (text.find("shared.size") != std::string::npos) text += " l1.size";  // which caps its default
  if (text.find("are free") != std::string::npos) text += " dram.size";
  int line = 0;
  const auto blamed = std::ranges::find_if(settings_, [&](const auto& setting) {
    const bool is_at =
        ++line == refusal.place().line && refusal.place().file.ends_with("machine.yaml");
    return is_at || text.find(setting.first) != std::string::npos;
  });
  if (blamed == settings_.end()) return false;
  settings_.erase(blamed);
  return true;
}

}  // namespace warpsim
