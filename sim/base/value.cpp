#include "base/value.h"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <cmath>

#include "base/notation.h"
#include "base/suffixes.h"

namespace warpsim {
namespace {

bool is_duration(Unit unit) { return unit == Unit::cycles || unit == Unit::ns; }

std::string format_number(double number, Unit unit) {
  if (unit == Unit::bytes) {
    for (const char* size : {"GiB", "MiB", "KiB"}) {
      const double amount = number / find_suffix(size)->scale;
      if (amount >= 1 && amount == std::floor(amount)) {
        return fmt::format("{} {}", amount, size);
      }
    }
    return fmt::format("{} B", number);
  }
  if (unit == Unit::cycles) return fmt::format("{} cycle{}", number, number == 1 ? "" : "s");
  return unit == Unit::ns ? fmt::format("{} ns", number) : fmt::format("{}", number);
}

class ValueReader {
 public:
  ValueReader(const YamlNode& node, const KeyInfo& key, const std::function<double()>& core_mhz)
      : node_{node}, key_{key}, core_mhz_{core_mhz} {}

  bool truth() const {
    const std::string text = in_lower_case(without_margins(node_.scalar()));
    if (text == "true" || text == "yes" || text == "on" || text == "1") return true;
    if (text == "false" || text == "no" || text == "off" || text == "0") return false;
    fail("must be true or false");
  }

  double number(bool whole) const {
    const std::string text = without_margins(node_.scalar());
    if (text.find(',') != std::string::npos) fail("takes one number", kAdviceOnCommas);
    const std::optional<WrittenQuantity> quantity = split_quantity(text);
    if (!quantity) fail("must be a number");
    if (quantity->unit.find_first_of(".'0123456789") == 0)
      fail("takes one number", kAdviceOnCommas);
    const double value = convert(*quantity);
    if (whole && value != std::floor(value)) fail("must be a whole number");
    check_range(value);
    if (whole || text.starts_with('0')) warn_if_ambiguous(text, node_.place);
    if (key_.unit == Unit::mhz && quantity->unit.empty() && value < 10) {  // 2.52, or 2.520
      warn_at(node_.place, fmt::format("{} is read as {} MHz; write its unit", key_.name, value));
    }
    return value;
  }

 private:
  [[noreturn]] void fail(const std::string& rule, const std::string& hint = {}) const {
    throw InputError{node_.place,
                     fmt::format("{} {}, but is '{}'", key_.name, rule, printable(node_.text)),
                     hint};
  }

  double convert(const WrittenQuantity& quantity) const {
    const auto& [amount, written] = quantity;
    if (written.empty() || written == name_of(key_.unit)) return amount;
    const auto fits = [&](const Suffix& suffix) {
      return suffix.unit == key_.unit || (is_duration(suffix.unit) && is_duration(key_.unit));
    };
    if (const Suffix* suffix = find_suffix(written); suffix != nullptr && fits(*suffix)) {
      const double value = amount * suffix->scale;
      if (suffix->unit == key_.unit) return value;
      return key_.unit == Unit::ns ? value * 1e3 / core_mhz_()
                                   : std::round(value * core_mhz_() / 1e3);
    }
    std::vector<std::string> accepted;
    for (const Suffix& suffix : all_suffixes()) {
      if (fits(suffix)) accepted.emplace_back(suffix.text);
    }
    if (accepted.empty()) fail("must be a plain number");
    if (key_.unit == Unit::bytes && !advice_on_size(quantity).empty()) {
      fail("needs a unit that cannot mean both powers of 1000 and of 1024",
           advice_on_size(quantity));
    }
    fail("needs a known unit", did_you_mean(written, accepted));
  }

  void check_range(double value) const {
    const Range& range = key_.range;
    if (value < range.least || value > range.most) {
      fail(fmt::format("must be from {} to {}", format_number(range.least, key_.unit),
                       format_number(range.most, key_.unit)));
    }
    if (range.power_of_two && !std::has_single_bit(static_cast<std::uint64_t>(value))) {
      fail("must be a power of two");
    }
  }

  const YamlNode& node_;
  const KeyInfo& key_;
  const std::function<double()>& core_mhz_;
};

}  // namespace

std::string_view name_of(Unit unit) {
  // clang-format off
  constexpr std::array kNames{
      "", "bytes", "bits", "cycles", "ns", "MHz", "Gb/s", "bytes/cycle", "per cycle",
      "lanes", "threads", "warps", "blocks", "registers", "entries", "lines", "sectors", "requests",
      "wavefronts", "instructions", "operations", "events", "warp-cycles", "GB/s"};
  // clang-format on
  static_assert(kNames.size() == static_cast<std::size_t>(Unit::gigabytes_per_second) + 1);
  return kNames[static_cast<std::size_t>(unit)];
}

Value parse_value(const YamlNode& node, const KeyInfo& key,
                  const std::function<double()>& core_mhz) {
  const ValueReader reader{node, key, core_mhz};
  if (std::holds_alternative<bool>(key.value)) return reader.truth();
  if (std::holds_alternative<std::string>(key.value)) return node.scalar();
  if (std::holds_alternative<double>(key.value)) return reader.number(false);
  if (std::holds_alternative<std::int64_t>(key.value)) {
    return static_cast<std::int64_t>(reader.number(true));
  }
  check_commas(node);
  std::vector<std::int64_t> list;
  for (const YamlNode& item :
       node.kind == YamlNode::Kind::list ? node.children : std::vector{node}) {
    list.push_back(static_cast<std::int64_t>(ValueReader{item, key, core_mhz}.number(true)));
  }
  return list;
}

std::string format_value(const Value& value, Unit unit) {
  if (const auto* truth = std::get_if<bool>(&value)) return *truth ? "true" : "false";
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  if (const auto* real = std::get_if<double>(&value)) return format_number(*real, unit);
  if (const auto* whole = std::get_if<std::int64_t>(&value)) {
    return format_number(static_cast<double>(*whole), unit);
  }
  std::string items;
  for (const std::int64_t item : std::get<std::vector<std::int64_t>>(value)) {
    items += (items.empty() ? "" : ", ") + format_value(item, unit);
  }
  return "[" + items + "]";
}

}  // namespace warpsim
