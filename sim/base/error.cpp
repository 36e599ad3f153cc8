#include "base/error.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "base/notation.h"

namespace warpsim {
namespace {

// What text pasted from a web page or joined from two files holds, and nobody can see.
constexpr std::array<std::pair<std::string_view, std::string_view>, 4> kUnseen{{
    {"\xc2\xa0", "<no-break space>"},
    {"\xe2\x80\xaf", "<narrow no-break space>"},
    {"\xe2\x80\x8b", "<zero-width space>"},
    {"\xef\xbb\xbf", "<byte-order mark>"},
}};

std::string error_text(const Place& place, const std::string& message, const std::string& hint) {
  std::string text = place.file.empty() ? "" : place.text() + ": ";
  text += "error: " + message;
  if (!hint.empty()) text += "\n  hint: " + hint;
  return text;
}

// Insertions, deletions, changes and swaps of neighbours.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  std::vector<std::size_t> two_above = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t change = a[i - 1] == b[j - 1] ? 0 : 1;
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + change});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string Place::text() const {
  if (line == 0) return file;
  return column == 0 ? fmt::format("{}:{}", file, line)
                     : fmt::format("{}:{}:{}", file, line, column);
}

InputError::InputError(Place place, std::string message, std::string hint)
    : std::runtime_error{error_text(place, message, hint)},
      place_{std::move(place)},
      message_{std::move(message)},
      hint_{std::move(hint)} {}

std::string did_you_mean(std::string_view wrong, const std::vector<std::string>& known) {
  constexpr std::size_t kLongestCompared = 200;
  constexpr std::size_t kMostListed = 12;
  if (known.empty()) return {};
  wrong = wrong.substr(0, kLongestCompared);
  const std::string lower = in_lower_case(wrong);
  const std::string* nearest = &known.front();
  std::size_t least = std::string::npos;
  for (const std::string& name : known) {
    std::size_t distance = edit_distance(lower, in_lower_case(name.substr(0, kLongestCompared)));
    // A name with a part left off is near, however long the part.
    if (wrong.size() >= 4 && (name.starts_with(wrong) || name.ends_with(wrong))) {
      distance = std::min<std::size_t>(distance, 2);
    }
    if (distance < least) {
      least = distance;
      nearest = &name;
    }
  }
  if (least <= std::max<std::size_t>(1, (wrong.size() + 1) / 3)) {
    return fmt::format("did you mean '{}'?", printable(*nearest));
  }
  if (known.size() > kMostListed) return fmt::format("the nearest is '{}'", printable(*nearest));
  std::string list;
  for (const std::string& name : known) list += (list.empty() ? "" : ", ") + printable(name);
  return "expected one of: " + list;
}

std::string printable(std::string_view text, std::size_t most) {
  std::string result;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    const auto byte = static_cast<unsigned char>(c);
    const bool inside_character = (byte & 0xc0) == 0x80;
    if (result.size() >= most + (inside_character ? 3 : 0)) return result + "...";
    const auto* const unseen = std::ranges::find_if(
        kUnseen, [&](const auto& each) { return text.substr(at).starts_with(each.first); });
    if (unseen != kUnseen.end()) {
      result += unseen->second;
      at += unseen->first.size() - 1;
      continue;
    }
    result += byte < 0x20 || byte == 0x7f ? fmt::format("\\x{:02x}", byte) : std::string{c};
  }
  return result;
}

}  // namespace warpsim
