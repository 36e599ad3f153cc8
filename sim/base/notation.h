// Words and quantities as people write them. Nothing here depends on the locale.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/yaml.h"

namespace warpsim {

std::string in_lower_case(std::string_view text);    // of ASCII's letters only
std::string without_margins(std::string_view text);  // blanks and line ends at either end

inline constexpr const char* kAdviceOnCommas =
    "write a decimal point as '.', and group digits with '_'";

struct WrittenQuantity {
  double number = 0;
  std::string unit;  // whatever follows the number
};

// "1.5 MiB", "4cycles" or "12". Empty unless `text` starts with a number.
std::optional<WrittenQuantity> split_quantity(std::string_view text);

// What to write in place of "72 MB" or "64k", which may count in 1000s or in 1024s. Empty for
// any other unit.
std::string advice_on_size(const WrittenQuantity& size);

// The bytes in "72MiB" or "1.5 KiB". Empty if `text` is no size, and throws InputError for "72MB".
std::optional<std::int64_t> parse_size(std::string_view text, const Place& place);

// Says how `text` is read, if it is a whole number that some would read otherwise: "010", "1.000".
void warn_if_ambiguous(std::string_view text, const Place& place);

// Whether two scalars were written like one number with a comma, such as 2,5 or 1,024.
bool are_split_number(const YamlNode& first, const YamlNode& second);
// A word of the command line, split at commas, but not at those of min(a, b).
YamlNode comma_list(const std::string& text, const Place& place);
// A comma may be a number's own. This refuses [1,000], and warns of [0,5, 1,5] and [1,5GHz].
void check_commas(const YamlNode& list);

void warn_at(const Place& place, const std::string& message);

}  // namespace warpsim
