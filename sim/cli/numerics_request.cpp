#include "cli/numerics_request.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/notation.h"
#include "base/units.h"
#include "cli/arguments.h"
#include "numerics/npy.h"

namespace warpsim {
namespace {

constexpr int kMostListedNumbers = 1 << 24;
constexpr std::size_t kMostJsonRows = 1 << 16;  // every code of 16 bits

double parse_listed_number(const std::string& what, const std::string& text) {
  const bool negative = text.starts_with('-');
  const std::string size = text.substr(negative || text.starts_with('+') ? 1 : 0);
  if (size == "inf" || size == "nan") {
    return std::copysign(size == "inf" ? INFINITY : NAN, negative ? -1 : 1);
  }
  if (const std::optional<double> value = parse_real(text)) return *value;
  throw InputError{{what},
                   fmt::format("'{}' is not a number that a double can hold", printable(text)),
                   "give numbers such as -3.54, 1e-3, inf or 0.5@100, or one .npy file"};
}

std::optional<double> parse_tensor_scale(const std::string& text) {
  if (text == "auto") return std::nullopt;
  const double scale = number_format(kFp32).round(parse_real(text).value_or(0));
  if (scale > 0 && std::isfinite(scale)) return scale;
  throw InputError{{"--tensor-scale"},
                   fmt::format("expected auto or a positive f32, not '{}'", printable(text))};
}

FloatFormat parse_scale_format(const std::string& name) {
  const NumberFormat format = parse_number_format(name, {"--scale-format"});
  if (format.floating() != nullptr) return *format.floating();
  throw InputError{{"--scale-format"}, "a scale needs a floating-point format", "try f32 or e8m0"};
}

void apply_scale_options(const NumericsRequest& request, Scaling& scaling) {
  if (!request.block.empty()) {
    scaling.granularity = Granularity::block;
    scaling.block = parse_between("--block", request.block, 1, kMostListedNumbers);
  }
  if (!request.scale.empty()) {
    scaling.granularity = Granularity(index_of_choice("--scale", request.scale, kGranularityNames));
  }
  if (!request.scale_rule.empty()) {
    scaling.rule = ScaleRule(index_of_choice("--scale-rule", request.scale_rule, kScaleRuleNames));
  }
  if (!request.axis.empty()) scaling.axis = parse_between("--axis", request.axis, -64, 63);
  if (!request.scale_format.empty()) scaling.format = parse_scale_format(request.scale_format);
  if (!request.tensor_scale.empty())
    scaling.tensor_scale = parse_tensor_scale(request.tensor_scale);

  const auto needs = [](bool met, const std::string& given, const char* flag, const char* scale) {
    if (!met && !given.empty()) throw usage_error(fmt::format("{} needs --scale {}", flag, scale));
  };
  const bool scaled = scaling.granularity != Granularity::none;
  needs(scaling.granularity == Granularity::block, request.block, "--block", "block");
  needs(scaling.granularity >= Granularity::channel, request.axis, "--axis", "channel or block");
  needs(scaled, request.scale_format, "--scale-format", "tensor, channel or block");
  needs(scaled, request.scale_rule, "--scale-rule", "tensor, channel or block");
  needs(scaled, request.tensor_scale, "--tensor-scale", "tensor, channel or block");
  needs(scaled, request.scales, "--scales", "tensor, channel or block");
}

}  // namespace

ScaledFormat NumericsRequest::format() const {
  if (format_name.empty()) throw usage_error("FORMAT is missing", "`sim numerics show` lists them");
  ScaledFormat format;
  if (const BlockFormat* known = find_block_format(format_name)) {
    format = {std::string{known->name}, number_format(*known->element), known->scaling};
  } else {
    format.element = parse_number_format(format_name, {"FORMAT"}, block_format_names());
    format.name = format.element.name;
  }
  apply_scale_options(*this, format.scaling);
  return format;
}

NumberFormat NumericsRequest::scalar_format() const {
  const ScaledFormat named = format();
  if (!named.scaled()) return named.element;
  throw InputError{{"FORMAT"},
                   fmt::format("a number in {} has no code apart from its block", named.name),
                   fmt::format("use `sim numerics quantize {}`, or the element format {}",
                               named.name, named.element.name)};
}

Narrowing NumericsRequest::narrowing(bool usually_saturates) const {
  if (saturate && no_saturate) throw usage_error("give only one of --saturate and --no-saturate");
  return {Rounding(round.empty() ? 0 : index_of_choice("--round", round, kRoundingNames)),
          saturate || (usually_saturates && !no_saturate), flush};
}

std::uint64_t NumericsRequest::random_seed() const {
  return seed.empty() ? 0 : parse_count("--seed", seed, 0);
}

std::size_t NumericsRequest::most_rows(std::size_t on_screen) const {
  if (!rows.empty()) return parse_count("--rows", rows, 0);
  return json.empty() ? on_screen : kMostJsonRows;
}

std::size_t index_of_choice(const std::string& flag, const std::string& word,
                            const std::vector<std::string>& choices) {
  const auto found = std::find(choices.begin(), choices.end(), word);
  if (found != choices.end()) return found - choices.begin();
  throw InputError{
      {flag}, fmt::format("unknown choice '{}'", printable(word)), did_you_mean(word, choices)};
}

int parse_between(const std::string& flag, const std::string& text, int least, int most) {
  const std::optional<std::int64_t> number = parse_integer(text);
  if (number && *number >= least && *number <= most) return static_cast<int>(*number);
  throw InputError{
      {flag},
      fmt::format("expected a whole number from {} to {}, not '{}'", least, most, printable(text))};
}

std::vector<std::string> split_at_commas(const std::vector<std::string>& words) {
  std::vector<std::string> items;
  for (const std::string& word : words) {
    for (std::size_t start = 0, end = 0; start < word.size(); start = end + 1) {
      end = std::min(word.find_first_of(", \t\n", start), word.size());
      if (end > start) items.push_back(word.substr(start, end - start));
    }
  }
  return items;
}

NumberArray parse_numbers(const std::string& what, const std::vector<std::string>& words) {
  if (words.size() == 1 && words[0].ends_with(".npy")) {
    const NpyArray array = read_npy(words[0]);
    if (array.count() == 0) throw InputError{{words[0]}, "the array is empty"};
    return {npy_values(array, words[0]), array.shape};
  }
  for (const std::string& word : words) check_commas(comma_list(word, {what}));
  std::vector<double> values;
  for (const std::string& item : split_at_commas(words)) {
    const std::size_t at = item.find('@');
    const int count = at == std::string::npos
                          ? 1
                          : parse_between(what, item.substr(at + 1), 1, kMostListedNumbers);
    if (values.size() + count > kMostListedNumbers) {
      throw InputError{{what},
                       fmt::format("a list has at most {} numbers", kMostListedNumbers),
                       "give a .npy file instead"};
    }
    values.insert(values.end(), count, parse_listed_number(what, item.substr(0, at)));
  }
  if (values.empty()) throw usage_error(what + " is missing", "give numbers, or one .npy file");
  const std::uint64_t count = values.size();
  return {std::move(values), {count}};
}

}  // namespace warpsim
