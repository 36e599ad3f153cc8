#include "sweep/values.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "base/notation.h"
#include "base/suffixes.h"
#include "base/units.h"
#include "base/value.h"

namespace warpsim::sweep {
namespace {

Amount amount_in(const WrittenQuantity& quantity) {
  const Suffix* suffix = quantity.unit.empty() ? nullptr : find_suffix(quantity.unit);
  if (suffix == nullptr) return {quantity.number, quantity.unit};
  return {quantity.number * suffix->scale, std::string{name_of(suffix->unit)}, suffix->scale != 1};
}

bool is_size(const WrittenQuantity& quantity) {
  return amount_in(quantity).unit == name_of(Unit::bytes);
}

// "2..8:x2" as {from: 2, to: 8, times: 2}.
YamlNode spelt_out(const YamlNode& word) {
  const std::string& text = word.text;
  const std::size_t dots = text.find("..");
  const std::size_t colon = std::min(text.find(':', dots), text.size());
  YamlNode range{YamlNode::Kind::map, word.place};
  const auto put = [&](const char* key, std::size_t from, std::size_t to) {
    YamlNode& part = range.children.emplace_back(word);
    part.key = key;
    part.text = text.substr(from, to - from);
    part.text.erase(0, part.text.find_first_not_of(' '));
    part.text.erase(part.text.find_last_not_of(' ') + 1);
  };
  put("from", 0, dots);
  put("to", dots + 2, colon);
  if (colon < text.size()) {
    const bool times = text[colon + 1] == 'x';
    put(times ? "times" : "step", colon + (times ? 2 : 1), text.size());
  }
  return range;
}

WrittenQuantity read_quantity(const YamlNode& node) {
  if (auto quantity = split_quantity(node.scalar())) return *quantity;
  throw InputError{node.place, fmt::format("'{}' of a range must be a number, but is '{}'",
                                           node.key, printable(node.text))};
}

std::vector<std::string> read_range(const YamlNode& node) {
  if (node.kind == YamlNode::Kind::scalar) return read_range(spelt_out(node));
  node.allow_only({"from", "to", "step", "times"});
  const YamlNode* step = node.find("step");
  const YamlNode* times = node.find("times");
  if (step != nullptr && times != nullptr) {
    throw InputError{times->key_place, "a range has 'step' or 'times', not both"};
  }
  const WrittenQuantity first = read_quantity(node.at("from"));
  const bool of_sizes = is_size(first);
  const auto amount = [&](const YamlNode& part) {  // in the unit of `first`, or in bytes
    const WrittenQuantity quantity = read_quantity(part);
    if (of_sizes && is_size(quantity)) return amount_in(quantity).number;
    if (quantity.unit == first.unit) return quantity.number;
    throw InputError{part.place,
                     fmt::format("'{}' and '{}' are in different units",
                                 printable(node.at("from").text), printable(part.text))};
  };
  const double from = amount(node.at("from"));
  const double to = amount(node.at("to"));
  const double increase = step != nullptr ? amount(*step)
                          : of_sizes      ? amount_in({1, first.unit}).number
                                          : 1;
  const double factor = times != nullptr ? parse_real(times->scalar()).value_or(0) : 0;
  if (to < from || increase <= 0 || (times != nullptr && (factor <= 1 || from <= 0))) {
    throw InputError{node.place, "this range does not rise from its start to its end",
                     "a step is above 0; 'times' is a number above 1, and needs a start above 0"};
  }

  std::vector<std::string> values;
  const double slack = times != nullptr ? to * 1e-12 : increase * 1e-9;  // for steps such as 0.1
  for (double value = from; value <= to + slack;) {
    if (values.size() == kMostPoints) {
      throw InputError{node.place, fmt::format("this range has more than {} values", kMostPoints),
                       "give it a larger 'step', or 'times: 2'"};
    }
    if (!of_sizes && std::abs(value) >= 1e15 &&
        parse_real(fmt::format("{:.15g}", value)) != value) {
      throw InputError{node.place, "the numbers of a range have at most 15 digits", "list them"};
    }
    values.push_back(
        of_sizes ? format_value(value, Unit::bytes)
                 : fmt::format("{:.15g}{}{}", value, first.unit.empty() ? "" : " ", first.unit));
    value =
        times != nullptr ? value * factor : from + increase * static_cast<double>(values.size());
  }
  return values;
}

std::string read_value(const YamlNode& node) {
  if (node.kind != YamlNode::Kind::list) {
    const std::string& word = read_word(node);
    const std::size_t comma = word.find(',');
    if (comma == std::string::npos || !amount_of(word.substr(0, comma))) return word;
    throw InputError{node.place, fmt::format("'{}' is not one value", printable(word)),
                     fmt::format("write a list as [{}]", printable(word))};
  }
  check_commas(node);
  std::vector<std::string> items(node.children.size());
  std::ranges::transform(node.children, items.begin(), read_word);
  return fmt::format("[{}]", fmt::join(items, ", "));
}

}  // namespace

bool is_range(const YamlNode& node) {
  if (node.kind == YamlNode::Kind::scalar) {
    const std::size_t dots = node.text.find("..");
    return dots != std::string::npos &&
           (amount_of(node.text.substr(0, dots)) || amount_of(node.text.substr(dots + 2)));
  }
  return node.kind == YamlNode::Kind::map &&
         (node.find("from") != nullptr || node.find("to") != nullptr);
}

std::vector<std::string> read_values(const YamlNode& node) {
  if (node.kind == YamlNode::Kind::map) return read_range(node);
  check_commas(node);
  std::vector<std::string> values;
  for (const YamlNode& item : one_or_more(node)) {
    for (std::string& value : is_range(item) ? read_range(item) : std::vector{read_value(item)}) {
      values.push_back(std::move(value));
    }
    if (values.size() > kMostPoints) {
      throw InputError{node.place, fmt::format("this list has more than {} values", kMostPoints)};
    }
  }
  if (values.empty()) {
    throw InputError{node.place, fmt::format("'{}' has no values", printable(node.key))};
  }
  return values;
}

const std::string& read_word(const YamlNode& node) {
  const std::string& text = node.scalar();
  if (text.empty()) throw InputError{node.place, "this value is empty"};
  if (std::ranges::any_of(text, [](unsigned char c) { return c < ' '; })) {
    throw InputError{node.place, fmt::format("'{}' has a control character", printable(text))};
  }
  return text;
}

std::vector<YamlNode> one_or_more(const YamlNode& node) {
  return node.kind == YamlNode::Kind::list ? node.children : std::vector{node};
}

std::optional<Amount> amount_of(const std::string& value) {
  const std::optional<WrittenQuantity> quantity = split_quantity(value);
  const auto in_unit = [](unsigned char c) {
    return std::isalpha(c) != 0 || c >= 0x80 || c == '/' || c == ' ';
  };
  if (!quantity || !std::ranges::all_of(quantity->unit, in_unit)) return std::nullopt;
  return amount_in(*quantity);
}

double read_seconds(const YamlNode& node) {
  const std::map<std::string, double> units{
      {"", 1}, {"ms", 1e-3}, {"s", 1}, {"min", 60}, {"h", 3600}};
  const std::optional<WrittenQuantity> time = split_quantity(node.scalar());
  if (!time || !units.contains(time->unit) || time->number <= 0 || time->number > 1e9) {
    throw InputError{node.place, fmt::format("'{}' is not a time above 0", printable(node.text)),
                     "write it as 30 s, 5 min or 2 h"};
  }
  return time->number * units.at(time->unit);
}

}  // namespace warpsim::sweep
