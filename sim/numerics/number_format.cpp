#include "numerics/number_format.h"
#include "base/notation.h"

#include <fmt/core.h>

#include <charconv>
#include <optional>

namespace warpsim {
namespace {

// Reads a name from left to right. A step that fails consumes nothing.
class FormatName {
 public:
  FormatName(std::string_view name, const Place& place) : name_{name}, rest_{name}, place_{place} {}

  bool take(std::string_view word) {
    if (!rest_.starts_with(word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  // `word` and then a number.
  std::optional<std::int64_t> number_after(std::string_view word) {
    if (!rest_.starts_with(word)) return {};
    std::int64_t number = 0;
    const auto [end, error] =
        std::from_chars(rest_.data() + word.size(), rest_.data() + rest_.size(), number);
    if (error != std::errc{}) return {};
    rest_.remove_prefix(end - rest_.data());
    return number;
  }

  bool done() const { return rest_.empty(); }
  std::string_view so_far() const { return name_.substr(0, name_.size() - rest_.size()); }

  [[noreturn]] void refuse(const std::string& reason, const std::string& hint = {}) const {
    throw InputError{place_, fmt::format("format '{}' {}", printable(name_), reason), hint};
  }

  int within(std::int64_t number, int least, int most, std::string_view what) const {
    if (number < least || number > most) {
      refuse(fmt::format("must have {} from {} to {}", what, least, most));
    }
    return static_cast<int>(number);
  }

 private:
  std::string_view name_;
  std::string_view rest_;
  const Place& place_;
};

void check_float_layout(const FloatFormat& format, const FormatName& name) {
  if (format.specials == Specials::ieee && format.fraction_bits == 0) {
    name.refuse("has no fraction bit to tell NaN from infinity", "end the name in fn or finite");
  }
  if (format.specials == Specials::fnuz && format.sign_bits == 0) {
    name.refuse("has no negative zero to use as NaN", "end the name in fn or finite");
  }
  if (format.largest_magnitude() < format.hidden_bit()) {
    name.refuse("has no normal numbers", "add an exponent bit, or end the name in finite");
  }
  if (format.min_exponent() < kFp64.min_exponent() ||
      format.max_exponent() > kFp64.max_exponent()) {
    name.refuse("reaches beyond the range of f64", "change the bias, or use fewer exponent bits");
  }
}

std::optional<FloatFormat> parse_float_layout(FormatName name) {
  const bool has_sign = !name.take("u");
  const auto exponent_bits = name.number_after("e");
  const auto fraction_bits = name.number_after("m");
  if (!exponent_bits || !fraction_bits) return {};

  FloatFormat format{"", has_sign ? 1 : 0, name.within(*exponent_bits, 1, 11, "exponent bits"),
                     name.within(*fraction_bits, 0, 52, "fraction bits")};
  // A variant of a standard format keeps what its name does not change.
  if (const FloatFormat* standard = find_float_format(name.so_far())) format = *standard;
  format.name = format.doc = "";

  const auto bias = name.number_after("b");
  if (name.take("fnuz")) {
    format.specials = Specials::fnuz;
  } else if (name.take("fn")) {
    format.specials = Specials::fn;
  } else if (name.take("finite")) {
    format.specials = Specials::finite;
  } else if (name.take("ieee")) {
    format.specials = Specials::ieee;
  }
  if (!name.done()) return {};
  const int usual = (1 << (format.exponent_bits - 1)) - (format.specials == Specials::fnuz ? 0 : 1);
  format.bias = name.within(bias.value_or(usual), -1023, 1023, "a bias");
  check_float_layout(format, name);
  return format;
}

std::optional<IntegerFormat> parse_integer_layout(FormatName name) {
  using enum IntegerForm;
  static constexpr std::pair<std::string_view, IntegerForm> kForms[] = {
      {"u", no_sign},           {"uint", no_sign},         {"s", twos_complement},
      {"int", twos_complement}, {"ones", ones_complement}, {"signmag", sign_magnitude},
      {"offset", offset},       {"uq", no_sign},           {"q", twos_complement}};
  for (const auto& [prefix, form] : kForms) {
    const auto whole_bits = name.number_after(prefix);
    if (!whole_bits) continue;
    const auto fraction_bits = prefix.ends_with('q') ? name.number_after(".") : 0;
    const auto bias = form == offset ? name.number_after("b") : std::nullopt;
    if (!fraction_bits || !name.done()) return {};

    IntegerFormat format{0, form,
                         name.within(*fraction_bits, 0, kMostIntegerBits, "fraction bits")};
    const int least_bits = form == no_sign ? 1 : 2;
    const auto bits = *whole_bits < 0 || *whole_bits > kMostIntegerBits
                          ? *whole_bits
                          : *whole_bits + format.fraction_bits;
    format.bits = name.within(bits, least_bits, kMostIntegerBits, "a width in bits");
    if (form == offset) {
      const std::int64_t codes = std::int64_t{1} << format.bits;
      format.bias = bias.value_or(codes / 2);
      if (format.bias < 0 || format.bias > codes - 2) {
        name.refuse(fmt::format("must have a bias from 0 to {}", codes - 2));
      }
    }
    return format;
  }
  return {};
}

}  // namespace

NumberFormat parse_number_format(std::string_view name, const Place& place,
                                 const std::vector<std::string>& other_names) {
  const std::string lower = in_lower_case(name);
  if (const FloatFormat* standard = find_float_format(lower)) return number_format(*standard);
  if (const auto layout = parse_float_layout({lower, place})) return {lower, *layout};
  if (const auto layout = parse_integer_layout({lower, place})) return {lower, *layout};

  std::vector<std::string> known = float_format_names();
  known.insert(known.end(), other_names.begin(), other_names.end());
  known.insert(known.end(), {"u8", "s8", "ones8", "signmag8", "offset8", "q4.4"});
  const std::string hint = lower == "fp8"   ? "there are two: e4m3 and e5m2"
                           : lower == "fp6" ? "there are two: e3m2 and e2m3"
                                            : did_you_mean(lower, known);
  throw InputError{place, fmt::format("unknown number format '{}'", printable(name)),
                   hint.empty() ? "`sim numerics show` lists the formats" : hint};
}

int NumberFormat::storage_bits() const {
  return floating() != nullptr ? floating()->storage_bits() : integer()->bits;
}

double NumberFormat::largest() const {
  return round(std::numeric_limits<double>::infinity(), {.saturate = true});
}

double NumberFormat::lowest() const {
  if (floating() != nullptr && floating()->sign_bits == 0) return decode(0);
  return round(-std::numeric_limits<double>::infinity(), {.saturate = true});
}

double NumberFormat::smallest() const {
  return round(std::numeric_limits<double>::denorm_min(), {Rounding::up});
}

std::uint64_t NumberFormat::encode(double value, const Narrowing& how) const {
  return std::visit([&](const auto& format) { return warpsim::encode(format, value, how); },
                    layout);
}

double NumberFormat::decode(std::uint64_t code) const {
  return std::visit([&](const auto& format) { return warpsim::decode(format, code); }, layout);
}

}  // namespace warpsim
