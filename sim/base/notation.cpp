#include "base/notation.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/log.h"
#include "base/suffixes.h"
#include "base/units.h"

namespace warpsim {
namespace {

constexpr std::string_view kSizePrefixes = "kmgt";
constexpr std::string_view kDecimalDigits = "0123456789";

bool has_leading_zero(std::string_view number) {
  return number.starts_with('0') && number.find_first_of(kDecimalDigits, 1) == 1;
}

// As in 1,5GHz. Sizes such as 0,8KiB are a usual list.
bool gains_a_unit(const std::string& first, const std::string& second) {
  const std::optional<WrittenQuantity> quantity = split_quantity(second);
  const Suffix* suffix = quantity ? find_suffix(quantity->unit) : nullptr;
  return suffix != nullptr && (first != "0" || suffix->unit != Unit::bytes);
}

}  // namespace

std::string in_lower_case(std::string_view text) {
  std::string lower{text};
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

std::string without_margins(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return std::string{text.substr(0, text.find_last_not_of(kBlanks) + 1)};
}

// The number is the longest start that reads as one.
std::optional<WrittenQuantity> split_quantity(std::string_view text) {
  constexpr std::size_t kLongestNumber = 64;
  for (std::size_t length = std::min(text.size(), kLongestNumber); length > 0; --length) {
    if (const auto number = parse_real(text.substr(0, length))) {
      return WrittenQuantity{*number, without_margins(text.substr(length))};
    }
  }
  return std::nullopt;
}

std::string advice_on_size(const WrittenQuantity& size) {
  const std::string unit = in_lower_case(size.unit);
  const std::size_t prefix = kSizePrefixes.find(unit[0]);
  if (prefix == std::string_view::npos || (unit.size() > 1 && unit.substr(1) != "b")) return {};
  return fmt::format("write '{} {}iB', or a number of bytes", size.number, "KMGT"[prefix]);
}

std::optional<std::int64_t> parse_size(std::string_view text, const Place& place) {
  const std::optional<WrittenQuantity> size = split_quantity(text);
  if (!size) return std::nullopt;
  if (const std::string advice = advice_on_size(*size); !advice.empty()) {
    throw InputError{place, fmt::format("'{}' can mean powers of 1000 or of 1024", printable(text)),
                     advice};
  }
  const Suffix* suffix = find_suffix(size->unit);
  if (suffix == nullptr || suffix->unit != Unit::bytes || suffix->scale == 1) return std::nullopt;
  const double bytes = size->number * suffix->scale;
  if (bytes == std::floor(bytes) && std::abs(bytes) < 0x1p63) {
    return static_cast<std::int64_t>(bytes);
  }
  throw InputError{place, fmt::format("'{}' is no 64-bit whole number of bytes", printable(text))};
}

void warn_if_ambiguous(std::string_view text, const Place& place) {
  const std::string_view whole = text.substr(0, text.find_first_not_of(kDecimalDigits));
  const std::string_view rest = text.substr(whole.size());
  const double value = parse_real(whole).value_or(0);
  if (whole.starts_with('0') && value >= 8 && !rest.starts_with('.')) {
    warn_at(place, fmt::format("'{}' is read as {}, not as octal; drop the leading zero",
                               printable(whole), value));
  } else if (value >= 1 && value < 1000 &&
             rest.substr(0, rest.find_first_not_of(kDecimalDigits, 1)) == ".000") {
    warn_at(place, fmt::format("'{0}.000' is read as {0}; write {0}_000 for thousands", value));
  }
}

bool are_split_number(const YamlNode& first, const YamlNode& second) {
  const auto end = first.place.column + std::ssize(first.text);
  return second.place.line == first.place.line && second.place.column == end + 1 &&
         parse_real(first.text) && second.text.find_first_of(kDecimalDigits) == 0;
}

YamlNode comma_list(const std::string& text, const Place& place) {
  YamlNode list{YamlNode::Kind::list, place, {}, {{YamlNode::Kind::scalar, place}}};
  int depth = 0;
  int column = 0;
  for (const char c : text) {
    ++column;
    depth += c == '(' ? 1 : c == ')' ? -1 : 0;
    if (c == ',' && depth == 0) {
      list.children.push_back({YamlNode::Kind::scalar, place});
    } else if (c != ' ' || !list.children.back().text.empty()) {
      YamlNode& item = list.children.back();
      if (item.text.empty()) item.place.column = column;
      item.text += c;
    }
  }
  return list;
}

void check_commas(const YamlNode& list) {
  const std::vector<YamlNode>& items = list.children;
  const auto is_spaced = [](const YamlNode& first, const YamlNode& second) {
    return second.place.line == first.place.line &&
           second.place.column > first.place.column + std::ssize(first.text) + 1;
  };
  const bool some_are_spaced = std::ranges::adjacent_find(items, is_spaced) != items.end();
  bool warned = false;
  for (std::size_t k = 1; k < items.size(); ++k) {
    const YamlNode& first = items[k - 1];
    const YamlNode& second = items[k];
    if (!are_split_number(first, second)) continue;
    const auto both = [&] { return printable(first.text + "," + second.text); };
    if (has_leading_zero(second.text) && !has_leading_zero(first.text)) {
      throw InputError{first.place, fmt::format("the comma in '{}' parts two values", both()),
                       kAdviceOnCommas};
    }
    if (warned || first.text.size() > 3 || first.text.find('.') != std::string::npos) continue;
    if (!(some_are_spaced || gains_a_unit(first.text, second.text))) continue;
    warn_at(first.place, fmt::format("'{}' is read as two values; {}", both(), kAdviceOnCommas));
    warned = true;
  }
}

void warn_at(const Place& place, const std::string& message) {
  log_warning(place.file.empty() ? message : printable(place.text(), 400) + ": " + message);
}

}  // namespace warpsim
